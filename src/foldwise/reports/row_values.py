"""What each row adds to a metric that is a mean over rows, or a share of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import assert_never

import numpy as np
from returns.result import Success

from foldwise.inference.of_means import are_binary
from foldwise.inference.subject import Subject, subject_of
from foldwise.metrics.core.shapes import (
    Extreme,
    Fitted,
    MeanOfParts,
    OfCells,
    OfClasses,
    OfClusters,
    OfGaps,
    OfRanks,
    Opaque,
    Part,
    RatioOfMeans,
    RowMean,
    RowMedian,
    Share,
)
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.shares import share_in
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, widened


@dataclass(frozen=True, eq=False)
class RowValues:
    """The metric is `formula` of the mean of `values`, which are for the rows at `positions`."""

    positions: Indices
    values: Floats
    formula: Callable[[float], Outcome[float]] = Success


@np.errstate(all="ignore")  # As when the metric itself ran.
def row_values(subject: Subject) -> RowValues | None:
    """The values of the rows that the metric counts, or `None` if it is of another shape."""
    rows, metric = subject.sample, subject.definition

    def formula(mean: float) -> Outcome[float]:
        return metric.apply(Mean(mean, 1)).map(lambda score: score.value)

    match subject.shape:
        case Share(values) | RowMean(values, direct=True):
            return RowValues(subject.rows, widened(values(rows)))
        case RowMean(values):
            return RowValues(subject.rows, widened(values(rows)), formula)
        case RatioOfMeans(parts, value):
            above, below = map(widened, parts(rows))
            skips_rows = value is float and are_binary(below) and not above[below == 0].any()
            return RowValues(subject.rows[below == 1], above[below == 1]) if skips_rows else None
        case OfCells(cells):
            return _of_cells(subject, cells(rows))
        case MeanOfParts(metrics):
            return _of_parts(subject, metrics(rows))
        case (
            RowMedian()
            | OfClasses()
            | OfRanks()
            | OfGaps()
            | Fitted()
            | OfClusters()
            | Extreme()
            | Opaque()
        ):
            return None
        case unknown:
            assert_never(unknown)


def _of_cells(subject: Subject, cells: Indices) -> RowValues | None:
    """A share, such as recall, counts the rows of some cells only."""
    metric, matrix = subject.definition, subject.tally
    share = share_in(metric.apply, matrix) if isinstance(matrix, ConfusionMatrix) else None
    if share is None:
        return None
    counted = share.trials.take(cells)
    return RowValues(subject.rows[counted], widened(share.successes.take(cells[counted])))


def _of_parts(subject: Subject, parts: Iterable[Part]) -> RowValues | None:
    """A mean of means over the same rows is a mean over those rows. A mean of roots is not."""
    total = np.zeros(len(subject.rows))
    for part in parts:
        own = subject_of(part.metric, part.actual, part.predicted, None, part.weights)
        found = own.map(row_values).value_or(None)
        if found is None or len(found.values) != len(total):
            return None
        total += part.share * found.values
    mean = float(np.average(total, weights=subject.sample.weights))
    return RowValues(subject.rows, total) if math.isclose(mean, subject.estimate.value) else None
