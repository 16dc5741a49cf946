"""Walking down ranked counts, stopping only where recall rises: all that an area depends on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foldwise.arrays import BLOCK, Floats, Mask, Numbers, blocks


class Rise(NamedTuple):
    """For some scores that positive rows have: the counts at each, and at it or above."""

    gained: Numbers | float
    tied: Numbers | float
    found: Floats
    false_alarms: Floats


def rises(positives: Numbers, negatives: Numbers) -> Iterator[Rise]:
    """The rises, a block at a time so that the arithmetic on them stays in cache."""
    return (
        _of_single_rows(positives) if positives.dtype == bool else _of_counts(positives, negatives)
    )


def total(counts: Numbers) -> float:
    """The sum of counts, which may be a mask."""
    return float(np.count_nonzero(counts) if counts.dtype == bool else counts.sum())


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
        positions = np.flatnonzero(is_positive[rows])
        found = np.arange(found_before + 1, found_before + len(positions) + 1, dtype=np.float64)
        yield Rise(1, 0, found, positions + (rows.start + 1.0) - found)
        found_before += len(positions)
