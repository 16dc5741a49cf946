"""The conditions that several methods share."""

from __future__ import annotations

import math

from returns.result import Result

from foldwise.problems import BadArgument, Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.options import bounded_count, share

_MOST_RESAMPLES = 10_000_000

# Scores that differ by less than this, relative to their size, differ by rounding alone.
ROUNDING = 1e-12


def valid_level(level: float) -> Outcome[float]:
    """A confidence level, such as 0.95."""
    return share("level", level)


def enough_draws(argument: str, draws: int, level: float, tails: int = 1) -> Outcome[int]:
    """Enough resamples or shuffles for a p-value of this many tails to be significant."""
    least = max(math.ceil(round(tails / (1 - level), 6)), 2)
    return bounded_count(argument, draws, least=least, limit=_MOST_RESAMPLES)


def varies(method: str, spread: float, size: float, why: str) -> Outcome[None]:
    """Refuse a spread of nothing, which would pass for certainty."""
    reason = f"{why}, so the variance is zero and would claim certainty"
    if not math.isfinite(spread):
        reason = "the variance is past float64's range; rescale the data"
    return ensure(ROUNDING * abs(size) < spread < math.inf, Undefined(method, reason))


def denoised(difference: float, size: float) -> float:
    """0 for a difference that is only the rounding of two scores of this size."""
    return 0.0 if abs(difference) <= 1e-15 * size else difference


def an_instance(argument: str, value: object, *kinds: type) -> Outcome[None]:
    """Fail on anything else, such as the `Result` that holds one."""
    wanted = " or ".join(kind.__name__ for kind in kinds)
    advice = "; open it with .bind() or .unwrap()" if isinstance(value, Result) else ""
    reason = f"must be of type {wanted}, not {type(value).__name__}{advice}"
    return ensure(isinstance(value, kinds), BadArgument(argument, reason))
