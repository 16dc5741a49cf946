"""Metrics of a score or a probability for every class. An unseen class has probability 0."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.class_scores import Probabilities, among
from foldwise.columns.column import Column
from foldwise.columns.labels import recoded
from foldwise.metrics.core.define import (
    ProbabilitiesMetric,
    ScoresMetric,
    probabilities_metric,
    scores_metric,
)
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.readers import CLASS_SCORES, PROBABILITIES
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean, keep_rows, mean_of, mean_value
from foldwise.metrics.scores.class_pairs import Kept, ScoreSample
from foldwise.metrics.scores.losses import CERTAIN_AND_WRONG, clipped, read_clip
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Numbers, widened
from foldwise.support.options import whole_number
from foldwise.support.records import Applied

RowLoss: TypeAlias = Callable[[ScoreSample], Floats]


def _true_columns(sample: ScoreSample) -> Indices:
    """The column of each row's true class, or -1 where the model has none."""
    return recoded(*sample.actual.coded(), sample.predicted.classes).astype(np.intp)


def _true_scores(sample: ScoreSample) -> Numbers:
    columns = _true_columns(sample)
    return np.where(columns < 0, 0, sample.predicted.matrix[np.arange(len(sample)), columns])


def _mean(loss: RowLoss, sample: ScoreSample) -> Mean:
    return mean_of(loss(sample), sample.weights)


def _surprises(sample: ScoreSample) -> Floats:
    return 0.0 - np.log(widened(_true_scores(sample)))


def _clipped_surprises(clip: float, sample: ScoreSample) -> Floats:
    return clipped(clip, _surprises(sample))


def _never_certain_and_wrong(sample: ScoreSample) -> Outcome[ScoreSample]:
    certain = sample.forbid("predicted", _true_scores(sample) == 0, CERTAIN_AND_WRONG)
    return certain.map(lambda _: sample)


class _MulticlassLogLoss(Measure[Mean]):
    """The mean of -ln(the probability given to the true class), for any number of classes.

    It fails where that probability is 0, unless you pass `clip`. To clip in `evaluate`, give it
    `multiclass_log_loss.clipped(clip)`.

    >>> predicted = fw.probabilities([[0.9, 0.1], [0.1, 0.9]], classes=["y", "n"]).unwrap()
    >>> round(fw.multiclass_log_loss(["y", "n"], predicted).unwrap(), 5)
    0.10536
    """

    def clipped(self, clip: float) -> ProbabilitiesMetric:
        """The log loss with probabilities kept `clip` away from 0 and 1."""
        checked = read_clip(clip)
        count = Applied(_mean, Applied(_clipped_surprises, checked.value_or(0.25)))
        summariser = Summariser(PROBABILITIES, count, settings=checked.map(lambda _: None))
        return Measure(self.name, summariser, mean_value)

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


multiclass_log_loss = _MulticlassLogLoss(
    "multiclass_log_loss",
    Summariser(PROBABILITIES, Applied(_mean, _surprises), _never_certain_and_wrong),
    mean_value,
)


def _squared_misses(sample: ScoreSample) -> Floats:
    columns = _true_columns(sample)
    outcomes = columns[:, np.newaxis] == np.arange(len(sample.predicted.classes))
    misses: Floats = np.square(widened(sample.predicted.matrix) - outcomes).sum(axis=1)
    return misses + (columns < 0)


@probabilities_metric(Summariser(PROBABILITIES, Applied(_mean, _squared_misses)))
def multiclass_brier_score(squared_miss: Mean) -> float:
    """The mean over rows of the sum over classes of (probability - outcome)².

    It runs from 0 to 2, and for two classes is twice `brier_score`.

    >>> predicted = fw.probabilities([[0.5, 0.5], [0, 1]], classes=["y", "n"]).unwrap()
    >>> fw.multiclass_brier_score(["y", "n"], predicted)
    <Success: 0.25>
    """
    return squared_miss.value


@probabilities_metric(Summariser(PROBABILITIES, keep_rows, _never_certain_and_wrong))
def d2_log_loss_score(rows: Kept) -> Outcome[float]:
    """1 - log loss / the log loss of always giving the classes' frequencies. One class fails.

    >>> predicted = fw.probabilities([[0.5, 0.5], [0, 1]], classes=["y", "n"]).unwrap()
    >>> fw.d2_log_loss_score(["y", "n"], predicted)
    <Success: 0.5>
    """
    return _skill(rows, _surprises, lambda shares: -np.log(shares))


@probabilities_metric(Summariser(PROBABILITIES, keep_rows))
def d2_brier_score(rows: Kept) -> Outcome[float]:
    """1 - Brier score / that of always giving the classes' frequencies. One class fails.

    >>> predicted = fw.probabilities([[0.5, 0.5], [0, 1]], classes=["y", "n"]).unwrap()
    >>> fw.d2_brier_score(["y", "n"], predicted)
    <Success: 0.5>
    """
    return _skill(rows, _squared_misses, lambda shares: 1 - shares)


def _skill(rows: Kept, loss: RowLoss, impurity: Callable[[Floats], Floats]) -> Outcome[float]:
    def skill(sample: ScoreSample) -> Outcome[float]:
        support = np.bincount(sample.actual.observed()[0], sample.weights)
        if len(support) < 2:
            return Failure(
                Undefined("D²", "actual has only one class, so there is nothing to gain")
            )
        shares = support / support.sum()
        return Success(1 - _mean(loss, sample).value / (shares * impurity(shares)).sum())

    return rows.joined().bind(skill)


def top_k_accuracy(k: int) -> ScoresMetric:
    """The share of rows whose true class is among the `k` that score highest.

    A tie for the last place earns its chance of winning a draw, so the order of the columns does
    not matter. A class that the model has no score for is a miss.

    >>> predicted = fw.class_scores([[3, 2, 1], [3, 2, 1]], classes=["a", "b", "c"]).unwrap()
    >>> fw.top_k_accuracy(2)(["b", "c"], predicted)
    <Success: 0.5>
    """
    places = whole_number("k", k, least=1)
    count = Applied(_mean, Applied(_credit, places.value_or(1)))
    summariser = Summariser(CLASS_SCORES, count, settings=places.map(lambda _: None))
    return Measure("top_k_accuracy", summariser, mean_value)


def _credit(places: int, sample: ScoreSample) -> Floats:
    own, matrix = _true_scores(sample)[:, np.newaxis], sample.predicted.matrix
    above, level = (matrix > own).sum(axis=1), (matrix == own).sum(axis=1)
    left = min(places, matrix.shape[1]) - above
    return np.where(_true_columns(sample) < 0, 0, np.clip(left / level, 0, 1))


def _all_scored(sample: ScoreSample) -> Outcome[ScoreSample]:
    return among(sample.predicted.classes, "actual", sample.actual).map(lambda _: sample)


def _shortfalls(sample: ScoreSample) -> Floats:
    rivals = widened(sample.predicted.matrix).copy()
    rivals[np.arange(len(sample)), _true_columns(sample)] = -np.inf
    shortfalls: Floats = np.maximum(1 + rivals.max(axis=1) - _true_scores(sample), 0)
    return shortfalls


@scores_metric(Summariser(CLASS_SCORES, Applied(_mean, _shortfalls), _all_scored))
def multiclass_hinge_loss(shortfall: Mean) -> float:
    """The mean of max(0, 1 - the true class's lead over its best rival): Crammer and Singer's.

    It fails on a true class that has no score.

    >>> predicted = fw.class_scores([[3, 1, 0], [1, 1.5, 0]], classes=["a", "b", "c"]).unwrap()
    >>> fw.multiclass_hinge_loss(["a", "b"], predicted)
    <Success: 0.25>
    """
    return shortfall.value
