"""Probabilities made from logits, which keep their logarithms so that a log loss stays exact."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar, cast

import numpy as np
from returns.result import Result

from foldwise.columns.class_scores import (
    ClassScores,
    Probabilities,
    class_scores,
    join_class_scores,
)
from foldwise.columns.column import Column
from foldwise.columns.labels import recoded
from foldwise.columns.matrices import read_matrix
from foldwise.columns.read_labels import read_classes
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Numbers, read_only, widened

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)
Predicted = TypeVar("Predicted")

_ALMOST_ZERO, _ALMOST_ONE = 1e-300, 1 - 1e-6


@dataclass(frozen=True, eq=False)
class LogProbabilities(Probabilities[T_co]):
    """`logs` is the logarithm of `matrix`, also where that has rounded to 0 or 1."""

    logs: Floats

    def take(self, rows: Indices, /) -> Self:
        return replace(super().take(rows), logs=read_only(self.logs.take(rows, axis=0)))


def from_logits(matrix: object, *, classes: Column[T]) -> Outcome[Probabilities[T]]:
    """The softmax of a network's raw outputs, one column a class, as `Probabilities`.

    With two classes, a single column is the log odds of the second. The log loss of the result is
    exact however confident a logit is, with no clipping, and AUC still tells such logits apart.
    It fails as `class_scores` does.

    >>> made = fw.from_logits([1000.0, -2.0], classes=["no", "yes"]).unwrap()
    >>> list(made), round(fw.multiclass_log_loss(["no", "no"], made).unwrap(), 4)
    (['yes', 'no'], 500.0635)
    """
    return Result.do(
        _softmax(scores)
        for known in read_classes(classes)
        for table in read_matrix("matrix", matrix)
        for scores in class_scores(_a_column_each(matrix, table.values, known), classes=known)
    )


def logs_of(probabilities: ClassScores[T]) -> Floats:
    """The logarithms of any probabilities: the exact ones, if they came from logits."""
    if isinstance(probabilities, LogProbabilities):
        return probabilities.logs
    with np.errstate(divide="ignore"):
        return np.log(widened(probabilities.matrix))


def rankable(scores: Predicted) -> Predicted:
    """Probabilities for a metric that only compares them, with no ties that rounding has made.

    Those that logits put at almost 0 or 1 are spread out beyond those ends, by their logarithms.
    """
    if not isinstance(scores, LogProbabilities):
        return scores
    logs, sure = scores.logs, scores.matrix > _ALMOST_ONE
    keys = np.where(scores.matrix < _ALMOST_ZERO, logs, scores.matrix)
    rows = sure.any(axis=1)
    keys[sure] = 1 - np.logaddexp.reduce(np.where(sure[rows], -np.inf, logs[rows]), axis=1)
    # The cast: the keys are no probabilities, but a class without a column must still score 0.
    return cast("Predicted", Probabilities(scores._labels, scores.classes, np.nan_to_num(keys)))


def join_log_probabilities(parts: Sequence[ClassScores[T]]) -> Outcome[ClassScores[T]]:
    """As `join_class_scores`, for probabilities of which some have their logarithms."""

    def with_logs(whole: ClassScores[T]) -> ClassScores[T]:
        blocks = [np.full((len(part), len(whole.classes)), -np.inf) for part in parts]
        for block, part in zip(blocks, parts, strict=True):
            places = recoded(np.arange(len(part.classes)), part.classes, whole.classes)
            block[:, places] = logs_of(part)
        logs = read_only(np.concatenate(blocks))
        return LogProbabilities(whole._labels, whole.classes, whole.matrix, logs)

    return join_class_scores(parts).map(with_logs)


def _a_column_each(given: object, logits: Numbers, classes: tuple[T, ...]) -> object:
    is_log_odds = logits.shape[1] == 1 and len(classes) == 2
    return np.column_stack([np.zeros_like(logits), logits]) if is_log_odds else given


def _softmax(scores: ClassScores[T]) -> LogProbabilities[T]:
    logits, rows = widened(scores.matrix), np.arange(len(scores))
    top = logits.argmax(axis=1)
    with np.errstate(over="ignore", under="ignore"):
        gaps = logits - logits[rows, top, np.newaxis]
        rivals = np.exp(gaps)
        rivals[rows, top] = 0  # Its 1 is added by log1p, which keeps the digits of a tiny sum.
        logs = gaps - np.log1p(rivals.sum(axis=1, keepdims=True))
        return LogProbabilities(
            scores._labels, scores.classes, *map(read_only, (np.exp(logs), logs))
        )
