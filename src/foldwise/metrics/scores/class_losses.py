"""Metrics of a score or a probability for every class. An unseen class has probability 0."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.class_scores import ClassScores, Probabilities, among
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels, recoded
from foldwise.columns.logits import LogProbabilities
from foldwise.metrics.core.definition import Definition, define_metric, or_refusing
from foldwise.metrics.core.means import (
    mean_of_rows,
    one_mistake,
    one_surprise,
    row_mean,
)
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.ratios import skill_shape
from foldwise.metrics.core.recipes import built_in, recorded, with_recipe
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, Mean, keep_rows
from foldwise.metrics.core.traits import AT_MOST_ONE, LOSS, NOT_NEGATIVE, SHARE, Traits
from foldwise.metrics.scores.class_pairs import ScoresMetric
from foldwise.metrics.scores.log_loss import CERTAIN_AND_WRONG, clipped, clipped_bounds, read_clip
from foldwise.metrics.scores.readers import CLASS_SCORES, PROBABILITIES, ScoreRows, with_rankable
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Numbers, widened
from foldwise.support.options import whole_number
from foldwise.support.records import Applied

Truth: TypeAlias = Labels[object]
Predicted: TypeAlias = ClassScores[object]
RowLoss: TypeAlias = Callable[[Truth, Predicted], Floats]
Kept: TypeAlias = KeptRows[Truth, Predicted]
ProbabilitiesMetric: TypeAlias = SummaryMetric[object, Probabilities[object]]


def _true_columns(actual: Truth, predicted: Predicted) -> Indices:
    """The column of each row's true class, or -1 where the model has none."""
    return recoded(*actual.coded(), predicted.classes).astype(np.intp)


def _true_scores(actual: Truth, predicted: Predicted) -> Numbers:
    columns = _true_columns(actual, predicted)
    return np.where(columns < 0, 0, predicted.matrix[np.arange(len(actual)), columns])


def _surprises(actual: Truth, predicted: Predicted) -> Floats:
    if not isinstance(predicted, LogProbabilities):
        return 0.0 - np.log(widened(_true_scores(actual, predicted)))
    columns = _true_columns(actual, predicted)
    return 0.0 - np.where(columns < 0, -np.inf, predicted.logs[np.arange(len(actual)), columns])


def _clipped_surprises(clip: float, actual: Truth, predicted: Predicted) -> Floats:
    return clipped(clip, _surprises(actual, predicted))


def _never_certain_and_wrong(rows: ScoreRows) -> Outcome[None]:
    certain = _true_scores(rows.actual, rows.predicted) == 0
    if certain.any():  # Logits may give a finite loss even so.
        certain = np.isinf(_surprises(rows.actual, rows.predicted))
    return rows.forbid("predicted", certain, CERTAIN_AND_WRONG)


class _MulticlassLogLoss(Definition):
    """The mean of -ln(the probability given to the true class), for any number of classes.

    It fails where that probability is 0, unless you pass `clip`. To clip in `evaluate`, give it
    `multiclass_log_loss.clipped(clip)`.

    >>> predicted = fw.probabilities([[0.9, 0.1], [0.1, 0.9]], classes=["y", "n"]).unwrap()
    >>> round(fw.multiclass_log_loss(["y", "n"], predicted).unwrap(), 5)
    0.10536
    """

    def clipped(self, clip: float) -> ProbabilitiesMetric:
        """The log loss with probabilities kept `clip` away from 0 and 1."""

        def within(margin: float) -> ProbabilitiesMetric:
            loss, bounds = Applied(_clipped_surprises, margin), clipped_bounds(margin)
            return row_mean(
                self.name, PROBABILITIES, loss, Traits("minimise", bounds), one_surprise
            )

        return with_recipe(or_refusing(read_clip(clip).map(within)), self.name, clip=clip)

    def __call__(  # type: ignore[override]  # Narrowed from `object` to what users may pass.
        self,
        actual: Column[object],
        predicted: Probabilities[object],
        *,
        weights: Column[float] | None = None,
        clip: float | None = None,
    ) -> Outcome[float]:
        metric = super().__call__ if clip is None else self.clipped(clip)
        return metric(actual, predicted, weights=weights)


_UNCERTAIN = PROBABILITIES.requiring(_never_certain_and_wrong)
_UNCLIPPED = row_mean("multiclass_log_loss", _UNCERTAIN, _surprises, LOSS, one_surprise)
multiclass_log_loss = built_in(_MulticlassLogLoss(**vars(_UNCLIPPED)))


def _squared_misses(actual: Truth, predicted: Predicted) -> Floats:
    columns = _true_columns(actual, predicted)
    outcomes = columns[:, np.newaxis] == np.arange(len(predicted.classes))
    misses: Floats = np.square(widened(predicted.matrix) - outcomes).sum(axis=1)
    return misses + (columns < 0)


@built_in
@define_metric(
    mean_of_rows(PROBABILITIES, _squared_misses, (0, 2)),
    goal="minimise",
    bounds=(0, 2),
)
def multiclass_brier_score(squared_miss: Mean) -> float:
    """The mean over rows of the sum over classes of (probability - outcome)².

    It runs from 0 to 2, and for two classes is twice `brier_score`.

    >>> predicted = fw.probabilities([[0.5, 0.5], [0, 1]], classes=["y", "n"]).unwrap()
    >>> fw.multiclass_brier_score(["y", "n"], predicted)
    <Success: 0.25>
    """
    return squared_miss.value


def _log_losses(rows: ScoreRows) -> tuple[Floats, Floats]:
    """Each row's loss under the model, and under the frequencies of the classes."""
    codes, shares = _frequencies(rows)
    return _surprises(rows.actual, rows.predicted), -np.log(shares)[codes]


def _brier_losses(rows: ScoreRows) -> tuple[Floats, Floats]:
    codes, shares = _frequencies(rows)
    by_class = 1 - 2 * shares + np.square(shares).sum()
    return _squared_misses(rows.actual, rows.predicted), by_class[codes]


def _frequencies(rows: ScoreRows) -> tuple[Indices, Floats]:
    codes = rows.actual.observed()[0]
    support = np.bincount(codes, rows.weights)
    return codes, support / support.sum()


_KEPT: Summariser[object, Probabilities[object], ScoreRows, Kept] = Summariser(
    PROBABILITIES, keep_rows
)


@built_in
@define_metric(
    replace(_KEPT, read=_UNCERTAIN),
    goal="maximise",
    bounds=AT_MOST_ONE,
    shape=skill_shape(_log_losses, one_surprise),
)
def d2_log_loss_score(rows: Kept) -> Outcome[float]:
    """1 - log loss / the log loss of always giving the classes' frequencies. One class fails.

    >>> predicted = fw.probabilities([[0.5, 0.5], [0, 1]], classes=["y", "n"]).unwrap()
    >>> fw.d2_log_loss_score(["y", "n"], predicted)
    <Success: 0.5>
    """
    return rows.joined().bind(Applied(_skill, _log_losses))


@built_in
@define_metric(
    _KEPT,
    goal="maximise",
    bounds=AT_MOST_ONE,
    shape=skill_shape(_brier_losses, one_mistake),
)
def d2_brier_score(rows: Kept) -> Outcome[float]:
    """1 - Brier score / that of always giving the classes' frequencies. One class fails.

    >>> predicted = fw.probabilities([[0.5, 0.5], [0, 1]], classes=["y", "n"]).unwrap()
    >>> fw.d2_brier_score(["y", "n"], predicted)
    <Success: 0.5>
    """
    return rows.joined().bind(Applied(_skill, _brier_losses))


def _skill(losses: Callable[[ScoreRows], tuple[Floats, Floats]], rows: ScoreRows) -> Outcome[float]:
    if len(rows.actual.observed()[1]) < 2:
        return Failure(Undefined("D²", "actual has only one class, so there is nothing to gain"))
    left_over, to_remove = map(rows.total, losses(rows))
    return Success(1 - left_over / to_remove)


@recorded
def top_k_accuracy(k: int) -> ScoresMetric:
    """The share of rows whose true class is among the `k` that score highest.

    A tie for the last place earns its chance of winning a draw, so the order of the columns does
    not matter. A class that the model has no score for is a miss.

    >>> predicted = fw.class_scores([[3, 2, 1], [3, 2, 1]], classes=["a", "b", "c"]).unwrap()
    >>> fw.top_k_accuracy(2)(["b", "c"], predicted)
    <Success: 0.5>
    """

    def among_top(places: int) -> ScoresMetric:
        credit = Applied(_credit, places)
        return row_mean("top_k_accuracy", CLASS_SCORES.then(with_rankable), credit, SHARE)

    return or_refusing(whole_number("k", k, least=1).map(among_top))


def _credit(places: int, actual: Truth, predicted: Predicted) -> Floats:
    own, matrix = _true_scores(actual, predicted)[:, np.newaxis], predicted.matrix
    above, level = (matrix > own).sum(axis=1), (matrix == own).sum(axis=1)
    left = min(places, matrix.shape[1]) - above
    return np.where(_true_columns(actual, predicted) < 0, 0, np.clip(left / level, 0, 1))


def _all_scored(rows: ScoreRows) -> Outcome[None]:
    return among(rows.predicted.classes, "actual", rows.actual).map(lambda _: None)


def _shortfalls(actual: Truth, predicted: Predicted) -> Floats:
    rivals = widened(predicted.matrix).copy()
    rivals[np.arange(len(actual)), _true_columns(actual, predicted)] = -np.inf
    shortfalls: Floats = np.maximum(1 + rivals.max(axis=1) - _true_scores(actual, predicted), 0)
    return shortfalls


@built_in
@define_metric(
    mean_of_rows(CLASS_SCORES.requiring(_all_scored), _shortfalls, NOT_NEGATIVE, one_mistake),
    goal="minimise",
    bounds=NOT_NEGATIVE,
)
def multiclass_hinge_loss(shortfall: Mean) -> float:
    """The mean of max(0, 1 - the true class's lead over its best rival): Crammer and Singer's.

    It fails on a true class that has no score.

    >>> predicted = fw.class_scores([[3, 1, 0], [1, 1.5, 0]], classes=["a", "b", "c"]).unwrap()
    >>> fw.multiclass_hinge_loss(["a", "b"], predicted)
    <Success: 0.25>
    """
    return shortfall.value
