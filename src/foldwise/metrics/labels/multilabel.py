"""Metrics that only sets of labels have. The averages over classes take sets too."""

from __future__ import annotations

from collections.abc import Set
from typing import TypeAlias

from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.metrics.core.define import Definer
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import SETS
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Proportion
from foldwise.metrics.labels.averages import mean_over
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula
from foldwise.metrics.labels.overlap import (
    RowTotals,
    SetSample,
    only_declared_members,
    totals_by_row,
)
from foldwise.metrics.labels.table import declared_classes
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.records import Applied

SetMetric: TypeAlias = SummaryMetric[Set[object], Column[Set[object]]]

set_metric = Definer[Set[object], Column[Set[object]]]()


def _per_row_counts(classes: Column[object] | None) -> Summariser[RowTotals]:
    declared, settings = declared_classes(classes)
    count, narrow = Applied(totals_by_row, declared), Applied(only_declared_members, declared)
    return Summariser(SETS, count, narrow, settings=settings)


def _count_matches(sample: SetSample) -> Proportion:
    weights = totals_by_row((), sample).weights
    right = sum(weight for (_, alarms, misses), weight in weights.items() if alarms == misses == 0)
    return Proportion(right, sum(weights.values()))


def per_row_average(formula: Formula, *, classes: Column[object] | None = None) -> SetMetric:
    """The mean over rows of a formula on each row's own matrix of classes.

    >>> fw.per_row_average(fw.recall)([{"a", "b"}, {"c"}], [{"a"}, {"c"}])
    <Success: 0.75>
    """
    return Measure(name_of(formula), _per_row_counts(classes), Applied(_over_rows, formula))


def _over_rows(formula: Formula, totals: RowTotals) -> Outcome[Score]:
    size = len(totals.classes)
    rows = totals.weights.items()
    return mean_over(formula, ((ConfusionMatrix(*row, size - sum(row)), w) for row, w in rows))


@set_metric(_per_row_counts(None))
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


@set_metric(Summariser(SETS, _count_matches))
def exact_match(right: Proportion) -> float:
    """The share of rows whose whole set of labels was predicted.

    >>> fw.exact_match([{"a", "b"}, {"b"}], [{"a"}, {"b"}])
    <Success: 0.5>
    """
    return min(right.value, 1.0)
