"""How far predicted numbers are from the truth. Sums are in float64, whatever came in."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from foldwise.columns.column import Column, Number
from foldwise.columns.numbers import difference
from foldwise.metrics.core.definition import define_metric
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.means import mean_of_rows, mean_shape
from foldwise.metrics.core.one_pass import NUMBERS_IN_ONE_PASS
from foldwise.metrics.core.readers import NUMBERS, NumberRows
from foldwise.metrics.core.recipes import built_in
from foldwise.metrics.core.shapes import Extreme, Median
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import KeptRows, Mean, keep_rows
from foldwise.metrics.core.traits import NOT_NEGATIVE, UNBOUNDED
from foldwise.metrics.regression.quantiles import quantile_of
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers

Loss: TypeAlias = Callable[[Numbers, Numbers], Floats]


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


SQUARED = mean_of_rows(NUMBERS_IN_ONE_PASS, squared_errors, NOT_NEGATIVE)
ABSOLUTE = mean_of_rows(NUMBERS_IN_ONE_PASS, absolute_errors, NOT_NEGATIVE)


@built_in
@define_metric(SQUARED, goal="minimise", bounds=NOT_NEGATIVE)
def mean_squared_error(squared_error: Mean) -> float:
    """The mean of (predicted - actual)².

    >>> fw.mean_squared_error([1, 2], [2, 5])
    <Success: 5.0>
    """
    return squared_error.total / squared_error.weight


@built_in
@define_metric(
    SQUARED,
    goal="minimise",
    bounds=NOT_NEGATIVE,
    shape=mean_shape(squared_errors, NOT_NEGATIVE, root=True),
)
def root_mean_squared_error(squared_error: Mean) -> float:
    """The square root of the mean squared error, in the units of the truth.

    >>> fw.root_mean_squared_error([0, 0], [1, 7])
    <Success: 5.0>
    """
    return math.sqrt(squared_error.total / squared_error.weight)


@built_in
@define_metric(ABSOLUTE, goal="minimise", bounds=NOT_NEGATIVE)
def mean_absolute_error(absolute_error: Mean) -> float:
    """The mean of |predicted - actual|.

    >>> fw.mean_absolute_error([1, 2], [2, 5])
    <Success: 2.0>
    """
    return absolute_error.total / absolute_error.weight


@built_in
@define_metric(mean_of_rows(NUMBERS, errors, UNBOUNDED), goal=None)
def mean_signed_error(error: Mean) -> float:
    """The mean of predicted - actual: the bias, positive when the model predicts too high.

    >>> fw.mean_signed_error([1, 5], [2, 2])
    <Success: -1.0>
    """
    return error.total / error.weight


@dataclass(frozen=True)
class Largest:
    """The greatest of some values, none of them negative."""

    value: float

    def __add__(self, other: Largest) -> Largest:
        return Largest(max(self.value, other.value))


def _largest_error(rows: NumberRows) -> Largest:
    return Largest(float(absolute_errors(rows.actual, rows.predicted).max(initial=0)))


_LARGEST = Summariser(NUMBERS, InBlocks(_largest_error), Extreme())
KEPT: Summariser[Number, Column[Number], NumberRows, KeptRows[Numbers, Numbers]] = Summariser(
    NUMBERS, keep_rows
)


@built_in
@define_metric(_LARGEST, goal="minimise", bounds=NOT_NEGATIVE)
def max_error(largest: Largest) -> float:
    """The largest |predicted - actual|, among the rows whose weight is not 0.

    >>> fw.max_error([1, 2], [2, 5])
    <Success: 3.0>
    """
    return largest.value


def _sizes(rows: NumberRows) -> Floats:
    return absolute_errors(rows.actual, rows.predicted)


@built_in
@define_metric(KEPT, goal="minimise", bounds=NOT_NEGATIVE, shape=Median(_sizes))
def median_absolute_error(rows: KeptRows[Numbers, Numbers]) -> Outcome[float]:
    """The median of |predicted - actual|, which a few wild errors cannot move.

    >>> fw.median_absolute_error([0, 0, 0], [1, 2, 90])
    <Success: 2.0>
    """
    return rows.joined().map(lambda sample: quantile_of(_sizes(sample), sample.weights, 0.5))
