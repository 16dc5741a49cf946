"""An interval for any metric, and a comparison by any metric, with no method to choose."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, TypeAlias, TypedDict, TypeVar, Unpack, get_args, overload

from returns.result import Result

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column, Number
from foldwise.estimates import Interval
from foldwise.inference.checks import valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import comparison_of
from foldwise.inference.intervals import interval_of
from foldwise.inference.resampling.resamples import RESAMPLES, read_plan
from foldwise.inference.sampling import Facts, sampling_of
from foldwise.inference.scored import Judge, renamed, scored_on
from foldwise.inference.study import Study
from foldwise.inference.textbook.delong import DeLong, delong_interval, delong_test
from foldwise.inference.textbook.percentiles import (
    Percentiles,
    percentile_interval,
    percentile_test,
)
from foldwise.inference.textbook.proportions import Binomial, share_interval
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    WeightedMetric,
    WeightedScoreFunction,
)
from foldwise.problems import BadArgument, shown
from foldwise.results import OK, Outcome, ensure
from foldwise.support.options import one_of

T = TypeVar("T")
P = TypeVar("P")


Method: TypeAlias = Literal[Binomial, DeLong, Percentiles]
TestMethod: TypeAlias = Literal["delong", Percentiles]


class _Shared(TypedDict, total=False):
    level: float
    seed: int
    groups: Column[object] | None
    strata: Column[object] | None
    times: Column[object] | None
    resamples: int
    progress: bool


class _Options(_Shared, total=False):
    method: Method | None


class _TestOptions(_Shared, total=False):
    method: TestMethod | None


# The overloads tie `positive` to score functions, and `weights` to those that take them.
@overload
def confidence_interval(
    metric: Metric[T, P], actual: Column[T], predicted: P, **options: Unpack[_Options]
) -> Outcome[Interval]: ...
@overload
def confidence_interval(
    metric: WeightedMetric[T, P],
    actual: Column[T],
    predicted: P,
    *,
    weights: Column[float] | None,
    **options: Unpack[_Options],
) -> Outcome[Interval]: ...
@overload
def confidence_interval(
    metric: ScoreFunction[T],
    actual: Column[T],
    predicted: Column[Number],
    *,
    positive: T,
    **options: Unpack[_Options],
) -> Outcome[Interval]: ...
@overload
def confidence_interval(
    metric: WeightedScoreFunction[T],
    actual: Column[T],
    predicted: Column[Number],
    *,
    positive: T,
    weights: Column[float] | None,
    **options: Unpack[_Options],
) -> Outcome[Interval]: ...
def confidence_interval(
    metric: Judge,
    actual: Column[object],
    predicted: object,
    *,
    level: float = 0.95,
    seed: int = 0,
    positive: object = None,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    method: Method | None = None,
    resamples: int = RESAMPLES,
    progress: bool = False,
) -> Outcome[Interval]:
    """A metric's value on a test set, with the range that holds its true value at this `level`.

    Pass `positive` with a function such as `roc_auc`. Pass `groups` if rows come in clusters, such
    as the visits of one patient, `strata` if they come from a fixed set of parts, such as a
    benchmark's tasks, and `times` if their errors may run in streaks. A metric that has no closed
    form, such as a plain function, is scored on `resamples` draws, which `seed` fixes. Name a
    `method` only to match a textbook's figure: those cover less often. It fails where the metric
    does, for an extreme such as `max_error`, on a single group, on too few times, and where the
    interval would have no width.

    >>> print(fw.confidence_interval(fw.accuracy, [1, 0] * 25, [1, 0] * 25).unwrap())
    1.0000 (95% interval 0.9289 to 1.0000, Clopper-Pearson)
    """
    return Result.do(
        interval
        for confidence in valid_level(level)
        for plan in read_plan(resamples, seed, progress)
        for scored in scored_on(metric, actual, predicted, positive, weights)
        for sampling in sampling_of(scored, Facts(groups, strata, times))
        for interval in _interval(Study([scored], sampling, plan), confidence, method)
    )


@overload
def compare(
    metric: Metric[T, P], actual: Column[T], first: P, second: P, **options: Unpack[_TestOptions]
) -> Outcome[Comparison]: ...
@overload
def compare(
    metric: WeightedMetric[T, P],
    actual: Column[T],
    first: P,
    second: P,
    *,
    weights: Column[float] | None,
    **options: Unpack[_TestOptions],
) -> Outcome[Comparison]: ...
@overload
def compare(
    metric: ScoreFunction[T],
    actual: Column[T],
    first: Column[Number],
    second: Column[Number],
    *,
    positive: T,
    **options: Unpack[_TestOptions],
) -> Outcome[Comparison]: ...
@overload
def compare(
    metric: WeightedScoreFunction[T],
    actual: Column[T],
    first: Column[Number],
    second: Column[Number],
    *,
    positive: T,
    weights: Column[float] | None,
    **options: Unpack[_TestOptions],
) -> Outcome[Comparison]: ...
def compare(
    metric: Judge,
    actual: Column[object],
    first: object,
    second: object,
    *,
    level: float = 0.95,
    seed: int = 0,
    positive: object = None,
    groups: Column[object] | None = None,
    weights: Column[float] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    method: TestMethod | None = None,
    resamples: int = RESAMPLES,
    progress: bool = False,
) -> Outcome[Comparison]:
    """The score of `first` less that of `second`, two predictions for the same rows.

    The test is paired and two-sided, and is significant just when its interval leaves out 0.
    Identical predictions give a difference of 0 and p = 1. The keywords and the failures are those
    of `confidence_interval`. To gate a build, ask the result for its `verdict`.

    >>> actual, new, old = [1] * 100, [1] * 90 + [0] * 10, [1] * 78 + [0] * 22
    >>> fw.compare(fw.accuracy, actual, new, old).unwrap().verdict().unwrap().name
    'BETTER'
    """
    return Result.do(
        comparison
        for confidence in valid_level(level)
        for plan in read_plan(resamples, seed, progress)
        for one in scored_on(metric, actual, first, positive, weights).alt(renamed("first"))
        for other in scored_on(metric, actual, second, positive, weights).alt(renamed("second"))
        for _ in same_order(first=first, second=second)
        for sampling in sampling_of(one, Facts(groups, strata, times))
        for comparison in _comparison(Study([one, other], sampling, plan), confidence, method)
    )


def _interval(study: Study, level: float, method: Method | None) -> Outcome[Interval]:
    def by_name(_: None) -> Outcome[Interval]:
        match method:
            case None:
                return interval_of(study, level)
            case "wilson" | "clopper-pearson":
                return share_interval(study, level, method)
            case "delong" | "logit":
                return delong_interval(study, level, method)
            case "percentile" | "bca":
                return study.answerable().bind(lambda _: percentile_interval(study, level, method))

    return _suits(method, get_args(Method), study).bind(by_name)


def _comparison(study: Study, level: float, method: TestMethod | None) -> Outcome[Comparison]:
    first, second = study.models

    def by_name(_: None) -> Outcome[Comparison]:
        if method is None or first.is_same_as(second):
            return comparison_of(study, level)
        if method == "delong":
            return delong_test(study, level)
        return study.answerable().bind(lambda _: percentile_test(study, level, method))

    known = _suits(method, get_args(TestMethod), study)
    return known.bind(by_name).map(lambda made: replace(made, goal=first.definition.traits.goal))


def _suits(method: str | None, known: tuple[str, ...], study: Study) -> Outcome[None]:
    if method is None:
        return OK
    timeless = BadArgument("method", f"{shown(method)} cannot allow for times; leave it out")
    return one_of("method", method, known).bind(
        lambda _: ensure(study.sampling.times is None, timeless)
    )
