"""Intervals for a mean of one value a row, and for its kin: a share, a ratio and a median."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from foldwise.inference.distributions import normal_reach
from foldwise.inference.ends import Ends, clopper_pearson, fay_feuer
from foldwise.inference.method import Method, Trials
from foldwise.inference.of_influence import of_influence
from foldwise.inference.sampling import count_among, count_of, norm, shares_of, unbiased
from foldwise.metrics.core.shapes import Unseen, as_seen
from foldwise.metrics.core.traits import UNIT, Bounds
from foldwise.metrics.regression.quantiles import quantile_of
from foldwise.support.arrays import Floats, Mask, Numbers

_MANY_OF_THE_WORST = 24

_NO_ROWS = (
    "This rate is 0/0, a share of no rows, so its true value could be anything; "
    "test on rows that it counts."
)


def of_share(hits: Mask, weights: Numbers | None, among: Mask | None = None) -> Method:
    """Clopper and Pearson's interval for the share of hits, among all rows or the marked ones.

    With weights it is Korn and Graubard's: the same, on the count that has the same variance.
    """
    counted = np.ones(len(hits), bool) if among is None else among
    trials = count_among(weights, counted)
    if not trials:
        return Method("no rows", lambda *_: UNIT, lambda: np.zeros(len(hits)), notes=(_NO_ROWS,))
    if weights is None:
        share = int(np.count_nonzero(hits & counted)) / trials
    else:
        share = min(float(weights[hits & counted].sum() / weights[counted].sum()), 1.0)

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
        trials=Trials(counted, hits) if weights is None else None,
    )


def of_mean(
    values: Floats, weights: Numbers | None, bounds: Bounds, unseen: Unseen = as_seen
) -> tuple[float, Method]:
    """The mean, and a gamma interval that runs out from the nearer bound, or else Student's."""
    shares = shares_of(weights, len(values))
    influence = values * shares
    mean = float(influence.sum())
    if bounds == UNIT and are_binary(values):
        return mean, of_share(values == 1, weights)
    np.multiply(np.subtract(values, mean, out=influence), _levered(shares), out=influence)
    count = count_of(weights, len(values))
    least, greatest = bounds
    if math.isinf(least) and math.isinf(greatest):
        return mean, of_influence(mean, influence, count)
    bound, side = (least, 1) if mean - least <= greatest - mean else (greatest, -1)
    distance = max(side * (mean - bound), 0.0)
    worst = max(float(values.max()) - bound, bound - float(values.min()))
    seen = worst / count
    if weights is not None:
        seen = min(seen, float(np.abs((values - bound) * shares).max()))
    extra, limit = max(seen, unseen(count) / count), (greatest - least) / count
    away = _gamma(distance, influence, extra, count, limit)

    def ends(level: float, stretch: float) -> Ends:
        low, high = sorted(bound + side * end for end in away.ends(level, stretch))
        return max(low, least), min(high, greatest)

    return mean, replace(away, ends=ends)


def of_some_rows(
    values: Floats, among: Mask, weights: Numbers | None, bounds: Bounds, unseen: Unseen
) -> Method:
    """`of_mean` for the marked rows. The others have no influence."""
    _, method = of_mean(values[among], None if weights is None else weights[among], bounds, unseen)

    def influence() -> Floats:
        by_row = np.zeros(len(values))
        by_row[among] = method.influence()
        return by_row

    return replace(method, influence=influence, classes=(among,), trials=None)


def of_ratio(
    above: Floats, below: Floats, weights: Numbers | None, unseen: Unseen
) -> tuple[float, Method]:
    """mean(above) / mean(below), and the gamma interval on each row's influence on it."""
    shares = shares_of(weights, len(above))
    scale = float(np.sum(below * shares)) or math.nan
    parts = above * (shares / scale)
    ratio, count = float(parts.sum()), count_of(weights, len(above))
    influence = parts - below * (shares * ratio / scale)
    if parts.min() < 0:
        return ratio, of_influence(ratio, influence, count)
    extra = max(float(parts.max()), unseen(count) / count / scale)
    return ratio, _gamma(ratio, influence, extra, count)


def of_median(median: float, values: Floats, weights: Numbers | None, bounds: Bounds) -> Method:
    """The two values between which the true median lies, by the sign test."""
    count = count_of(weights, len(values))

    def ends(level: float, stretch: float) -> Ends:
        rows = count / stretch
        reach = (normal_reach(level) * math.sqrt(rows) - 1) / (2 * rows)
        # The ranks are rounded outward, and with too few rows there is none so far out.
        share = (math.floor((0.5 - reach) * rows) - 0.5) / rows
        if share <= 0:
            return bounds
        return quantile_of(values, weights, share), quantile_of(values, weights, 1 - share)

    def influence() -> Floats:
        sides, shares = np.sign(values - median), shares_of(weights, len(values))
        return (sides - np.sum(sides * shares)) * shares

    return Method("order statistics", ends, influence, stepped=True)


def through(formula: Callable[[float], float], estimate: float, method: Method) -> Method:
    """The method for a formula of what `method` estimates, as RMSE is of the mean square."""

    def ends(level: float, stretch: float) -> Ends:
        # A user's formula may turn between the ends, so it is tried there too.
        between = np.linspace(*method.ends(level, stretch), 9).tolist()
        values = np.array([formula(each) for each in between])
        return float(values.min()), float(values.max())

    def influence() -> Floats:
        inner = method.influence()
        step = 1e-6 * max(abs(estimate), norm(inner))
        return inner * ((formula(estimate + step) - formula(estimate)) / step if step else 0.0)

    return replace(method, ends=ends, influence=influence)


def are_binary(values: Floats) -> bool:
    """Whether every value is 0 or 1."""
    return bool(((values == 0) | (values == 1)).all())


def _allowance(mean: float, worst: float, limit: float) -> float:
    """What one more bad row may add to a mean loss, if the `worst` is no more than the `limit`.

    It falls from a whole row towards half of one as the losses add up to many such rows. That is
    soon where they have a limit, and late where a longer tail could lie beyond the worst.
    """
    tapered = worst * (1 + 1 / (1 + (mean / worst / _MANY_OF_THE_WORST) ** 2)) / 2 if worst else 0.0
    if math.isinf(limit):
        return tapered
    return min(tapered or limit, limit * (1 + 1 / (1 + mean / limit)) / 2)


def _levered(shares: Floats | float) -> Floats | float:
    """A heavy row draws the mean towards itself, and so hides a part of its own deviation."""
    if isinstance(shares, float):
        return shares
    return shares * np.sqrt((1 - 1 / np.count_nonzero(shares)) / np.maximum(1 - shares, 1e-16))


def _gamma(
    mean: float, influence: Floats, extra: float, count: float, limit: float = math.inf
) -> Method:
    # Even if every loss is the same, the next row might have none.
    error = max(norm(influence) * math.sqrt(unbiased(count)), mean / count)

    def ends(level: float, stretch: float) -> Ends:
        allowed = _allowance(mean, extra * stretch, limit * stretch)
        return fay_feuer(mean, error * math.sqrt(stretch), allowed, level)

    return Method("Fay-Feuer gamma", ends, lambda: influence)
