"""The four kinds of quantity that a metric can be, which say how it gets an interval.

The union is closed, so a `match` that forgets a shape is a type error.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from foldwise.metrics.core.influence import Influence
from foldwise.metrics.core.sample import R
from foldwise.metrics.core.tallies import S
from foldwise.support.arrays import Mask, Numbers

R_contra = TypeVar("R_contra", contravariant=True)
S_contra = TypeVar("S_contra", contravariant=True)


@dataclass(frozen=True)
class Smooth(Generic[R_contra, S_contra]):
    """A score that every row moves a little. Nearly all metrics are.

    `influence` takes the rows, their tally and the score. Where it gives `None`, they are
    resampled.
    """

    influence: Callable[[R_contra, S_contra, float], Influence | None]


@dataclass(frozen=True)
class Median(Generic[R]):
    """The median of one value a row. It jumps from value to value, so it has no slope."""

    values: Callable[[R], Numbers]


@dataclass(frozen=True)
class Extreme:
    """The most extreme row's value, which no sample can see beyond."""


@dataclass(frozen=True)
class Opaque(Generic[R]):
    """Anything else, such as a plain function. It is resampled. `classes` are as in `Influence`."""

    classes: Callable[[R], Sequence[Mask]] | None = None


Shape: TypeAlias = Smooth[R, S] | Median[R] | Extreme | Opaque[R]
