"""How far predicted numbers are from the truth. Sums are in float64, whatever came in."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.numbers import difference
from foldwise.metrics.core.define import number_metric
from foldwise.metrics.core.one_pass import Arithmetic
from foldwise.metrics.core.readers import NUMBERS
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, Largest, Mean, keep_rows, mean_loss, quantile
from foldwise.metrics.regression.moments import Fit, count_fit
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, Numbers, blocks
from foldwise.support.records import Applied

NumberSample: TypeAlias = Sample[Numbers, Numbers]
Loss: TypeAlias = Callable[[Numbers, Numbers], Floats]
Domain: TypeAlias = Callable[[NumberSample], Outcome[NumberSample]]

# Below this a sum of squares has begun to lose digits to underflow.
_LEAST_SQUARES = 1e-290


def mean_of_loss(
    loss: Loss, domain: Domain = Success, settings: Outcome[object] = OK
) -> Summariser[Mean]:
    """The summariser of a loss on each row, which is defined on `domain`."""
    return Summariser(
        NUMBERS, Applied(mean_loss, loss), domain, settings=settings.map(lambda _: None)
    )


def errors(actual: Numbers, predicted: Numbers) -> Floats:
    """Positive where the prediction is too high."""
    return difference(predicted, actual)


def absolute_errors(actual: Numbers, predicted: Numbers) -> Floats:
    """The size of each error."""
    signed = errors(actual, predicted)
    return np.abs(signed, out=signed)


def squared_errors(actual: Numbers, predicted: Numbers) -> Floats:
    """The square of each error."""
    signed = errors(actual, predicted)
    return np.square(signed, out=signed)


SQUARED = Arithmetic(NUMBERS, Applied(mean_loss, squared_errors))
ABSOLUTE = Arithmetic(NUMBERS, Applied(mean_loss, absolute_errors))
FIT = Arithmetic(NUMBERS, count_fit)


@number_metric(SQUARED)
def mean_squared_error(squared: Mean) -> float:
    """The mean of (predicted - actual)².

    >>> fw.mean_squared_error([1, 2], [2, 5])
    <Success: 5.0>
    """
    return squared.value


@number_metric(SQUARED)
def root_mean_squared_error(squared: Mean) -> float:
    """The square root of the mean squared error, in the units of the truth.

    >>> fw.root_mean_squared_error([0, 0], [1, 7])
    <Success: 5.0>
    """
    return math.sqrt(squared.value)


@number_metric(ABSOLUTE)
def mean_absolute_error(absolute: Mean) -> float:
    """The mean of |predicted - actual|.

    >>> fw.mean_absolute_error([1, 2], [2, 5])
    <Success: 2.0>
    """
    return absolute.value


@number_metric(mean_of_loss(errors))
def mean_signed_error(signed: Mean) -> float:
    """The mean of predicted - actual: the bias, positive when the model predicts too high.

    >>> fw.mean_signed_error([1, 5], [2, 2])
    <Success: -1.0>
    """
    return signed.value


def _largest_error(sample: NumberSample) -> Largest:
    each = (
        absolute_errors(sample.actual[rows], sample.predicted[rows]) for rows in blocks(len(sample))
    )
    return Largest(max((float(block.max()) for block in each), default=0.0))


@number_metric(Summariser(NUMBERS, _largest_error))
def max_error(largest: Largest) -> float:
    """The largest |predicted - actual|, among the rows whose weight is not 0.

    >>> fw.max_error([1, 2], [2, 5])
    <Success: 3.0>
    """
    return largest.value


@number_metric(Summariser(NUMBERS, keep_rows))
def median_absolute_error(rows: KeptRows[Numbers, Numbers]) -> Outcome[float]:
    """The median of |predicted - actual|, which a few wild errors cannot move.

    >>> fw.median_absolute_error([0, 0, 0], [1, 2, 90])
    <Success: 2.0>
    """
    return rows.joined().map(
        lambda sample: quantile(
            absolute_errors(sample.actual, sample.predicted), sample.weights, 0.5
        )
    )


@number_metric(FIT)
def r2_score(fit: Fit) -> Outcome[float]:
    """1 - squared errors / squared deviations of the truth. It fails if the truth is constant.

    >>> fw.r2_score([1, 2, 3], [1, 2, 4])
    <Success: 0.5>
    """
    return _explained("R²", fit.errors.squares_about_zero, fit.truth.squares)


@number_metric(FIT)
def explained_variance(fit: Fit) -> Outcome[float]:
    """1 - variance of the errors / variance of the truth: R² that forgives a constant bias.

    It fails if the truth is constant.

    >>> fw.explained_variance([1, 2, 3], [11, 12, 13])
    <Success: 1.0>
    """
    return _explained("Explained variance", fit.errors.squares, fit.truth.squares)


def constant_truth(quantity: str) -> Undefined:
    """The problem of a score that is relative to a spread, where there is none."""
    reason = "actual is constant, so there is no variance to explain; use an error such as MAE"
    return Undefined(quantity, reason)


def _explained(quantity: str, left_over: float, spread: float) -> Outcome[float]:
    if spread == 0:
        return Failure(constant_truth(quantity))
    if not _LEAST_SQUARES < spread < math.inf:
        return Failure(Undefined(quantity, "the squares of actual leave float64's range; rescale"))
    return Success(1 - left_over / spread)
