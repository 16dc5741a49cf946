"""AUC in fixed memory, with a bound on what the binning cost."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from returns.result import Result

from foldwise.metrics.core.influence import Influence
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.traits import SHARE
from foldwise.metrics.scores.areas import win_rate
from foldwise.metrics.scores.counts import ScoreCounts, both_classes
from foldwise.metrics.scores.rank_influence import auc_influence
from foldwise.metrics.scores.readers import Marked
from foldwise.metrics.scores.score_function import (
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.problems import BadArgument
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Indices, Numbers, read_only, totals_by
from foldwise.support.options import bounded_count, real_number
from foldwise.support.precision import on_grid
from foldwise.support.records import Applied, ArrayRecord

_MOST_BINS = 10_000_000


@dataclass(frozen=True, eq=False)
class BinnedCounts(ArrayRecord):
    """The positive and negative rows in each bin of scores, highest bin first."""

    positives: Numbers
    negatives: Numbers

    def __add__(self, other: BinnedCounts) -> BinnedCounts:
        sums = self.positives + other.positives, self.negatives + other.negatives
        return BinnedCounts(*map(read_only, sums))

    def error_bound(self) -> Outcome[float]:
        """The most by which the exact AUC can differ from the binned one.

        A pair of rows in one bin counts as half a win, and is truly between none and one.
        """
        return self._both_classes().map(
            lambda _: float(
                (self.positives / self.positives.sum() * self.negatives).sum()
                / self.negatives.sum()
                / 2
            )
        )

    def _auc(self) -> Outcome[float]:
        return self._both_classes().map(lambda _: win_rate(self.positives, self.negatives))

    def _both_classes(self) -> Outcome[None]:
        return both_classes("ROC AUC", ScoreCounts(np.empty(0), self.positives, self.negatives))


@dataclass(frozen=True)
class _Bins:
    count: int
    low: float
    high: float


@recorded
def binned_roc_auc(
    *, bins: int = 10_000, low: float = 0.0, high: float = 1.0
) -> BuiltInScoreFunction:
    """ROC AUC of scores sorted into equal bins, for streams with too many distinct scores to keep.

    It fails on a score outside `low` to `high`. Its summary holds `BinnedCounts`, whose
    `error_bound()` says how far from the exact AUC the answer can be.

    >>> fw.binned_roc_auc(bins=2)([1, 0, 1, 0], [0.9, 0.6, 0.7, 0.1], positive=1)
    <Success: 0.75>
    """
    checked: Outcome[_Bins] = Result.do(
        _Bins(count, start, end)
        for count in bounded_count("bins", bins, least=1, limit=_MOST_BINS)
        for start in real_number("low", low)
        for end in real_number("high", high)
        for _ in ensure(0 < end - start < math.inf, BadArgument("high", "must be above low"))
    )

    def over(grid: _Bins) -> BuiltInScoreFunction:
        count, shape = Applied(_count, grid), Smooth(Applied(_influence, grid))
        checks = (Applied(_within, grid),)
        define = score_function(
            count, shape, SHARE, needs="scores", checks=checks, name="binned_roc_auc"
        )
        return define(BinnedCounts._auc)

    return or_refusing_scores(checked.map(over))


def _within(bins: _Bins, rows: Marked) -> Outcome[None]:
    scores = on_grid(rows.predicted, bins.low, bins.high, bins.count)
    reason = f"is outside {bins.low:g} to {bins.high:g}; set low= and high= to cover every score"
    return rows.forbid("scores", (scores < bins.low) | (scores > bins.high), reason)


def _places(bins: _Bins, rows: Marked) -> Indices:
    """Each row's bin, counting from the highest."""
    scores = on_grid(rows.predicted, bins.low, bins.high, bins.count)
    depth = (bins.high - scores) / (bins.high - bins.low) * bins.count
    return np.minimum(depth.astype(np.intp), bins.count - 1)


def _influence(bins: _Bins, rows: Marked, counts: BinnedCounts, auc: float) -> Influence:
    """That of the exact AUC, with each row's bin for its score."""
    used = (counts.positives + counts.negatives) > 0
    ranked = ScoreCounts(np.empty(0), counts.positives[used], counts.negatives[used])
    return auc_influence(rows.holding(rows.actual, -_places(bins, rows)), ranked, auc)


def _count(bins: _Bins, rows: Marked) -> BinnedCounts:
    place = _places(bins, rows)
    totals = read_only(totals_by(2 * place + rows.actual, 2 * bins.count, rows.weights))
    return BinnedCounts(totals[1::2], totals[::2])
