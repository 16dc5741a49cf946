"""Which column of a forecast is which. Names decide, and position only where they say nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.headings import ends_named, quantiles_named
from foldwise.problems import BadColumn, listed
from foldwise.results import Outcome

Order: TypeAlias = Callable[[Sequence[object]], Outcome[list[int]]]
"""From the names of the columns to their positions, in the order that a formula takes them."""


def by_quantile(levels: tuple[float, ...], names: Sequence[object]) -> Outcome[list[int]]:
    """The column of each of these quantiles. It fails if the names state others."""
    stated = quantiles_named(names)
    if len(levels) > 1:
        outermost = {-1: min(levels), 1: max(levels)}
        pairs = zip(stated, ends_named(names), strict=True)
        stated = [outermost.get(end) if level is None else level for level, end in pairs]
    if all(map(_agrees, stated, levels)):
        return Success(list(range(len(levels))))
    left = [level for level in levels if not any(_is(each, level) for each in stated)]
    if stated.count(None) == len(left) == 1:
        stated = [left[0] if level is None else level for level in stated]
    known = [level for level in stated if level is not None]
    if len(known) == len(levels) and all(map(_is, sorted(known), sorted(levels))):
        return Success(np.argsort(known)[np.argsort(np.argsort(levels))].tolist())
    reason = (
        f"has the columns {listed(names)}, but the quantiles to score are "
        f"{listed([round(level, 9) for level in levels])}; ask for those that it holds, or pass "
        "an array to go by position"
    )
    return Failure(BadColumn("predicted", reason))


def low_then_high(names: Sequence[object]) -> Outcome[list[int]]:
    """The two ends of an interval of any level."""
    (first, second), ends = quantiles_named(names), ends_named(names)
    swapped = ends[0] > ends[1] if first is None or second is None else first > second
    return Success([1, 0] if swapped else [0, 1])


def _is(stated: float | None, level: float) -> bool:
    return stated is not None and math.isclose(stated, level, abs_tol=1e-6)


def _agrees(stated: float | None, level: float) -> bool:
    return stated is None or _is(stated, level)
