"""Errors relative to the size of the truth."""

from __future__ import annotations

import math

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column, Number
from foldwise.metrics.core.definition import Definition, define_metric, definition, or_refusing
from foldwise.metrics.core.means import mean_of_rows, mean_shape, mean_value, row_mean
from foldwise.metrics.core.protocols import NumberMetric
from foldwise.metrics.core.ratios import IfZeroOverZero, ratio_of_rows, read_choice, skipping_mean
from foldwise.metrics.core.readers import NUMBERS, NumberRows
from foldwise.metrics.core.recipes import built_in, with_recipe
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import NOT_NEGATIVE, Traits
from foldwise.metrics.regression.errors import absolute_errors
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Mask, Numbers, widened
from foldwise.support.records import Applied


def _relative_errors(actual: Numbers, predicted: Numbers) -> Floats:
    return absolute_errors(actual, predicted) / np.abs(widened(actual))


def _truth_not_zero(rows: NumberRows) -> Outcome[None]:
    reason = "is 0, and a percentage of 0 is undefined; use MAE or MASE"
    return rows.forbid("actual", rows.actual == 0, reason)


@built_in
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
    reason = (
        "is 0 and so is its prediction, which makes sMAPE 0/0; "
        "use MAE or MASE, or choose with if_zero_over_zero"
    )
    return rows.forbid("actual", ~_not_zero_over_zero(rows.actual, rows.predicted), reason)


def _not_zero_over_zero(actual: Numbers, predicted: Numbers) -> Mask:
    defined: Mask = (actual != 0) | (predicted != 0)
    return defined


def _symmetric_errors_or(choice: float, actual: Numbers, predicted: Numbers) -> Floats:
    return np.where(
        _not_zero_over_zero(actual, predicted), _symmetric_errors(actual, predicted), choice
    )


_SMAPE = "symmetric_mean_absolute_percentage_error"
_UP_TO_TWO = Traits("minimise", (0.0, 2.0))


class _Smape(Definition):
    """sMAPE: the mean of 2 |error| / (|actual| + |predicted|).

    It fails on a row where both are 0, unless `if_zero_over_zero` counts that as 0 or 1, or is
    "skip". To choose in `evaluate`, give it the metric that `.if_zero_over_zero(choice)` returns.

    >>> fw.symmetric_mean_absolute_percentage_error([10, 0], [30, 0], if_zero_over_zero=0)
    <Success: 0.5>
    """

    def if_zero_over_zero(self, choice: IfZeroOverZero) -> NumberMetric:
        """sMAPE with this choice for the rows that are 0/0."""

        def made(_: None) -> NumberMetric:
            if choice == "skip":
                return skipping_mean(
                    _SMAPE, NUMBERS, _symmetric_errors, _not_zero_over_zero, _UP_TO_TWO
                )
            errors = Applied(_symmetric_errors_or, float(choice))
            return row_mean(_SMAPE, NUMBERS, errors, _UP_TO_TWO)

        return with_recipe(or_refusing(read_choice(choice).map(made)), _SMAPE, choice=choice)

    def __call__(  # type: ignore[override]  # Narrowed from `object` to what users may pass.
        self,
        actual: Column[Number],
        predicted: Column[Number],
        *,
        weights: Column[float] | None = None,
        if_zero_over_zero: IfZeroOverZero | None = None,
    ) -> Outcome[float]:
        if if_zero_over_zero is None:
            return super().__call__(actual, predicted, weights=weights)
        return self.if_zero_over_zero(if_zero_over_zero)(actual, predicted, weights=weights)


_SYMMETRIC = mean_of_rows(NUMBERS.requiring(_not_both_zero), _symmetric_errors, _UP_TO_TWO.bounds)
symmetric_mean_absolute_percentage_error = built_in(
    _Smape(**vars(definition(_SMAPE, _SYMMETRIC, mean_value, _UP_TO_TWO)))
)


def _errors_and_sizes(rows: NumberRows) -> tuple[Floats, Floats]:
    return absolute_errors(rows.actual, rows.predicted), np.abs(widened(rows.actual))


@built_in
@define_metric(ratio_of_rows(NUMBERS, _errors_and_sizes), goal="minimise", bounds=NOT_NEGATIVE)
def weighted_absolute_percentage_error(relative: Mean) -> Outcome[float]:
    """WAPE: the sum of |error| over the sum of |actual|. It fails only if every truth is 0.

    >>> fw.weighted_absolute_percentage_error([0, 20], [5, 20])
    <Success: 0.25>
    """
    if 0 < relative.weight < math.inf:
        return Success(relative.value)
    return Failure(Undefined("WAPE", f"the sizes of actual add up to {relative.weight:g}; use MAE"))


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


@built_in
@define_metric(_SQUARED_LOGS, goal="minimise", bounds=NOT_NEGATIVE)
def mean_squared_log_error(squared: Mean) -> float:
    """MSLE: the mean of (ln(1 + predicted) - ln(1 + actual))². It fails at -1 or less.

    >>> round(fw.mean_squared_log_error([0], [1]).unwrap(), 4)
    0.4805
    """
    return squared.value


@built_in
@define_metric(
    _SQUARED_LOGS,
    goal="minimise",
    bounds=NOT_NEGATIVE,
    shape=mean_shape(_squared_log_errors, NOT_NEGATIVE, root=True),
)
def root_mean_squared_log_error(squared: Mean) -> float:
    """RMSLE: the square root of `mean_squared_log_error`.

    >>> round(fw.root_mean_squared_log_error([0], [1]).unwrap(), 4)
    0.6931
    """
    return math.sqrt(squared.value)
