"""From a function of one score a row, such as `roc_auc`, to a metric of a model's prediction."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Final, Never, TypeAlias, TypeVar, overload

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column, Number
from foldwise.columns.labels import Labels, agreement, recoded
from foldwise.metrics.core.column_pair import ReadColumn
from foldwise.metrics.core.definition import Definition, definition, refusal_of
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import (
    Metric,
    NumberMetric,
    ScoreFunction,
    SummaryMetric,
    WeightedScoreFunction,
)
from foldwise.metrics.core.readers import Reader
from foldwise.metrics.core.recipes import recorded, with_recipe
from foldwise.metrics.core.sample import Rows, renumbered
from foldwise.metrics.core.scoring import cannot_take_weights
from foldwise.metrics.core.shapes import Opaque
from foldwise.metrics.core.summary import Sealed, Summariser
from foldwise.metrics.core.tallies import KeptRows, keep_rows, on_rows
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.scores.readers import (
    PROBABILITIES,
    Marked,
    OneColumn,
    ScoreRows,
    Scores,
    marked_for,
    read_class_scores,
    read_plain_scores,
    read_probabilities,
    scores_of,
    with_rankable,
)
from foldwise.metrics.scores.score_function import AwaitingPositive
from foldwise.results import Outcome, attempt
from foldwise.support.arrays import Numbers
from foldwise.support.options import takes_keyword
from foldwise.support.records import Applied

T = TypeVar("T")

OfScores: TypeAlias = Callable[..., Outcome[float]]
"""A score function of any labels. The overloads give the types, and the reader enforces them."""

_MADE_BY: Final[dict[ReadColumn[Scores], str]] = {
    read_class_scores: "score_metric",
    read_probabilities: "probability_metric",
    read_plain_scores: "plain_score_metric",
}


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
@overload
def score_metric(function: NumberMetric, *, positive: T) -> SummaryMetric[T, ClassScores[T]]: ...
def score_metric(function: OfScores, *, positive: object) -> Metric[Never, Never]:
    """A score function as a metric of `ClassScores`, from which it takes the positive column.

    The function may also be a metric of numbers, such as a `row_metric`. Its truth is then 1 for
    a positive row and 0 for any other, and its prediction is the positive class's score.

    >>> predicted = fw.class_scores([[2, -2], [-1, 1]], classes=["no", "yes"]).unwrap()
    >>> fw.score_metric(fw.roc_auc, positive="yes")(["no", "yes"], predicted)
    <Success: 1.0>
    """
    return with_positive(function, positive, read_class_scores)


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
@overload
def probability_metric(
    function: NumberMetric, *, positive: T
) -> SummaryMetric[T, Probabilities[T]]: ...
def probability_metric(function: OfScores, *, positive: object) -> Metric[Never, Never]:
    """As `score_metric`, for a function that needs probabilities: raw scores are a type error.

    >>> predicted = fw.probabilities([[1, 0], [0.5, 0.5]], classes=["no", "yes"]).unwrap()
    >>> fw.probability_metric(fw.brier_score, positive="yes")(["no", "yes"], predicted)
    <Success: 0.125>
    """
    return with_positive(function, positive, read_probabilities)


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
@overload
def plain_score_metric(
    function: NumberMetric, *, positive: T
) -> SummaryMetric[T, Column[Number]]: ...
def plain_score_metric(function: OfScores, *, positive: object) -> Metric[Never, Never]:
    """As `score_metric`, for a prediction that is a plain column of scores.

    >>> fw.plain_score_metric(fw.roc_auc, positive="yes")(["no", "yes"], [0.2, 0.7])
    <Success: 1.0>
    """
    return with_positive(function, positive, read_plain_scores)


def with_positive(function: OfScores, positive: Hashable, read: ReadColumn[Scores]) -> Definition:
    """The metric that `score_metric` or one of its two kin makes, according to `read`."""
    metric = _given(function, positive, read)
    return with_recipe(metric, _MADE_BY[read], function=function, positive=positive)


def _given(function: OfScores, positive: Hashable, read: ReadColumn[Scores]) -> Definition:
    """A built-in function keeps its summary. Any other is handed the rows."""
    if isinstance(function, AwaitingPositive):
        return function.given(positive, read)
    if isinstance(function, Definition):
        as_numbers = marked_for(positive, read).then(Applied(_read_as_numbers, function.summarise))
        summariser = replace(function.summarise, read=as_numbers)
        return function if refusal_of(function) else replace(function, summarise=summariser)
    return _handed_rows(function, positive, scores_of(positive, read))


def _read_as_numbers(summariser: Sealed, rows: Marked) -> Outcome[Rows]:
    own = summariser.read(rows.actual.astype(np.float64), rows.predicted, None)
    named = own.alt(lambda problem: renumbered(rows, problem))
    return named.map(lambda read: rows.holding(read.actual, read.predicted))


@recorded
def top_label(
    function: WeightedScoreFunction[bool],
) -> SummaryMetric[object, Probabilities[object]]:
    """A score function of whether each predicted label is right, and of the probability it had.

    With `expected_calibration_error` this is the usual calibration error of many classes. With
    `roc_auc` it says how well the model's confidence picks out its mistakes.

    >>> predicted = fw.probabilities([[0.5, 0.25, 0.25]] * 4, classes=["a", "b", "c"]).unwrap()
    >>> fw.top_label(fw.expected_calibration_error())(["a", "a", "a", "b"], predicted)
    <Success: 0.25>
    """
    both: Reader[object, object, ScoreRows] = Reader(PROBABILITIES.source)
    if isinstance(function, AwaitingPositive):
        read = both.then(with_rankable) if function.needs == "order" else both
        return function.on(read.then(_confidences))
    return _handed_rows(function, True, both.then(_confidences).then(_as_labels))


def _confidences(rows: ScoreRows) -> Outcome[Marked]:
    guesses, predicted = rows.predicted._labels, rows.predicted
    own = predicted.matrix[np.arange(len(rows)), recoded(*guesses.coded(), predicted.classes)]
    return Success(rows.holding(agreement(rows.actual, guesses), own))


def _as_labels(rows: Marked) -> Outcome[OneColumn]:
    return Success(rows.holding(Labels(rows.actual), rows.predicted))


def _handed_rows(
    function: OfScores, positive: Hashable, read: Reader[object, object, OneColumn]
) -> Definition:
    kept: Summariser[object, object, OneColumn, KeptRows[Labels[object], Numbers]]
    kept = Summariser(read, keep_rows)
    call = Applied(_called, (function, positive))
    return definition(
        name_of(function), kept, Applied(on_rows, call), traits_of(function), Opaque()
    )


def _called(settings: tuple[OfScores, Hashable], rows: OneColumn) -> Outcome[float]:
    function, positive = settings
    if rows.weights is not None and not takes_keyword(function, "weights"):
        return Failure(cannot_take_weights(name_of(function)))
    keywords = {} if rows.weights is None else {"weights": rows.weights}
    return attempt(
        name_of(function),
        lambda: function(rows.actual, rows.predicted, positive=positive, **keywords),
    )
