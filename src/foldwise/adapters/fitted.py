"""Reading a fitted estimator's labels, probabilities and scores as predictions.

`Any` is the honest type: what an estimator gives is outside data, and depends on how it was fitted.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.adapters.anatomy import classes_of, deciders, readable
from foldwise.adapters.targets import Coding, Indicated, decoded, is_matrix
from foldwise.columns.class_scores import class_scores, probabilities
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.label_sets import label_sets, read_label_sets
from foldwise.columns.matrices import keyed_by, read_matrix
from foldwise.problems import BadArgument, BadColumn
from foldwise.results import Outcome, attempt, ensure
from foldwise.support.arrays import Array, read_only

Response: TypeAlias = Literal["predict", "predict_proba", "decision_function"]

_PAIRS = BadArgument("decision_function_shape", 'must be "ovr", a score a class')
_NO_CLASSES = BadArgument(
    "estimator",
    "has no classes_ to key its scores by; use from_estimator, or write the trainer as a function",
)
_SEVERAL_OUTPUTS = BadColumn(
    "y", "has several columns, whose scores have no classes; convert 0s and 1s with label_sets()"
)


@dataclass(frozen=True)
class FittedEstimator:
    """A predictor that reads an estimator's `response` method."""

    estimator: Any
    response: Response
    coding: Coding = None

    def __call__(self, x: object, /) -> Outcome[Any]:
        return attempt(type(self.estimator).__name__, lambda: self.read(x))

    def read(self, x: object) -> Outcome[Any]:
        """As a call, but the estimator's own exceptions pass."""
        x = readable(self.estimator, x)
        predicted = self.estimator.predict(x)
        if isinstance(self.coding, Indicated):
            return self._of_sets(predicted, x, self.coding)
        if self.response != "predict":
            return self._of_classes(predicted, x)
        has_labels = classes_of(self.estimator) is not None and not is_matrix(predicted)
        if has_labels or self.coding is not None:
            return decoded("predicted", predicted, self.coding)
        return Success(predicted)

    def _of_classes(self, predicted: object, x: object) -> Outcome[Any]:
        key = probabilities if self.response == "predict_proba" else class_scores
        return Result.do(
            scores
            for _ in ensure(not is_matrix(predicted), _SEVERAL_OUTPUTS)
            for _ in ensure(classes_of(self.estimator) is not None, _NO_CLASSES)
            for matrix in self._by_class(x)
            for classes in decoded("predicted", self.estimator.classes_, self.coding)
            for labels in decoded("predicted", predicted, self.coding)
            for scores in key(matrix, classes=classes, predicted=labels)
        )

    def _by_class(self, x: object) -> Outcome[Array]:
        matrix = np.asarray(getattr(self.estimator, self.response)(x))
        if self.response == "predict_proba":
            return Success(_at_most_one(matrix))
        if matrix.ndim == 1:
            return Success(np.column_stack([-matrix, matrix]))
        return Failure(_PAIRS) if _scores_pairs(self.estimator) else Success(matrix)

    def _of_sets(self, predicted: object, x: object, coding: Indicated) -> Outcome[Any]:
        sets = (
            label_sets(predicted, classes=coding.classes)
            .bind(lambda made: read_label_sets("predicted", made))
            .map(lambda read: replace(read, declared=coding.declared))
        )
        if self.response == "predict":
            return sets
        return Result.do(
            LabelScores(
                made.starts,
                made.members,
                made.declared,
                classes=coding.classes,
                matrix=read_only(matrix),
                are_probabilities=self.response == "predict_proba",
            )
            for made in sets
            for table in read_matrix(self.response, self._by_label(x))
            for matrix in keyed_by(self.response, table, coding.classes)
        )

    def _by_label(self, x: object) -> Array:
        scores = getattr(self.estimator, self.response)(x)
        if isinstance(scores, list):  # A matrix for each label, with a column for 0, for 1 or both.
            held = zip(scores, self.estimator.classes_, strict=True)
            scores = np.column_stack([each @ (np.asarray(known) == 1) for each, known in held])
        return _at_most_one(scores) if self.response == "predict_proba" else np.asarray(scores)


def _at_most_one(chances: Array) -> Array:
    """Averaged trees and neighbours can overshoot 1 by a rounding error."""
    return np.where((chances > 1) & (chances < 1 + 1e-12), 1, chances)


def _scores_pairs(estimator: object) -> bool:
    """Three classes make three pairs, so the shape of the scores would not tell."""
    return any(
        getattr(each, "__dict__", {}).get("decision_function_shape") == "ovo"
        and len(getattr(each, "classes_", ())) > 2
        for each in deciders(estimator)
    )
