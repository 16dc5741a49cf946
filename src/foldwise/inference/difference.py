"""Whether two scores differ. One statistic gives the p-value and the interval, so they agree."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING, denoised
from foldwise.inference.comparison import Comparison
from foldwise.inference.discordant import discordance
from foldwise.inference.distributions import (
    normal_below,
    normal_reach,
    student_below,
    student_reach,
)
from foldwise.inference.method import Method, settled
from foldwise.inference.sampling import Sampling, carriers, norm, unbiased, weight_notes
from foldwise.metrics.core.traits import UNBOUNDED, Bounds
from foldwise.results import Outcome

# A gap that varies by less than this share of itself is constant: some slopes are no more exact.
_STEADY = 1e-5


@dataclass(frozen=True)
class Gap:
    """Two scores on the same rows, and the bounds that each stays in."""

    first: float
    second: float
    bounds: Bounds = UNBOUNDED

    @property
    def size(self) -> float:
        return max(abs(self.first), abs(self.second))

    @property
    def estimate(self) -> float:
        return denoised(self.first - self.second, self.size)

    @property
    def reach(self) -> Bounds:
        """The bounds of the difference."""
        least, greatest = self.bounds
        return least - greatest, greatest - least


def paired(
    gap: Gap, first: Method, second: Method, sampling: Sampling, level: float
) -> Outcome[Comparison]:
    """McNemar's exact test where that applies, and otherwise the paired t-test."""
    one, other = first.trials, second.trials
    if not (one and other):
        return _paired_t(gap, first, second, sampling, level)
    if not np.array_equal(one.counted, other.counted):
        # Each share is judged about the mean of both, or two hits in two rows would seem certain.
        pooled = (one.successes + other.successes) / (one.size + other.size)
        first, second = (
            replace(method, influence=partial(trials.influence_about, pooled))
            for method, trials in ((first, one), (second, other))
        )
    elif sampling.groups is None:
        counts = discordance(one.hits[one.counted], other.hits[one.counted])
        if counts.wins + counts.losses:
            return agreeing(counts.tested(counts.exact(level)), gap)
    return _paired_t(gap, first, second, sampling, level)


def _paired_t(
    gap: Gap, first: Method, second: Method, sampling: Sampling, level: float
) -> Outcome[Comparison]:
    """The t-test on the difference that each row, or each group, makes to the two scores.

    Where a few rows carry the whole difference, they alone give the degrees of freedom. That is
    Satterthwaite's rule.
    """
    by_row = first.influence() - second.influence()
    by_unit, census = sampling.by_unit(by_row), sampling.census(len(by_row), first.classes)
    error = norm(by_unit) * math.sqrt(unbiased(census.groups))
    unsteadiness = 1 / max(carriers(by_unit), 1) - 1 / len(by_unit)
    degrees = min(census.groups - 1, 2 / max(unsteadiness, 1e-300))
    name = "paired t-test" if sampling.groups is None else "paired t-test, by group"
    noise = Noise(error, census.groups, degrees, first.overshoot, second.overshoot)
    own = tuple(dict.fromkeys(first.notes + second.notes))
    notes = own + weight_notes(sampling.weights) + sampling.notes(census)
    return tested(gap, noise, level, name).map(lambda made: noted(made, notes))


@dataclass(frozen=True)
class Noise:
    """The standard error of a gap, from `units` rows or groups; and how far bias may move it."""

    error: float
    units: float
    degrees: float
    overshoot: float = 0.0
    undershoot: float = 0.0

    def is_nil(self, gap: Gap) -> bool:
        """Whether every unit shows the same gap, but for rounding."""
        spread = self.error * math.sqrt(self.units)
        return spread <= max(ROUNDING * gap.size, _STEADY * abs(gap.estimate))


def tested(gap: Gap, noise: Noise, level: float, name: str) -> Outcome[Comparison]:
    """Student's test and interval, or `constant_gap` if the difference never varies."""
    estimate, degrees = gap.estimate, max(noise.degrees, 1)
    if noise.is_nil(gap):
        real = abs(estimate) > ROUNDING * gap.size
        made = constant_gap(estimate if real else 0.0, noise.units, level, gap.reach)
    else:
        reach = student_reach(level, degrees) * noise.error
        least, most = estimate - noise.overshoot, estimate + noise.undershoot
        statistic = (max(least, 0) + min(most, 0)) / noise.error
        difference = Interval(estimate, least - reach, most + reach, level, name)
        made = Comparison(difference, statistic, 2 * student_below(-abs(statistic), degrees), name)
    return agreeing(made, gap)


def agreeing(made: Comparison, gap: Gap) -> Outcome[Comparison]:
    """The comparison, with its interval within bounds and on the same side as its p-value."""
    return settled(made.difference, gap.reach).map(
        lambda difference: _in_agreement(replace(made, difference=difference))
    )


def constant_gap(gap: float, units: float, level: float, bounds: Bounds = UNBOUNDED) -> Comparison:
    """The comparison when each of `units` rows or groups shows the same gap.

    No gap is no difference at all. Any other gets the sign test. Its interval lets as great a share
    of unseen rows go the other way as could have been missed, and so holds 0 just when p is large.
    """
    if not gap:
        return Comparison(Interval(0.0, 0.0, 0.0, level, "no difference"), 0.0, 1.0, "sign test")
    missed = 1 - ((1 - level) / 2) ** (1 / units)
    reach = 2 * missed * abs(gap)
    low, high = max(gap - reach, min(bounds[0], gap)), min(gap + reach, max(bounds[1], gap))
    statistic, p_value = math.copysign(math.sqrt(units), gap), min(2 * 0.5**units, 1.0)
    return Comparison(Interval(gap, low, high, level, "sign test"), statistic, p_value, "sign test")


def noted(comparison: Comparison, notes: tuple[str, ...]) -> Comparison:
    """The comparison, with more notes on its interval."""
    difference = comparison.difference
    return replace(comparison, difference=replace(difference, notes=difference.notes + notes))


def p_apart(one: Interval, other: Interval) -> float:
    """The two-sided p-value that two scores, of separate rows, have the same true value.

    Each standard error is read from the side of its interval that faces the other score, as in
    Newcombe's interval for a difference, so a perfect score does not pass for a certain one.
    """
    lower, upper = sorted((one, other), key=lambda each: each.estimate)
    error = math.hypot(
        (lower.high - lower.estimate) / normal_reach(lower.level),
        (upper.estimate - upper.low) / normal_reach(upper.level),
    )
    gap = upper.estimate - lower.estimate
    return 2 * normal_below(-gap / error) if error else float(gap == 0)


def _in_agreement(comparison: Comparison) -> Comparison:
    """At the very edge, rounding could put the p-value and the interval on opposite sides."""
    difference = comparison.difference
    apart = difference.low > 0 or difference.high < 0
    if apart == comparison.significant:
        return comparison
    edge = round(1 - difference.level, 15)
    return replace(comparison, p_value=edge if apart else math.nextafter(edge, 1))
