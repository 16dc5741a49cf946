"""The bootstrap: an interval for any metric, and a paired comparison by any metric."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NotRequired, TypeAlias, TypedDict, TypeVar, Unpack, get_args, overload

import numpy as np
from returns.result import Result, Success

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column, Number
from foldwise.estimates import Interval
from foldwise.inference.bca import corrected_tails
from foldwise.inference.checks import ROUNDING
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import Gap, Noise, noted, tested
from foldwise.inference.distributions import normal_reach
from foldwise.inference.method import settled
from foldwise.inference.of_classes import class_notes
from foldwise.inference.paired import renamed
from foldwise.inference.replicates import Plan, Replicates, merges_copies, replicate
from foldwise.inference.resampling import Design
from foldwise.inference.sampling import Sampling, deviation, student_stretch, unbiased
from foldwise.inference.subject import Judge, Subject, subject_of
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    WeightedMetric,
    WeightedScoreFunction,
)
from foldwise.results import Outcome
from foldwise.support.options import one_of

T = TypeVar("T")
P = TypeVar("P")

Method: TypeAlias = Literal["percentile", "bca"]

# Percentiles take no account of how few groups there are, and fall short with fewer than this.
_ENOUGH_GROUPS = 20

_MERGED = (
    "This metric counts a group that is drawn twice as one, which makes the interval a "
    "quarter too narrow; use confidence_interval() or compare(), which allow for that."
)


class _Resampling(TypedDict):
    resamples: int
    seed: int
    level: NotRequired[float]
    stratified: NotRequired[bool]
    groups: NotRequired[Column[object] | None]
    progress: NotRequired[bool]


class _WithMethod(_Resampling):
    method: NotRequired[Method]


# The overloads tie `positive` to score functions, and `weights` to those that take them.
@overload
def bootstrap(
    metric: Metric[T, P], actual: Column[T], predicted: P, **options: Unpack[_WithMethod]
) -> Outcome[Interval]: ...
@overload
def bootstrap(
    metric: WeightedMetric[T, P],
    actual: Column[T],
    predicted: P,
    *,
    weights: Column[float] | None,
    **options: Unpack[_WithMethod],
) -> Outcome[Interval]: ...
@overload
def bootstrap(
    metric: ScoreFunction[T],
    actual: Column[T],
    predicted: Column[Number],
    *,
    positive: T,
    **options: Unpack[_WithMethod],
) -> Outcome[Interval]: ...
@overload
def bootstrap(
    metric: WeightedScoreFunction[T],
    actual: Column[T],
    predicted: Column[Number],
    *,
    positive: T,
    weights: Column[float] | None,
    **options: Unpack[_WithMethod],
) -> Outcome[Interval]: ...
def bootstrap(
    metric: Judge,
    actual: Column[object],
    predicted: object,
    *,
    resamples: int,
    seed: int,
    level: float = 0.95,
    method: Method = "percentile",
    positive: object = None,
    stratified: bool = False,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    progress: bool = False,
) -> Outcome[Interval]:
    """An interval for any metric, from its scores on rows redrawn with replacement.

    `stratified` keeps each class's count, and `groups` redraws whole groups. Weights travel with
    their rows. With under ten groups it is widened to Student's interval. It fails if the metric is
    undefined on over a tenth of the resamples, if the interval has no width, and for an extreme
    such as `max_error`. `confidence_interval` covers more often, and takes perfect scores.

    >>> interval = fw.bootstrap(fw.accuracy, [1] * 100, [1] * 80 + [0] * 20, resamples=999, seed=0)
    >>> interval.map(lambda found: (round(found.low, 1), found.estimate, round(found.high, 1)))
    <Success: (0.7, 0.8, 0.9)>
    """
    plan = Plan(resamples, level, seed, stratified, groups, progress)
    return Result.do(
        interval
        for _ in one_of("method", method, get_args(Method))
        for subject in subject_of(metric, actual, predicted, positive, weights)
        for design in plan.design([subject])
        for drawn in replicate(design, plan)
        for _ in drawn.not_extreme([subject])
        for sampling in subject.sampling(groups)
        for interval in _interval(subject, design, drawn, method, sampling)
    )


@overload
def paired_bootstrap(
    metric: Metric[T, P], actual: Column[T], first: P, second: P, **options: Unpack[_Resampling]
) -> Outcome[Comparison]: ...
@overload
def paired_bootstrap(
    metric: WeightedMetric[T, P],
    actual: Column[T],
    first: P,
    second: P,
    *,
    weights: Column[float] | None,
    **options: Unpack[_Resampling],
) -> Outcome[Comparison]: ...
@overload
def paired_bootstrap(
    metric: ScoreFunction[T],
    actual: Column[T],
    first: Column[Number],
    second: Column[Number],
    *,
    positive: T,
    **options: Unpack[_Resampling],
) -> Outcome[Comparison]: ...
@overload
def paired_bootstrap(
    metric: WeightedScoreFunction[T],
    actual: Column[T],
    first: Column[Number],
    second: Column[Number],
    *,
    positive: T,
    weights: Column[float] | None,
    **options: Unpack[_Resampling],
) -> Outcome[Comparison]: ...
def paired_bootstrap(
    metric: Judge,
    actual: Column[object],
    first: object,
    second: object,
    *,
    resamples: int,
    seed: int,
    level: float = 0.95,
    positive: object = None,
    stratified: bool = False,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    progress: bool = False,
) -> Outcome[Comparison]:
    """Compare two predictions by any metric, scoring both on the same resamples.

    The interval is the percentile one, and the two-sided p-value is twice the share of resamples
    on the far side of 0. With under ten groups both are Student's. Identical predictions give a
    difference of 0 and p = 1, and a gap that never varies gets the sign test. Otherwise it fails as
    `bootstrap` does.

    >>> truth, near, far = range(20), [row + 0.1 for row in range(20)], [2 * n for n in range(20)]
    >>> error = fw.mean_absolute_error
    >>> fw.paired_bootstrap(error, truth, near, far, resamples=99, seed=0).unwrap().p_value
    0.02
    """
    plan = Plan(resamples, level, seed, stratified, groups, progress)
    return Result.do(
        comparison
        for one in subject_of(metric, actual, first, positive, weights).alt(renamed("first"))
        for other in subject_of(metric, actual, second, positive, weights).alt(renamed("second"))
        for _ in same_order(first=first, second=second)
        for design in plan.design([one, other])
        for drawn in replicate(design, plan)
        for _ in drawn.not_extreme([one, other])
        for sampling in one.sampling(groups)
        for comparison in _comparison(one, other, design, drawn, sampling)
    )


@np.errstate(all="ignore")
def _interval(
    subject: Subject, design: Design, drawn: Replicates, method: Method, sampling: Sampling
) -> Outcome[Interval]:
    values, plan, estimate = drawn.values[:, 0], drawn.plan, subject.estimate.value
    level, census = float(plan.level), sampling.census(len(subject.sample))

    def finished(made: Interval) -> Outcome[Interval]:
        notes = (class_notes(subject) or made.notes) + _notes(subject, design, plan, sampling)
        if not sampling.notes(census):
            return Success(replace(made, notes=notes))
        reach = (
            normal_reach(level) * deviation(values) * student_stretch(level, census.groups) ** 0.5
        )
        low, high = min(made.low, estimate - reach), max(made.high, estimate + reach)
        return settled(replace(made, low=low, high=high, notes=notes), subject.bounds)

    if method == "percentile":
        return drawn.interval(estimate, values, plan.tails, method).bind(finished)
    tails = corrected_tails(subject, design, values, level, plan.seed)
    return tails.bind(lambda ends: drawn.interval(estimate, values, ends, "BCa")).bind(finished)


@np.errstate(all="ignore")
def _comparison(
    first: Subject, second: Subject, design: Design, drawn: Replicates, sampling: Sampling
) -> Outcome[Comparison]:
    gap = Gap(first.estimate.value, second.estimate.value, first.bounds)
    census, name = sampling.census(len(first.sample)), drawn.plan.name("paired")
    error = deviation(drawn.gaps) * unbiased(census.groups) ** 0.5
    noise = Noise(error, census.groups, census.groups - 1)
    if sampling.notes(census) or noise.is_nil(gap):
        made = tested(gap, noise, float(drawn.plan.level), name).map(
            lambda test: replace(test, difference=drawn.counted(test.difference))
        )
    else:
        made = _by_percentiles(gap, drawn)
    notes = class_notes(first) + _notes(first, design, drawn.plan, sampling)
    return made.map(lambda test: replace(noted(test, notes), goal=first.definition.traits.goal))


def _notes(subject: Subject, design: Design, plan: Plan, sampling: Sampling) -> tuple[str, ...]:
    """What is amiss in the things that were resampled."""
    few = sampling.notes(sampling.census(len(subject.sample)), _ENOUGH_GROUPS)
    merged = sampling.groups is not None and merges_copies(subject, design, plan.seed)
    return (*few, _MERGED) if merged else few


def _by_percentiles(gap: Gap, drawn: Replicates) -> Outcome[Comparison]:
    gaps, slack, plan = drawn.gaps, ROUNDING * gap.size, drawn.plan
    beyond = int(min(np.count_nonzero(gaps <= slack), np.count_nonzero(gaps >= -slack)))
    p_value = min(2 * (beyond + 1) / (len(gaps) + 1), 1.0)
    scale = np.abs(gaps).max()
    statistic = float(gap.estimate / scale / (gaps / scale).std())
    return drawn.interval(gap.estimate, gaps, plan.tails, "percentile").map(
        lambda interval: Comparison(interval, statistic, p_value, plan.name("paired"))
    )
