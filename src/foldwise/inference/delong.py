"""DeLong's variance of AUC, from each row's placement among the rows of the other class."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias, TypeVar, get_args

import numpy as np
from returns.result import Result

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column, Number
from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING, denoised, unweighted, valid_level, varies
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import constant_gap
from foldwise.inference.distributions import normal_below, normal_reach
from foldwise.inference.paired import renamed
from foldwise.metrics.core.summary import read_whole
from foldwise.metrics.core.traits import CORRELATION
from foldwise.metrics.scores.readers import Marked, marked_for
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats
from foldwise.support.options import one_of

T = TypeVar("T")

Method: TypeAlias = Literal["delong", "logit"]


@dataclass(frozen=True, eq=False)
class _Placements:
    """For each positive row, the share of negatives that it beats; and the reverse."""

    positives: Floats
    negatives: Floats

    def __sub__(self, other: _Placements) -> _Placements:
        return _Placements(self.positives - other.positives, self.negatives - other.negatives)

    @property
    def auc(self) -> float:
        return float(self.positives.mean())

    @property
    def standard_error(self) -> float:
        return math.sqrt(
            sum(side.var(ddof=1) / len(side) for side in (self.positives, self.negatives))
        )


def roc_auc_interval(
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    level: float = 0.95,
    method: Method = "delong",
    weights: None = None,
) -> Outcome[Interval]:
    """DeLong's interval for ROC AUC, in O(n log n), kept within 0 to 1.

    Near an AUC of 1 or with a rare class, `method="logit"` covers the truth more often. It fails
    without two rows of each class, if the classes separate perfectly, and with weights.

    >>> print(fw.roc_auc_interval([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6], positive=1).unwrap())
    0.8889 (95% interval 0.5809 to 1.0000, DeLong)
    """
    why = "the scores separate the classes perfectly or are all tied"
    return Result.do(
        (_plain if method == "delong" else _logit)(placed.auc, placed.standard_error, confidence)
        for _ in one_of("method", method, get_args(Method))
        for confidence in valid_level(level)
        for _ in unweighted("DeLong's interval", weights)
        for placed in _placements(actual, scores, positive)
        for _ in varies("DeLong's interval", placed.standard_error, 1, why)
    )


def compare_roc_auc(
    actual: Column[T],
    first: Column[Number],
    second: Column[Number],
    *,
    positive: T,
    level: float = 0.95,
    weights: None = None,
) -> Outcome[Comparison]:
    """DeLong's paired, two-sided test of the AUCs of two sets of scores on the same rows.

    Scores that rank the rows alike give a difference of 0 and p = 1. It fails without two rows of
    each class, and with weights.

    >>> truth = [0, 0, 0, 1, 1, 1]
    >>> compared = fw.compare_roc_auc(truth, [1, 2, 4, 3, 5, 6], [1, 4, 5, 2, 3, 6], positive=1)
    >>> round(compared.unwrap().difference.estimate, 4), compared.unwrap().significant
    (0.3333, False)
    """
    return Result.do(
        replace(_compared(gap, confidence), goal="maximise")
        for confidence in valid_level(level)
        for _ in unweighted("DeLong's test", weights)
        for one in _placements(actual, first, positive).alt(renamed("first"))
        for gap in _placements(actual, second, positive).alt(renamed("second")).map(one.__sub__)
        for _ in same_order(first=first, second=second)
    )


def delong_test(first: Marked, second: Marked, level: float) -> Comparison:
    """The same test, of rows that have been read and hold two or more of each class."""
    return _compared(_placed(first) - _placed(second), level)


def _placements(actual: object, scores: object, positive: object) -> Outcome[_Placements]:
    few = Undefined("DeLong's variance", "it needs at least two positive and two negative rows")
    return Result.do(
        _placed(sample)
        for sample in read_whole(marked_for(positive), actual, scores, None)
        for _ in ensure(2 <= np.count_nonzero(sample.actual) <= len(sample) - 2, few)
    )


def _placed(sample: Marked) -> _Placements:
    distinct, ranks = np.unique(sample.predicted, return_inverse=True)
    of_positives, of_negatives = ranks[sample.actual], ranks[~sample.actual]
    positives, negatives = (
        np.bincount(side, minlength=len(distinct)) for side in (of_positives, of_negatives)
    )
    beaten = (negatives.cumsum() - negatives / 2) / len(of_negatives)
    beating = 1 - (positives.cumsum() - positives / 2) / len(of_positives)
    return _Placements(beaten[of_positives], beating[of_negatives])


def _plain(auc: float, error: float, level: float) -> Interval:
    reach = normal_reach(level) * error
    return Interval(auc, max(auc - reach, 0.0), min(auc + reach, 1.0), level, "DeLong")


def _logit(auc: float, error: float, level: float) -> Interval:
    """The same variance, carried to the log odds, where the estimate is nearer to normal."""
    centre, reach = math.log(auc / (1 - auc)), normal_reach(level) * error / (auc * (1 - auc))
    low, high = ((1 + math.tanh(end / 2)) / 2 for end in (centre - reach, centre + reach))
    return Interval(auc, low, high, level, "DeLong, logit")


def _compared(placed: _Placements, level: float) -> Comparison:
    gap, error = denoised(placed.auc, 1), placed.standard_error
    if error <= ROUNDING:
        rarer = min(len(placed.positives), len(placed.negatives))
        return constant_gap(gap, rarer, level, CORRELATION)
    reach, z = normal_reach(level) * error, gap / error
    difference = Interval(gap, max(gap - reach, -1.0), min(gap + reach, 1.0), level, "DeLong")
    return Comparison(difference, z, 2 * normal_below(-abs(z)), "paired DeLong test")
