"""Comparing two classifiers by the rows on which just one of them is right."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

from returns.result import Result, Success

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column
from foldwise.columns.labels import agreement
from foldwise.inference.checks import unweighted, valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.discordant import discordance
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
        replace(counts.tested(counts.bonett_price(confidence)), goal="maximise")
        for confidence in valid_level(level)
        for _ in unweighted("McNemar's test", weights)
        for one in _right(actual, first).alt(renamed("first"))
        for other in _right(actual, second).alt(renamed("second"))
        for _ in same_order(first=first, second=second)
        for _ in ensure(len(one), EmptyInput("actual"))
        for counts in Success(discordance(one, other))
    )


def _right(actual: object, predicted: object) -> Outcome[Mask]:
    return LABELS(actual, predicted, None).map(lambda rows: agreement(rows.actual, rows.predicted))
