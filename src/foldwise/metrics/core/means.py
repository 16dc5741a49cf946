"""The commonest kind of metric: the mean of one value for each row."""

from __future__ import annotations

from collections.abc import Callable, Sized
from typing import TypeAlias

from foldwise.metrics.core.definition import define_metric
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import P, Reader, T
from foldwise.metrics.core.sample import A, B, Sample
from foldwise.metrics.core.shapes import RowMean, Unseen, as_seen
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import Bounds
from foldwise.support.arrays import Numbers
from foldwise.support.options import Goal
from foldwise.support.records import Applied

RowValues: TypeAlias = Callable[[A, B], Numbers]
"""From the truth and the prediction to one number for each row, such as its loss."""


def mean_of_rows(
    read: Reader[T, P, Sample[A, B]],
    values: RowValues[A, B],
    bounds: Bounds,
    unseen: Unseen = as_seen,
) -> Summariser[T, P, Sample[A, B], Mean]:
    """The summariser of the mean of `values`, each of which lies within `bounds`."""
    count: Callable[[Sample[A, B]], Mean] = Applied(weighted_mean, values)
    return Summariser(
        read, InBlocks(count), RowMean(Applied(values_of, values), bounds, unseen=unseen)
    )


def weighted_mean(values: RowValues[A, B], rows: Sample[A, B]) -> Mean:
    """The weighted sum of the rows' values, and the sum of their weights."""
    return Mean(rows.total(values(rows.actual, rows.predicted)), rows.total())


def values_of(values: RowValues[A, B], rows: Sample[A, B]) -> Numbers:
    """The value of each row."""
    return values(rows.actual, rows.predicted)


def row_mean(
    name: str,
    read: Reader[T, P, Sample[A, B]],
    values: RowValues[A, B],
    *,
    goal: Goal | None,
    bounds: Bounds,
    unseen: Unseen = as_seen,
) -> SummaryMetric[T, P]:
    """The metric that is the mean of `values`, and nothing more."""
    summariser = mean_of_rows(read, values, bounds, unseen)
    return define_metric(summariser, goal=goal, bounds=bounds, name=name)(mean_value)


def mean_value(mean: Mean) -> float:
    """The formula of every metric that is simply a mean."""
    return mean.total / mean.weight


def second_column(_: Sized, values: Numbers) -> Numbers:
    """The `values` of rows whose reader has put each one's value in place of its prediction."""
    return values
