"""The kinds of quantity that a metric can be. Intervals and reports `match` on these.

Each shape holds functions of the metric's own rows, `R`, that lay bare what the quantity is made
of. The union is closed, so a `match` that forgets a shape is a type error.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias

from foldwise.columns.column import Column
from foldwise.metrics.core.sample import R
from foldwise.metrics.core.traits import UNBOUNDED, Bounds
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Mask, Numbers

Unseen: TypeAlias = Callable[[float], float]
"""Given how many rows there are, the loss to allow for in one more, though none was as bad."""


def as_seen(rows: float) -> float:
    """A loss with no scale of its own: one more row may be as bad as the worst seen."""
    return 0.0


def one_mistake(rows: float) -> float:
    """A loss that is about 1 on a row that is plainly wrong, as the Brier and hinge losses are."""
    return 0.75


def one_surprise(rows: float) -> float:
    """The log loss of an outcome so rare that it would come once in these rows."""
    return math.log(max(rows, 2))


@dataclass(frozen=True)
class Share(Generic[R]):
    """The share of the rows that are `successes`, which is a mask. Its tally is a `Mean`."""

    successes: Callable[[R], Numbers]


@dataclass(frozen=True)
class RowMean(Generic[R]):
    """The mean of one value a row, each within `bounds`.

    The metric is that mean itself if it is `direct`, and otherwise its formula on a `Mean`.
    """

    values: Callable[[R], Numbers]
    bounds: Bounds = UNBOUNDED
    direct: bool = False
    unseen: Unseen = as_seen


@dataclass(frozen=True)
class RowMedian(Generic[R]):
    """The median of one value a row."""

    values: Callable[[R], Numbers]


@dataclass(frozen=True)
class RatioOfMeans(Generic[R]):
    """A monotone function, `value`, of the mean of one part of each row over that of the other."""

    parts: Callable[[R], tuple[Numbers, Numbers]]
    value: Callable[[float], float] = float
    unseen: Unseen = as_seen


def one_minus(ratio: float) -> float:
    """The `value` of a skill score, such as R²."""
    return 1 - ratio


@dataclass(frozen=True)
class OfCells(Generic[R]):
    """A formula on the weight in four `cells`: true and false positives, false and true negatives.

    `many`, if there is one, applies the formula to each row of a matrix of such weights at once.
    """

    cells: Callable[[R], Indices]
    many: Callable[[Numbers], Outcome[Floats]] | None = None


@dataclass(frozen=True)
class ClassSums:
    """A formula on many classes, written as `combine` of the sums of each class's `terms`.

    `terms` takes the classes and a row of four cells for each. Both work on many rows at once.
    """

    terms: Callable[[tuple[object, ...], Floats], Outcome[Floats]]
    combine: Callable[[Floats], Outcome[Floats]]
    weighing: Literal["macro", "micro", "by support"]


@dataclass(frozen=True)
class OfClasses:
    """A formula on a table of any number of classes. With `sums`, its tally is `ClassTotals`."""

    sums: ClassSums | None = None


@dataclass(frozen=True)
class OfRanks(Generic[R]):
    """A statistic of the order in which scores put the rows. `marks` says which are positive."""

    marks: Callable[[R], tuple[Mask, Numbers]]
    statistic: Literal["win rate", "mean precision", "other"] = "other"


@dataclass(frozen=True)
class OfGaps(Generic[R]):
    """The sum over bins of the size of each one's mean miss, by its weight: a calibration error.

    `misses` gives each row's bin, and its probability less its outcome.
    """

    misses: Callable[[R], tuple[Indices, Floats]]


@dataclass(frozen=True)
class Fitted(Generic[R]):
    """A coefficient fitted to the rows. `influence` is how far each row pulls it."""

    influence: Callable[[R], Floats]


@dataclass(frozen=True)
class OfClusters(Generic[R]):
    """The agreement of two groupings, which is 1 at best.

    `influence` is how far each row pulls it, given its value. `luck` is what unrelated groupings
    would score, given how many rows there are; it is in the value unless that is `adjusted`.
    """

    influence: Callable[[R, float], Floats]
    luck: Callable[[R, float], float] | None = None
    adjusted: bool = False


@dataclass(frozen=True, eq=False)
class Part:
    """Another `metric` on some rows, which is this `share` of a mean.

    The rows stand at these `positions` in the whole, or are all of it. If the share varies with
    the sample, it is the mean of `support` over the whole, as of a mask that marks a class.
    """

    metric: Callable[..., Outcome[float]]
    actual: Column[object]
    predicted: object
    weights: Numbers | None
    share: float
    positions: Indices | None = None
    support: Numbers | None = None


@dataclass(frozen=True)
class MeanOfParts(Generic[R]):
    """A mean of other metrics, such as one for each class or for each output."""

    parts: Callable[[R], Iterable[Part]]


@dataclass(frozen=True)
class Extreme:
    """The most extreme row's value, which no sample can see beyond."""


@dataclass(frozen=True)
class Opaque:
    """Anything else, such as a plain function."""


Shape: TypeAlias = (
    Share[R]
    | RowMean[R]
    | RowMedian[R]
    | RatioOfMeans[R]
    | OfCells[R]
    | OfClasses
    | OfRanks[R]
    | OfGaps[R]
    | Fitted[R]
    | OfClusters[R]
    | MeanOfParts[R]
    | Extreme
    | Opaque
)
