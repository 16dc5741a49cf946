"""The default interval: influence gives a variance, and the metric's range gives the ends."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING
from foldwise.inference.distributions import normal_reach, student_factor
from foldwise.inference.ends import (
    Between,
    Ends,
    Noise,
    Range,
    Unbounded,
    ends_of,
    method_for,
    range_of,
)
from foldwise.inference.resampling.resamples import Resamples, lopsided
from foldwise.inference.sampling import Census, Sampling
from foldwise.inference.scored import Scored
from foldwise.inference.streaks import streak_error, streak_penalty
from foldwise.inference.study import Study
from foldwise.metrics.core.influence import (
    Influence,
    Unseen,
    count_of,
    influence_from,
    norm,
    row_at_bounds,
    shares_of,
    skew_of,
)
from foldwise.metrics.core.shapes import Extreme, Median, Opaque, Smooth
from foldwise.metrics.core.traits import Bounds
from foldwise.metrics.regression.quantiles import quantile_of
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, widened

_NO_SPREAD = Undefined(
    "The interval",
    "the score does not vary from row to row, so this data cannot show how much it might; "
    "test on more varied rows, or declare the metric's bounds",
)
_NO_END = Undefined(
    "The interval",
    "the metric has no finite value at one of its ends; test on more rows, or rescale the data",
)
_NO_ROWS = (
    "This rate is 0/0, a share of no rows, so its true value could be anything; "
    "test on rows that it counts."
)


@np.errstate(all="ignore")
def interval_of(study: Study, level: float, model: int = 0) -> Outcome[Interval]:
    """The interval of one of the study's models."""
    scored = study.models[model]

    def by_shape(_: None) -> Outcome[Interval]:
        match scored.definition.shape:
            case Smooth() if scored.influence:
                return Success(_from_influence(scored, scored.influence, study.sampling, level))
            case Median(values):
                return Success(
                    _of_median(scored, widened(values(scored.sample)), study.sampling, level)
                )
            case Smooth() | Opaque() | Extreme():
                return Result.do(
                    _from_resamples(study, resamples, model, streak_error(periods[:, model]), level)
                    for resamples in study.resamples
                    for periods in study.by_period
                )

    return (
        study.answerable()
        .bind(by_shape)
        .bind(lambda made: settled(made, scored.bounds))
        .bind(_wide)
    )


def settled(interval: Interval, bounds: Bounds) -> Outcome[Interval]:
    """The interval within the metric's bounds, and holding its own estimate."""
    low = min(max(interval.low, bounds[0]), interval.estimate)
    high = max(min(interval.high, bounds[1]), interval.estimate)
    if not math.isfinite(high - low):
        return Failure(_NO_END)
    return Success(replace(interval, low=float(low), high=float(high)))


def _from_influence(
    scored: Scored, influence: Influence, sampling: Sampling, level: float
) -> Interval:
    """The sampling turns the influence into a variance, and the range turns that into ends."""
    value, range = scored.estimate.value, range_of(scored.bounds)
    census = sampling.census(influence.classes)
    error, effect, streaks = _error_and_effects(influence, sampling, census, level)
    skew = skew_of(sampling.within_strata(influence.by_row())) if range == Unbounded() else 0.0
    down, up = (move * sampling.heaviest for move in influence.unseen)
    noise = Noise(error, sampling.census().rows, (down, up), skew, influence.power)
    low, high = _allowing_for(influence.bias, _ends(value, range, noise, level, effect, streaks))
    is_binomial = influence.share and sampling.weights is None and sampling.strata is None
    name = sampling.named("Clopper-Pearson" if is_binomial else method_for(range))
    of_no_rows = (_NO_ROWS,) if influence.share and scored.estimate.zero_over_zero else ()
    notes = (*of_no_rows, *influence.notes, *sampling.notes(census))
    return Interval(value, low, high, level, name, notes=notes)


def _error_and_effects(
    influence: Influence, sampling: Sampling, census: Census, level: float
) -> tuple[float, float, float]:
    """The standard error of independent rows, and the design effects of groups and of streaks."""
    if sampling.is_simple:
        return influence.error, sampling.inflation, 0.0
    by_row = influence.by_row()
    within = sampling.within_strata(by_row)
    kept = norm(within) / norm(by_row) if by_row.any() else 1.0
    effect = sampling.design_effect(within, census) * census.penalty(level) * sampling.inflation
    streaks = sampling.streak_effect(within, is_rate=influence.share is not None)
    return influence.error * kept, effect, streaks


def _ends(
    value: float, range: Range, noise: Noise, level: float, effect: float, streaks: float
) -> Ends:
    """The farther end on each side, with streaks and without.

    Where errors do run in streaks, what a sample may have missed is a whole streak and not a row.
    """
    low, high = ends_of(value, range, noise, level, effect)
    if not streaks:
        return low, high
    down, up = (move * max(1 - 1 / streaks, 0) for move in noise.unseen)
    in_time = replace(
        noise, unseen=(down, up), rows=math.inf, skew=noise.skew / streak_penalty(level)
    )
    lower, upper = ends_of(value, range, in_time, level, streaks * streak_penalty(level) ** 2)
    return min(low, lower), max(high, upper)


def _of_median(scored: Scored, values: Floats, sampling: Sampling, level: float) -> Interval:
    """The two values between which the true median lies, by the sign test."""
    median, weights, census = scored.estimate.value, scored.sample.weights, sampling.census()
    sides, shares = np.sign(values - median), shares_of(scored.sample)
    on_share = influence_from((sides - np.sum(sides * shares)) * shares)
    _, effect, streaks = _error_and_effects(on_share, sampling, census, level)
    rows = census.rows / max(effect, streaks * streak_penalty(level) ** 2)
    reach = (normal_reach(level) * math.sqrt(rows) - 1) / (2 * rows)
    # The ranks are rounded outward, and with too few rows there is none so far out.
    share = (math.floor((0.5 - reach) * rows) - 0.5) / rows
    ends = (quantile_of(values, weights, each) for each in (share, 1 - share))
    low, high = ends if share > 0 else scored.bounds
    name = sampling.named("order statistics")
    return Interval(median, low, high, level, name, notes=sampling.notes(census))


def _from_resamples(
    study: Study, resamples: Resamples, model: int, in_time: float, level: float
) -> Interval:
    """The resamples give the variance, the skew and the bias. The ends are found as ever."""
    scored, values, sampling = study.models[model], resamples.values[:, model], study.sampling
    value, deviations = scored.estimate.value, (values - values.mean()) / math.sqrt(len(values))
    range = range_of(scored.bounds)
    skew = skew_of(deviations) * math.sqrt(len(values))
    noise = Noise(norm(deviations), math.inf, resampled_unseen(scored), skew)
    effect = student_factor(level, resamples.units) * sampling.inflation
    shape = range if isinstance(range, Between) else Unbounded()
    ends = _ends(value, shape, noise, level, effect, (in_time / (noise.error or 1)) ** 2)
    low, high = _allowing_for(float(values.mean()) - value, ends)
    notes = lopsided(value, values) + sampling.notes(sampling.census(scored.classes))
    return resamples.counted(Interval(value, low, high, level, resamples.method, notes=notes))


def resampled_unseen(scored: Scored) -> Unseen:
    """A score with two bounds is taken to move as a mean over its rarest class does."""
    if not isinstance(range_of(scored.bounds), Between):
        return 0.0, 0.0
    counts = (count_of(scored.sample, each) for each in scored.classes)
    rows = min([count_of(scored.sample), *filter(None, counts)])
    return row_at_bounds(scored.estimate.value, scored.bounds, rows)


def _allowing_for(bias: float, ends: Ends) -> Ends:
    """Reach further by the bias, on the side where the truth then lies."""
    return ends[0] - max(bias, 0), ends[1] - min(bias, 0)


def _wide(interval: Interval) -> Outcome[Interval]:
    """An interval of no width would pass for certainty."""
    is_flat = interval.high - interval.low <= ROUNDING * abs(interval.estimate)
    return Failure(_NO_SPREAD) if is_flat else Success(interval)
