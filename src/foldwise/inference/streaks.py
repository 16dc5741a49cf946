"""The variance of a sum over time, whose terms may run in streaks.

It is the equal-weighted cosine estimate. The slowest few cosines of the series each estimate its
long-run variance, so their mean square has as many degrees of freedom. A fitted AR(1) spectrum
corrects for the streaks that are too long for even those cosines to see.
"""

from __future__ import annotations

import math

import numpy as np

from foldwise.inference.distributions import normal_reach, student_reach
from foldwise.metrics.core.influence import norm
from foldwise.support.arrays import Floats

COSINES = 3
FEWEST_TIMES = 12

_BLOCKS = 12
_MOST_CORRELATION = 0.97


def streak_error(series: Floats) -> float:
    """The standard error of the total of one value a time, on `COSINES` degrees of freedom."""
    scale, times = norm(series - series.mean()), len(series)
    if not scale:
        return 0.0
    centred = (series - series.mean()) / scale
    rho, frequencies = _persistence(centred), np.pi * np.arange(1, COSINES + 1) / times
    swings = np.cos(np.outer(frequencies, np.arange(times) + 0.5)) @ centred
    correction = (1 - 2 * rho * np.cos(frequencies) + rho**2) / (1 - rho) ** 2
    return scale * math.sqrt(2 * np.mean(swings**2 * correction))


def streak_penalty(level: float) -> float:
    """How much further Student's t reaches on `COSINES` degrees of freedom than the normal."""
    reach = normal_reach(level)
    return student_reach(level, COSINES) / reach if reach else 1.0


def _persistence(series: Floats) -> float:
    """The correlation of neighbouring times. That of block means shows slow swings under noise."""
    block = max(len(series) // _BLOCKS, 1)
    slow = _autocorrelation(series[len(series) % block :].reshape(-1, block).mean(axis=1))
    implied: float = slow ** (1 / block) if slow > 0.3 else 0.0
    return min(max(_autocorrelation(series), implied), _MOST_CORRELATION)


def _autocorrelation(series: Floats) -> float:
    """At lag 1, with Kendall's correction for its bias: r + (1 + 3 r) / n."""
    centred = series - series.mean()
    seen = float(centred[1:] @ centred[:-1] / (centred @ centred or 1))
    return min(max(seen + (1 + 3 * seen) / len(series), 0.0), _MOST_CORRELATION)
