"""The bootstrap: an interval for any metric, and a paired comparison by any metric."""

from __future__ import annotations

from typing import Literal, NotRequired, TypeAlias, TypedDict, TypeVar, Unpack, get_args, overload

import numpy as np
from returns.result import Failure, Result

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column, Number
from foldwise.estimates import Interval
from foldwise.inference.bca import corrected_tails
from foldwise.inference.checks import ROUNDING, denoised
from foldwise.inference.comparison import Comparison
from foldwise.inference.paired import renamed
from foldwise.inference.replicates import Plan, Replicates, replicate
from foldwise.inference.resampling import Design
from foldwise.inference.subject import Judge, Subject, subject_of
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    WeightedMetric,
    WeightedScoreFunction,
)
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats
from foldwise.support.options import one_of

T = TypeVar("T")
P = TypeVar("P")

Method: TypeAlias = Literal["percentile", "bca"]

_LIKE_AN_EXTREME = Undefined(
    "The bootstrap",
    "most resamples tie with the estimate and the rest all fall on one side, as with an extreme "
    "such as a maximum, which no resample can pass; use a metric that moves with every row",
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
    their rows. It fails if the metric is undefined on over a tenth of the resamples, if the
    interval has no width (`rate_interval` bounds a perfect rate), and for an extreme such as
    `max_error`.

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
        for interval in _interval(subject, design, drawn, method)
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
    on the far side of 0. It fails as `bootstrap` does, and so if the two never differ.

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
        for comparison in _comparison(one, other, drawn)
    )


@np.errstate(all="ignore")
def _interval(
    subject: Subject, design: Design, drawn: Replicates, method: Method
) -> Outcome[Interval]:
    values, plan, estimate = drawn.values[:, 0], drawn.plan, subject.estimate.value
    if _acts_as_an_extreme(subject, values):
        return Failure(_LIKE_AN_EXTREME)
    if method == "percentile":
        return drawn.interval(estimate, values, plan.tails, method)
    tails = corrected_tails(design, values, estimate, float(plan.level), plan.seed)
    return tails.bind(lambda corrected: drawn.interval(estimate, values, corrected, "BCa"))


@np.errstate(all="ignore")
def _comparison(first: Subject, second: Subject, drawn: Replicates) -> Outcome[Comparison]:
    if all(map(_acts_as_an_extreme, (first, second), drawn.values.T)):
        return Failure(_LIKE_AN_EXTREME)
    size = max(abs(first.estimate.value), abs(second.estimate.value))
    estimate = denoised(first.estimate.value - second.estimate.value, size)
    gaps, slack = drawn.values[:, 0] - drawn.values[:, 1], ROUNDING * size
    beyond = int(min(np.count_nonzero(gaps <= slack), np.count_nonzero(gaps >= -slack)))
    p_value = min(2 * (beyond + 1) / (len(gaps) + 1), 1.0)
    scale = np.abs(gaps).max()
    statistic = float(estimate / scale / (gaps / scale).std())
    return drawn.interval(estimate, gaps, drawn.plan.tails, "percentile").map(
        lambda interval: Comparison(interval, statistic, p_value, drawn.plan.name("paired"))
    )


def _acts_as_an_extreme(subject: Subject, values: Floats) -> bool:
    """A maximum gives itself away: 63% of resamples hold its row and tie, and none passes it.

    A metric that shows its steps has been judged by that already.
    """
    if not subject.is_plain:
        return False
    estimate = subject.estimate.value
    tied = np.isclose(values, estimate, rtol=ROUNDING, atol=0)
    others = values[~tied]
    one_sided = (others < estimate).all() or (others > estimate).all()
    return bool(len(others) and one_sided and tied.mean() > 0.5)
