"""From a variance to the two ends of an interval, by the range that the score lies in.

Each end is a quantile of a distribution that has the score's mean and variance, once one more row
has been added on that side: a row that the sample may have been lucky to miss.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TypeAlias, assert_never

from foldwise.inference.distributions import (
    bessel,
    beta_quantile,
    gamma_quantile,
    normal_reach,
    student_factor,
)
from foldwise.metrics.core.influence import Unseen
from foldwise.metrics.core.traits import Bounds

Ends: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class Between:
    """The range of a score with two bounds, such as a rate."""

    least: float
    greatest: float


@dataclass(frozen=True)
class Beyond:
    """The range of a score with one bound, such as a loss (`side` 1) or R² (`side` -1)."""

    bound: float
    side: int


@dataclass(frozen=True)
class Unbounded:
    """The range of a score that may be any number, such as a bias."""


Range: TypeAlias = Between | Beyond | Unbounded


def range_of(bounds: Bounds) -> Range:
    """The range that has these bounds."""
    least, greatest = bounds
    if math.isfinite(least):
        return Between(least, greatest) if math.isfinite(greatest) else Beyond(least, 1)
    return Beyond(greatest, -1) if math.isfinite(greatest) else Unbounded()


@dataclass(frozen=True)
class Noise:
    """How far a score may be off: its standard `error`, which was measured on so many `rows`.

    The rest is as in `Influence`, and `skew` is that of the score from sample to sample.
    """

    error: float
    rows: float
    unseen: Unseen = (0.0, 0.0)
    skew: float = 0.0
    power: int = 1


def ends_of(value: float, range: Range, noise: Noise, level: float, effect: float = 1.0) -> Ends:
    """`effect` is the design effect: the rows count as that many times fewer."""
    tail, (down, up) = (1 - level) / 2, noise.unseen
    error = noise.error * math.sqrt(effect)
    match range:
        case Between(least, greatest):
            span = greatest - least or 1.0
            low = _beta((value - least) / span, error / span, down / span, effect, tail)
            high = _beta((greatest - value) / span, error / span, up / span, effect, tail)
            return least + span * low, greatest - span * high
        case Beyond(bound, side):
            inward, outward = (down, up) if side > 0 else (up, down)
            moves = inward * effect, outward * effect
            error *= math.sqrt(bessel(noise.rows))
            near, far = _gamma(max(side * (value - bound), 0), error, moves, noise.power, tail)
            return (bound + near, bound + far) if side > 0 else (bound - far, bound - near)
        case Unbounded():
            skew = noise.skew * math.sqrt(effect)
            below = _student(error, down * effect, -skew, noise.rows, level)
            return value - below, value + _student(error, up * effect, skew, noise.rows, level)
        case _:
            assert_never(range)


def method_for(range: Range) -> str:
    """What to call the interval of this range."""
    match range:
        case Between():
            return "beta"
        case Beyond():
            return "Fay-Feuer gamma"
        case Unbounded():
            return "Student's t, allowing for skew"


def _beta(share: float, error: float, move: float, effect: float, tail: float) -> float:
    """The lower end for a mean from 0 to 1, which one more row of 0 would lower by `move`.

    The beta distribution has the mean and the variance of a Bayesian bootstrap of all those rows.
    On zeros and ones that is exactly Clopper and Pearson's end.
    """
    rows = (min(share / move, 1e15) - 1 if move > 0 else 1e15) / effect
    if share <= 0 or rows <= 1e-9:
        return 0.0
    share, kept = min(share, 1.0), rows / (rows + 1)
    mean, rest = share * kept, (1 - share) + share / (rows + 1)
    variance = rows / (rows + 2) * (kept * error**2 + (share / (rows + 1)) ** 2)
    size = max(mean * rest / variance - 1, 1) if variance else math.inf
    return beta_quantile(mean * size, rest * size, tail) if size < 1e14 else mean


def _gamma(distance: float, error: float, moves: Unseen, power: int, tail: float) -> Ends:
    """Fay and Feuer's ends for a mean of losses, or for the root of one if `power` is 2."""

    def end(centre: float, move: float, chance: float) -> float:
        if not centre:
            return 0.0
        # As shares of `centre` to that power, where no scale of the data can overflow.
        ratio = distance / centre
        shift = 1 - ratio**power if centre > distance else power * move / centre
        spread = math.hypot(power * ratio ** (power - 1) * error / centre, shift)
        shape = spread**-2 if spread > 1e-15 else 0.0
        return centre * (gamma_quantile(shape, chance) / shape) ** (1 / power) if shape else centre

    inward, outward = moves
    far = (
        distance + outward
        if power == 1
        else math.sqrt(distance) * math.sqrt(distance + 2 * outward)
    )
    near = end(distance, inward, tail)
    # A very wide gamma's near end is a speck, such as 1e-200, which reads better as the bound.
    return near if near > 1e-6 * distance else 0.0, end(far, outward, 1 - tail)


def _student(error: float, move: float, skew: float, rows: float, level: float) -> float:
    """How far Student's interval reaches on one side, and further if the score is skewed to it.

    The extra reach is the first term of the Cornish-Fisher expansion, as in Johnson's interval.
    """
    z = normal_reach(level)
    lean = min(max(skew, 0), 1) * (2 * z * z + 1) / 6
    return move + math.hypot(error, move) * (z * math.sqrt(student_factor(level, rows)) + lean)


def clopper_pearson(successes: float, trials: float, level: float) -> Ends:
    """The shares under which so many successes, or so few, would not be a surprise."""
    tail, failures = (1 - level) / 2, trials - successes
    low = beta_quantile(successes, failures + 1, tail) if successes > 0 else 0.0
    high = beta_quantile(successes + 1, failures, 1 - tail) if failures > 0 else 1.0
    return low, high
