"""Intervals for a mean of one value a row, and for its kin: a share, a ratio and a quantile."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldwise.inference.distributions import normal_reach
from foldwise.inference.ends import Ends, clopper_pearson, fay_feuer
from foldwise.inference.method import Method
from foldwise.inference.sampling import (
    count_among,
    effective_count,
    norm,
    shares_of,
    student_stretch,
    unbiased,
)
from foldwise.metrics.core.traits import Bounds
from foldwise.support.arrays import Floats, Mask, Numbers


def of_share(hits: Mask, weights: Numbers | None, among: Mask | None = None) -> Method:
    """Clopper and Pearson's interval for the share of hits, among all rows or the marked ones.

    With weights it is Korn and Graubard's: the same, on the count that has the same variance.
    """
    counted = np.ones(len(hits), bool) if among is None else among
    trials = count_among(weights, counted)
    if weights is None:
        share = int(np.count_nonzero(hits & counted)) / trials
    else:
        share = float(weights[hits & counted].sum() / weights[counted].sum())

    def influence() -> Floats:
        amounts = counted if weights is None else counted * weights
        return (hits - share) * shares_of(amounts, len(hits))

    if weights is not None and 0 < share < 1:
        trials = min(trials, share * (1 - share) / max(norm(influence()) ** 2, 1e-300))
    return Method(
        "Clopper-Pearson" if weights is None else "Korn-Graubard",
        lambda level, stretch: clopper_pearson(share * trials / stretch, trials / stretch, level),
        influence,
        () if among is None else (among,),
    )


def of_mean(values: Floats, weights: Numbers | None, bounds: Bounds, unseen: float = 0.0) -> Method:
    """A gamma interval that runs out from the nearer bound, or Student's if there is no bound.

    `unseen` is the least distance from that bound to allow for in a row that was not drawn.
    """
    shares = shares_of(weights, len(values))
    mean = float(np.sum(values * shares))
    influence = (values - mean) * _levered(shares, len(values))
    count = len(values) if weights is None else effective_count(weights)
    least, greatest = bounds
    if math.isinf(least) and math.isinf(greatest):
        return of_influence(mean, influence, count)
    bound, side = (least, 1) if mean - least <= greatest - mean else (greatest, -1)
    worst = float(np.max((values - bound) * (side * shares)))
    if not worst and math.isfinite(greatest - least):
        unseen = max(unseen, greatest - least)
    extra = max(worst, unseen / count)
    away = _gamma(side * (mean - bound), side * influence, extra, count)
    return through(lambda distance: bound + side * distance, side * (mean - bound), away)


def of_ratio(above: Floats, below: Floats, weights: Numbers | None, unseen: float = 0.0) -> Method:
    """The gamma interval for mean(above) / mean(below), where `above` is never negative."""
    shares = shares_of(weights, len(above))
    scale = float(np.sum(below * shares))
    parts = above * (shares / scale)
    ratio, count = float(parts.sum()), len(above) if weights is None else effective_count(weights)
    influence = parts - below * (shares * ratio / scale)
    return _gamma(ratio, influence, max(float(parts.max()), unseen / count / scale), count)


def of_influence(estimate: float, influence: Floats, count: float) -> Method:
    """Student's interval, reaching further on the side to which the rows are skewed.

    The extra reach is the first term of the Cornish-Fisher expansion, as in Johnson's interval.
    """
    error = norm(influence)
    standard = influence / (error or 1)
    skew = float(np.square(standard) @ standard)

    def ends(level: float, stretch: float) -> Ends:
        z, scale = normal_reach(level), error * math.sqrt(stretch)
        reach = z * math.sqrt(student_stretch(level, count))
        lean = max(min(skew * math.sqrt(stretch), 1), -1) * (2 * z * z + 1) / 6
        return estimate - scale * (reach - min(lean, 0)), estimate + scale * (reach + max(lean, 0))

    return Method("Student's t, allowing for skew", ends, lambda: influence)


def through(formula: Callable[[float], float], estimate: float, method: Method) -> Method:
    """The method for a formula that only rises, or only falls, with what `method` estimates."""

    def ends(level: float, stretch: float) -> Ends:
        one, other = map(formula, method.ends(level, stretch))
        return min(one, other), max(one, other)

    def influence() -> Floats:
        inner = method.influence()
        step = 1e-6 * abs(estimate) or norm(inner)
        return inner * ((formula(estimate + step) - formula(estimate)) / step if step else 0.0)

    return replace(method, ends=ends, influence=influence)


def _levered(shares: Floats | float, length: int) -> Floats | float:
    """A heavy row draws the mean towards itself, and so hides a part of its own deviation."""
    if isinstance(shares, float):
        return shares
    return shares * np.sqrt((1 - 1 / length) / np.maximum(1 - shares, 1e-16))


def _gamma(mean: float, influence: Floats, extra: float, count: float) -> Method:
    error = norm(influence) * math.sqrt(unbiased(count))

    def ends(level: float, stretch: float) -> Ends:
        return fay_feuer(mean, error * math.sqrt(stretch), extra * stretch, level)

    return Method("Fay-Feuer gamma", ends, lambda: influence)
