"""Correcting p-values for how many tests were made."""

from __future__ import annotations

import math
from collections.abc import Sequence


def holm_factors(p_values: Sequence[float]) -> list[float]:
    """What Holm's step-down correction multiplies each p-value by, in the order given.

    The least of m is multiplied by m, the next by m - 1, and so on, and none may pass a smaller.
    """
    factors, reached = [1.0] * len(p_values), 0.0
    for rank, each in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        reached = max(reached, min((len(p_values) - rank) * p_values[each], 1.0))
        factors[each] = max(len(p_values) - rank, reached / (p_values[each] or 1))
    return factors


def holm(p_values: Sequence[float]) -> list[float]:
    """The corrected p-values."""
    pairs = zip(p_values, holm_factors(p_values), strict=True)
    return [min(p_value * factor, 1.0) for p_value, factor in pairs]


def corrected_level(level: float, factor: float) -> float:
    """The level that errs `factor` times less often. It stays below 1, which has no interval."""
    return min(1 - (1 - level) / factor, math.nextafter(1, 0))
