"""From the shape that a metric declares to the method that suits it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import assert_never

import numpy as np
from returns.result import Failure, Success

from foldwise.inference.method import Method
from foldwise.inference.of_cells import of_cells
from foldwise.inference.of_classes import of_classes
from foldwise.inference.of_clusters import of_clusters
from foldwise.inference.of_gaps import of_gaps
from foldwise.inference.of_influence import of_influence
from foldwise.inference.of_means import (
    are_binary,
    of_mean,
    of_median,
    of_ratio,
    of_share,
    of_some_rows,
    through,
)
from foldwise.inference.of_parts import of_parts
from foldwise.inference.of_ranks import of_mean_precision, of_win_rate
from foldwise.inference.sampling import count_of
from foldwise.inference.steps import steps_of
from foldwise.inference.subject import Subject, subject_of
from foldwise.metrics.core.sample import Rows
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
from foldwise.problems import Undefined
from foldwise.results import Outcome, traverse
from foldwise.support.arrays import Floats, widened

_AN_EXTREME = Undefined(
    "The interval",
    "this metric is an extreme, such as the largest error, and no sample can show what lies beyond "
    "the most extreme row in it; use a mean or a median instead",
)


def method_for(subject: Subject, seed: int) -> Outcome[Method | None]:
    """The closed form for this metric, or `None` if it has to be resampled."""
    if isinstance(subject.shape, Extreme):
        return Failure(_AN_EXTREME)
    return Success(_closed_form(subject, seed))


def _closed_form(subject: Subject, seed: int) -> Method | None:  # noqa: C901  # A line a shape.
    rows, estimate = subject.sample, subject.estimate.value
    match subject.shape:
        case Share(successes):
            return of_share(successes(rows).astype(bool, copy=False), rows.weights)
        case RowMean() as shape:
            return _row_mean(subject, shape)
        case RatioOfMeans() as shape:
            return _ratio(subject, shape)
        case RowMedian(values):
            return of_median(estimate, widened(values(rows)), rows.weights, subject.bounds)
        case OfCells() as shape:
            return _cells(subject, shape, seed)
        case OfClasses(sums):
            return of_classes(subject, sums) if sums else None
        case OfRanks() as shape:
            return _ranks(subject, shape)
        case OfGaps(misses):
            return of_gaps(estimate, *misses(rows), rows.weights)
        case Fitted(influence):
            return of_influence(estimate, influence(rows), count_of(rows.weights, len(rows)))
        case OfClusters() as shape:
            return of_clusters(subject, shape)
        case MeanOfParts(parts):
            return of_parts(subject, ((part, _part(part, seed)) for part in parts(rows)))
        case Extreme() | Opaque():
            return None
        case unknown:
            assert_never(unknown)


def _row_mean(subject: Subject, shape: RowMean[Rows]) -> Method:
    def formula(mean: float) -> float:
        score = subject.definition.apply(Mean(mean * weight, weight))
        return score.map(lambda finite: finite.value).value_or(math.nan)

    rows, weight = subject.sample, subject.sample.total()
    mean, method = of_mean(widened(shape.values(rows)), rows.weights, shape.bounds, shape.unseen)
    return method if shape.direct else through(formula, mean, method)


def _ratio(subject: Subject, shape: RatioOfMeans[Rows]) -> Method | None:
    rows = subject.sample
    above, below = map(widened, shape.parts(rows))
    if shape.value is float and are_binary(below) and not above[below == 0].any():
        return of_some_rows(above, below == 1, rows.weights, subject.bounds, shape.unseen)
    ratio, method = of_ratio(above, below, rows.weights, shape.unseen)
    # The parts are floats, which lose what the metric can still see in very large integers.
    exact = math.isclose(shape.value(ratio), subject.estimate.value, rel_tol=1e-6, abs_tol=1e-6)
    return through(shape.value, ratio, method) if exact else None


def _cells(subject: Subject, shape: OfCells[Rows], seed: int) -> Method:
    metric, rows, matrix = subject.definition, subject.sample, subject.tally
    cell_of_row = shape.cells(rows)
    share = share_in(metric.apply, matrix) if isinstance(matrix, ConfusionMatrix) else None
    if share is not None:
        return of_share(
            share.successes.take(cell_of_row), rows.weights, share.trials.take(cell_of_row)
        )

    def one_by_one(matrices: Floats) -> Outcome[Floats]:
        scores = traverse(lambda cells: metric.apply(ConfusionMatrix(*cells)), matrices.tolist())
        return scores.map(lambda each: np.array([score.value for score in each]))

    on_each: Callable[[Floats], Outcome[Floats]] = shape.many or one_by_one
    return of_cells(on_each, [cell_of_row == cell for cell in range(4)], rows.weights, seed)


def _ranks(subject: Subject, shape: OfRanks[Rows]) -> Method | None:
    if shape.statistic == "other":
        return None
    steps = steps_of(*shape.marks(subject.sample), subject.sample.weights, subject.tally)
    method = of_win_rate if shape.statistic == "win rate" else of_mean_precision
    return method(subject.estimate.value, steps)


def _part(part: Part, seed: int) -> tuple[float, Method] | None:
    """The value of one part, and its closed form."""
    made = subject_of(part.metric, part.actual, part.predicted, None, part.weights)
    subject = made.value_or(None)
    method = _closed_form(subject, seed) if subject else None
    return (subject.estimate.value, method) if subject and method else None
