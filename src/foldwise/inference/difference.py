"""The default comparison. Influence is linear, so that of a difference is a difference."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Result, Success

from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING, denoised
from foldwise.inference.comparison import Comparison
from foldwise.inference.distributions import (
    bessel,
    normal_below,
    normal_reach,
    student_below,
    student_reach,
)
from foldwise.inference.intervals import resampled_unseen, settled
from foldwise.inference.mcnemar import discordance
from foldwise.inference.resampling.resamples import Resamples, lopsided
from foldwise.inference.sampling import Sampling, carriers
from foldwise.inference.scored import Scored
from foldwise.inference.streaks import COSINES, streak_error
from foldwise.inference.study import Study
from foldwise.metrics.core.influence import Influence, Unseen, norm
from foldwise.metrics.core.traits import Bounds
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats

# A difference that varies by less than this share of itself is constant: some slopes are no more
# exact.
_STEADY = 1e-5
_NO_SPREAD = Undefined(
    "The comparison",
    "the predictions differ, yet score the same on every row, so this data cannot show how much "
    "they might differ; test on more varied rows, or declare the metric's bounds",
)


@dataclass(frozen=True)
class Difference:
    """One score less another, each within `bounds`, and how far that may be off.

    `error` has so many `degrees` of freedom, and rests on so many `units`. `unseen` is how far one
    more unit could move the difference, and `bias` how far it may be too high, and too low.
    """

    first: float
    second: float
    bounds: Bounds
    error: float
    units: float
    degrees: float
    unseen: Unseen = (0.0, 0.0)
    bias: tuple[float, float] = (0.0, 0.0)

    @property
    def value(self) -> float:
        return denoised(self.first - self.second, self._size)

    def in_time(self, error: float) -> Difference:
        """With this error, which allows for streaks, if that leaves more doubt."""
        own = student_reach(0.95, max(self.degrees, 1)) * self.error
        is_wider = student_reach(0.95, COSINES) * error > own
        return replace(self, error=error, degrees=COSINES) if is_wider else self

    def tested(self, level: float, method: str) -> Outcome[Comparison]:
        """Student's test, or that of the unseen rows if it leaves more doubt.

        A share 1 - ((1 - level) / 2) ** (1 / n) of the population could be missing from n rows, and
        those rows might all lie at the far bound. With no other noise, that is the sign test.
        """
        value, degrees, (below, above) = self.value, max(self.degrees, 1), self._far_rows()
        error = 0.0 if self._is_constant else self.error
        least, most = value - self.bias[0], value + self.bias[1]
        reach = student_reach(level, degrees) * error
        low, high = least - max(reach, below.reach(level)), most + max(reach, above.reach(level))
        lead = max(least, 0) + min(most, 0)
        statistic = lead / error if error else float(np.sign(lead)) * math.sqrt(self.units)
        by_student = 2 * student_below(-abs(statistic), degrees) if error else 0.0
        p_value = min(max(by_student, (below if lead > 0 else above).p_value(abs(lead))), 1.0)
        name = "sign test" if value and not error else method
        made = Comparison(Interval(value, low, high, level, name), statistic, p_value, name)
        return ensure(low < high, _NO_SPREAD).bind(lambda _: agreeing(made, self.bounds))

    @property
    def _size(self) -> float:
        return max(abs(self.first), abs(self.second))

    @property
    def _is_constant(self) -> bool:
        """Whether every unit shows the same difference, but for rounding."""
        spread = self.error * math.sqrt(self.units)
        return spread <= max(ROUNDING * self._size, _STEADY * abs(self.value))

    def _far_rows(self) -> tuple[_FarRows, _FarRows]:
        """Without a bound they lie where `unseen` says, or reverse a constant difference."""
        span = self.bounds[1] - self.bounds[0]
        if math.isfinite(span) and any(self.unseen):
            rooms = zip((span + self.value, span - self.value), self.unseen, strict=True)
            below, above = (
                _FarRows(room, max(room / (move or math.inf) - 1, 0)) for room, move in rooms
            )
            return below, above
        is_real = self._is_constant and abs(self.value) > ROUNDING * self._size
        least = 2 * abs(self.value) * is_real
        below, above = (_FarRows(max(it * self.units, least), self.units) for it in self.unseen)
        return below, above


@dataclass(frozen=True)
class _FarRows:
    """Rows at this `distance` from the difference, of which none was among so many `rows`."""

    distance: float
    rows: float

    def reach(self, level: float) -> float:
        missed = -math.expm1(math.log((1 - level) / 2) / self.rows) if self.rows else 1.0
        return missed * self.distance

    def p_value(self, lead: float) -> float:
        """The 1 - level at which they would just reach as far as this."""
        return 2 * math.pow(1 - lead / self.distance, self.rows) if lead < self.distance else 0.0


@np.errstate(all="ignore")
def comparison_of(
    study: Study, level: float, first: int = 0, second: int = 1
) -> Outcome[Comparison]:
    """One of the study's models less another."""
    one, other, sampling = study.models[first], study.models[second], study.sampling

    def tested(_: None) -> Outcome[Comparison]:
        if not (one.influence and other.influence):
            return Result.do(
                comparison
                for drawn in study.resamples
                for periods in study.by_period
                for comparison in _by_resamples(study, drawn, periods, (first, second), level)
            )
        counts = discordance(one.influence, other.influence)
        if counts and sampling.is_simple and sampling.weights is None:
            return agreeing(counts.tested(level), one.bounds)
        return _paired_t(one, other, (one.influence, other.influence), sampling, level)

    made = (
        Success(no_difference(level))
        if one.is_same_as(other)
        else study.answerable().bind(lambda _: sampling.enough()).bind(tested)
    )
    groups = sampling.groups
    count, unit = (sampling.length, "rows") if groups is None else (int(groups.max()) + 1, "groups")
    rows = count if sampling.times is None else 0
    return made.map(lambda it: replace(it, goal=one.definition.traits.goal, rows=rows, unit=unit))


def no_difference(level: float) -> Comparison:
    """The comparison of identical predictions, which alone is certain."""
    return Comparison(Interval(0.0, 0.0, 0.0, level, "no difference"), 0.0, 1.0, "sign test")


def _paired_t(
    one: Scored, other: Scored, both: tuple[Influence, Influence], sampling: Sampling, level: float
) -> Outcome[Comparison]:
    """The t-test on the difference that each row, or each group, makes to the two scores."""
    ours, theirs = both
    by_row = sampling.within_strata(ours.by_row() - theirs.by_row())
    by_unit, census = sampling.by_unit(by_row), sampling.census(ours.classes)
    # Satterthwaite's rule: where a few units carry the variance, they alone give its freedom.
    unsteadiness = 1 / max(carriers(by_unit), 1) - 1 / len(by_unit)
    effect = sampling.design_effect(by_row, census) * sampling.heaviest
    if not all(map(math.isfinite, one.bounds)):
        # With no bound to go by, a far row sets the models apart only as far as the others do.
        effect *= norm(by_row) / (math.hypot(ours.error, theirs.error) or 1)
    difference = Difference(
        one.estimate.value,
        other.estimate.value,
        one.bounds,
        norm(by_unit) * math.sqrt(bessel(census.units)),
        census.units,
        min(census.units - 1, 2 / max(unsteadiness, 1e-300)),
        _apart(ours.unseen, theirs.unseen, effect),
        _apart(_both_ways(ours.bias), _both_ways(theirs.bias)),
    ).in_time(sampling.streak_error(by_row))
    notes = (*dict.fromkeys(ours.notes + theirs.notes), *sampling.notes(census))
    return difference.tested(level, sampling.named("paired t-test")).map(
        lambda it: noted(it, notes)
    )


def _by_resamples(
    study: Study, resamples: Resamples, periods: Floats, pair: tuple[int, int], level: float
) -> Outcome[Comparison]:
    """The t-test, with its standard error from resamples that the two models share."""
    first, second = pair
    one, other, sampling = study.models[first], study.models[second], study.sampling
    drawn = resamples.values[:, first] - resamples.values[:, second]
    seen, units = one.estimate.value - other.estimate.value, resamples.units
    # Any bias that the two do not share could pass for a difference.
    skewed = lopsided(seen, drawn)
    difference = Difference(
        one.estimate.value,
        other.estimate.value,
        one.bounds,
        norm(drawn - drawn.mean()) * math.sqrt(bessel(units) / len(drawn)),
        units,
        units - 1,
        _apart(resampled_unseen(one), resampled_unseen(other)),
        _both_ways(float(drawn.mean()) - seen if skewed else 0.0),
    ).in_time(streak_error(periods[:, first] - periods[:, second]))
    notes = skewed + sampling.notes(sampling.census(one.classes))
    return difference.tested(level, f"paired {resamples.method}").map(
        lambda made: noted(replace(made, difference=resamples.counted(made.difference)), notes)
    )


def _apart(first: Unseen, second: Unseen, times: float = 1.0) -> Unseen:
    """A difference falls as the first score falls and the second rises, and the other way round."""
    return (first[0] + second[1]) * times, (first[1] + second[0]) * times


def _both_ways(bias: float) -> tuple[float, float]:
    return max(bias, 0.0), max(-bias, 0.0)


def agreeing(made: Comparison, bounds: Bounds) -> Outcome[Comparison]:
    """The comparison of two scores within `bounds`, with its interval and p-value on one side.

    At the very edge, rounding could put them on opposite sides.
    """

    def in_agreement(difference: Interval) -> Comparison:
        apart, edge = difference.low > 0 or difference.high < 0, round(1 - difference.level, 15)
        nudged = edge if apart else math.nextafter(edge, 1)
        p_value = made.p_value if apart == made.significant else nudged
        return replace(made, difference=difference, p_value=p_value)

    span = bounds[1] - bounds[0]
    return settled(made.difference, (-span, span)).map(in_agreement)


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
