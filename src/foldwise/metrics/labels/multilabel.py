"""Metrics that only sets of labels have. The averages over classes take sets too."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import astuple
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.metrics.core.definition import define_metric, definition, or_refusing
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.means import mean_of_rows
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.ratios import IfZeroOverZero, read_choice, skipping_shape
from foldwise.metrics.core.recipes import built_in, recorded
from foldwise.metrics.core.shapes import Shape
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import UNIT, Bounds, traits_of
from foldwise.metrics.labels.averages import mean_over
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula, apply_formula, counting_as
from foldwise.metrics.labels.overlap import RowTotals, kinds_of_row, matches_exactly, totals_by_row
from foldwise.metrics.labels.rates import error_rate
from foldwise.metrics.labels.readers import (
    SETS,
    Classes,
    SetRows,
    declared_classes,
    only_declared_members,
)
from foldwise.metrics.labels.two_threads import on_two_threads
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats
from foldwise.support.records import Applied

SetMetric: TypeAlias = SummaryMetric[Set[object], Column[Set[object]]]


def _per_row_counts(
    declared: Classes,
) -> Summariser[Set[object], Column[Set[object]], SetRows, RowTotals]:
    read = SETS.then(Applied(only_declared_members, declared))
    return Summariser(read, Applied(on_two_threads, Applied(totals_by_row, declared)))


def _row_values(settings: tuple[Formula, Classes, bool], rows: SetRows) -> tuple[Floats, Floats]:
    """The formula on each row's own matrix, and 1 unless the row is 0/0 and those are skipped."""
    formula, declared, skip = settings
    classes, kinds, kind_of_row = kinds_of_row(declared, rows)
    matrices = (ConfusionMatrix(*kind, len(classes) - sum(kind)) for kind in kinds)
    # Where the formula fails the metric has failed too, and nobody asks for its rows.
    scores = (apply_formula(formula, each).value_or(Score(0.0, True)) for each in matrices)
    values, marked = np.array([astuple(score) for score in scores]).reshape(-1, 2)[kind_of_row].T
    return values, 1 - marked * skip


def _mean_of_rows(
    formula: Formula, declared: Classes, bounds: Bounds, *, skip: bool = False
) -> Shape[SetRows, RowTotals]:
    return skipping_shape(Applied(_row_values, (formula, declared, skip)), bounds)


@recorded
def per_row_average(
    formula: Formula,
    *,
    classes: Column[object] | None = None,
    if_zero_over_zero: IfZeroOverZero = 0,
) -> SetMetric:
    """The mean over rows of a formula on each row's own matrix of classes.

    A row whose rate is 0/0 counts as 0 and is marked, unless you choose 1 or "skip".

    >>> fw.per_row_average(fw.recall)([{"a", "b"}, {"c"}], [{"a"}, {"c"}])
    <Success: 0.75>
    """

    def over(declared: Classes) -> SetMetric:
        chosen, skip = counting_as(if_zero_over_zero, formula), if_zero_over_zero == "skip"
        traits, mean = traits_of(formula), Applied(_over_rows, (chosen, skip))
        shape = _mean_of_rows(chosen, declared, traits.bounds, skip=skip)
        return definition(name_of(formula), _per_row_counts(declared), mean, traits, shape)

    declared = read_choice(if_zero_over_zero).bind(lambda _: declared_classes(classes))
    return or_refusing(declared.map(over))


def _over_rows(settings: tuple[Formula, bool], totals: RowTotals) -> Outcome[Score]:
    (formula, skip), size = settings, len(totals.classes)
    matrices = np.reshape([(*row, size - sum(row)) for row in totals.weights], (-1, 4))
    return mean_over(formula, matrices, np.array([*totals.weights.values()]), skip=skip)


@built_in
@define_metric(
    _per_row_counts(()), goal="minimise", bounds=UNIT, shape=_mean_of_rows(error_rate, (), UNIT)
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


@built_in
@define_metric(
    mean_of_rows(SETS, matches_exactly, UNIT),
    goal="maximise",
    bounds=UNIT,
)
def exact_match(right: Mean) -> float:
    """The share of rows whose whole set of labels was predicted.

    >>> fw.exact_match([{"a", "b"}, {"b"}], [{"a"}, {"b"}])
    <Success: 0.5>
    """
    return min(right.value, 1.0)
