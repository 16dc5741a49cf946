"""Errors relative to a scale: the truth itself, or a naive forecast's error."""

from __future__ import annotations

import math

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column, Number
from foldwise.columns.numbers import read_numbers
from foldwise.metrics.core.definition import define_metric, or_refusing
from foldwise.metrics.core.means import mean_of_rows
from foldwise.metrics.core.protocols import NumberMetric
from foldwise.metrics.core.readers import NUMBERS, NumberRows
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import NOT_NEGATIVE
from foldwise.metrics.regression.errors import ABSOLUTE, absolute_errors
from foldwise.problems import BadColumn, Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.support.options import whole_number
from foldwise.support.records import Applied


def _relative_errors(actual: Numbers, predicted: Numbers) -> Floats:
    return absolute_errors(actual, predicted) / np.abs(widened(actual))


def _truth_not_zero(rows: NumberRows) -> Outcome[None]:
    reason = "is 0, and a percentage of 0 is undefined; use MAE or MASE"
    return rows.forbid("actual", rows.actual == 0, reason)


@define_metric(
    mean_of_rows(NUMBERS.requiring(_truth_not_zero), _relative_errors, NOT_NEGATIVE),
    goal="minimise",
    bounds=NOT_NEGATIVE,
)
def mean_absolute_percentage_error(relative: Mean) -> float:
    """MAPE: the mean of |error| / |actual|, where 0.1 is 10%. It fails on a truth of 0.

    >>> fw.mean_absolute_percentage_error([10, 20], [15, 20])
    <Success: 0.25>
    """
    return relative.value


def _symmetric_errors(actual: Numbers, predicted: Numbers) -> Floats:
    truth, guess = np.abs(widened(actual)), np.abs(widened(predicted))
    # Scaled by the larger, so that the sum of the two cannot overflow.
    larger = np.maximum(truth, guess)
    errors: Floats = (
        2 * (absolute_errors(actual, predicted) / larger) / (truth / larger + guess / larger)
    )
    return errors


def _not_both_zero(rows: NumberRows) -> Outcome[None]:
    both = (rows.actual == 0) & (rows.predicted == 0)
    reason = "is 0 and so is its prediction, which makes sMAPE 0/0; use MAE or MASE"
    return rows.forbid("actual", both, reason)


@define_metric(
    mean_of_rows(NUMBERS.requiring(_not_both_zero), _symmetric_errors, (0, 2)),
    goal="minimise",
    bounds=(0, 2),
)
def symmetric_mean_absolute_percentage_error(relative: Mean) -> float:
    """sMAPE: the mean of 2 |error| / (|actual| + |predicted|). It fails where both are 0.

    >>> fw.symmetric_mean_absolute_percentage_error([10, 20], [30, 20])
    <Success: 0.5>
    """
    return relative.value


def mean_absolute_scaled_error(history: Column[Number], *, season: int = 1) -> NumberMetric:
    """MASE: the MAE, over the MAE within `history` of repeating the value `season` steps back.

    `history` is the training series, oldest first. It fails unless that is longer than a season
    and changes from one season to the next.

    >>> fw.mean_absolute_scaled_error([1, 3, 5])([7, 9], [6, 10])
    <Success: 0.5>
    """
    scale: Outcome[float] = Result.do(
        naive
        for lag in whole_number("season", season, least=1)
        for series in read_numbers("history", history)
        for naive in _naive_error(series, lag)
    )
    define = define_metric(
        ABSOLUTE, goal="minimise", bounds=NOT_NEGATIVE, name="mean_absolute_scaled_error"
    )
    return or_refusing(scale.map(lambda naive: define(Applied(_scaled, naive))))


def _naive_error(series: Numbers, lag: int) -> Outcome[float]:
    if len(series) <= lag:
        return Failure(BadColumn("history", f"needs more than {lag} values, which is one season"))
    with np.errstate(all="ignore"):
        error = float(absolute_errors(series[lag:], series[:-lag]).mean())
    if 0 < error < math.inf:
        return Success(error)
    return Failure(
        Undefined("MASE", f"the naive forecast's error on history is {error:g}; use MAE")
    )


def _scaled(scale: float, absolute: Mean) -> float:
    return absolute.value / scale


def _squared_log_errors(actual: Numbers, predicted: Numbers) -> Floats:
    ratios: Floats = np.log1p(widened(predicted)) - np.log1p(widened(actual))
    return np.square(ratios)


def _above_minus_one(rows: NumberRows) -> Outcome[None]:
    reason = "is -1 or less, where ln(1 + x) is undefined; use RMSE"
    return Result.do(
        None
        for _ in rows.forbid("actual", rows.actual <= -1, reason)
        for _ in rows.forbid("predicted", rows.predicted <= -1, reason)
    )


_SQUARED_LOGS = mean_of_rows(NUMBERS.requiring(_above_minus_one), _squared_log_errors, NOT_NEGATIVE)


@define_metric(_SQUARED_LOGS, goal="minimise", bounds=NOT_NEGATIVE)
def mean_squared_log_error(squared: Mean) -> float:
    """MSLE: the mean of (ln(1 + predicted) - ln(1 + actual))². It fails at -1 or less.

    >>> round(fw.mean_squared_log_error([0], [1]).unwrap(), 4)
    0.4805
    """
    return squared.value


@define_metric(_SQUARED_LOGS, goal="minimise", bounds=NOT_NEGATIVE)
def root_mean_squared_log_error(squared: Mean) -> float:
    """RMSLE: the square root of `mean_squared_log_error`.

    >>> round(fw.root_mean_squared_log_error([0], [1]).unwrap(), 4)
    0.6931
    """
    return math.sqrt(squared.value)
