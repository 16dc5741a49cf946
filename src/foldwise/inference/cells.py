"""Sorting rows into cells within which a metric cannot tell them apart.

A resample is then no more than a count for each cell. F1 has four cells however many rows there
are; AUC has at most two for each distinct score, found by one sort; and to a metric of which
nothing is known, every row is a cell. Which applies is read from the metric's shape.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.encoding import encode, first_rows
from foldwise.columns.labels import Labels
from foldwise.inference.subject import Subject
from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.shapes import Extreme, OfCells, OfRanks
from foldwise.metrics.labels.confusion import Case, ConfusionMatrix
from foldwise.metrics.scores.counts import ScoreCounts
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Array, Floats, Indices, Mask, Numbers

_AN_EXTREME = Undefined(
    "The bootstrap",
    "this metric is an extreme, such as the largest error, and no resample can go beyond the "
    "most extreme row seen; use a mean or a median instead",
)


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
    shape, sample = subject.shape, subject.sample
    if isinstance(shape, Extreme):
        return Failure(_AN_EXTREME)
    if groups is None and sample.weights is None:
        if isinstance(shape, OfCells):
            return Success(_by_case(subject.definition, shape.cells(sample), shape.many))
        if isinstance(shape, OfRanks) and isinstance(subject.tally, ScoreCounts):
            return Success(_by_score(subject.definition, *shape.marks(sample)))
        if isinstance(sample.actual, Labels) and isinstance(sample.predicted, Labels):
            pairs = joint_codes(sample.actual.coded()[0], sample.predicted.coded()[0])
            cells = _by_pair(subject, pairs)
            if _gives_the_estimate(subject, cells):
                return Success(cells)
    return Success(_by_row(len(sample), groups, lambda drawn: subject.score(sample.take(drawn))))


def joint_codes(*columns: Array) -> Indices:
    """A number for each distinct combination, in the order of the columns' own codes."""
    joint = encode(columns[0])[0]
    for column in columns[1:]:
        joint = encode(joint * (int(column.max()) + 1) + column.astype(np.intp))[0]
    return joint


def _gives_the_estimate(subject: Subject, cells: Cells) -> bool:
    """Counts stand in as weights only for a tally that honours those, as a user's might not."""
    whole = cells.score(np.bincount(cells.of_unit)).map(lambda score: score.value)
    return math.isclose(whole.value_or(math.nan), subject.estimate.value, abs_tol=1e-12)


def _by_row(
    length: int, groups: Indices | None, score: Callable[[Indices], Outcome[Score]]
) -> Cells:
    rows = np.arange(length)
    if groups is None:
        return Cells(rows, length, lambda counts: score(np.repeat(rows, counts)))
    size = int(groups.max()) + 1
    return Cells(np.arange(size), size, lambda counts: score(np.repeat(rows, counts[groups])))


def _by_pair(subject: Subject, cell_of_row: Indices) -> Cells:
    """One row stands for each cell, and its count is its weight."""
    size = int(cell_of_row.max()) + 1
    examples = subject.sample.take(first_rows(cell_of_row, size))

    def score(counts: Indices) -> Outcome[Score]:
        weighted = replace(examples, weights=counts)
        return subject.score(weighted if counts.all() else weighted.take(np.flatnonzero(counts)))

    return Cells(cell_of_row, size, score)


def _by_case(
    metric: Definition, cell_of_row: Indices, many: Callable[[Indices], Outcome[Floats]] | None
) -> Cells:
    def score(counts: Indices) -> Outcome[Score]:
        return metric.apply(ConfusionMatrix(*counts.tolist()))

    return Cells(cell_of_row, len(Case), score, many)


def _by_score(metric: Definition, is_positive: Mask, scores: Numbers) -> Cells:
    """Neighbouring scores that only negatives have are one flat step of any curve, so one cell."""
    ascending, ranks = np.unique(scores, return_inverse=True)
    descending, places = ascending[::-1], len(ascending) - 1 - ranks
    rising = np.bincount(places[is_positive], minlength=len(descending)) > 0
    ends_step = rising | np.append(rising[1:], True)
    thresholds, step_of_place = descending[ends_step], np.cumsum(ends_step) - ends_step
    size = len(thresholds)

    def score(counts: Indices) -> Outcome[Score]:
        return metric.apply(ScoreCounts(thresholds, counts[:size], counts[size:]))

    return Cells(step_of_place[places] + size * ~is_positive, 2 * size, score)
