"""Trainers made from trainers. Each forwards the row context, and keeps its inner choices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, overload

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.class_scores import ClassScores, undeclared
from foldwise.columns.labels import Labels, place_of
from foldwise.columns.numbers import at_least, read_threshold
from foldwise.problems import BadColumn
from foldwise.results import Outcome, guarded
from foldwise.support.options import takes_keyword
from foldwise.training.fitting import AnyPredictor, AnyTrainer, Fitted, choices_of, fit, predict
from foldwise.training.types import ContextTrainer, RowContext, Trainer

X = TypeVar("X")
Z = TypeVar("Z")
T = TypeVar("T")
P = TypeVar("P")
Q = TypeVar("Q")
Scores = TypeVar("Scores", bound=ClassScores[object])

# Each pair of overloads says that the result takes a context only if the trainer within does.
# Their implementations use Any, as the types are settled by then.


@overload
def preprocess(
    step: Trainer[X, T, Z], trainer: ContextTrainer[Z, T, P]
) -> ContextTrainer[X, T, P]: ...
@overload
def preprocess(step: Trainer[X, T, Z], trainer: Trainer[Z, T, P]) -> Trainer[X, T, P]: ...
def preprocess(step: AnyTrainer, trainer: AnyTrainer) -> ContextTrainer[Any, Any, Any]:
    """Fit `step` on each training fold alone, and give `trainer` the features that it makes.

    A step is itself a trainer, whose "prediction" is new features. It gets the context too, if
    it has that keyword.

    >>> def centre(x, y):
    ...     mean = sum(x) / len(x)
    ...     return Success(lambda rows: Success([row - mean for row in rows]))
    >>> model = fw.preprocess(centre, fw.linear_regression)([1, 2, 3], [2, 4, 6]).unwrap()
    >>> model([4]).unwrap().round(9)
    array([8.])
    """

    def train(x: object, y: object, *, context: RowContext | None = None) -> Outcome[AnyPredictor]:
        return Result.do(
            in_sequence(transform, predictor)
            for transform in fit(step, x, y, context if takes_keyword(step, "context") else None)
            for features in predict(transform, x)
            for predictor in fit(trainer, features, y, context)
        )

    return train


@overload
def map_inputs(
    trainer: ContextTrainer[Z, T, P], change: Callable[[X], Z]
) -> ContextTrainer[X, T, P]: ...
@overload
def map_inputs(trainer: Trainer[Z, T, P], change: Callable[[X], Z]) -> Trainer[X, T, P]: ...
def map_inputs(trainer: AnyTrainer, change: Callable[[Any], Any]) -> ContextTrainer[Any, Any, Any]:
    """Pass the features through a function that learns nothing, to train and to predict.

    >>> squared = fw.map_inputs(fw.linear_regression, lambda x: [[row**2] for row in x])
    >>> squared([1, 2, 3], [1, 4, 9]).unwrap()([5]).unwrap().round(9)
    array([25.])
    """
    return preprocess(lambda x, y: Success(_lifted("map_inputs", change)), trainer)


@overload
def map_predictions(
    trainer: ContextTrainer[X, T, P], change: Callable[[P], Q]
) -> ContextTrainer[X, T, Q]: ...
@overload
def map_predictions(trainer: Trainer[X, T, P], change: Callable[[P], Q]) -> Trainer[X, T, Q]: ...
def map_predictions(
    trainer: AnyTrainer, change: Callable[[Any], Any]
) -> ContextTrainer[Any, Any, Any]:
    """Pass each whole prediction through a function.

    >>> rounded = fw.map_predictions(fw.predict_mean, lambda numbers: [round(n) for n in numbers])
    >>> rounded([[0], [0], [0]], [1, 2, 2]).unwrap()([[0]])
    <Success: [2]>
    """
    return _then(trainer, _lifted("map_predictions", change))


@overload
def cut_at(
    trainer: ContextTrainer[X, T, Scores], *, positive: T, threshold: float | None
) -> ContextTrainer[X, T, Scores]: ...
@overload
def cut_at(
    trainer: Trainer[X, T, Scores], *, positive: T, threshold: float | None
) -> Trainer[X, T, Scores]: ...
def cut_at(
    trainer: AnyTrainer, *, positive: object, threshold: float | None
) -> ContextTrainer[Any, Any, Any]:
    """Predict `positive` where its score is `threshold` or more, and else the best other class.

    The scores are kept, so AUC is unchanged. It fails if the model has no such class.

    >>> scorer = lambda x, y: Success(lambda rows: fw.probabilities(rows, classes=["no", "yes"]))
    >>> wary = fw.cut_at(scorer, positive="yes", threshold=0.2)([], []).unwrap()
    >>> list(wary([[0.9, 0.1], [0.7, 0.3]]).unwrap())
    ['no', 'yes']
    """
    return _then(trainer, lambda scores: relabelled(scores, positive, threshold))


def in_sequence(first: AnyPredictor, second: AnyPredictor) -> Fitted[Any, Any]:
    """One predictor feeding another."""
    return Fitted(_Sequence(first, second), choices_of(first) + choices_of(second))


def relabelled(
    scores: object, positive: object, threshold: float | None
) -> Outcome[ClassScores[object]]:
    """The same scores, with the labels that a threshold gives."""
    if not isinstance(scores, ClassScores) or len(scores.classes) < 2:
        return Failure(BadColumn("predicted", "needs scores for two or more classes to be cut"))
    own = place_of(positive, scores.classes)
    if own is None:
        return Failure(undeclared("positive", positive, scores.classes))
    rival = np.delete(scores.matrix, own, axis=1).argmax(axis=1)
    return read_threshold(threshold).map(
        lambda cut: replace(
            scores,
            _labels=Labels(
                np.where(at_least(scores.matrix[:, own], cut), own, rival + (rival >= own)),
                scores.classes,
            ),
        )
    )


@dataclass(frozen=True)
class _Sequence:
    first: AnyPredictor
    second: AnyPredictor

    def __call__(self, x: object) -> Outcome[object]:
        return predict(self.first, x).bind(lambda between: predict(self.second, between))


def _then(trainer: AnyTrainer, finish: AnyPredictor) -> ContextTrainer[Any, Any, Any]:
    def train(x: object, y: object, *, context: RowContext | None = None) -> Outcome[AnyPredictor]:
        return fit(trainer, x, y, context).map(lambda predictor: in_sequence(predictor, finish))

    return train


def _lifted(combinator: str, change: Callable[[Any], Any]) -> AnyPredictor:
    return lambda value: guarded(f"The function given to {combinator}", lambda: change(value))
