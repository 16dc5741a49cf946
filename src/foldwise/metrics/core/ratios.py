"""A ratio of two totals, such as WAPE, a skill score, or a mean that skips some rows."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.definition import Definition, definition
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.influence import (
    Influence,
    RowValues,
    count_of,
    influence_from,
    shares_of,
)
from foldwise.metrics.core.means import RowFunction, Worst, influence_of_mean, unseen_loss
from foldwise.metrics.core.readers import P, Reader, T
from foldwise.metrics.core.sample import A, B, R, Sample
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean, S, Tally
from foldwise.metrics.core.traits import Bounds, Traits
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Numbers, widened
from foldwise.support.options import real_number
from foldwise.support.records import Applied

IfZeroOverZero: TypeAlias = Literal[0, 1, "skip"]
TwoParts: TypeAlias = Callable[[R], tuple[Numbers, Numbers]]
"""For each row, its term of the numerator and its term of the denominator."""


def read_choice(choice: object, *, may_skip: bool = True) -> Outcome[None]:
    """0, 1 or, where there are several values to average, "skip"."""
    skips = may_skip and isinstance(choice, str) and choice == "skip"
    wanted = '0, 1 or "skip"' if may_skip else "0 or 1"
    number = real_number("if_zero_over_zero", choice, wanted, lambda value: value in (0, 1))
    return OK if skips else number.map(lambda _: None)


def ratio_of_rows(read: Reader[T, P, R], parts: TwoParts[R]) -> Summariser[T, P, R, Mean]:
    """The summariser of the total of one part of each row over the total of the other."""
    count: Callable[[R], Mean] = Applied(_totals, parts)
    return Summariser(read, InBlocks(count), Smooth(Applied(_of_ratio, (parts, None))))


def skill_shape(losses: TwoParts[R], worst: Worst | None = None) -> Smooth[R, S]:
    """The shape of 1 - a model's loss / a baseline's loss, as R² is."""
    return Smooth(Applied(_of_skill, (losses, worst)))


def skipping_mean(
    name: str,
    read: Reader[T, P, Sample[A, B]],
    values: RowFunction[A, B],
    counts: RowFunction[A, B],
    traits: Traits,
) -> Definition:
    """The mean of `values` over the rows that `counts` marks. It fails if there are none.

    The other rows stay in the sample, so that two models that skip different ones still pair up.
    """
    parts: TwoParts[Sample[A, B]] = Applied(_counted, (values, counts))
    shape: Smooth[Sample[A, B], Mean] = skipping_shape(parts, traits.bounds)
    return definition(name, ratio_of_rows(read, parts), Applied(_mean, name), traits, shape)


def skipping_shape(parts: TwoParts[R], bounds: Bounds) -> Smooth[R, S]:
    """The shape of a mean over some rows. `parts` are the values, and 1 where a row counts."""
    return Smooth(Applied(_of_some_rows, (parts, bounds)))


def _totals(parts: TwoParts[R], rows: R) -> Mean:
    return Mean(*map(rows.total, parts(rows)))


def _counted(
    steps: tuple[RowFunction[A, B], RowFunction[A, B]], rows: Sample[A, B]
) -> tuple[Numbers, Numbers]:
    values, counts = (step(rows.actual, rows.predicted) for step in steps)
    return np.where(counts, values, 0.0), counts.astype(np.float64)


def _mean(name: str, mean: Mean) -> Outcome[float]:
    return Success(mean.value) if mean.weight else Failure(Undefined(name, "every row was skipped"))


def _of_some_rows(
    settings: tuple[TwoParts[R], Bounds], rows: R, _: Tally, mean: float
) -> Influence:
    parts, bounds = settings
    values, counted = parts(rows)
    return influence_of_mean(rows, RowValues(values, counted > 0), mean, bounds)


def _of_ratio(
    settings: tuple[TwoParts[R], Worst | None], rows: R, _: Tally, ratio: float
) -> Influence | None:
    """The delta method: a row with terms a and b has the influence (a - b A / B) / B on A / B."""
    parts, worst = settings
    (above, below), count = map(widened, parts(rows)), count_of(rows)
    scale = rows.total(below) / rows.total()
    # The parts are floats, which lose what the metric can still see in very large integers.
    if not math.isclose(rows.total(above) / rows.total(), ratio * scale, abs_tol=1e-6 * scale):
        return None
    by_row = (above - ratio * below) * (shares_of(rows) / (scale or math.nan))
    if not scale:
        return None
    up = unseen_loss(by_row, ratio, count, worst and (lambda rows: worst(rows) / scale))
    return influence_from(by_row, (ratio / (count + 1), up))


def _of_skill(
    settings: tuple[TwoParts[R], Worst | None], rows: R, tally: Tally, skill: float
) -> Influence | None:
    of_ratio = _of_ratio(settings, rows, tally, 1 - skill)
    return of_ratio and of_ratio.times(-1)
