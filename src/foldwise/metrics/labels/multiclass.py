"""Metrics of many classes that are not averages of a binary formula."""

from __future__ import annotations

from typing import Literal, TypeAlias, TypeVar, get_args

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.columns.read_labels import read_classes
from foldwise.metrics.core.definition import define_metric, or_refusing
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import LABELS, LabelRows
from foldwise.metrics.core.shapes import OfClasses
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import CORRELATION, UNIT
from foldwise.metrics.labels.averages import mean_over
from foldwise.metrics.labels.class_totals import ClassTotals, totals_of_pairs
from foldwise.metrics.labels.pairs import count_pairs
from foldwise.metrics.labels.rates import recall
from foldwise.metrics.labels.table import ConfusionTable, table_counts, within_limit
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, totals_by
from foldwise.support.options import one_of
from foldwise.support.records import Applied

T = TypeVar("T")

Penalty: TypeAlias = Literal["linear", "quadratic"]

_ONE_CLASS = Undefined("Kappa", "truth and prediction hold one class, so chance agrees fully")


def _count(rows: LabelRows) -> ClassTotals[object]:
    return totals_of_pairs(count_pairs((), rows))


_BY_CLASS = Summariser(LABELS, _count, OfClasses())


@define_metric(_BY_CLASS, goal="maximise", bounds=UNIT)
def multiclass_balanced_accuracy(totals: ClassTotals[object]) -> Outcome[Score]:
    """The mean recall of the classes that occur in the truth.

    >>> fw.multiclass_balanced_accuracy(["a", "a", "b"], ["a", "c", "b"])
    <Success: 0.75>
    """
    return mean_over(recall, ((matrix, matrix.positives > 0) for matrix in totals.matrices()))


@define_metric(_BY_CLASS, goal="maximise", bounds=CORRELATION)
def multiclass_matthews_correlation(totals: ClassTotals[object]) -> Outcome[float]:
    """The correlation of truth and prediction, each as one indicator column for each class.

    It fails if either holds a single class, which leaves it no variance.

    >>> fw.multiclass_matthews_correlation([1, 2, 3, 3], [1, 2, 3, 3])
    <Success: 1.0>
    """
    hits, alarms, misses, clears = (totals.cells / totals.total).T
    covariance = (hits * clears - alarms * misses).sum()
    of_truth = ((hits + misses) * (alarms + clears)).sum()
    of_prediction = ((hits + alarms) * (misses + clears)).sum()
    if not (of_truth and of_prediction):
        column = "predicted" if of_truth else "actual"
        return Failure(Undefined("The Matthews correlation", f"{column} holds only one class"))
    return Success(np.clip(covariance / np.sqrt(of_truth * of_prediction), -1, 1))


@define_metric(_BY_CLASS, goal="maximise", bounds=CORRELATION)
def multiclass_cohen_kappa(totals: ClassTotals[object]) -> Outcome[float]:
    """Cohen's kappa: 1 - errors / errors by chance. It fails if only one class occurs at all.

    >>> fw.multiclass_cohen_kappa([1, 1, 2, 2], [1, 1, 2, 1])
    <Success: 0.5>
    """
    hits, _, misses, clears = (totals.cells / totals.total).T
    return _beyond_chance(misses.sum(), ((hits + misses) * (misses + clears)).sum())


def ordinal_kappa(*, classes: Column[T], penalty: Penalty) -> SummaryMetric[T]:
    """Kappa in which an error costs its distance along `classes`, or that distance squared.

    The classes must be declared, in order, since one that is missing from the data still takes
    up room on the scale. It fails on a label outside them, and as `multiclass_cohen_kappa` does.

    >>> kappa = fw.ordinal_kappa(classes=[1, 2, 3, 4, 5], penalty="quadratic")
    >>> round(kappa([1, 2, 5, 5], [2, 1, 5, 2]).unwrap(), 3)
    0.542
    """
    made: Outcome[SummaryMetric[T]] = Result.do(
        define_metric(
            table_counts(declared), goal="maximise", bounds=CORRELATION, name="ordinal_kappa"
        )(Applied(_ordinal, 1 if penalty == "linear" else 2))
        for _ in one_of("penalty", penalty, get_args(Penalty))
        for declared in read_classes(classes)
        for _ in within_limit(len(declared))
    )
    return or_refusing(made)


def _ordinal(power: int, table: ConfusionTable[object]) -> Outcome[float]:
    pairs, size = table._pairs, len(table.classes)
    shares: Floats = pairs.counts / pairs.counts.sum()
    truth, guess = totals_by(pairs.actual, size, shares), totals_by(pairs.predicted, size, shares)
    by_distance = np.correlate(truth, guess, "full")
    by_chance = (by_distance * np.abs(np.arange(1 - size, size)) ** power).sum()
    return _beyond_chance(
        (shares * np.abs(pairs.actual - pairs.predicted) ** power).sum(), by_chance
    )


def _beyond_chance(errors: float, errors_by_chance: float) -> Outcome[float]:
    return Success(1 - errors / errors_by_chance) if errors_by_chance else Failure(_ONE_CLASS)
