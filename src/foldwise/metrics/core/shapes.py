"""The kinds of quantity that a metric can be. Intervals and reports `match` on these.

Each shape holds functions of the metric's own rows, `R`, that lay bare what the quantity is made
of. The union is closed, so a `match` that forgets a shape is a type error.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeAlias

from foldwise.metrics.core.sample import R
from foldwise.metrics.core.traits import UNBOUNDED, Bounds
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Mask, Numbers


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


@dataclass(frozen=True)
class RatioOfMeans(Generic[R]):
    """A monotone function, `value`, of the mean of one part of each row over that of the other."""

    parts: Callable[[R], tuple[Numbers, Numbers]]
    value: Callable[[float], float] = float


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
class OfClasses:
    """A formula on a table of any number of classes."""


@dataclass(frozen=True)
class OfRanks(Generic[R]):
    """A statistic of the order in which scores put the rows. `marks` says which are positive."""

    marks: Callable[[R], tuple[Mask, Numbers]]
    statistic: Literal["win rate", "mean precision", "other"] = "other"


@dataclass(frozen=True)
class Extreme:
    """The most extreme row's value, which no sample can see beyond."""


@dataclass(frozen=True)
class Opaque:
    """Anything else, such as a plain function."""


Shape: TypeAlias = (
    Share[R] | RowMean[R] | RatioOfMeans[R] | OfCells[R] | OfClasses | OfRanks[R] | Extreme | Opaque
)
