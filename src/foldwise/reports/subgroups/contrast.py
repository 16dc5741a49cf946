"""One subgroup's score against another's, by the method of variance estimates recovery (MOVER).

Each score's own interval says how far it may be off on each side, with all that the sampling and
the metric's range imply. For a - b, the lower end is a - b - √(x² + y² - 2 cov), where x is how far
a's interval reaches down and y how far b's reaches up. So a rate of 0 or 1 still has its doubt.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from foldwise.estimates import Interval
from foldwise.inference.checks import denoised
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import agreeing
from foldwise.inference.distributions import normal_below
from foldwise.inference.multiplicity import corrected_level
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import Undefined
from foldwise.reports.subgroups.covariance import Covariance
from foldwise.reports.subgroups.part import Part
from foldwise.results import Outcome, collect, ensure

_METHOD = "MOVER"
# The normal quantiles between which a p-value is interpolated. All contrasts share the reference's
# intervals at these, and the last gives the least p-value, of about 3e-12.
_STEP = 0.25
_QUANTILES = tuple(_STEP * count for count in range(1, 29))

_Reaches: TypeAlias = tuple[float, float, float]
"""How far each of two intervals reaches on one side, and the correlation of those errors."""

_NO_RATIO = Undefined("The ratio", "the reference's rate is 0, or may be; go by the difference")


@dataclass(frozen=True, eq=False)
class Contrast:
    """The `own` subgroup against the `reference`, at a `level`. Both have a score.

    The p-value is multiplied by the `factor` of any correction, and the intervals widened to agree.
    """

    own: Part
    reference: Part
    covariance: Covariance
    level: float
    factor: float = 1.0

    @property
    def p_value(self) -> float:
        """The 1 - level at which the difference's interval would just reach 0."""
        return min(2 * normal_below(-self._quantile) * self.factor, 1.0)

    def comparison(self) -> Outcome[Comparison]:
        traits = traits_of(self.own.predictions.metric)

        def tested(wide: Interval) -> Outcome[Comparison]:
            method = wide.method + " with Holm's correction" * (self.factor > 1)
            statistic = math.copysign(self._quantile, wide.estimate)
            difference = replace(wide, level=self.level)
            made = Comparison(difference, statistic, self.p_value, method, goal=traits.goal)
            return agreeing(made, traits.bounds)

        return self._difference(self._strict).bind(tested)

    def ratio(self) -> Outcome[Interval]:
        """Of two rates: every k for which the interval of own - k * reference holds 0.

        That is Fieller's idea, and so it leaves out 1 just when the difference leaves out 0.
        """

        def of(own: Interval, other: Interval) -> Outcome[Interval]:
            down, (up, other_down, correlation) = self._reaches(own, other)
            low = _least_ratio(own.estimate, other.estimate, *down)
            inverse = _least_ratio(other.estimate, own.estimate, other_down, up, correlation)
            return ensure(inverse > 0, _NO_RATIO).map(
                lambda _: Interval(
                    own.estimate / other.estimate, low, 1 / inverse, self.level, _METHOD
                )
            )

        return self._intervals(self._strict).bind(lambda both: of(*both))

    def _difference(self, level: float) -> Outcome[Interval]:
        def of(own: Interval, other: Interval) -> Interval:
            down, up = (_combined(*each) for each in self._reaches(own, other))
            notes, lead = tuple(dict.fromkeys(own.notes + other.notes)), self._lead
            name = self.own.predictions.sampling.named(_METHOD)
            return Interval(lead, lead - down, lead + up, level, name, notes=notes)

        return self._intervals(level).map(lambda both: of(*both))

    def _reaches(self, own: Interval, other: Interval) -> list[_Reaches]:
        """Those that would lower the difference, and those that would raise it."""
        down = own.estimate - own.low, other.high - other.estimate
        up = own.high - own.estimate, other.estimate - other.low
        return [(*each, self.covariance.correlation_of(*each, own.level)) for each in (down, up)]

    def _intervals(self, level: float) -> Outcome[tuple[Interval, ...]]:
        return collect(part.interval(level) for part in (self.own, self.reference))

    @property
    def _strict(self) -> float:
        return corrected_level(self.level, self.factor)

    @cached_property
    def _lead(self) -> float:
        own, other = (part.score.unwrap().value for part in (self.own, self.reference))
        return denoised(own - other, max(abs(own), abs(other)))

    @cached_property
    def _quantile(self) -> float:
        """The normal quantile of the level at which the interval just reaches 0."""

        def past_zero(quantile: float) -> float:
            if not quantile:
                return -abs(self._lead)
            made = self._difference(1 - 2 * normal_below(-quantile))
            return made.map(lambda it: -it.low if self._lead > 0 else it.high).value_or(math.inf)

        below = _STEP * bisect_left(_QUANTILES, True, key=lambda it: past_zero(it) >= 0)
        if not self._lead or below == _QUANTILES[-1]:
            return below
        short, past = past_zero(below), past_zero(below + _STEP)
        return below + _STEP * short / (short - past)


def _combined(first: float, second: float, correlation: float) -> float:
    """√(x² + y² - 2 r x y), at any scale of the data."""
    return math.hypot(first - correlation * second, math.sqrt(1 - correlation**2) * second)


def _least_ratio(above: float, below: float, down: float, up: float, correlation: float) -> float:
    """The least root k of (above - k below)² = down² + k² up² - 2 k r down up."""
    square, constant = below**2 - up**2, above**2 - down**2
    middle = above * below - correlation * down * up
    if constant <= 0:
        return 0.0
    return constant / ((middle + math.sqrt(max(middle**2 - square * constant, 0))) or math.inf)
