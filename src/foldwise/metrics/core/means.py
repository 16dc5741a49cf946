"""The commonest kind of metric, the mean of one value for each row, and its influence."""

from __future__ import annotations

import math
from collections.abc import Callable, Sized
from dataclasses import replace
from functools import cache
from typing import TypeAlias

import numpy as np

from foldwise.metrics.core.definition import Definition, definition
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.influence import Influence, RowValues, count_of, norm, row_at_bounds
from foldwise.metrics.core.readers import P, Reader, T
from foldwise.metrics.core.sample import A, B, Rows, Sample, weights_of
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean, Tally
from foldwise.metrics.core.traits import UNIT, Bounds, Traits
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.records import Applied

RowFunction: TypeAlias = Callable[[A, B], Numbers]
"""From the truth and the prediction to one number for each row, such as its loss."""

Worst: TypeAlias = Callable[[float], float]
"""Given how many rows there are, the loss to allow for in one more, though none was as bad."""


def one_mistake(rows: float) -> float:
    """A loss that is about 1 on a row that is plainly wrong, as the hinge loss is."""
    return 0.75


def one_surprise(rows: float) -> float:
    """The log loss of an outcome so rare that it would come once in these rows."""
    return math.log(max(rows, 2))


def mean_of_rows(
    read: Reader[T, P, Sample[A, B]],
    values: RowFunction[A, B],
    bounds: Bounds,
    worst: Worst | None = None,
) -> Summariser[T, P, Sample[A, B], Mean]:
    """The summariser of the mean of `values`, each of which lies within `bounds`."""
    return Summariser(read, count_mean(values), mean_shape(values, bounds, worst))


def row_mean(
    name: str,
    read: Reader[T, P, Sample[A, B]],
    values: RowFunction[A, B],
    traits: Traits,
    worst: Worst | None = None,
) -> Definition:
    """The metric that is the mean of `values`, and nothing more."""
    return definition(name, mean_of_rows(read, values, traits.bounds, worst), mean_value, traits)


def count_mean(values: RowFunction[A, B]) -> Callable[[Sample[A, B]], Mean]:
    """The count that gives the weighted sum of the values, and the sum of the weights."""
    count: Callable[[Sample[A, B]], Mean] = Applied(_weighted_mean, values)
    return InBlocks(count)


def mean_value(mean: Mean) -> float:
    """The formula of every metric that is simply a mean."""
    return mean.total / mean.weight


def second_column(_: Sized, values: Numbers) -> Numbers:
    """The `values` of rows whose reader has put each one's value in place of its prediction."""
    return values


def mean_shape(
    values: RowFunction[A, B], bounds: Bounds, worst: Worst | None = None, *, root: bool = False
) -> Smooth[Sample[A, B], Mean]:
    """The shape of the mean of `values`, or of the `root` of that mean."""
    settings = values, bounds, worst
    return Smooth(Applied(_of_root, settings)) if root else Smooth(Applied(_of_mean, settings))


def influence_of_mean(
    rows: Rows, each: RowValues, mean: float, bounds: Bounds, worst: Worst | None = None
) -> Influence:
    """A row pulls a mean by (its value - the mean) times its share of the weight."""
    values, counted = each.values, each.counted
    count, classes = count_of(rows, counted), () if counted is None else (counted,)
    if bounds == UNIT and values.dtype != bool and ((values == 0) | (values == 1)).all():
        each = RowValues(values == 1, counted)

    @cache
    def by_row() -> Floats:
        if rows.weights is None and counted is None:
            return (widened(values) - mean) / len(rows)
        weights = weights_of(rows) if counted is None else weights_of(rows) * counted
        return (widened(values) - mean) * _levered(weights / weights.sum())

    is_binomial = each.values.dtype == bool and rows.weights is None
    error = math.sqrt(mean * (1 - mean) / count) if is_binomial else norm(by_row())
    down, up = row_at_bounds(mean, bounds, count)
    if math.isfinite(bounds[0]) and (worst or math.isinf(bounds[1])):
        up = min(up or math.inf, unseen_loss(by_row(), mean - bounds[0], count, worst))
    elif math.isfinite(bounds[1]) and math.isinf(bounds[0]):
        down = unseen_loss(-by_row(), bounds[1] - mean, count, None)
    return Influence(by_row, error, (down, up), classes=classes, mean_of=each)


def unseen_loss(by_row: Floats, mean: float, count: float, worst: Worst | None) -> float:
    """How far one more row may raise a mean loss with no bound.

    That is as far as the worst row did, and up to four times that in a tail which is longer than
    that of squared normal errors, and so long that its variance is hardly finite. A loss that
    declares its `worst` grows too slowly for such tails.
    """
    seen = max(float(by_row.max()), mean / count)
    if worst:
        return max(seen, worst(count) / count)
    index, normal = hill_indices(by_row + mean / count)
    usual = 2 * normal * (1 + len(by_row) ** -0.25 / 2)  # With half of the index's standard error.
    return seen * (1 + 3 * min(max((index - max(usual, 0.45)) / 0.2, 0), 1))


def hill_indices(sizes: Floats) -> tuple[float, float]:
    """Hill's index of the largest √n sizes, and what it would be for the sizes of normal errors.

    It is the mean of log(size / the next size down). From 1/2 on, a tail has no finite variance.
    """
    from scipy.special import ndtri  # SciPy is slow to import, so that waits for first use.

    def index(ascending: Floats) -> float:
        return float(np.log(ascending[1:] / ascending[0]).mean())

    top = min(math.isqrt(len(sizes)), int(np.count_nonzero(sizes > 1e-9 * sizes.max())) - 1)
    if top < 3:
        return 0.0, 0.0
    largest = np.sort(np.partition(sizes, -top - 1)[-top - 1 :])
    return index(largest), index(-ndtri(np.arange(top + 1, 0, -1) / (2 * len(sizes) + 2)))


def _weighted_mean(values: RowFunction[A, B], rows: Sample[A, B]) -> Mean:
    return Mean(rows.total(values(rows.actual, rows.predicted)), rows.total())


_Settings: TypeAlias = tuple[RowFunction[A, B], Bounds, Worst | None]


def _of_mean(settings: _Settings[A, B], rows: Sample[A, B], _: Tally, mean: float) -> Influence:
    values, bounds, worst = settings
    each = RowValues(values(rows.actual, rows.predicted))
    return influence_of_mean(rows, each, mean, bounds, worst)


def _of_root(settings: _Settings[A, B], rows: Sample[A, B], tally: Tally, root: float) -> Influence:
    inner = _of_mean(settings, rows, tally, root * root)
    return replace(inner.times(0.5 / root if root else 0.0), mean_of=inner.mean_of, power=2)


def _levered(shares: Floats) -> Floats:
    """A heavy row draws the mean towards itself, so divide by √(1 - its share), as HC2 does."""
    return shares * np.sqrt((1 - 1 / np.count_nonzero(shares)) / np.maximum(1 - shares, 1e-16))
