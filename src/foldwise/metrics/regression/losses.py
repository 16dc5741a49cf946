"""Regression losses that have a shape to choose."""

from __future__ import annotations

from functools import partial
from typing import overload

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.columns.matrices import is_row
from foldwise.columns.numbers import read_numbers
from foldwise.metrics.core.definition import or_refusing
from foldwise.metrics.core.means import row_mean
from foldwise.metrics.core.protocols import NumberMetric
from foldwise.metrics.core.readers import NUMBERS, NumberRows, Reader
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.traits import LOSS
from foldwise.metrics.regression.distributions import ForecastMetric, forecasts, mean_forecast_loss
from foldwise.metrics.regression.errors import Loss, absolute_errors, errors, squared_errors
from foldwise.metrics.regression.forecast_columns import by_quantile
from foldwise.problems import EmptyInput
from foldwise.results import OK, Outcome, ensure, traverse
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.options import closed_share, real_number
from foldwise.support.records import Applied


@overload
def pinball_loss(*, quantile: float) -> NumberMetric: ...
@overload
def pinball_loss(*, quantile: Column[float]) -> ForecastMetric: ...
@recorded
def pinball_loss(*, quantile: float | Column[float]) -> NumberMetric | ForecastMetric:
    """The loss that a true `quantile` minimises: q for each unit too low, 1 - q for too high.

    Given several quantiles, it is the mean over them, of a matrix with a column for each. Columns
    with names such as 0.1 or "p90" go by name, and it fails if those are of other quantiles.

    >>> fw.pinball_loss(quantile=0.75)([10, 10], [6, 14])
    <Success: 2.0>
    >>> fw.pinball_loss(quantile=[0.25, 0.75])([10], [[6, 18]])
    <Success: 1.5>
    """
    if is_row(quantile):
        return or_refusing(_quantiles(quantile).map(_over_quantiles))
    return or_refusing(
        closed_share("quantile", quantile).map(
            lambda level: _mean_loss("pinball_loss", NUMBERS, Applied(pinball, level))
        )
    )


def _quantiles(given: object) -> Outcome[tuple[float, ...]]:
    return Result.do(
        levels
        for numbers in read_numbers("quantile", given)
        for _ in ensure(len(numbers), EmptyInput("quantile"))
        for levels in traverse(partial(closed_share, "quantile"), numbers.tolist())
    )


def _over_quantiles(levels: tuple[float, ...]) -> ForecastMetric:
    wanted = f"one for each quantile, {len(levels)} in all"
    read = forecasts(range(len(levels), len(levels) + 1), wanted, Applied(by_quantile, levels))
    return mean_forecast_loss("pinball_loss", read, Applied(_mean_pinball, levels))


def _mean_pinball(levels: tuple[float, ...], actual: Floats, predicted: Floats) -> Floats:
    means: Floats = pinball(np.array(levels), actual[:, np.newaxis], predicted).mean(axis=1)
    return means


@recorded
def huber_loss(*, delta: float) -> NumberMetric:
    """The mean of error² / 2 up to `delta`, and of delta (|error| - delta / 2) beyond it.

    >>> fw.huber_loss(delta=1)([0, 0], [1, 3])
    <Success: 1.5>
    """
    checked = real_number("delta", delta, "above 0", lambda number: number > 0)
    return or_refusing(
        checked.map(lambda bend: _mean_loss("huber_loss", NUMBERS, Applied(_huber, bend)))
    )


@recorded
def tweedie_deviance(*, power: float) -> NumberMetric:
    """The mean deviance of a Tweedie distribution: `power` 0 is normal, 1 Poisson and 2 gamma.

    No distribution has a power between 0 and 1. Unless it is 0, predictions must be above 0;
    from 1 the truth must not be negative, and from 2 it must be above 0.

    >>> fw.tweedie_deviance(power=1)([0, 2], [1, 2])
    <Success: 1.0>
    """
    return or_refusing(
        tweedie_power(power).map(
            lambda shape: _mean_loss(
                "tweedie_deviance", tweedie_reader(shape), Applied(tweedie, shape)
            )
        )
    )


def _mean_loss(
    name: str, read: Reader[Number, Column[Number], NumberRows], loss: Loss
) -> NumberMetric:
    return row_mean(name, read, loss, LOSS)


def pinball(quantile: float | Floats, actual: Numbers, predicted: Numbers) -> Floats:
    """Each row's pinball loss."""
    excess = errors(actual, predicted)
    return np.abs(excess) * np.where(excess > 0, 1 - quantile, quantile)


def _huber(delta: float, actual: Numbers, predicted: Numbers) -> Floats:
    size = absolute_errors(actual, predicted)
    within = np.minimum(size, delta)
    return within * (size - within / 2)


def tweedie_power(power: float) -> Outcome[float]:
    """A power that some distribution has."""
    return real_number("power", power, "0 or less, or 1 or more", lambda p: not 0 < p < 1)


def tweedie(power: float, actual: Numbers, predicted: Numbers) -> Floats:
    """Each row's deviance: 2 (y (y^a - m^a) / a - (y^b - m^b) / b), with a = 1 - p, b = 2 - p."""
    if power == 0:
        return squared_errors(actual, predicted)
    truth, mean = widened(actual), widened(predicted)
    above_zero = truth * _power_difference(truth, mean, 1 - power) - _power_difference(
        truth, mean, 2 - power
    )
    # The powers of y drop out where it is 0 or less, which only a power below 2 allows.
    otherwise = mean ** (2 - power) / (2 - power) - np.where(
        truth < 0, truth * mean ** (1 - power) / (1 - power), 0
    )
    half = np.where(truth > 0, above_zero, otherwise)
    # Rounding may dip just below 0; an overflow to -inf must stay visible.
    return 2 * np.where(np.isfinite(half), np.maximum(half, 0), half)


def _power_difference(truth: Floats, mean: Floats, exponent: float) -> Floats:
    """(y^e - m^e) / e, in a form that keeps its digits as e nears 0, where it is ln(y / m)."""
    logarithm: Floats = np.log(truth / mean)
    if exponent == 0:
        return logarithm
    near = mean**exponent * np.expm1(exponent * logarithm)
    return (
        np.where(abs(exponent * logarithm) < 1, near, truth**exponent - mean**exponent) / exponent
    )


def tweedie_reader(power: float) -> Reader[Number, Column[Number], NumberRows]:
    """Reads numbers on which the deviance is defined."""
    return NUMBERS.requiring(Applied(_tweedie_domain, power))


def _tweedie_domain(power: float, rows: NumberRows) -> Outcome[None]:
    reason = f"is too small for a Tweedie power of {power:g}; it must be"
    actual, predicted = rows.actual, rows.predicted
    return Result.do(
        None
        for _ in (rows.forbid("predicted", predicted <= 0, f"{reason} above 0") if power else OK)
        for _ in (rows.forbid("actual", actual <= 0, f"{reason} above 0") if power >= 2 else OK)
        for _ in (rows.forbid("actual", actual < 0, f"{reason} 0 or more") if power >= 1 else OK)
    )
