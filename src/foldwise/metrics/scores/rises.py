"""For speed: the areas of areas.py, visiting only the scores at which recall rises."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from foldwise.metrics.scores.counts import rescaled, total
from foldwise.support.arrays import BLOCK, Mask, Numbers, blocks

WORTH_WALKING: Final = 2_000


def win_rate_by_rises(positives: Numbers, negatives: Numbers) -> float:
    """What `win_rate` gives."""
    positives, negatives = rescaled(positives), rescaled(negatives)
    losses = sum(
        rise.over_positives(rise.negatives_above()) for rise in rises(positives, negatives)
    )
    return max(float(1 - losses / total(positives) / total(negatives)), 0.0)


def mean_precision_by_rises(positives: Numbers, negatives: Numbers) -> float:
    """What `mean_precision` gives."""
    precisions = sum(
        rise.over_positives(rise.found / (rise.found + rise.false_alarms))
        for rise in rises(positives, negatives)
    )
    return min(float(precisions / total(positives)), 1.0)


class Rise(NamedTuple):
    """A block of the scores that positive rows have: the counts at each, and TP and FP there.

    `gained` and `tied` are `None` if each score has one row, which saves two passes.
    """

    gained: Numbers | None
    tied: Numbers | None
    found: Numbers
    false_alarms: Numbers

    def over_positives(self, values: Numbers) -> float:
        """The sum, over the positive rows, of the value at each one's score."""
        return float((values if self.gained is None else values * self.gained).sum())

    def negatives_above(self) -> Numbers:
        """At each score, the negatives that beat it, a tie counting as half."""
        return self.false_alarms if self.tied is None else self.false_alarms - self.tied / 2


def rises(positives: Numbers, negatives: Numbers) -> Iterator[Rise]:
    """The rises, a block at a time so that the arithmetic on them stays in cache."""
    return (
        _of_single_rows(positives) if positives.dtype == bool else _of_counts(positives, negatives)
    )


def _of_counts(positives: Numbers, negatives: Numbers) -> Iterator[Rise]:
    found_before = alarms_before = 0.0
    for rows in blocks(len(positives)):
        rising = np.flatnonzero(positives[rows] > 0)
        gained, tied = positives[rows].take(rising), negatives[rows].take(rising)
        found, alarms = gained.cumsum() + found_before, negatives[rows].cumsum()
        yield Rise(gained, tied, found, alarms.take(rising) + alarms_before)
        found_before, alarms_before = found_before + gained.sum(), alarms_before + alarms[-1]


def _of_single_rows(is_positive: Mask) -> Iterator[Rise]:
    """With one row at each score, a row's position is its running total."""
    found_before = 0
    for rows in blocks(len(is_positive), 2 * BLOCK):
        positions = is_positive[rows].nonzero()[0]
        found = np.arange(found_before + 1, found_before + len(positions) + 1)
        positions += rows.start + 1
        yield Rise(None, None, found, np.subtract(positions, found, out=positions))
        found_before += len(positions)
