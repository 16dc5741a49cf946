"""How far probabilities lie from the frequencies that they promise, over bins."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from foldwise.metrics.core.influence import Influence, norm, shares_of
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.traits import UNIT, Traits
from foldwise.metrics.scores.readers import Marked
from foldwise.metrics.scores.score_function import (
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Numbers, totals_by, widened
from foldwise.support.options import bounded_count
from foldwise.support.precision import on_grid
from foldwise.support.records import Applied, ArrayRecord

_MOST_BINS = 1_000_000
_MOSTLY_NOISE = (
    "Chance alone could give most of this value, so the estimate is probably too high; "
    "use fewer bins, or more rows."
)


@dataclass(frozen=True, eq=False)
class BinTotals(ArrayRecord):
    """For each bin, the positives that its probabilities promise, those seen, and its rows."""

    expected: Numbers
    observed: Numbers
    weights: Numbers

    def __add__(self, other: BinTotals) -> BinTotals:
        sums = self.expected + other.expected, self.observed + other.observed
        return BinTotals(*sums, self.weights + other.weights)

    def error(self) -> float:
        return min(float(np.abs(self.expected - self.observed).sum() / self.weights.sum()), 1.0)


@recorded
def expected_calibration_error(*, bins: int = 10) -> BuiltInScoreFunction:
    """The mean of |probability - frequency| over bins of equal width, by their weight.

    It fails on a score outside 0 to 1.

    >>> fw.expected_calibration_error(bins=2)([0, 1, 1, 1], [0.25, 0.25, 1, 1], positive=1)
    <Success: 0.125>
    """

    def over(size: int) -> BuiltInScoreFunction:
        count, shape = Applied(_count, size), Smooth(Applied(_influence, size))
        traits, name = Traits("minimise", UNIT), "expected_calibration_error"
        return score_function(count, shape, traits, needs="probabilities", name=name)(
            BinTotals.error
        )

    return or_refusing_scores(bin_count(bins).map(over))


def bin_count(bins: int) -> Outcome[int]:
    """A number of bins within the limit."""
    return bounded_count("bins", bins, least=1, limit=_MOST_BINS)


def in_uniform_bins(bins: int, rows: Marked) -> tuple[Marked, Indices]:
    """The rows with their scores on the grid, and the bin of each."""
    scores = on_grid(rows.predicted, 0, 1, bins)
    return rows.holding(rows.actual, scores), np.searchsorted(np.arange(1, bins) / bins, scores)


def bin_totals(rows: Marked, place: Indices, bins: int) -> BinTotals:
    """The totals of rows that each have a `place` among so many bins."""
    scores, weights = widened(rows.predicted), weights_of(rows)
    terms = (scores * weights, rows.actual * weights, weights)
    return BinTotals(*(totals_by(place, bins, term) for term in terms))


def _count(bins: int, rows: Marked) -> BinTotals:
    return bin_totals(*in_uniform_bins(bins, rows), bins)


def _influence(bins: int, rows: Marked, _: BinTotals, value: float) -> Influence:
    """A row's influence is (s (p - y) - the score) / n, where s is the sign of its bin's error.

    Noise raises each bin's absolute error on average, which is the bias of a folded normal.
    """
    (binned, place), shares = in_uniform_bins(bins, rows), shares_of(rows)
    misses = (widened(binned.predicted) - rows.actual) * shares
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
