"""Sorting rows into cells within which a metric cannot tell them apart.

A resample is then no more than a count for each cell. F1 has four cells however many rows there
are; AUC has at most two for each distinct score, found by one sort; and to a metric of which
nothing is known, every row is a cell. Which applies is read from the metric's summary.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.encoding import encode, first_rows
from foldwise.columns.labels import Labels
from foldwise.inference.subject import Subject
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.summary import AnySample
from foldwise.metrics.core.tallies import Largest
from foldwise.metrics.labels.confusion import Case, ConfusionMatrix, rows_in
from foldwise.metrics.labels.formulas import OfMatrix
from foldwise.metrics.scores.counts import ScoreCounts
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Array, Floats, Indices

_AN_EXTREME = Undefined(
    "The bootstrap",
    "this metric is an extreme, such as the largest error, and no resample can go beyond the "
    "most extreme row seen; use a mean or a median instead",
)

AnyMeasure = Measure[Any]  # Any: the tally is whatever the metric's own summariser makes.


@dataclass(frozen=True, eq=False)
class Cells:
    """The cell of each unit (a row or a group), and the score of any count of each cell.

    `score_many`, if the metric allows it, scores many rows of counts at once, none with a 0.
    """

    of_unit: Indices
    size: int
    score: Callable[[Indices], Outcome[Score]]
    score_many: Callable[[Indices], Outcome[Floats]] | None = None


def cells_of(subject: Subject, groups: Indices | None) -> Outcome[Cells]:
    """The coarsest cells that leave the distribution of resamples as it is."""
    metric = subject.metric
    if not isinstance(metric, Measure):
        return Success(
            _by_row(
                len(subject.rows), groups, lambda drawn: subject.score_rows(subject.rows[drawn])
            )
        )
    sample = metric.summarise.read(subject.actual, subject.predicted, subject.weights)
    return sample.bind(metric.summarise.narrow).bind(lambda rows: _by_summary(metric, rows, groups))


def joint_codes(*columns: Array) -> Indices:
    """A number for each distinct combination, in the order of the columns' own codes."""
    joint = encode(columns[0])[0]
    for column in columns[1:]:
        joint = encode(joint * (int(column.max()) + 1) + column.astype(np.intp))[0]
    return joint


def _by_summary(metric: AnyMeasure, sample: AnySample, groups: Indices | None) -> Outcome[Cells]:
    tally = metric.summarise.count(sample.take(np.arange(0)))
    if isinstance(tally, Largest):
        return Failure(_AN_EXTREME)
    if groups is None and sample.weights is None:
        if isinstance(tally, ConfusionMatrix):
            return Success(_by_case(metric, sample))
        if isinstance(tally, ScoreCounts):
            return Success(_by_score(metric, sample))
        if isinstance(sample.actual, Labels) and isinstance(sample.predicted, Labels):
            pairs = joint_codes(sample.actual.coded()[0], sample.predicted.coded()[0])
            return Success(_by_pair(metric, sample, pairs))
    return Success(_by_row(len(sample), groups, lambda drawn: _score(metric, sample.take(drawn))))


def _by_row(
    length: int, groups: Indices | None, score: Callable[[Indices], Outcome[Score]]
) -> Cells:
    rows = np.arange(length)
    if groups is None:
        return Cells(rows, length, lambda counts: score(np.repeat(rows, counts)))
    size = int(groups.max()) + 1
    return Cells(np.arange(size), size, lambda counts: score(np.repeat(rows, counts[groups])))


def _by_pair(metric: AnyMeasure, sample: AnySample, cell_of_row: Indices) -> Cells:
    """One row stands for each cell, and its count is its weight."""
    size = int(cell_of_row.max()) + 1
    examples = sample.take(first_rows(cell_of_row, size))

    def score(counts: Indices) -> Outcome[Score]:
        weighted = replace(examples, weights=counts)
        return _score(metric, weighted if counts.all() else weighted.take(np.flatnonzero(counts)))

    return Cells(cell_of_row, size, score)


def _by_case(metric: AnyMeasure, sample: AnySample) -> Cells:
    masks = (rows_in(case, sample.actual, sample.predicted) for case in Case)
    cell_of_row = np.add.reduce([mask * np.uint8(cell) for cell, mask in enumerate(masks)])
    many = metric.formula.on_each if isinstance(metric.formula, OfMatrix) else None

    def score(counts: Indices) -> Outcome[Score]:
        return metric.apply(ConfusionMatrix(*counts.tolist()))

    return Cells(cell_of_row.astype(np.intp), len(Case), score, many)


def _by_score(metric: AnyMeasure, sample: AnySample) -> Cells:
    """Neighbouring scores that only negatives have are one flat step of any curve, so one cell."""
    ascending, ranks = np.unique(sample.predicted, return_inverse=True)
    descending, places = ascending[::-1], len(ascending) - 1 - ranks
    rising = np.bincount(places[sample.actual], minlength=len(descending)) > 0
    ends_step = rising | np.append(rising[1:], True)
    thresholds, step_of_place = descending[ends_step], np.cumsum(ends_step) - ends_step
    size = len(thresholds)

    def score(counts: Indices) -> Outcome[Score]:
        return metric.apply(ScoreCounts(thresholds, counts[:size], counts[size:]))

    return Cells(step_of_place[places] + size * ~sample.actual, 2 * size, score)


def _score(metric: AnyMeasure, sample: AnySample) -> Outcome[Score]:
    with np.errstate(all="ignore"):
        return metric.apply(metric.summarise.count(sample))
