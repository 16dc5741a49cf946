"""Comparing two classifiers by the rows on which just one of them is right."""

from __future__ import annotations

import math
from typing import TypeVar

import numpy as np
from returns.result import Result

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column
from foldwise.columns.labels import agreement
from foldwise.estimates import Interval
from foldwise.inference.checks import unweighted, valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.distributions import at_most_heads, normal_reach
from foldwise.inference.paired import renamed
from foldwise.metrics.core.readers import LABELS
from foldwise.problems import EmptyInput
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Mask

T = TypeVar("T")


def compare_accuracy(
    actual: Column[T],
    first: Column[T],
    second: Column[T],
    *,
    level: float = 0.95,
    weights: None = None,
) -> Outcome[Comparison]:
    """McNemar's exact, two-sided test of two sets of predicted labels for the same rows.

    The statistic is the smaller count of rows that only one got right, and the interval is Bonett
    and Price's, which can just exclude 0 where the more cautious test does not. Weights fail.

    >>> fw.compare_accuracy([1] * 8, [1] * 8, [0] * 6 + [1] * 2).unwrap().p_value
    0.03125
    """
    return Result.do(
        _mcnemar(one, other, confidence)
        for confidence in valid_level(level)
        for _ in unweighted("McNemar's test", weights)
        for one in _right(actual, first).alt(renamed("first"))
        for other in _right(actual, second).alt(renamed("second"))
        for _ in same_order(first=first, second=second)
        for _ in ensure(len(one), EmptyInput("actual"))
    )


def _right(actual: object, predicted: object) -> Outcome[Mask]:
    return LABELS(actual, predicted, None).map(lambda rows: agreement(rows.actual, rows.predicted))


def _mcnemar(first: Mask, second: Mask, level: float) -> Comparison:
    wins, losses = int(np.count_nonzero(first & ~second)), int(np.count_nonzero(second & ~first))
    p_value = min(2 * at_most_heads(min(wins, losses), wins + losses), 1.0)
    difference, statistic = _bonett_price(wins, losses, len(first), level), float(min(wins, losses))
    return Comparison(difference, statistic, p_value, "exact McNemar test", goal="maximise")


def _bonett_price(wins: int, losses: int, rows: int, level: float) -> Interval:
    """Wald's interval with one win and one loss added, which keeps it from collapsing."""
    won, lost = (wins + 1) / (rows + 2), (losses + 1) / (rows + 2)
    reach = normal_reach(level) * math.sqrt((won + lost - (won - lost) ** 2) / (rows + 2))
    estimate = (wins - losses) / rows
    low, high = (
        max(min(won - lost - reach, estimate), -1.0),
        min(max(won - lost + reach, estimate), 1.0),
    )
    return Interval(estimate, low, high, level, "Bonett-Price")
