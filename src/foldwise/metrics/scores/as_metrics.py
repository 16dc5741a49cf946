"""From a function of one score a row, such as `roc_auc`, to a metric of a model's prediction."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, overload

from returns.result import Failure

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column, Number
from foldwise.columns.labels import Labels
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.evidence import Positive
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    SummaryMetric,
    WeightedScoreFunction,
)
from foldwise.metrics.core.readers import CLASS_SCORES, PLAIN_SCORES, PROBABILITIES
from foldwise.metrics.core.sample import Parser, Sample
from foldwise.metrics.core.scoring import cannot_take_weights
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, keep_rows
from foldwise.metrics.scores.positive_class import Scored, ScoreMeasure, scores_of
from foldwise.results import Outcome, attempt
from foldwise.support.arrays import Numbers
from foldwise.support.options import takes_keyword
from foldwise.support.records import Applied

T = TypeVar("T")

# Any, here and below: the overloads give the types, and the parser enforces them at run time.
AnyScoreFunction = Any


# The `str` and `int` overloads, and their ignores, are as in `classification_metric`.
@overload
def score_metric(  # type: ignore[overload-overlap]
    function: WeightedScoreFunction[str], *, positive: str
) -> SummaryMetric[str, ClassScores[str]]: ...
@overload
def score_metric(  # type: ignore[overload-overlap]
    function: WeightedScoreFunction[Number], *, positive: int
) -> SummaryMetric[Number, ClassScores[Number]]: ...
@overload
def score_metric(
    function: WeightedScoreFunction[T], *, positive: T
) -> SummaryMetric[T, ClassScores[T]]: ...
@overload
def score_metric(function: ScoreFunction[T], *, positive: T) -> Metric[T, ClassScores[T]]: ...
def score_metric(function: AnyScoreFunction, *, positive: object) -> Metric[Any, Any]:
    """A score function as a metric of `ClassScores`, from which it takes the positive column.

    >>> predicted = fw.class_scores([[2, -2], [-1, 1]], classes=["no", "yes"]).unwrap()
    >>> fw.score_metric(fw.roc_auc, positive="yes")(["no", "yes"], predicted)
    <Success: 1.0>
    """
    return with_positive(function, positive, CLASS_SCORES)


@overload
def probability_metric(  # type: ignore[overload-overlap]
    function: WeightedScoreFunction[str], *, positive: str
) -> SummaryMetric[str, Probabilities[str]]: ...
@overload
def probability_metric(  # type: ignore[overload-overlap]
    function: WeightedScoreFunction[Number], *, positive: int
) -> SummaryMetric[Number, Probabilities[Number]]: ...
@overload
def probability_metric(
    function: WeightedScoreFunction[T], *, positive: T
) -> SummaryMetric[T, Probabilities[T]]: ...
@overload
def probability_metric(
    function: ScoreFunction[T], *, positive: T
) -> Metric[T, Probabilities[T]]: ...
def probability_metric(function: AnyScoreFunction, *, positive: object) -> Metric[Any, Any]:
    """As `score_metric`, for a function that needs probabilities: raw scores are a type error.

    >>> predicted = fw.probabilities([[1, 0], [0.5, 0.5]], classes=["no", "yes"]).unwrap()
    >>> fw.probability_metric(fw.brier_score, positive="yes")(["no", "yes"], predicted)
    <Success: 0.125>
    """
    return with_positive(function, positive, PROBABILITIES)


@overload
def plain_score_metric(  # type: ignore[overload-overlap]
    function: WeightedScoreFunction[str], *, positive: str
) -> SummaryMetric[str, Column[Number]]: ...
@overload
def plain_score_metric(  # type: ignore[overload-overlap]
    function: WeightedScoreFunction[Number], *, positive: int
) -> SummaryMetric[Number, Column[Number]]: ...
@overload
def plain_score_metric(
    function: WeightedScoreFunction[T], *, positive: T
) -> SummaryMetric[T, Column[Number]]: ...
@overload
def plain_score_metric(function: ScoreFunction[T], *, positive: T) -> Metric[T, Column[float]]: ...
def plain_score_metric(function: AnyScoreFunction, *, positive: object) -> Metric[Any, Any]:
    """As `score_metric`, for a prediction that is a plain column of scores.

    >>> fw.plain_score_metric(fw.roc_auc, positive="yes")(["no", "yes"], [0.2, 0.7])
    <Success: 1.0>
    """
    return with_positive(function, positive, PLAIN_SCORES)


def with_positive(
    function: AnyScoreFunction, positive: Hashable, parser: Parser[Any, Any]
) -> Measure[Any]:
    """A built-in function keeps its summary. Any other is handed the rows."""
    if isinstance(function, ScoreMeasure):
        return function.measure(positive, parser)
    summariser = Summariser(parser, keep_rows, Applied(_one_column, positive), Positive(positive))
    return Measure(name_of(function), summariser, _OnRows(function, positive))


def call_on(
    function: AnyScoreFunction, positive: Hashable, sample: Sample[Labels[object], Numbers]
) -> Outcome[float]:
    """Call a score function on checked rows, with their weights if they have any."""
    if sample.weights is not None and not takes_keyword(function, "weights"):
        return Failure(cannot_take_weights(name_of(function)))
    keywords = {} if sample.weights is None else {"weights": sample.weights}
    return attempt(
        name_of(function),
        lambda: function(sample.actual, sample.predicted, positive=positive, **keywords),
    )


@dataclass(frozen=True)
class _OnRows:
    function: AnyScoreFunction
    positive: Hashable

    def __call__(self, rows: KeptRows[Labels[object], Numbers]) -> Outcome[float]:
        return rows.joined().bind(lambda sample: call_on(self.function, self.positive, sample))


def _one_column(positive: Hashable, sample: Scored) -> Outcome[Sample[Labels[object], Numbers]]:
    return scores_of(positive, sample).map(lambda scores: sample.holding(sample.actual, scores))
