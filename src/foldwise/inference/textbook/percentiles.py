"""Reading an interval from the percentiles of the resamples, plainly or with Efron's BCa."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, TypeAlias

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING, enough_draws, varies
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import agreeing
from foldwise.inference.distributions import normal_below, normal_quantile, normal_reach
from foldwise.inference.resampling.resamples import Resamples, bootstrap, lopsided, share_below
from foldwise.inference.sampling import FEW_GROUPS
from foldwise.inference.scored import Scored
from foldwise.inference.study import Study
from foldwise.inference.textbook.conditions import unsuited
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.influence import norm, skew_of
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure, traverse
from foldwise.support.arrays import Floats, widened

Percentiles: TypeAlias = Literal["percentile", "bca"]

# Percentiles take no account of how few groups there are, and fall short with fewer than this.
_ENOUGH_GROUPS = 20
_MOST_LEFT_OUT = 1_000


@dataclass(frozen=True, eq=False)
class _Drawn:
    """A score, or a difference of two, on each resample; and BCa's two corrections, if any."""

    estimate: float
    values: Floats
    bias: float = 0.0
    acceleration: float = 0.0

    def tails(self, level: float) -> Outcome[list[float]]:
        """The quantiles of the values at which the interval ends."""
        ends = (self.bias - normal_reach(level), self.bias + normal_reach(level))
        if not all(self.acceleration * end < 1 for end in ends):  # An overflow leaves NaN.
            return Failure(_unfit("the data is too skewed for this level"))
        return Success([normal_below(self.bias + z / (1 - self.acceleration * z)) for z in ends])

    def p_value(self, slack: float) -> float:
        """Twice the tail at which an end would be 0."""
        below, above = (int(np.count_nonzero(side * self.values <= slack)) for side in (1, -1))
        tail = (min(below, above) + 1) / (len(self.values) + 1)
        if tail < 0.5 and (self.bias or self.acceleration):
            at = normal_quantile(tail) * (1 if below < above else -1) - self.bias
            tail = normal_below(-abs(at / (1 + self.acceleration * at) - self.bias))
        return min(2 * tail, 1.0)


@np.errstate(all="ignore")
def percentile_interval(study: Study, level: float, method: Percentiles) -> Outcome[Interval]:
    """The interval of the study's one model."""
    return _read(study, level, method).map(lambda both: both[1])


@np.errstate(all="ignore")
def percentile_test(study: Study, level: float, method: Percentiles) -> Outcome[Comparison]:
    """The comparison of its two models."""
    slack = ROUNDING * max(abs(model.estimate.value) for model in study.models)

    def test(drawn: _Drawn, interval: Interval) -> Outcome[Comparison]:
        spread = norm(drawn.values - drawn.values.mean()) / math.sqrt(len(drawn.values))
        made = Comparison(
            interval, drawn.estimate / spread, drawn.p_value(slack), f"paired {interval.method}"
        )
        return agreeing(made, study.models[0].bounds)

    return _read(study, level, method).bind(lambda both: test(*both))


def _read(study: Study, level: float, method: Percentiles) -> Outcome[tuple[_Drawn, Interval]]:
    sampling, first = study.sampling, study.models[0]
    census, estimate = (
        sampling.census(),
        float(_signed(np.array([it.estimate.value for it in study.models]))),
    )
    enough = sampling.groups is None or round(census.units) >= FEW_GROUPS

    def interval(resamples: Resamples, drawn: _Drawn, tails: list[float]) -> Outcome[Interval]:
        (low, high), marked = np.quantile(drawn.values, tails).tolist(), resamples.marked
        notes = (first.influence.notes if first.influence else ()) + lopsided(
            estimate, drawn.values
        )
        name = f"{'BCa' if method == 'bca' else method} {resamples.method}"
        made = Interval(
            estimate, low, high, level, name, notes=notes + sampling.notes(census, _ENOUGH_GROUPS)
        )
        # A perfect score of a few rows varies only by the resamples that missed them all.
        sound = drawn.values[~marked] if marked.mean() < 0.5 else drawn.values
        width, why = min(high - low, np.ptp(sound)), "nearly every resample gives the same figure"
        return varies("The bootstrap", width, first.estimate.value, why).map(
            lambda _: resamples.counted(made)
        )

    return Result.do(
        (drawn, made)
        for _ in enough_draws("resamples", study.plan.resamples, level, tails=len(study.models))
        for _ in sampling.enough()
        for _ in ensure(enough, unsuited(method, f"{FEW_GROUPS} or more groups of like size"))
        for resamples in bootstrap(study.models, sampling, study.plan)
        for plain in Success(_Drawn(estimate, _signed(resamples.values.T)))
        for drawn in (_corrected(study, plain) if method == "bca" else Success(plain))
        for tails in drawn.tails(level)
        for made in interval(resamples, drawn, tails)
    )


def _signed(by_model: Floats) -> Floats:
    """The one model's figures, or the first's less the second's."""
    return widened(np.asarray(np.subtract.reduce(by_model)))


def _corrected(study: Study, drawn: _Drawn) -> Outcome[_Drawn]:
    """The resamples give the bias, and the acceleration is a sixth of the influences' skew."""
    below = share_below(drawn.estimate, drawn.values)
    if below in (0, 1):
        return Failure(_unfit("every resample falls on one side of the estimate"))
    influences = traverse(partial(_by_unit, study), study.models)
    return influences.map(
        lambda each: replace(
            drawn, bias=normal_quantile(below), acceleration=skew_of(_signed(np.array(each))) / 6
        )
    )


def _by_unit(study: Study, model: Scored) -> Outcome[Floats]:
    """The metric's own influence or else the jackknife, which on many units leaves out blocks."""
    sampling = study.sampling
    if model.influence:
        return Success(sampling.by_unit(sampling.within_strata(model.influence.by_row())))
    units = np.arange(sampling.length) if sampling.groups is None else sampling.groups
    order = np.random.default_rng([study.plan.seed, 1]).permutation(int(units.max()) + 1)
    block = order.take(units) % _MOST_LEFT_OUT
    without = (model.sample.take(np.flatnonzero(block != each)) for each in range(block.max() + 1))

    def influence(scores: tuple[Score, ...]) -> Floats:
        values = np.array([score.value for score in scores])
        by_row = ((values.mean() - values) / np.bincount(block)).take(block)
        return widened(np.bincount(block, sampling.within_strata(by_row)))

    left_out = traverse(model.score, without).map(influence)
    return left_out.alt(lambda why: _unfit(f"with a row left out, {str(why)[:-1]}"))


def _unfit(why: str) -> Undefined:
    return Undefined("The BCa interval", f'{why}; use method="percentile"')
