"""Which subgroups are worse than the rest, allowing for how many were looked at."""

from __future__ import annotations

from collections.abc import Sequence

from returns.result import Result, Success

from foldwise.inference.difference import p_apart
from foldwise.inference.multiplicity import holm
from foldwise.reports.subgroups.part import FEWEST_ROWS, Part, rows_behind
from foldwise.results import Outcome

_USUAL = 0.95

# Without so small a share of the rows, the rest is as good as the whole, which is scored only
# once. At most 20 subgroups are larger, so the cost is linear in the number of subgroups.
_SMALL_SHARE = 0.05


def p_values(parts: Sequence[Part], whole: Part, sign: int, level: float) -> list[float | None]:
    """For each part, the corrected chance of its being so much worse than the rest by luck."""
    testable = [part for part in parts if len(parts) > 1 and _is_testable(part)]
    strict = 1 - min(2 * (1 - level) / max(len(testable), 1), 1 - _USUAL)

    def raw(part: Part) -> Outcome[float]:
        is_small = len(part.predictions) < _SMALL_SHARE * len(whole.predictions)
        rest = whole if is_small else whole.without(part)
        # An interval is exact only at its own level, so look again at the one that decides a flag.
        return _p_worse(part, rest, sign, _USUAL).bind(
            lambda rough: (
                Success(rough) if rough > 1 - level else _p_worse(part, rest, sign, strict)
            )
        )

    found = {part: raw(part).value_or(None) for part in testable}
    tested = {part: p_value for part, p_value in found.items() if p_value is not None}
    corrected = dict(zip(tested, holm(list(tested.values())), strict=True))
    return [corrected.get(part) for part in parts]


def _is_testable(part: Part) -> bool:
    """A 0/0 rate is no evidence of a poor model, and a handful of rows cannot show their spread."""
    return Result.do(
        rows_behind(scored.study.models[0]) >= FEWEST_ROWS
        and not scored.all[0].estimate.zero_over_zero
        for scored in part.pooled
        for _ in part.interval(_USUAL)
    ).value_or(False)


def _p_worse(part: Part, rest: Part, sign: int, level: float) -> Outcome[float]:
    return Result.do(
        tail if sign * (own.estimate - other.estimate) < 0 else 1 - tail
        for own in part.interval(level)
        for other in rest.interval(level)
        for tail in Success(p_apart(own, other) / 2)
    )
