"""Intervals and comparisons for a column of scores, one for each item of a test."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from returns.result import Result

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column, Number
from foldwise.columns.numbers import read_numbers
from foldwise.estimates import Interval
from foldwise.inference.checks import valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import Gap, paired
from foldwise.inference.method import Method
from foldwise.inference.of_means import are_binary, of_mean, of_share
from foldwise.inference.sampling import Sampling, enough_units, shares_of
from foldwise.inference.subject import read_groups
from foldwise.metrics.core.traits import UNBOUNDED, UNIT, Bounds
from foldwise.problems import EmptyInput
from foldwise.results import OK, Outcome, ensure
from foldwise.support.arrays import Floats, widened
from foldwise.training.fitting import some_weights


@np.errstate(all="ignore")
def mean_of(
    values: Column[Number],
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
) -> Outcome[Interval]:
    """The mean of a column of scores, with its interval.

    Pass `groups` if items come in clusters, such as questions on one passage or samples of one
    question. Scores that are all 0 or 1 are a share, and get Clopper and Pearson's interval. Others
    get Student's, widened on the side of any skew, and kept within 0 to 1 if every score is. It
    fails on a missing score, on a single group, and on a single score that is neither 0 nor 1.

    >>> print(fw.mean_of([1] * 18 + [0] * 2).unwrap())
    0.9000 (95% interval 0.6830 to 0.9877, Clopper-Pearson)
    """
    return Result.do(
        interval
        for confidence in valid_level(level)
        for items in _read("values", values, groups, weights)
        for _ in (OK if items.is_share and groups is None else items.enough())
        for interval in items.method().interval(
            items.mean, items.bounds, items.sampling, confidence
        )
    )


@np.errstate(all="ignore")
def compare_means(
    first: Column[Number],
    second: Column[Number],
    *,
    level: float = 0.95,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
) -> Outcome[Comparison]:
    """The mean of `first` less the mean of `second`, two columns of scores for the same items.

    It is a paired t-test on the items, or on their `groups`. Identical columns give a difference of
    0 and p = 1, and a gap that is the same on every item gets the sign test. It fails on a missing
    score, and on a single item or group.

    >>> compared = fw.compare_means([1] * 90 + [0] * 10, [1] * 78 + [0] * 22).unwrap()
    >>> round(compared.difference.estimate, 2), compared.significant
    (0.12, True)
    """
    return Result.do(
        comparison
        for confidence in valid_level(level)
        for one in _read("first", first, groups, weights)
        for other in _read("second", second, groups, weights)
        for _ in same_length(first=one.given, second=other.given)
        for _ in same_order(first=first, second=second)
        for _ in one.enough()
        for comparison in paired(
            Gap(one.mean, other.mean, one.bounds if one.bounds == other.bounds else UNBOUNDED),
            one.method(),
            other.method(),
            one.sampling,
            confidence,
        )
    )


@dataclass(frozen=True, eq=False)
class _Items:
    """The scores that have some weight, out of the number `given`."""

    given: int
    values: Floats
    sampling: Sampling

    @property
    def mean(self) -> float:
        weights = self.sampling.weights
        plain = float(np.average(self.values, weights=weights))
        if np.isfinite(plain):
            return plain
        return float(np.sum(self.values * shares_of(weights, len(self.values))))

    @property
    def is_share(self) -> bool:
        return are_binary(self.values)

    @property
    def bounds(self) -> Bounds:
        return UNIT if self.values.min() >= 0 and self.values.max() <= 1 else UNBOUNDED

    def enough(self) -> Outcome[None]:
        return enough_units(self.sampling, len(self.values))

    def method(self) -> Method:
        if self.is_share:
            return of_share(self.values == 1, self.sampling.weights)
        return of_mean(self.values, self.sampling.weights, UNBOUNDED)[1]


def _read(
    argument: str, column: Column[Number], groups: object, weights: object
) -> Outcome[_Items]:
    return Result.do(
        _Items(
            len(values),
            widened(values[rows]),
            Sampling(
                None if amounts is None else amounts[rows],
                None if labels is None else labels.take(np.arange(len(values))[rows]).observed()[0],
            ),
        )
        for values in read_numbers(argument, column)
        for _ in ensure(len(values), EmptyInput(argument))
        for amounts in some_weights(weights)
        for _ in same_length(
            **{argument: len(values)}, weights=None if amounts is None else len(amounts)
        )
        for _ in same_order(**{argument: column}, weights=weights, groups=groups)
        for labels in (OK if groups is None else read_groups(groups, **{argument: values}))
        for rows in Result.from_value(slice(None) if amounts is None else amounts > 0)
    )
