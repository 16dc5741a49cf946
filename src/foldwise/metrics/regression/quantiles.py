"""Quantiles of weighted values."""

from __future__ import annotations

import numpy as np

from foldwise.support.arrays import Floats, Numbers


def quantile_of(values: Floats, weights: Numbers | None, share: float) -> float:
    """The value with `share` of the weight below it; midway, where that falls between two."""
    if weights is None:
        return float(np.quantile(values, share, method="averaged_inverted_cdf"))
    order = np.argsort(values)
    reached = np.cumsum(weights[order])
    # Weights such as 0.1 add up inexactly, and must not move the answer to a neighbour.
    slack = reached[-1] * np.finfo(np.float64).eps * np.sqrt(len(values)) * 4
    ends = np.searchsorted(reached[:-1], share * reached[-1] + np.array([-slack, slack]))
    return float((values[order[ends]] / 2).sum())
