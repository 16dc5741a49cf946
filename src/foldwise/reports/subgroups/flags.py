"""Which subgroups are worse than the rest, allowing for how many were looked at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from returns.result import Result, Success

from foldwise.estimates import Interval
from foldwise.inference.difference import p_apart
from foldwise.inference.multiplicity import holm
from foldwise.inference.predictions import Pooled, Predictions, pooled
from foldwise.results import Outcome
from foldwise.support.arrays import Indices

FEWEST_ROWS = 5

# Without so small a share of the rows, the rest is as good as the whole, which is scored only
# once. At most 20 subgroups are larger, so the cost is linear in the number of subgroups.
_SMALL_SHARE = 0.05


@dataclass(frozen=True, eq=False)
class Part:
    """The predictions at some `positions`. `inflation` is that of the variance of all of them."""

    predictions: Predictions
    positions: Indices
    inflation: float

    @property
    def share(self) -> float:
        return len(self.positions) / len(self.predictions)

    @cached_property
    def pooled(self) -> Outcome[Pooled]:
        return pooled(self.predictions.take(self.positions))

    @cached_property
    def _intervals(self) -> dict[float, Outcome[Interval]]:
        return {}

    def interval(self, level: float) -> Outcome[Interval]:
        """Shared training ties each row to all the others, of which a part holds only its share."""
        if level not in self._intervals:
            inflation = 1 + (self.inflation - 1) * self.share
            self._intervals[level] = self.pooled.bind(lambda it: it.interval(level, inflation))
        return self._intervals[level]

    def rest(self) -> Part:
        others = np.delete(np.arange(len(self.predictions)), self.positions)
        return Part(self.predictions, others, self.inflation)


def p_values(parts: Sequence[Part], whole: Part, sign: int, level: float) -> list[float | None]:
    """For each part, the corrected chance of its being so much worse than the rest by luck."""
    testable = [part for part in parts if part.share < 1 and _is_testable(part, level)]
    strict = 1 - min(2 * (1 - level) / max(len(testable), 1), 1 - level)

    def raw(part: Part) -> Outcome[float]:
        rest = whole if part.share < _SMALL_SHARE else part.rest()
        # An interval is exact only at its own level, so look again at the one that decides a flag.
        return _p_worse(part, rest, sign, level).bind(
            lambda rough: (
                Success(rough) if rough > 1 - level else _p_worse(part, rest, sign, strict)
            )
        )

    found = {part: raw(part).value_or(None) for part in testable}
    tested = {part: p_value for part, p_value in found.items() if p_value is not None}
    corrected = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [corrected.get(part) for part in parts]


def _is_testable(part: Part, level: float) -> bool:
    """A 0/0 rate is no evidence of a poor model, and a handful of rows cannot show their spread."""
    return Result.do(
        len(scored.evidence.sample) >= FEWEST_ROWS and not scored.all.estimate.zero_over_zero
        for scored in part.pooled
        for _ in part.interval(level)
    ).value_or(False)


def _p_worse(part: Part, rest: Part, sign: int, level: float) -> Outcome[float]:
    return Result.do(
        tail if sign * (own.estimate - other.estimate) < 0 else 1 - tail
        for own in part.interval(level)
        for other in rest.interval(level)
        for tail in Success(p_apart(own, other) / 2)
    )
