"""Forecasts that give several numbers for each row: an interval, quantiles or draws."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.column import Number
from foldwise.columns.matching import NumberTable
from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.definition import define_metric, or_refusing
from foldwise.metrics.core.means import mean_of_rows, row_mean, second_column
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import NumberRows, Reader, read_floats
from foldwise.metrics.core.recipes import built_in, recorded
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import LOSS, UNIT
from foldwise.metrics.regression.errors import Loss
from foldwise.metrics.regression.forecast_columns import Order, by_quantile, low_then_high
from foldwise.problems import BadColumn, counted
from foldwise.results import Outcome
from foldwise.support.arrays import BLOCK, Floats, Mask, Numbers, blocks, fits_float64, widened
from foldwise.support.options import flag, share
from foldwise.support.records import Applied

ForecastMetric: TypeAlias = SummaryMetric[Number, NumberTable]
Forecasts: TypeAlias = Reader[Number, NumberTable, NumberRows]


def forecasts(
    widths: range, wanted: str, order: Order | None = None, *, infinite: bool = False
) -> Forecasts:
    """Reads a column of truth, and a matrix with one of these numbers of columns."""
    return Reader(ColumnPair(read_floats, _Columns(widths, wanted, order, infinite)))


@dataclass(frozen=True)
class _Columns:
    widths: range
    wanted: str
    order: Order | None
    infinite: bool

    def __call__(self, argument: str, table: object) -> Outcome[Numbers]:
        matrix = read_matrix(argument, table, infinite=self.infinite)
        return matrix.bind(lambda read: self._checked(argument, read))

    def _checked(self, argument: str, matrix: Matrix) -> Outcome[Numbers]:
        rows, width = matrix.values.shape
        if not rows:
            return Success(np.empty((0, self.widths.start)))
        if width not in self.widths:
            reason = f"has {counted(width, 'column')}; give {self.wanted}"
            return Failure(BadColumn(argument, reason))
        if not fits_float64(matrix.values):
            reason = "holds numbers that float64 would round; convert them yourself"
            return Failure(BadColumn(argument, reason))
        if self.order is None or matrix.names is None:
            return Success(matrix.values)
        return self.order(matrix.names).map(lambda places: matrix.values[:, places])


def mean_forecast_loss(name: str, read: Forecasts, loss: Loss) -> ForecastMetric:
    """The mean of a loss on the truth and a matrix, which is worked out once, as they are read."""
    valued = read.then(Applied(_valued, loss))
    return row_mean(name, valued, second_column, LOSS)


def _valued(loss: Loss, rows: NumberRows) -> Outcome[NumberRows]:
    losses = np.empty(len(rows))
    for part in blocks(len(rows), max(BLOCK // rows.predicted.shape[1], 1)):
        losses[part] = loss(rows.actual[part], widened(rows.predicted[part]))
    return Success(rows.holding(rows.actual, losses))


def _not_crossed(rows: NumberRows) -> Outcome[None]:
    low, high = rows.predicted.T
    return rows.forbid("predicted", low > high, "has its low end above its high end; swap them")


def _intervals(order: Order, *, infinite: bool = False) -> Forecasts:
    read = forecasts(range(2, 3), "two, the low end and the high end", order, infinite=infinite)
    return read.requiring(_not_crossed)


_INTERVALS = _intervals(low_then_high, infinite=True)


def _covered(actual: Numbers, predicted: Numbers) -> Mask:
    low, high = predicted.T
    covered: Mask = (low <= actual) & (actual <= high)
    return covered


@built_in
@define_metric(
    mean_of_rows(_INTERVALS, _covered, UNIT),
    goal=None,
    bounds=UNIT,
)
def interval_coverage(covered: Mean) -> float:
    """The share of rows whose truth lies in the predicted interval, ends included.

    The prediction is a matrix of two columns, low and high, unless their names say otherwise. An
    end may be infinite. It should be near the intervals' level, so neither way is better. It
    fails where the low end is above the high one.

    >>> fw.interval_coverage([1, 5], [[0, 2], [0, 2]])
    <Success: 0.5>
    """
    return min(covered.value, 1.0)  # Weights that are summed twice may round apart.


@recorded
def interval_score(*, level: float) -> ForecastMetric:
    """Winkler's score: an interval's width, plus 2 / (1 - level) times how far it misses by.

    The true central interval of that `level` minimises it. It reads and fails as
    `interval_coverage` does, and fails too on an infinite end, or on names of another level.

    >>> fw.interval_score(level=0.5)([1, 5], [[0, 2], [0, 2]])
    <Success: 8.0>
    """

    def made(held: float) -> ForecastMetric:
        read = _intervals(Applied(by_quantile, ((1 - held) / 2, (1 + held) / 2)))
        return mean_forecast_loss("interval_score", read, Applied(_winkler, held))

    return or_refusing(share("level", level).map(made))


def _winkler(level: float, actual: Floats, predicted: Floats) -> Floats:
    low, high = predicted.T
    scores: Floats = high - low + 2 / (1 - level) * np.abs(actual - actual.clip(low, high))
    return scores


@recorded
def crps(*, fair: bool = False) -> ForecastMetric:
    """The continuous ranked probability score of a matrix of draws: E|X - y| - E|X - X'| / 2.

    With one draw it is the absolute error. `fair=True` pairs no draw with itself, which removes
    the penalty for having few, and so fails unless there are two or more.

    >>> fw.crps()([3], [[1, 2, 6, 7]]), fw.crps(fair=True)([3], [[1, 5]])
    (<Success: 1.125>, <Success: 0.0>)
    """

    def made(_: None) -> ForecastMetric:
        least = 2 if fair else 1
        read = forecasts(range(least, 2**63 - 1), f"{least} or more draws for each row")
        return mean_forecast_loss("crps", read, Applied(_crps, bool(fair)))

    return or_refusing(flag("fair", fair).map(made))


def _crps(fair: bool, actual: Floats, draws: Floats) -> Floats:
    """E|X - y| - E|X - X'| / 2. For m sorted draws, Σ|xᵢ - xⱼ| is 2 Σ (2i - m - 1) xᵢ."""
    errors, count = draws - actual[:, np.newaxis], draws.shape[1]
    errors.sort(axis=1)
    half_spread = errors @ (np.arange(1 - count, count, 2) / (count * (count - fair)))
    scores: Floats = np.abs(errors, out=errors).mean(axis=1) - half_spread
    return np.maximum(scores, 0)  # Of rounding.
