"""The two ends of an interval, in closed form. Counts may be fractions: they are effective ones."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

from foldwise.inference.distributions import beta_quantile, gamma_quantile, normal_reach

Ends: TypeAlias = tuple[float, float]


def clopper_pearson(successes: float, trials: float, level: float) -> Ends:
    """The shares under which so many successes, or so few, would not be a surprise."""
    tail, failures = (1 - level) / 2, trials - successes
    low = beta_quantile(successes, failures + 1, tail) if successes > 0 else 0.0
    high = beta_quantile(successes + 1, failures, 1 - tail) if failures > 0 else 1.0
    return low, high


def wilson(successes: float, trials: float, level: float) -> Ends:
    """The shares that lie within reach of the one seen, each by its own standard error."""
    z = normal_reach(level)
    centre = (successes + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    return centre - reach if successes > 0 else 0.0, centre + reach if successes < trials else 1.0


def fay_feuer(mean: float, error: float, extra: float, level: float) -> Ends:
    """The gamma interval for a mean of losses. The upper end allows for one more row.

    `extra` is what that row would add to the mean.
    """
    tail = (1 - level) / 2
    return _gamma(mean, error, tail), _gamma(mean + extra, math.hypot(error, extra), 1 - tail)


def score_ends(estimate: float, variance_at: Callable[[float], float], level: float) -> Ends:
    """As `wilson`, for any quantity from 0 to 1 whose variance is known at each true value."""
    z = normal_reach(level)

    def towards(outside: float) -> float:
        inside = estimate
        for _ in range(52):
            middle = (inside + outside) / 2
            within_reach = (middle - estimate) ** 2 <= z * z * variance_at(middle)
            inside, outside = (middle, outside) if within_reach else (inside, middle)
        return inside

    return towards(0.0), towards(1.0)


def _gamma(mean: float, error: float, probability: float) -> float:
    """The quantile of the gamma distribution that has this mean and standard deviation."""
    if not (mean > 0 and error > 1e-15 * mean):
        return mean
    shape = (mean / error) ** 2
    return mean * (gamma_quantile(shape, probability) / shape)
