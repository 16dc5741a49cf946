"""Whether things that are given a probability of 0.7 happen seven times in ten."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias, TypeVar, get_args

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.influence import Influence, norm, shares_of
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.summary import Summariser, tally_of
from foldwise.metrics.core.traits import UNIT, Traits
from foldwise.metrics.scores.readers import Marked, are_probabilities, marked_for
from foldwise.metrics.scores.score_function import (
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, read_only, totals_by, widened
from foldwise.support.options import bounded_count, one_of
from foldwise.support.precision import on_grid
from foldwise.support.records import Applied, ArrayRecord, OnDemand

T = TypeVar("T")

Spacing: TypeAlias = Literal["uniform", "quantile"]

_MOST_BINS = 1_000_000
_MOSTLY_NOISE = (
    "Chance alone could give most of this value, so the estimate is probably too high; "
    "use fewer bins, or more rows."
)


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
    read = marked_for(positive).requiring(are_probabilities)
    return Result.do(
        totals.curve()
        for _ in one_of("spacing", spacing, get_args(Spacing))
        for size in _bin_count(bins)
        for totals in tally_of(
            Summariser(read, Applied(count[spacing], size)), actual, scores, weights
        )
    )


@recorded
def expected_calibration_error(*, bins: int = 10) -> BuiltInScoreFunction:
    """The mean of |probability - frequency| over bins of equal width, by their weight.

    It fails on a score outside 0 to 1.

    >>> fw.expected_calibration_error(bins=2)([0, 1, 1, 1], [0.25, 0.25, 1, 1], positive=1)
    <Success: 0.125>
    """

    def over(size: int) -> BuiltInScoreFunction:
        count, shape = Applied(_in_uniform_bins, size), Smooth(Applied(_influence, size))
        traits, name = Traits("minimise", UNIT), "expected_calibration_error"
        return score_function(count, shape, traits, needs="probabilities", name=name)(
            _BinTotals.error
        )

    return or_refusing_scores(_bin_count(bins).map(over))


def _bin_count(bins: int) -> Outcome[int]:
    return bounded_count("bins", bins, least=1, limit=_MOST_BINS)


def _in_uniform_bins(bins: int, rows: Marked) -> _BinTotals:
    scores = on_grid(rows.predicted, 0, 1, bins)
    return _totals(np.arange(1, bins) / bins, rows.holding(rows.actual, scores))


def _influence(bins: int, rows: Marked, _: _BinTotals, value: float) -> Influence:
    """A row's influence is (s (p - y) - the score) / n, where s is the sign of its bin's error.

    Noise raises each bin's absolute error on average, which is the bias of a folded normal.
    """
    scores, shares = on_grid(rows.predicted, 0, 1, bins), shares_of(rows)
    place, misses = (
        np.searchsorted(np.arange(1, bins) / bins, scores),
        (scores - rows.actual) * shares,
    )
    totals, seen = np.bincount(place, misses), np.bincount(place, np.square(misses))
    # A bin in which the rare outcome never came shows too little variance. If its probabilities
    # are right it has p (1 - p) a row, and the size of a miss is either p or 1 - p.
    errors = np.sqrt(np.maximum(seen, np.bincount(place, np.abs(misses) * shares) - seen))
    used = errors > 0
    # A bin's true miss is taken to be one standard error smaller than the one seen.
    bias = float(errors[used] @ _folding(np.abs(totals[used]) / errors[used] - 1))
    return Influence(
        lambda: np.sign(totals).take(place) * misses - value * shares,
        norm(widened(errors)),
        bias=bias,
        notes=(_MOSTLY_NOISE,) if bias > value / 2 else (),
    )


def _folding(means: Floats) -> Floats:
    """E|m + Z| - m for a standard normal Z: the bias of a folded normal, at each mean m."""
    from scipy.special import ndtr  # SciPy is slow to import, so that waits for first use.

    sizes = np.maximum(means, 0)
    density = np.exp(-np.square(sizes) / 2) / math.sqrt(2 * math.pi)
    return widened(2 * (density - sizes * ndtr(-sizes)))


def _in_quantile_bins(bins: int, rows: Marked) -> _BinTotals:
    if not len(rows):
        return _in_uniform_bins(bins, rows)
    order = np.argsort(rows.predicted)
    reached = np.cumsum(weights_of(rows)[order])
    targets = reached[-1] * (np.arange(1, bins) / bins - 1e-12)
    return _totals(widened(rows.predicted[order[np.searchsorted(reached, targets)]]), rows)


def _totals(edges: Floats, rows: Marked) -> _BinTotals:
    scores, weights = widened(rows.predicted), weights_of(rows)
    place = np.searchsorted(edges, scores)
    terms = (scores * weights, rows.actual * weights, weights)
    return _BinTotals(*(totals_by(place, len(edges) + 1, term) for term in terms))
