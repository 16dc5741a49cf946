"""Losses on the probability, or the margin, that a model gave the positive class."""

from __future__ import annotations

import numpy as np

from foldwise.metrics.core.means import count_mean, mean_shape, one_mistake
from foldwise.metrics.core.recipes import built_in
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import LOSS, NOT_NEGATIVE, UNIT, Traits
from foldwise.metrics.scores.score_function import score_function
from foldwise.support.arrays import Floats, Mask, Numbers, widened


def _squared_misses(is_positive: Mask, probabilities: Numbers) -> Floats:
    return np.square(widened(probabilities) - is_positive)


@built_in
@score_function(
    count_mean(_squared_misses),
    mean_shape(_squared_misses, UNIT),
    Traits("minimise", UNIT),
    needs="probabilities",
)
def brier_score(squared_miss: Mean) -> float:
    """The mean of (probability - outcome)², the outcome being 0 or 1. It fails outside 0 to 1.

    >>> fw.brier_score([1, 0], [0.5, 0.0], positive=1)
    <Success: 0.125>
    """
    return squared_miss.value


def _shortfalls(is_positive: Mask, decisions: Numbers) -> Floats:
    return np.maximum(1 - np.where(is_positive, 1.0, -1.0) * widened(decisions), 0)


@built_in
@score_function(
    count_mean(_shortfalls),
    mean_shape(_shortfalls, NOT_NEGATIVE, one_mistake),
    LOSS,
    needs="scores",
)
def hinge_loss(shortfall: Mean) -> float:
    """The mean of max(0, 1 - sign * decision value), where the sign is +1 for a positive row.

    >>> fw.hinge_loss([1, 0], [2.0, -0.5], positive=1)
    <Success: 0.25>
    """
    return shortfall.value
