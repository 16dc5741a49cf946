"""An interval for any metric, and a comparison by any metric, with no method to choose."""

from __future__ import annotations

from typing import TypedDict, TypeVar, Unpack, overload

from returns.result import Result

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column, Number
from foldwise.estimates import Interval
from foldwise.inference.checks import valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.default import comparison_of, interval_of
from foldwise.inference.paired import renamed
from foldwise.inference.subject import Judge, subject_of
from foldwise.metrics.core.protocols import (
    Metric,
    ScoreFunction,
    WeightedMetric,
    WeightedScoreFunction,
)
from foldwise.results import OK, Outcome
from foldwise.support.options import valid_seed

T = TypeVar("T")
P = TypeVar("P")


class _Options(TypedDict, total=False):
    level: float
    seed: int
    groups: Column[object] | None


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
) -> Outcome[Interval]:
    """A metric's value on a test set, with the range that holds its true value at this `level`.

    The method follows from the kind of metric, and the result names it. A plain function of your
    own is bootstrapped, and `seed` fixes any random draws. Pass `positive` with a function such as
    `roc_auc`, and `groups` if rows come in clusters, such as the visits of one patient. Where the
    data is too thin for any method, the interval's `notes` say so. It fails where the metric does,
    for an extreme such as `max_error`, and on a single group.

    >>> print(fw.confidence_interval(fw.accuracy, [1, 0] * 25, [1, 0] * 25).unwrap())
    1.0000 (95% interval 0.9289 to 1.0000, Clopper-Pearson)
    """
    return Result.do(
        interval
        for confidence in valid_level(level)
        for state in valid_seed(seed)
        for subject in subject_of(metric, actual, predicted, positive, weights)
        for codes in (OK if groups is None else subject.groups(groups))
        for interval in interval_of(subject, level=confidence, seed=state, groups=codes)
    )


@overload
def compare(
    metric: Metric[T, P], actual: Column[T], first: P, second: P, **options: Unpack[_Options]
) -> Outcome[Comparison]: ...
@overload
def compare(
    metric: WeightedMetric[T, P],
    actual: Column[T],
    first: P,
    second: P,
    *,
    weights: Column[float] | None,
    **options: Unpack[_Options],
) -> Outcome[Comparison]: ...
@overload
def compare(
    metric: ScoreFunction[T],
    actual: Column[T],
    first: Column[Number],
    second: Column[Number],
    *,
    positive: T,
    **options: Unpack[_Options],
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
    **options: Unpack[_Options],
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
        for state in valid_seed(seed)
        for one in subject_of(metric, actual, first, positive, weights).alt(renamed("first"))
        for other in subject_of(metric, actual, second, positive, weights).alt(renamed("second"))
        for _ in same_order(first=first, second=second)
        for codes in (OK if groups is None else one.groups(groups))
        for comparison in comparison_of(one, other, level=confidence, seed=state, groups=codes)
    )
