"""A metric's influence: how far each row pulls it. Every interval and comparison starts here.

For a mean, a row's influence is (its value - the mean) / n. For any other metric it is about what
the score would lose if the row were left out, which is the jackknife. Influences add up to 0, and
their squares add up to the variance of the score.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from foldwise.metrics.core.sample import Rows
from foldwise.metrics.core.traits import Bounds
from foldwise.support.arrays import Floats, Mask, Numbers

Unseen: TypeAlias = tuple[float, float]
"""How far one more row, of a kind that the sample may lack, could lower a score, and raise it."""


@dataclass(frozen=True, eq=False)
class RowValues:
    """A value for each row, and which rows are `counted` if not all are. A share's are a mask."""

    values: Numbers
    counted: Mask | None = None

    @property
    def trials(self) -> Mask:
        return np.ones(len(self.values), bool) if self.counted is None else self.counted


@dataclass(frozen=True, eq=False)
class Influence:
    """`by_row` has the rows' weights in it, and `error` is its norm: the standard error.

    `by_row` is a function, because a tally often gives the error at once, and only groups and
    comparisons need the rows. A sample without mistakes has no variance, and `unseen` then keeps
    its interval open. `bias` is how far the score may lie above the truth, and `classes` marks the
    sets of rows of which the score needs enough in each.

    If the score to this `power` is the mean of one value a row, `mean_of` has those values.
    """

    by_row: Callable[[], Floats]
    error: float
    unseen: Unseen = (0.0, 0.0)
    bias: float = 0.0
    classes: Sequence[Mask] = ()
    notes: tuple[str, ...] = ()
    mean_of: RowValues | None = None
    power: int = 1

    @property
    def share(self) -> RowValues | None:
        """The successes and the trials, if the score is a share of rows."""
        is_share = self.mean_of and self.mean_of.values.dtype == bool and self.power == 1
        return self.mean_of if is_share else None

    def times(self, slope: float) -> Influence:
        """The influence on a function of the score that has this slope: the delta method."""
        down, up = (abs(slope) * move for move in self.unseen)
        return replace(
            self,
            by_row=lambda: slope * self.by_row(),
            error=abs(slope) * self.error,
            unseen=(down, up) if slope >= 0 else (up, down),
            bias=slope * self.bias,
            mean_of=None,
        )


def influence_from(by_row: Floats, unseen: Unseen = (0.0, 0.0), bias: float = 0.0) -> Influence:
    """The record for influences that are at hand."""
    return Influence(lambda: by_row, norm(by_row), unseen, bias)


def row_at_bounds(value: float, bounds: Bounds, rows: float) -> Unseen:
    """How far a mean of so many rows is moved by one more at each bound, where there is one."""
    down, up = (max(room, 0.0) / (rows + 1) for room in (value - bounds[0], bounds[1] - value))
    return down if math.isfinite(down) else 0.0, up if math.isfinite(up) else 0.0


def norm(influence: Floats) -> float:
    """The root of the sum of squares, at any scale of the data."""
    plain = math.sqrt(influence @ influence)
    if 1e-140 < plain < 1e140:
        return plain
    largest = float(np.abs(influence).max(initial=0))
    return largest * math.sqrt(np.square(influence / largest).sum()) if largest else 0.0


def effective_count(weights: Numbers) -> float:
    """Kish's (Σw)² / Σw²: how many equal weights would give as steady a mean as these do."""
    if weights.dtype == bool:
        return float(np.count_nonzero(weights))
    total = weights.sum()
    return 1 / float(np.square(weights / total).sum()) if total else 0.0


def count_of(rows: Rows, among: Mask | None = None) -> float:
    """The effective count of the rows, or of the marked ones."""
    if rows.weights is None:
        return len(rows) if among is None else effective_count(among)
    return effective_count(rows.weights if among is None else rows.weights[among])


def shares_of(rows: Rows) -> Floats | float:
    """Each row's share of all the weight."""
    return 1 / len(rows) if rows.weights is None else rows.weights / rows.weights.sum()


def skew_of(influence: Floats) -> float:
    """Σx³ / (Σx²)^1.5: the skewness of the score from sample to sample."""
    standard = influence / (norm(influence) or 1)
    return float(np.square(standard) @ standard)
