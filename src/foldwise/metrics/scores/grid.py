"""Placing scores of any precision on a grid of equal bins."""

from __future__ import annotations

import numpy as np

from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.precision import at_precision_of


def on_grid(scores: Numbers, low: float, high: float, bins: int) -> Floats:
    """The scores in float64. One that is an edge at its own precision becomes that edge.

    Merely widened, a float32 0.3 is a little above 0.3, and would fall in the next bin.
    """
    wide = widened(scores)
    if scores.dtype.kind != "f" or scores.itemsize >= 8:
        return wide
    nearest = low + np.round((wide - low) / (high - low) * bins) * (high - low) / bins
    return np.where(at_precision_of(scores, nearest) == wide, nearest, wide)
