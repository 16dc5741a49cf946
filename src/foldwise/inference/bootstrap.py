"""The bootstrap: an interval for any metric, and a paired comparison by any metric."""

from typing import Literal, NotRequired, TypeAlias, TypedDict, TypeVar, Unpack, get_args, overload

import numpy as np
from returns.result import Result, Success

from foldwise.arrays import Floats
from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column, Number
from foldwise.inference.bca import corrected_tails
from foldwise.inference.cells import AN_EXTREME
from foldwise.inference.checks import ROUNDING
from foldwise.inference.comparison import Comparison
from foldwise.inference.paired import renamed
from foldwise.inference.replicates import Plan, Replicates, replicate
from foldwise.inference.resampling import Design
from foldwise.inference.subject import subject_of
from foldwise.interval import Interval
from foldwise.metrics.scoring import AnyMetric
from foldwise.metrics.types import Metric, ScoreFunction, WeightedMetric, WeightedScoreFunction
from foldwise.options import one_of
from foldwise.results import Outcome, ensure

T = TypeVar("T")
P = TypeVar("P")

Method: TypeAlias = Literal["percentile", "bca"]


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
    metric: AnyMetric,
    actual: object,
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
    interval has no width, and for an extreme such as `max_error`.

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
        for interval in _interval(design, drawn, subject.estimate.value, method)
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
    metric: AnyMetric,
    actual: object,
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
        for comparison in _comparison(drawn, one.estimate.value, other.estimate.value)
    )


def _interval(
    design: Design, drawn: Replicates, estimate: float, method: Method
) -> Outcome[Interval]:
    values, plan = drawn.values[:, 0], drawn.plan
    is_bca = method == "bca"
    tails = (
        corrected_tails(design, values, estimate, plan.level, plan.seed) if is_bca else _tails(plan)
    )
    return Result.do(
        interval
        for _ in ensure(not _is_an_extreme(values, estimate), AN_EXTREME)
        for shares in tails
        for interval in drawn.interval(
            estimate, np.quantile(values, shares), "BCa" if is_bca else method
        )
    )


def _comparison(drawn: Replicates, first: float, second: float) -> Outcome[Comparison]:
    gaps, estimate = drawn.values[:, 0] - drawn.values[:, 1], first - second
    slack = ROUNDING * max(abs(first), abs(second))
    beyond = int(min(np.count_nonzero(gaps <= slack), np.count_nonzero(gaps >= -slack)))
    p_value = min(2 * (beyond + 1) / (len(gaps) + 1), 1.0)
    extreme = _is_an_extreme(drawn.values[:, 0], first) and _is_an_extreme(
        drawn.values[:, 1], second
    )
    scale = np.abs(gaps).max()
    return Result.do(
        Comparison(
            interval,
            float(estimate / scale / (gaps / scale).std()),
            p_value,
            drawn.plan.name("paired"),
        )
        for _ in ensure(not extreme, AN_EXTREME)
        for shares in _tails(drawn.plan)
        for interval in drawn.interval(estimate, np.quantile(gaps, shares), "percentile")
    )


def _tails(plan: Plan) -> Outcome[list[float]]:
    return Success([(1 - plan.level) / 2, (1 + plan.level) / 2])


def _is_an_extreme(values: Floats, estimate: float) -> bool:
    """A maximum gives itself away: 63% of resamples hold its row and tie, and none passes it."""
    tied = np.isclose(values, estimate, rtol=ROUNDING, atol=0)
    others = values[~tied]
    one_sided = (others < estimate).all() or (others > estimate).all()
    return bool(len(others) and one_sided and tied.mean() > 0.5)
