"""The columns that metrics of scores take, and those columns as one class sees them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.labels import Labels
from foldwise.columns.logits import rankable
from foldwise.columns.numbers import read_numbers
from foldwise.metrics.core.column_pair import ColumnPair, ReadColumn
from foldwise.metrics.core.labels_seen import NamedLabel
from foldwise.metrics.core.readers import Reader, any_labels
from foldwise.metrics.core.sample import A, B, Sample
from foldwise.problems import BadColumn
from foldwise.results import Outcome
from foldwise.support.arrays import Mask, Numbers
from foldwise.support.records import Applied

Marked: TypeAlias = Sample[Mask, Numbers]
"""For each row, whether it is positive, and its score."""

Scores: TypeAlias = Numbers | ClassScores[object]
ScoreRows: TypeAlias = Sample[Labels[object], ClassScores[object]]
OneColumn: TypeAlias = Sample[Labels[object], Numbers]


def read_class_scores(argument: str, values: object) -> Outcome[ClassScores[object]]:
    """A score for each class."""
    if isinstance(values, ClassScores):
        return Success(values)
    advice = "train with from_probabilistic_estimator(), or wrap a matrix with class_scores()"
    return Failure(BadColumn(argument, f"holds no score for each class; {advice}"))


def read_probabilities(argument: str, values: object) -> Outcome[ClassScores[object]]:
    """A probability for each class. Raw scores that happen to lie within 0 to 1 are still raw."""
    if isinstance(values, Probabilities):
        return Success(values)
    advice = "train with from_probabilistic_estimator(), or wrap a matrix with probabilities()"
    return Failure(BadColumn(argument, f"holds no probability for each class; {advice}"))


def read_plain_scores(argument: str, values: object) -> Outcome[Numbers]:
    """`ClassScores` is a column of labels, and labels of 0 and 1 would pass for scores."""
    if not isinstance(values, ClassScores):
        return read_numbers(argument, values)
    advice = "take one with .scores_for(positive), or use score_metric() or probability_metric()"
    return Failure(BadColumn(argument, f"holds a column of scores for each class; {advice}"))


def read_rankable(read: ReadColumn[B], argument: str, values: object) -> Outcome[B]:
    """As `read`, for a metric that only compares the scores."""
    return read(argument, values).map(rankable)


def with_rankable(rows: Sample[A, B]) -> Outcome[Sample[A, B]]:
    """The same, as a step that follows a reader."""
    return Success(rows.holding(rows.actual, rankable(rows.predicted)))


CLASS_SCORES: Reader[object, ClassScores[object], ScoreRows] = Reader(
    ColumnPair(any_labels, read_class_scores)
)
PROBABILITIES: Reader[object, Probabilities[object], ScoreRows] = Reader(
    ColumnPair(any_labels, read_probabilities)
)


def scores_of(positive: Hashable, read: ReadColumn[Scores]) -> Reader[object, object, OneColumn]:
    """Reads the true labels, and the scores of the positive class."""
    return _labels_and_scores(positive, read).then(Applied(_one_column, positive))


def marked_for(
    positive: Hashable, read: ReadColumn[Scores] = read_plain_scores
) -> Reader[object, object, Marked]:
    """As `scores_of`, with each label reduced to whether it is the positive one."""
    return _labels_and_scores(positive, read).then(Applied(_marked, positive))


def are_probabilities(rows: Marked) -> Outcome[None]:
    """Fail on a score outside 0 to 1."""
    reason = "is outside 0 to 1, so it is no probability; use a ranking metric such as roc_auc"
    return rows.forbid("scores", (rows.predicted < 0) | (rows.predicted > 1), reason)


def _labels_and_scores(
    positive: Hashable, read: ReadColumn[Scores]
) -> Reader[object, object, Sample[Labels[object], Scores]]:
    second = "scores" if read is read_plain_scores else "predicted"
    return Reader(ColumnPair(any_labels, read, second, (NamedLabel(positive),)))


def _own_scores(positive: Hashable, scores: Scores) -> Outcome[Numbers]:
    return Success(scores) if isinstance(scores, np.ndarray) else scores.scores_for(positive)


def _one_column(positive: Hashable, rows: Sample[Labels[object], Scores]) -> Outcome[OneColumn]:
    return _own_scores(positive, rows.predicted).map(lambda own: rows.holding(rows.actual, own))


def _marked(positive: Hashable, rows: Sample[Labels[object], Scores]) -> Outcome[Marked]:
    is_positive = rows.actual.matches(positive)
    return _own_scores(positive, rows.predicted).map(lambda own: rows.holding(is_positive, own))
