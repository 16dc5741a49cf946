"""What a metric is. These are protocols, so a plain function meets them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias, runtime_checkable

from typing_extensions import Protocol, TypeVar

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.summary import Summary
from foldwise.results import Outcome

T_contra = TypeVar("T_contra", contravariant=True)
P_contra = TypeVar("P_contra", contravariant=True, default=Column[T_contra])
S = TypeVar("S", default=Summary)
S_co = TypeVar("S_co", covariant=True, default=Summary)


class Metric(Protocol[T_contra, P_contra]):
    """The truth, a column of `T`, and the whole prediction, a `P`, to a score."""

    def __call__(self, actual: Column[T_contra], predicted: P_contra, /) -> Outcome[float]: ...


class WeightedMetric(Protocol[T_contra, P_contra]):
    """A `Metric` that also takes a weight for each row."""

    def __call__(
        self,
        actual: Column[T_contra],
        predicted: P_contra,
        /,
        *,
        weights: Column[float] | None = None,
    ) -> Outcome[float]: ...


class Summarise(Protocol[T_contra, P_contra, S_co]):
    """The first step of a metric: from rows to a summary that merges with `+`."""

    def __call__(
        self,
        actual: Column[T_contra],
        predicted: P_contra,
        /,
        *,
        weights: Column[float] | None = None,
    ) -> Outcome[S_co]: ...


@runtime_checkable
class SummaryMetric(WeightedMetric[T_contra, P_contra], Protocol[T_contra, P_contra, S]):
    """A metric that shows its two steps, as every built-in one does.

    Metrics whose `summarise` are equal share one summary, and batches merge before `finish`.
    """

    def __call__(
        self, actual: Column[T_contra], predicted: P_contra, *, weights: Column[float] | None = None
    ) -> Outcome[float]: ...

    @property
    def summarise(self) -> Summarise[T_contra, P_contra, S]: ...

    def finish(self, summary: S, /) -> Outcome[float]: ...


Metrics: TypeAlias = Mapping[str, SummaryMetric[T_contra, P_contra]]
"""Built-in metrics by name. mypy needs this on a dict that mixes metrics of labels and of scores,
as in `metrics: fw.Metrics[str, fw.Probabilities[str]] = {...}`."""

LabelMetric: TypeAlias = SummaryMetric[object, Column[object]]
NumberMetric: TypeAlias = SummaryMetric[Number, Column[Number]]


class ScoreFunction(Protocol[T_contra]):
    """A metric of one score a row, such as `roc_auc`, that is yet to be told the positive label."""

    def __call__(
        self, actual: Column[T_contra], scores: Column[float], /, *, positive: T_contra
    ) -> Outcome[float]: ...


class WeightedScoreFunction(Protocol[T_contra]):
    """A `ScoreFunction` that also takes a weight for each row."""

    def __call__(
        self,
        actual: Column[T_contra],
        scores: Column[float],
        /,
        *,
        positive: T_contra,
        weights: Column[float] | None = None,
    ) -> Outcome[float]: ...
