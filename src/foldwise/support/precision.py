"""How finely an array of floats was stored, so that it is not judged more finely than that."""

from __future__ import annotations

from typing import Final

import numpy as np

from foldwise.support.arrays import Floats, Numbers, widened

BFLOAT16: Final = np.dtype(np.float32, metadata={"was": "bfloat16"})
"""NumPy has no bfloat16. float32 holds every one exactly, and this dtype remembers the origin."""

_BFLOAT16_BITS = 8


def was_bfloat16(numbers: Numbers) -> bool:
    """Two dtypes that differ only in their metadata are equal, so `==` cannot tell."""
    return numbers.dtype.metadata == BFLOAT16.metadata


def epsilon_of(numbers: Numbers) -> float:
    """The gap between 1 and the next number that these could hold, and 0 for integers."""
    if was_bfloat16(numbers):
        return 2.0 ** (1 - _BFLOAT16_BITS)
    return float(np.finfo(numbers.dtype).eps) if numbers.dtype.kind == "f" else 0.0


def at_precision_of(scores: Numbers, bounds: Floats) -> Floats:
    """Thresholds or the edges of bins, each as it would have been stored among these scores.

    The float32 nearest to 0.7 is below the float64 0.7, and yet it is meant to reach it. A bound
    that would round to zero or to infinity is left as it is.
    """
    if scores.dtype.kind != "f" or scores.itemsize >= 8:
        return bounds
    with np.errstate(over="ignore", under="ignore"):
        rounded = _as_bfloat16(bounds) if was_bfloat16(scores) else bounds.astype(scores.dtype)
    return np.where(np.isfinite(rounded) & (rounded != 0), widened(rounded), bounds)


def _as_bfloat16(numbers: Floats) -> Numbers:
    fractions, exponents = np.frexp(numbers)
    return np.asarray(np.ldexp(np.round(fractions * 2**_BFLOAT16_BITS), exponents - _BFLOAT16_BITS))


def on_grid(scores: Numbers, low: float, high: float, bins: int) -> Floats:
    """The scores in float64. One that is an edge at its own precision becomes that edge.

    Merely widened, a float32 0.3 is a little above 0.3, and would fall in the next bin.
    """
    wide = widened(scores)
    if scores.dtype.kind != "f" or scores.itemsize >= 8:
        return wide
    nearest = low + np.round((wide - low) / (high - low) * bins) * (high - low) / bins
    return np.where(at_precision_of(scores, nearest) == wide, nearest, wide)
