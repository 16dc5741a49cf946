"""Metrics that only sets of labels have. The averages over classes take sets too."""

from __future__ import annotations

from collections.abc import Callable, Set
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.metrics.core.definition import define_metric, definition, or_refusing
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.means import mean_of_rows, values_of
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.shapes import RowMean, Shape, Share
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import UNIT, traits_of
from foldwise.metrics.labels.averages import mean_over
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula, apply_to_each
from foldwise.metrics.labels.overlap import RowTotals, cells_by_row, matches_exactly, totals_by_row
from foldwise.metrics.labels.rates import error_rate
from foldwise.metrics.labels.readers import (
    SETS,
    Classes,
    SetRows,
    declared_classes,
    only_declared_members,
)
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats
from foldwise.support.records import Applied

SetMetric: TypeAlias = SummaryMetric[Set[object], Column[Set[object]]]


def _per_row_counts(
    declared: Classes,
) -> Summariser[Set[object], Column[Set[object]], SetRows, RowTotals]:
    read = SETS.then(Applied(only_declared_members, declared))
    return Summariser(read, Applied(totals_by_row, declared))


def _row_values(settings: tuple[Formula, Classes], rows: SetRows) -> Floats:
    """The formula on each row's own matrix. Where it fails, the metric has already failed."""
    formula, declared = settings
    classes, cells = cells_by_row(declared, rows)
    cleared = len(classes) - cells.sum(axis=1)
    return apply_to_each(formula, (*cells.T, cleared)).value_or(np.zeros(len(rows)))


def _mean_of_rows(formula: Formula, declared: Classes) -> Shape[SetRows]:
    values: Callable[[SetRows], Floats] = Applied(_row_values, (formula, declared))
    return RowMean(values, traits_of(formula).bounds, direct=True)


def per_row_average(formula: Formula, *, classes: Column[object] | None = None) -> SetMetric:
    """The mean over rows of a formula on each row's own matrix of classes.

    >>> fw.per_row_average(fw.recall)([{"a", "b"}, {"c"}], [{"a"}, {"c"}])
    <Success: 0.75>
    """

    def over(declared: Classes) -> SetMetric:
        counts, shape = _per_row_counts(declared), _mean_of_rows(formula, declared)
        mean = Applied(_over_rows, formula)
        return definition(name_of(formula), counts, mean, traits_of(formula), shape)

    return or_refusing(declared_classes(classes).map(over))


def _over_rows(formula: Formula, totals: RowTotals) -> Outcome[Score]:
    size = len(totals.classes)
    rows = totals.weights.items()
    return mean_over(formula, ((ConfusionMatrix(*row, size - sum(row)), w) for row, w in rows))


@define_metric(
    _per_row_counts(()), goal="minimise", bounds=UNIT, shape=_mean_of_rows(error_rate, ())
)
def hamming_loss(totals: RowTotals) -> Outcome[float]:
    """The share of (row, class) decisions that are wrong. It fails if there are no classes.

    The classes are those that occur, and those given to `label_sets`. To declare them for plain
    sets, use `micro_average(error_rate, classes=...)`, which is the same number.

    >>> fw.hamming_loss([{"a", "b"}, {"b"}], [{"a"}, {"b"}])
    <Success: 0.25>
    """
    if not totals.classes:
        return Failure(Undefined("The Hamming loss", "every set is empty, so there are no classes"))
    wrong = sum((alarms + misses) * w for (_, alarms, misses), w in totals.weights.items())
    return Success(min(wrong / len(totals.classes) / sum(totals.weights.values()), 1.0))


@define_metric(
    mean_of_rows(SETS, matches_exactly, UNIT),
    goal="maximise",
    bounds=UNIT,
    shape=Share(Applied(values_of, matches_exactly)),
)
def exact_match(right: Mean) -> float:
    """The share of rows whose whole set of labels was predicted.

    >>> fw.exact_match([{"a", "b"}, {"b"}], [{"a"}, {"b"}])
    <Success: 0.5>
    """
    return min(right.value, 1.0)
