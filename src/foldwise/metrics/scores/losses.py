"""Losses on the probability, or the margin, that a model gave the positive class."""

from __future__ import annotations

import numpy as np

from foldwise.metrics.core.means import mean_of_rows
from foldwise.metrics.core.shapes import one_mistake
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import NOT_NEGATIVE, UNIT
from foldwise.metrics.scores.positive_class import score_function
from foldwise.metrics.scores.readers import MARKED, MARKED_PROBABILITIES
from foldwise.support.arrays import Floats, Mask, Numbers, widened


def _squared_misses(is_positive: Mask, probabilities: Numbers) -> Floats:
    return np.square(widened(probabilities) - is_positive)


@score_function(
    mean_of_rows(MARKED_PROBABILITIES, _squared_misses, UNIT, one_mistake),
    goal="minimise",
    bounds=UNIT,
)
def brier_score(squared_miss: Mean) -> float:
    """The mean of (probability - outcome)², the outcome being 0 or 1. It fails outside 0 to 1.

    >>> fw.brier_score([1, 0], [0.5, 0.0], positive=1)
    <Success: 0.125>
    """
    return squared_miss.value


def _shortfalls(is_positive: Mask, decisions: Numbers) -> Floats:
    return np.maximum(1 - np.where(is_positive, 1.0, -1.0) * widened(decisions), 0)


@score_function(
    mean_of_rows(MARKED, _shortfalls, NOT_NEGATIVE, one_mistake),
    goal="minimise",
    bounds=NOT_NEGATIVE,
)
def hinge_loss(shortfall: Mean) -> float:
    """The mean of max(0, 1 - sign * decision value), where the sign is +1 for a positive row.

    >>> fw.hinge_loss([1, 0], [2.0, -0.5], positive=1)
    <Success: 0.25>
    """
    return shortfall.value
