"""A way to put an interval on one estimate, and what all such ways have in common."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Failure, Success

from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING
from foldwise.inference.ends import Ends
from foldwise.inference.sampling import Sampling, weight_notes
from foldwise.metrics.core.traits import Bounds
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Mask

_NO_SPREAD = (
    "The score does not vary from row to row, so this data cannot show how much it might; "
    "test on more rows, or more varied ones."
)

_NO_END = Undefined(
    "The interval",
    "the metric has no finite value at one of its ends; test on more rows, or rescale the data",
)


@dataclass(frozen=True, eq=False)
class Trials:
    """The rows that a share has `counted`, and which of all the rows are `hits`."""

    counted: Mask
    hits: Mask

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.counted))

    @property
    def successes(self) -> int:
        return int(np.count_nonzero(self.hits & self.counted))

    def influence_about(self, share: float) -> Floats:
        """Each row's influence, were this the true share."""
        return (self.hits - share) * self.counted / self.size


@dataclass(frozen=True, eq=False)
class Method:
    """An interval for independent rows, which may have weights.

    `ends` takes the level and a *stretch*: a factor on the variance, as if there were that many
    times fewer rows. Groups and cross-validation both act through it. `influence` is a function
    because only groups and comparisons need it. `classes` marks sets of rows of which the estimate
    needs enough in each, and `overshoot` is how far a biased estimate may lie above the truth.
    A `stepped` estimate, such as a median, jumps from value to value: it can rightly have no width,
    and its influence shows only how the rows depend on one another. A share of rows that have no
    weights keeps its `trials`, by which it is better compared with another. A
    `slight_bias` is lost in the estimate's own noise, but not in that of a mean of many like it.
    """

    name: str
    ends: Callable[[float, float], Ends]
    influence: Callable[[], Floats]
    classes: Sequence[Mask] = ()
    notes: tuple[str, ...] = ()
    overshoot: float = 0.0
    stepped: bool = False
    trials: Trials | None = None
    slight_bias: float = 0.0

    def allowing_for(self, bias: float) -> Method:
        """The same, reaching further by the `bias` on the side where the truth then lies."""

        def ends(level: float, stretch: float) -> Ends:
            low, high = self.ends(level, stretch)
            return low - max(bias, 0), high - min(bias, 0)

        return replace(self, ends=ends)

    def interval(
        self,
        estimate: float,
        bounds: Bounds,
        sampling: Sampling,
        level: float,
        inflation: float = 1.0,
    ) -> Outcome[Interval]:
        """The interval, with its variance multiplied by `inflation` and by the groups' effect."""
        name, notes, stretch = self.name, self.notes + weight_notes(sampling.weights), inflation
        if sampling.groups is not None:
            census = sampling.census(len(sampling.groups), self.classes)
            stretch *= sampling.design_effect(self.influence(), census) * census.stretch(level)
            name, notes = f"{name}, by group", notes + sampling.notes(census)
        low, high = self.ends(level, stretch)
        low -= self.overshoot * math.sqrt(stretch)
        made = settled(Interval(estimate, low, high, level, name, notes=notes), bounds)
        return made if self.stepped else made.map(_noted_if_flat)


def settled(interval: Interval, bounds: Bounds) -> Outcome[Interval]:
    """The interval within the metric's bounds, and holding its own estimate."""
    low = min(max(interval.low, bounds[0]), interval.estimate)
    high = max(min(interval.high, bounds[1]), interval.estimate)
    if not math.isfinite(high - low):
        return Failure(_NO_END)
    return Success(replace(interval, low=float(low), high=float(high)))


def _noted_if_flat(interval: Interval) -> Interval:
    """An interval of no width would pass for certainty."""
    flat = interval.high - interval.low <= ROUNDING * abs(interval.estimate)
    return replace(interval, notes=(*interval.notes, _NO_SPREAD)) if flat else interval
