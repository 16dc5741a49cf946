"""Metrics of many classes that are not averages of a binary formula."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias, TypeVar, get_args

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.columns.labels import recoded
from foldwise.columns.read_labels import read_classes
from foldwise.metrics.core.definition import define_metric, or_refusing
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.means import one_mistake
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.ratios import skill_shape
from foldwise.metrics.core.readers import LABELS, LabelRows
from foldwise.metrics.core.recipes import built_in, recorded
from foldwise.metrics.core.shapes import Shape, Smooth
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import CORRELATION, UNIT
from foldwise.metrics.labels.averages import mean_over
from foldwise.metrics.labels.class_influence import ClassSums, average_shape
from foldwise.metrics.labels.class_totals import ClassTotals, totals_of_pairs
from foldwise.metrics.labels.pairs import count_pairs
from foldwise.metrics.labels.rates import recall
from foldwise.metrics.labels.readers import Classes
from foldwise.metrics.labels.table import ConfusionTable, table_counts, within_limit
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, totals_by, widened
from foldwise.support.options import one_of
from foldwise.support.records import Applied

T = TypeVar("T")

Penalty: TypeAlias = Literal["linear", "quadratic"]

_ONE_CLASS = Undefined("Kappa", "truth and prediction hold one class, so chance agrees fully")


def _count(rows: LabelRows) -> ClassTotals[object]:
    return totals_of_pairs(count_pairs((), rows))


_BY_CLASS = Summariser(LABELS, _count)


@built_in
@define_metric(
    _BY_CLASS, goal="maximise", bounds=UNIT, shape=average_shape("macro", recall, UNIT, skip=True)
)
def multiclass_balanced_accuracy(totals: ClassTotals[object]) -> Outcome[Score]:
    """The mean recall of the classes that occur in the truth.

    >>> fw.multiclass_balanced_accuracy(["a", "a", "b"], ["a", "c", "b"])
    <Success: 0.75>
    """
    return mean_over(recall, totals.cells, totals.cells[:, 0] + totals.cells[:, 2] > 0)


def _covariances(cells: Floats) -> Floats:
    """For each class: the covariance of truth and prediction, and the variance of each."""
    hits, alarms, misses, clears = (cells / cells.sum(axis=1, keepdims=True)).T
    of_truth, of_prediction = (
        (hits + misses) * (alarms + clears),
        (hits + alarms) * (misses + clears),
    )
    return np.column_stack([hits * clears - alarms * misses, of_truth, of_prediction])


def _correlation(sums: Floats) -> Outcome[Floats]:
    return Success(sums[:, 0] / np.sqrt(sums[:, 1] * sums[:, 2]))


def _errors(cells: Floats) -> Floats:
    """For each class: the share of all rows that miss it, and the share that would by chance."""
    hits, _, misses, clears = (cells / cells.sum(axis=1, keepdims=True)).T
    return np.column_stack([misses, (hits + misses) * (misses + clears)])


def _kappa(sums: Floats) -> Outcome[Floats]:
    return Success(1 - sums[:, 0] / sums[:, 1])


def _of_any_classes(
    terms: Callable[[Floats], Floats], _: Classes, cells: Floats
) -> Outcome[Floats]:
    return Success(terms(cells))


_MATTHEWS = Smooth(
    ClassSums(Applied(_of_any_classes, _covariances), _correlation, "micro", CORRELATION)
)
_KAPPA = Smooth(ClassSums(Applied(_of_any_classes, _errors), _kappa, "micro", CORRELATION))


@built_in
@define_metric(_BY_CLASS, goal="maximise", bounds=CORRELATION, shape=_MATTHEWS)
def multiclass_matthews_correlation(totals: ClassTotals[object]) -> Outcome[float]:
    """The correlation of truth and prediction, each as one indicator column for each class.

    It fails if either holds a single class, which leaves it no variance.

    >>> fw.multiclass_matthews_correlation([1, 2, 3, 3], [1, 2, 3, 3])
    <Success: 1.0>
    """
    covariance, of_truth, of_prediction = _covariances(widened(totals.cells)).sum(axis=0)
    if not (of_truth and of_prediction):
        column = "predicted" if of_truth else "actual"
        return Failure(Undefined("The Matthews correlation", f"{column} holds only one class"))
    return Success(np.clip(covariance / np.sqrt(of_truth * of_prediction), -1, 1))


@built_in
@define_metric(_BY_CLASS, goal="maximise", bounds=CORRELATION, shape=_KAPPA)
def multiclass_cohen_kappa(totals: ClassTotals[object]) -> Outcome[float]:
    """Cohen's kappa: 1 - errors / errors by chance. It fails if only one class occurs at all.

    >>> fw.multiclass_cohen_kappa([1, 1, 2, 2], [1, 1, 2, 1])
    <Success: 0.5>
    """
    return _beyond_chance(*_errors(widened(totals.cells)).sum(axis=0))


@recorded
def ordinal_kappa(*, classes: Column[T], penalty: Penalty) -> SummaryMetric[T]:
    """Kappa in which an error costs its distance along `classes`, or that distance squared.

    The classes must be declared, in order, since one that is missing from the data still takes
    up room on the scale. It fails on a label outside them, and as `multiclass_cohen_kappa` does.

    >>> kappa = fw.ordinal_kappa(classes=[1, 2, 3, 4, 5], penalty="quadratic")
    >>> round(kappa([1, 2, 5, 5], [2, 1, 5, 2]).unwrap(), 3)
    0.542
    """

    def over(declared: Classes, power: int) -> SummaryMetric[T]:
        shape: Shape[LabelRows, ConfusionTable[object]]
        shape = skill_shape(Applied(_costs, (declared, power)), one_mistake)
        counts, name = table_counts(declared), "ordinal_kappa"
        define = define_metric(counts, goal="maximise", bounds=CORRELATION, name=name, shape=shape)
        return define(Applied(_ordinal, power))

    made: Outcome[SummaryMetric[T]] = Result.do(
        over(declared, 1 if penalty == "linear" else 2)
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


def _costs(settings: tuple[Classes, int], rows: LabelRows) -> tuple[Floats, Floats]:
    """Each row's term of the observed cost, and of the expected cost, in 1 - observed / expected.

    Both are divided by twice the expected cost, so that a typical mistake costs about 1.
    """
    classes, power = settings
    size = len(classes)
    costs = np.abs(np.arange(1.0 - size, size)) ** power
    truth, guess = (
        recoded(*each.coded(), classes).astype(np.intp) for each in (rows.actual, rows.predicted)
    )
    against_truths, against_guesses = (
        np.convolve(costs, totals_by(codes, size, rows.weights) / rows.total(), "valid")
        for codes in (truth, guess)
    )
    by_chance = against_guesses.take(truth) + against_truths.take(guess)
    mean = rows.total(by_chance) / rows.total() / 2
    return costs.take(truth - guess + size - 1) / (2 * mean), (by_chance - mean) / (2 * mean)


def _beyond_chance(errors: float, errors_by_chance: float) -> Outcome[float]:
    return Success(1 - errors / errors_by_chance) if errors_by_chance else Failure(_ONE_CLASS)
