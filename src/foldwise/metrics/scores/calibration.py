"""Whether things that are given a probability of 0.7 happen seven times in ten."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar, get_args

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.tallies import weights_of
from foldwise.metrics.scores.positive_class import (
    BuiltInScoreFunction,
    Marked,
    ScoreMeasure,
    are_probabilities,
    marked_summariser,
)
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, read_only, totals_by, widened
from foldwise.support.options import bounded_count, one_of
from foldwise.support.records import Applied, ArrayRecord, OnDemand

T = TypeVar("T")

Spacing: TypeAlias = Literal["uniform", "quantile"]

_MOST_BINS = 1_000_000


@dataclass(frozen=True)
class CalibrationPoint:
    """One bin: its mean probability, the share of its rows that are positive, and its rows."""

    probability: float
    frequency: float
    weight: float


@dataclass(frozen=True, eq=False)
class CalibrationCurve(ArrayRecord, OnDemand[CalibrationPoint]):
    """A sequence of `CalibrationPoint`, one for each bin that holds rows, ascending."""

    probabilities: Floats
    frequencies: Floats
    weights: Numbers

    def __len__(self) -> int:
        return len(self.weights)

    def _item(self, position: int) -> CalibrationPoint:
        arrays = (self.probabilities, self.frequencies, self.weights)
        return CalibrationPoint(*(array.item(position) for array in arrays))


@dataclass(frozen=True, eq=False)
class _BinTotals(ArrayRecord):
    expected: Numbers
    observed: Numbers
    weights: Numbers

    def __add__(self, other: _BinTotals) -> _BinTotals:
        sums = self.expected + other.expected, self.observed + other.observed
        return _BinTotals(*sums, self.weights + other.weights)

    def curve(self) -> CalibrationCurve:
        used = self.weights > 0
        weights = self.weights[used]
        arrays = self.expected[used] / weights, self.observed[used] / weights, weights
        return CalibrationCurve(*map(read_only, arrays))

    def error(self) -> float:
        return min(float(np.abs(self.expected - self.observed).sum() / self.weights.sum()), 1.0)


def calibration_curve(
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    bins: int = 10,
    spacing: Spacing = "uniform",
    weights: Column[float] | None = None,
) -> Outcome[CalibrationCurve]:
    """The observed frequency against the mean probability, in bins of equal width or weight.

    A bin includes its upper edge. It fails on a score outside 0 to 1.

    >>> fw.calibration_curve([0, 1, 1], [0.25, 0.25, 1.0], positive=1, bins=2).unwrap()[0]
    CalibrationPoint(probability=0.25, frequency=0.5, weight=2)
    """
    count = {"uniform": _in_uniform_bins, "quantile": _in_quantile_bins}
    return Result.do(
        totals.curve()
        for _ in one_of("spacing", spacing, get_args(Spacing))
        for size in _bin_count(bins)
        for totals in marked_summariser(
            Applied(count[spacing], size), positive, checks=(are_probabilities,)
        ).tally(actual, scores, weights)
    )


def expected_calibration_error(*, bins: int = 10) -> BuiltInScoreFunction:
    """The mean gap between probability and frequency, over bins of equal width, by their weight.

    It fails on a score outside 0 to 1.

    >>> fw.expected_calibration_error(bins=2)([0, 1, 1, 1], [0.25, 0.25, 1, 1], positive=1)
    <Success: 0.125>
    """
    size = _bin_count(bins)
    count, settings = Applied(_in_uniform_bins, size.value_or(1)), size.map(lambda _: None)
    name = "expected_calibration_error"
    return ScoreMeasure(name, count, _BinTotals.error, (are_probabilities,), settings)


def _bin_count(bins: int) -> Outcome[int]:
    return bounded_count("bins", bins, least=1, limit=_MOST_BINS)


def _in_uniform_bins(bins: int, sample: Marked) -> _BinTotals:
    return _totals(np.arange(1, bins) / bins, sample)


def _in_quantile_bins(bins: int, sample: Marked) -> _BinTotals:
    if not len(sample):
        return _in_uniform_bins(bins, sample)
    order = np.argsort(sample.predicted)
    reached = np.cumsum(weights_of(sample)[order])
    targets = reached[-1] * (np.arange(1, bins) / bins - 1e-12)
    return _totals(widened(sample.predicted[order[np.searchsorted(reached, targets)]]), sample)


def _totals(edges: Floats, sample: Marked) -> _BinTotals:
    scores, weights = widened(sample.predicted), weights_of(sample)
    place = np.searchsorted(edges, scores)
    terms = (scores * weights, sample.actual * weights, weights)
    return _BinTotals(*(totals_by(place, len(edges) + 1, term) for term in terms))
