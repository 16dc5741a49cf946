"""scikit-learn estimators, and those that behave like them, as trainers.

`Any` is the honest type for an estimator: they share no base class, and have no types.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.class_scores import class_scores, probabilities
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import read_labels
from foldwise.problems import BadArgument
from foldwise.results import Outcome, attempt, ensure, guarded
from foldwise.support.arrays import Floats
from foldwise.training.fitting import AnyPredictor, fit_weights
from foldwise.training.types import (
    ColumnTrainer,
    ProbabilityTrainer,
    RowContext,
    ScoreTrainer,
)

_NOT_INSTALLED = BadArgument("scikit-learn", "is not installed; install foldwise's `sklearn` extra")


def from_estimator(estimator: object) -> ColumnTrainer:
    """A trainer that fits a clone of the estimator, and predicts labels or numbers with it.

    The context's weights become `sample_weight`, in a pipeline that of the last step. It fails if
    the estimator takes none.

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> predictor = fw.from_estimator(DecisionTreeClassifier())([[0], [9]], ["a", "b"]).unwrap()
    >>> list(predictor([[8]]).unwrap())
    ['b']
    """
    return _Adapted(estimator, "predict", FittedEstimator.values)


def from_probabilistic_estimator(estimator: object) -> ProbabilityTrainer:
    """As `from_estimator`, adding the columns of `predict_proba`, keyed by label.

    >>> from sklearn.dummy import DummyClassifier
    >>> trainer = fw.from_probabilistic_estimator(DummyClassifier())
    >>> trainer([[0]] * 4, ["y", "n", "n", "n"]).unwrap()([[0]]).unwrap().scores_for("y")
    <Success: [0.25]>
    """
    return _Adapted(estimator, "predict_proba", FittedEstimator.probabilities)


def from_decision_estimator(estimator: object) -> ScoreTrainer:
    """As `from_estimator`, adding the raw scores of `decision_function`, keyed by label.

    With two classes, the first gets the negative of the second's score.

    >>> from sklearn.svm import SVC
    >>> predictor = fw.from_decision_estimator(SVC(kernel="linear"))([[-1], [1]], [0, 1]).unwrap()
    >>> predictor([[3]]).unwrap().matrix.round(3)
    array([[-3.,  3.]])
    """
    return _Adapted(estimator, "decision_function", FittedEstimator.decisions)


@dataclass(frozen=True)
class FittedEstimator:
    """`stand_ins` are the labels that the estimator knows by number, as it cannot hold enums."""

    estimator: Any
    stand_ins: tuple[object, ...] | None = None

    def values(self, x: object) -> Outcome[Any]:
        predicted = self.estimator.predict(x)
        return (
            self._labels(predicted) if hasattr(self.estimator, "classes_") else Success(predicted)
        )

    def probabilities(self, x: object) -> Outcome[Any]:
        # Averaged trees and neighbours can overshoot 1 by a rounding error.
        matrix = np.asarray(self.estimator.predict_proba(x))
        overshot = (matrix > 1) & (matrix < 1 + 1e-12)
        return self._keyed(probabilities, np.where(overshot, 1, matrix), x)

    def decisions(self, x: object) -> Outcome[Any]:
        matrix = np.asarray(self.estimator.decision_function(x))
        shape = getattr(_deciding(self.estimator), "decision_function_shape", None)
        if matrix.ndim == 2 and shape == "ovo":  # With three classes, its shape would not tell.
            return Failure(BadArgument("decision_function_shape", 'must be "ovr", a score a class'))
        return self._keyed(
            class_scores, np.column_stack([-matrix, matrix]) if matrix.ndim == 1 else matrix, x
        )

    def _keyed(self, key: Callable[..., Outcome[Any]], matrix: object, x: object) -> Outcome[Any]:
        return Result.do(
            scores
            for classes in self._labels(self.estimator.classes_)
            for predicted in self.values(x)
            for scores in key(matrix, classes=classes, predicted=predicted)
        )

    def _labels(self, predicted: Any) -> Outcome[Labels[object]]:
        if self.stand_ins is None:
            return read_labels("predicted", predicted)
        return Success(Labels(np.ravel(predicted).astype(np.intp), self.stand_ins))


@dataclass(frozen=True)
class _EstimatorPredictor:
    fitted: FittedEstimator
    output: Callable[[FittedEstimator, object], Outcome[Any]]

    @property
    def estimator(self) -> Any:
        return self.fitted.estimator

    def __call__(self, x: object, /) -> Outcome[Any]:
        return attempt(type(self.estimator).__name__, lambda: self.output(self.fitted, x))


@dataclass(frozen=True)
class _Adapted:
    estimator: Any
    method: str
    output: Callable[[FittedEstimator, object], Outcome[Any]]

    def __call__(
        self, x: object, y: Column[Any], /, *, context: RowContext | None = None
    ) -> Outcome[AnyPredictor]:
        name = type(self.estimator).__name__
        is_one = hasattr(self.estimator, "fit") and not isinstance(self.estimator, type)
        return Result.do(
            _EstimatorPredictor(fitted, self.output)
            for _ in ensure(find_spec("sklearn"), _NOT_INSTALLED)
            for _ in ensure(
                is_one, BadArgument("estimator", "must be an instance with a fit method")
            )
            for weights in fit_weights(x, y, context)
            for fitted in attempt(name, partial(self._fit, x, y, weights))
            for _ in ensure(
                hasattr(fitted.estimator, self.method), BadArgument(name, f"has no {self.method}")
            )
        )

    def _fit(self, x: object, y: Column[Any], weights: Floats | None) -> Outcome[FittedEstimator]:
        from sklearn.base import clone, is_classifier

        model = clone(self.estimator, safe=False)
        classifies = guarded("tags", lambda: is_classifier(model)).value_or(
            self.method != "predict"
        )
        target = _as_target(y) if classifies else Success((y, None))

        def fitted(
            truth: object, stand_ins: tuple[object, ...] | None, keywords: dict[str, Floats]
        ) -> FittedEstimator:
            model.fit(x, truth, **keywords)
            return FittedEstimator(model, stand_ins)

        return Result.do(
            fitted(truth, stand_ins, keywords)
            for truth, stand_ins in target
            for keywords in _weight_keywords(model, weights)
        )


def _as_target(y: Column[Any]) -> Outcome[tuple[Any, tuple[object, ...] | None]]:
    def convert(labels: Labels[object]) -> tuple[Any, tuple[object, ...] | None]:
        array = np.asarray(labels)
        return labels.observed() if array.dtype == object else (array, None)

    return read_labels("y", y).map(convert)


def _last_step(estimator: Any) -> tuple[str, Any]:
    """The estimator at the end of any pipelines, and the prefix that addresses it."""
    if not hasattr(estimator, "steps"):
        return "", estimator
    name, step = estimator.steps[-1]
    prefix, last = _last_step(step)
    return f"{name}__{prefix}", last


def _deciding(fitted: Any) -> Any:
    """The model that gives the scores, inside any pipelines and searches."""
    last = _last_step(fitted)[1]
    return _deciding(last.best_estimator_) if hasattr(last, "best_estimator_") else last


def _weight_keywords(estimator: Any, weights: Floats | None) -> Outcome[dict[str, Floats]]:
    from sklearn import get_config
    from sklearn.utils.validation import has_fit_parameter

    if weights is None:
        return Success({})
    prefix, last = _last_step(estimator)
    if get_config()["enable_metadata_routing"]:  # scikit-learn then refuses weights left unused.
        return Success({"sample_weight": weights})
    if has_fit_parameter(last, "sample_weight"):
        return Success({f"{prefix}sample_weight": weights})
    reason = f"cannot be used: {type(last).__name__}.fit has no sample_weight"
    return Failure(BadArgument("context.weights", reason))
