"""A metric together with its data, ready to be scored again and again."""

from __future__ import annotations

from collections.abc import Sized
from dataclasses import dataclass
from typing import Any

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.class_scores import ClassScores
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows, take_rows
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.readers import CLASS_SCORES, PLAIN_SCORES
from foldwise.metrics.core.scoring import AnyMetric, score_one, usable
from foldwise.metrics.scores.as_metrics import with_positive
from foldwise.metrics.scores.positive_class import ScoreMeasure
from foldwise.problems import BadArgument, EmptyInput
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats, Indices
from foldwise.support.options import takes_keyword
from foldwise.training.fitting import some_weights


@dataclass(frozen=True, eq=False)
class Subject:
    """The columns as given, and the `rows` among them that count: those of some weight."""

    metric: AnyMetric
    actual: Any  # Any: the public signatures have tied these to the metric.
    predicted: Any
    weights: Floats | None
    rows: Indices
    estimate: Score

    def score(self, actual: object, predicted: object, rows: Indices) -> Outcome[Score]:
        """The metric on columns that stand for these rows, with the rows' own weights."""
        weights = None if self.weights is None else self.weights.take(rows)
        return score_one(self.metric, actual, predicted, weights, within=self.actual)

    def score_rows(self, rows: Indices) -> Outcome[Score]:
        return self.score(take_rows(self.actual, rows), take_rows(self.predicted, rows), rows)

    def classes(self) -> Outcome[Indices]:
        """The true classes of the rows that count, numbered."""
        return read_labels("actual", self.actual).map(self._numbered)

    def groups(self, groups: object) -> Outcome[Indices]:
        """The groups of the rows that count, numbered."""
        return read_groups(groups, actual=self.actual).map(self._numbered)

    def _numbered(self, labels: Labels[object]) -> Indices:
        return labels.take(self.rows).observed()[0]


def read_groups(groups: object, **truth: Sized) -> Outcome[Labels[object]]:
    """A group for each row of the truth, which is passed under its own name."""
    return Result.do(
        labels
        for labels in read_labels("groups", groups)
        for _ in same_length(
            **{name: len(column) for name, column in truth.items()}, groups=len(labels)
        )
        for _ in same_order(**truth, groups=groups)
    )


def subject_of(
    function: AnyMetric, actual: object, predicted: object, positive: object, weights: object
) -> Outcome[Subject]:
    """Check everything once, and score the data as it stands."""
    return Result.do(
        Subject(metric, actual, predicted, checked, _counting(checked, length), estimate)
        for metric in _as_metric(function, predicted, positive)
        for _ in usable(metric, weighted=weights is not None)
        for length in count_rows("actual", actual)
        for predictions in count_rows("predicted", predicted)
        for checked in some_weights(weights)
        for _ in same_length(
            actual=length, predicted=predictions, weights=None if checked is None else len(checked)
        )
        for _ in same_order(actual=actual, predicted=predicted, weights=weights)
        for _ in ensure(length, EmptyInput("actual"))
        for estimate in score_one(metric, actual, predicted, checked)
    )


def _as_metric(function: AnyMetric, predicted: object, positive: object) -> Outcome[AnyMetric]:
    if positive is None:
        problem = BadArgument("positive", "is needed, to say which label the scores are for")
        return Failure(problem) if isinstance(function, ScoreMeasure) else Success(function)
    if isinstance(function, Measure) or not takes_keyword(function, "positive"):
        reason = "goes with a function such as roc_auc; give a rate to classification_metric()"
        return Failure(BadArgument("positive", reason))
    parser = CLASS_SCORES if isinstance(predicted, ClassScores) else PLAIN_SCORES
    return Success(with_positive(function, positive, parser))


def _counting(weights: Floats | None, length: int) -> Indices:
    return np.arange(length) if weights is None else np.flatnonzero(weights)
