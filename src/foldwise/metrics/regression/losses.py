"""Regression losses that have a shape to choose, and the share of each that a model removes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.metrics.core.define import NumberMetric
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.readers import NUMBERS
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, keep_rows, mean_loss, mean_of, mean_value
from foldwise.metrics.core.tallies import quantile as quantile_of
from foldwise.metrics.regression.errors import (
    Loss,
    NumberSample,
    absolute_errors,
    constant_truth,
    errors,
    mean_of_loss,
    squared_errors,
)
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.options import closed_share, real_number, share
from foldwise.support.records import Applied


def pinball_loss(*, quantile: float) -> NumberMetric:
    """The loss that a true `quantile` minimises: q for each unit too low, 1 - q for too high.

    >>> fw.pinball_loss(quantile=0.75)([10, 10], [6, 14])
    <Success: 2.0>
    """
    checked = closed_share("quantile", quantile)
    loss = Applied(_pinball, checked.value_or(0.5))
    return Measure("pinball_loss", mean_of_loss(loss, settings=checked), mean_value)


def huber_loss(*, delta: float) -> NumberMetric:
    """The mean of error² / 2 up to `delta`, and of delta (|error| - delta / 2) beyond it.

    >>> fw.huber_loss(delta=1)([0, 0], [1, 3])
    <Success: 1.5>
    """
    checked = real_number("delta", delta, "above 0", lambda number: number > 0)
    loss = Applied(_huber, checked.value_or(1.0))
    return Measure("huber_loss", mean_of_loss(loss, settings=checked), mean_value)


def tweedie_deviance(*, power: float) -> NumberMetric:
    """The mean deviance of a Tweedie distribution: `power` 0 is normal, 1 Poisson and 2 gamma.

    No distribution has a power between 0 and 1. Unless it is 0, predictions must be above 0;
    from 1 the truth must not be negative, and from 2 it must be above 0.

    >>> fw.tweedie_deviance(power=1)([0, 2], [1, 2])
    <Success: 1.0>
    """
    checked = _tweedie_power(power)
    shape = checked.value_or(0.0)
    summariser = mean_of_loss(Applied(_tweedie, shape), Applied(_tweedie_domain, shape), checked)
    return Measure("tweedie_deviance", summariser, mean_value)


def d2_pinball_score(*, quantile: float) -> NumberMetric:
    """1 - pinball loss / that of the best constant. At 0.5 it is R² for absolute errors.

    It fails if the truth is constant.

    >>> fw.d2_pinball_score(quantile=0.5)([1, 2, 3], [1, 2, 4])
    <Success: 0.5>
    """
    checked = share("quantile", quantile)
    level = checked.value_or(0.5)
    summariser = Summariser(NUMBERS, keep_rows, settings=checked.map(lambda _: None))
    skill = Applied(_skill, (Applied(_pinball, level), Applied(_truth_quantile, level)))
    return Measure("d2_pinball_score", summariser, skill)


def d2_tweedie_score(*, power: float) -> NumberMetric:
    """1 - Tweedie deviance / that of predicting the mean.

    It fails as `tweedie_deviance` does, for the predictions or that mean, and on a constant truth.

    >>> fw.d2_tweedie_score(power=0)([1, 2, 3], [1, 2, 4])
    <Success: 0.5>
    """
    checked = _tweedie_power(power)
    shape, settings = checked.value_or(0.0), checked.map(lambda _: None)
    summariser = Summariser(NUMBERS, keep_rows, Applied(_tweedie_domain, shape), settings=settings)
    return Measure("d2_tweedie_score", summariser, Applied(_tweedie_skill, shape))


def _pinball(quantile: float, actual: Numbers, predicted: Numbers) -> Floats:
    excess = errors(actual, predicted)
    return np.abs(excess) * np.where(excess > 0, 1 - quantile, quantile)


def _huber(delta: float, actual: Numbers, predicted: Numbers) -> Floats:
    size = absolute_errors(actual, predicted)
    within = np.minimum(size, delta)
    return within * (size - within / 2)


def _tweedie_power(power: float) -> Outcome[float]:
    return real_number("power", power, "0 or less, or 1 or more", lambda p: not 0 < p < 1)


def _tweedie(power: float, actual: Numbers, predicted: Numbers) -> Floats:
    if power == 0:
        return squared_errors(actual, predicted)
    truth, mean = widened(actual), widened(predicted)
    if power == 1:
        half = np.where(truth > 0, truth * np.log(truth / mean), 0) - truth + mean
    elif power == 2:
        half = np.log(mean / truth) + truth / mean - 1
    else:
        half = (
            np.maximum(truth, 0) ** (2 - power) / ((1 - power) * (2 - power))
            - truth * mean ** (1 - power) / (1 - power)
            + mean ** (2 - power) / (2 - power)
        )
    # Rounding may dip just below 0; an overflow to -inf must stay visible.
    return 2 * np.where(np.isfinite(half), np.maximum(half, 0), half)


def _tweedie_domain(power: float, sample: NumberSample) -> Outcome[NumberSample]:
    reason = f"is too small for a Tweedie power of {power:g}; it must be"
    actual, predicted = sample.actual, sample.predicted
    return Result.do(
        sample
        for _ in (sample.forbid("predicted", predicted <= 0, f"{reason} above 0") if power else OK)
        for _ in (sample.forbid("actual", actual <= 0, f"{reason} above 0") if power >= 2 else OK)
        for _ in (sample.forbid("actual", actual < 0, f"{reason} 0 or more") if power >= 1 else OK)
    )


def _truth_quantile(level: float, sample: NumberSample) -> float:
    return quantile_of(widened(sample.actual), sample.weights, level)


def _truth_mean(sample: NumberSample) -> float:
    return mean_of(widened(sample.actual), sample.weights).value


def _tweedie_skill(power: float, rows: KeptRows[Numbers, Numbers]) -> Outcome[float]:
    if power < 0 and rows.joined().map(_truth_mean).value_or(1.0) <= 0:
        reason = f"the mean of actual is not above 0, as a Tweedie power of {power:g} needs"
        return Failure(Undefined("D²", reason))
    return _skill((Applied(_tweedie, power), _truth_mean), rows)


def _skill(
    rule: tuple[Loss, Callable[[NumberSample], float]], rows: KeptRows[Numbers, Numbers]
) -> Outcome[float]:
    loss, best_constant = rule

    def skill(sample: NumberSample) -> Outcome[float]:
        constant = np.full(len(sample), best_constant(sample))
        baseline = mean_loss(loss, sample.holding(sample.actual, constant)).value
        if sample.actual.min() == sample.actual.max() or baseline == 0:
            return Failure(constant_truth("D²"))
        return Success(
            1 - mean_loss(loss, sample).value / baseline if baseline < np.inf else baseline
        )

    return rows.joined().bind(skill)
