"""Efron's correction of the bootstrap's percentiles for bias and skew."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from returns.result import Failure, Success

from foldwise.inference.choose import method_for
from foldwise.inference.distributions import normal_below, normal_quantile, normal_reach
from foldwise.inference.replicates import share_below
from foldwise.inference.resampling import Design, Stratum
from foldwise.inference.subject import Subject
from foldwise.problems import Undefined
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Floats, Indices

_MANY_STRATA = 30


def corrected_tails(
    subject: Subject, design: Design, values: Floats, level: float, seed: int
) -> Outcome[list[float]]:
    """The two quantiles of the resampled values at which a BCa interval ends."""
    below = share_below(subject.estimate.value, values)
    if below in (0, 1):
        return Failure(_unfit("every resample falls on one side of the estimate"))
    bias, reach = normal_quantile(below), normal_reach(level)

    def tails(acceleration: float) -> Outcome[list[float]]:
        ends = (bias - reach, bias + reach)
        if not all(acceleration * end < 1 for end in ends):
            return Failure(_unfit("the data is too skewed for this level"))
        return Success([normal_below(bias + end / (1 - acceleration * end)) for end in ends])

    return _influences(subject, design, seed).map(_acceleration).bind(tails)


def _acceleration(strata: Sequence[Floats]) -> float:
    """A sixth of the skewness of the units' influence on the score."""
    influence, times = np.concatenate([np.zeros((2, 1)), *strata], axis=1)
    scaled = influence / (np.abs(influence).max() or 1)
    spread = (times * scaled**2).sum()
    return float((times * scaled**3).sum() / (6 * spread**1.5)) if spread else 0.0


def _influences(subject: Subject, design: Design, seed: int) -> Outcome[Sequence[Floats]]:
    """By the jackknife; or in closed form, where many classes would make that quadratic."""
    many = len(design.strata) > _MANY_STRATA
    if many and (method := method_for(subject, seed).value_or(None)):
        by_row = method.influence()
        parts = (by_row[stratum.units] for stratum in design.strata)
        return Success([np.array([each - each.mean(), np.ones(len(each))]) for each in parts])
    generator = np.random.default_rng([seed, 1])
    strata = (stratum for stratum in design.strata if len(stratum.units) > 1)
    (everything,) = design.counts(np.arange(len(design.cells[0].of_unit)))
    influences = collect(_influence(design, everything, each, generator) for each in strata)
    return influences.alt(lambda why: _unfit(f"with a row left out, {str(why)[:-1]}"))


def _influence(
    design: Design, everything: Indices, stratum: Stratum, generator: np.random.Generator
) -> Outcome[Floats]:
    """Two rows: the jackknife's influence of each omission, and how many that stands for."""
    cells = design.cells[0]
    omitted, times = zip(*design.omissions(stratum, generator), strict=True)

    def centred(values: Floats) -> Floats:
        shrinkage = 1 - 1 / sum(times)
        return np.array([shrinkage * (np.average(values, weights=times) - values), times])

    scores = collect(cells.score(everything - design.counts(units)[0]) for units in omitted)
    return scores.map(lambda each: centred(np.array([score.value for score in each])))


def _unfit(why: str) -> Undefined:
    return Undefined("The BCa interval", f'{why}; use method="percentile"')
