"""The conditions that several methods share."""

import math

from foldwise.options import bounded_count, share
from foldwise.problems import BadArgument, Undefined
from foldwise.results import Outcome, ensure

_MOST_RESAMPLES = 10_000_000

# Scores that differ by less than this, relative to their size, differ by rounding alone.
ROUNDING = 1e-12


def valid_level(level: float) -> Outcome[float]:
    """A confidence level, such as 0.95."""
    return share("level", level)


def enough_draws(argument: str, draws: int, level: float) -> Outcome[int]:
    """Enough resamples or shuffles for one to fall outside the interval."""
    least = max(math.ceil(round(1 / (1 - level), 6)), 2)
    return bounded_count(argument, draws, least=least, limit=_MOST_RESAMPLES)


def unweighted(method: str, weights: object) -> Outcome[None]:
    """Refuse weights, for a method whose theory counts rows."""
    reason = f"have no meaning for {method}, which counts rows; use the bootstrap, which takes them"
    return ensure(weights is None, BadArgument("weights", reason))


def varies(method: str, spread: float, size: float, why: str) -> Outcome[None]:
    """Refuse a spread of nothing, which would pass for certainty."""
    reason = f"{why}, so the variance is zero and would claim certainty"
    if not math.isfinite(spread):
        reason = "the variance is past float64's range; rescale the data"
    return ensure(ROUNDING * abs(size) < spread < math.inf, Undefined(method, reason))
