"""The default interval and comparison of checked data: a closed form, or else resampling."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from returns.result import Result, Success

from foldwise.estimates import Interval
from foldwise.inference.choose import method_for
from foldwise.inference.comparison import Comparison
from foldwise.inference.delong import delong_test
from foldwise.inference.difference import Gap, agreeing, constant_gap, paired
from foldwise.inference.method import Method
from foldwise.inference.replicates import Plan
from foldwise.inference.resampled import resampled_comparison, resampled_interval
from foldwise.inference.sampling import Sampling, enough_units
from foldwise.inference.subject import Subject
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.shapes import OfRanks
from foldwise.metrics.scores.readers import Marked
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Indices

RESAMPLES = 1_000

# DeLong's test takes its variance as known, and raises false alarms with fewer rows in a class.
_ENOUGH_FOR_DELONG = 30


@np.errstate(all="ignore")
def interval_of(
    subject: Subject,
    *,
    level: float = 0.95,
    seed: int = 0,
    groups: Indices | None = None,
    inflation: float = 1.0,
    resamples: int | None = None,
) -> Outcome[Interval]:
    """`groups` number the subject's rows from 0, and `inflation` multiplies the variance."""
    sampling, plan = (
        Sampling(subject.sample.weights, groups),
        Plan(resamples or RESAMPLES, level, seed),
    )
    return Result.do(
        interval
        for method in method_for(subject, seed)
        for _ in (OK if method and groups is None else enough_units(sampling, len(subject.sample)))
        for interval in (
            method.interval(subject.estimate.value, subject.bounds, sampling, level, inflation)
            if method
            else resampled_interval(subject, sampling, plan, inflation)
        )
    )


@np.errstate(all="ignore")
def comparison_of(
    first: Subject,
    second: Subject,
    *,
    level: float = 0.95,
    seed: int = 0,
    groups: Indices | None = None,
) -> Outcome[Comparison]:
    """Two subjects of one metric on the same rows. `groups` are as in `interval_of`."""
    sampling, plan = Sampling(first.sample.weights, groups), Plan(RESAMPLES, level, seed)
    gap = Gap(first.estimate.value, second.estimate.value, first.bounds)

    def by(one: Method | None, other: Method | None) -> Outcome[Comparison]:
        if groups is None and (rankings := _large_rankings(first, second)):
            return agreeing(delong_test(*rankings, level), gap)
        if one and other and not one.stepped:
            return paired(gap, one, other, sampling, level)
        return resampled_comparison(gap, first, second, sampling, plan)

    made: Outcome[Comparison] = (
        Success(constant_gap(0.0, len(first.sample), level))
        if first.is_same_as(second)
        else Result.do(
            comparison
            for _ in enough_units(sampling, len(first.sample))
            for one in method_for(first, seed)
            for other in method_for(second, seed)
            for comparison in by(one, other)
        )
    )
    return made.map(lambda comparison: replace(comparison, goal=first.definition.traits.goal))


def _large_rankings(first: Subject, second: Subject) -> tuple[Marked, Marked] | None:
    """The rows behind two AUCs, if they suit DeLong's test."""
    shape = first.shape
    if not (isinstance(shape, OfRanks) and shape.statistic == "win rate"):
        return None
    one, other = (Sample(*shape.marks(each.sample)) for each in (first, second))
    rarer = min(one.total(one.actual), one.total(~one.actual))
    # A metric of each model's own mistakes, as `top_label` makes, has other positives for each.
    alike = first.sample.weights is None and np.array_equal(one.actual, other.actual)
    return (one, other) if alike and rarer >= _ENOUGH_FOR_DELONG else None
