"""Any formula on a confusion matrix, averaged over the classes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from math import fsum

from returns.result import Failure

from foldwise.columns.column import Column
from foldwise.metrics.core.definition import definition, or_refusing
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import LabelMetric
from foldwise.metrics.core.shapes import OfClasses
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.labels.class_totals import ClassTotals, totals_of_pairs
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula, apply_formula
from foldwise.metrics.labels.overlap import totals_by_class
from foldwise.metrics.labels.pairs import count_pairs
from foldwise.metrics.labels.readers import (
    Classes,
    EitherRows,
    as_labels,
    as_sets,
    declared_classes,
    labels_or_sets,
)
from foldwise.problems import Undefined
from foldwise.results import Outcome, traverse
from foldwise.support.records import Applied


def macro_average(formula: Formula, *, classes: Column[object] | None = None) -> LabelMetric:
    """The plain mean of a formula over the classes, each against the rest.

    It takes labels, or sets of labels. The classes are those that occur in either column, unless
    you declare `classes`; then a label outside them fails.

    >>> fw.macro_average(fw.recall)(["a", "a", "b"], ["a", "b", "b"])
    <Success: 0.75>
    """
    return _average(_macro, formula, classes)


def micro_average(formula: Formula, *, classes: Column[object] | None = None) -> LabelMetric:
    """A formula on the sum of the classes' matrices. The classes are as in `macro_average`.

    >>> fw.micro_average(fw.recall)([{"a", "b"}, {"b", "c"}], [{"a", "b"}, {"c"}])
    <Success: 0.75>
    """
    return _average(_micro, formula, classes)


def weighted_average(formula: Formula, *, classes: Column[object] | None = None) -> LabelMetric:
    """As `macro_average`, with each class weighted by its support: its rows in the truth.

    >>> fw.weighted_average(fw.precision)(["a", "a", "a", "b"], ["a", "a", "b", "b"])
    <Success: 0.875>
    """
    return _average(_by_support, formula, classes)


def mean_over(
    formula: Formula, weighted: Iterable[tuple[ConfusionMatrix, float]]
) -> Outcome[Score]:
    """The weighted mean of a formula, marked 0/0 if any matrix that counts was."""
    # Among very many classes most have the same few matrices, so each is judged only once.
    totals: defaultdict[ConfusionMatrix, float] = defaultdict(float)
    for matrix, weight in weighted:
        totals[matrix] += weight
    counting = [(matrix, weight) for matrix, weight in totals.items() if weight]
    if not counting:
        return Failure(Undefined("The average", "no row has any label to average over"))

    def mean(scores: tuple[Score, ...]) -> Score:
        terms = (score.value * weight for score, (_, weight) in zip(scores, counting, strict=True))
        marked = any(score.zero_over_zero for score in scores)
        return Score(fsum(terms) / fsum(weight for _, weight in counting), marked)

    return traverse(lambda each: apply_formula(formula, each[0]), counting).map(mean)


def _average(
    how: Callable[[Formula, ClassTotals[object]], Outcome[Score]],
    formula: Formula,
    classes: Column[object] | None,
) -> LabelMetric:
    def over(declared: Classes) -> LabelMetric:
        counts = Summariser(labels_or_sets(declared), Applied(_count, declared), OfClasses())
        return definition(name_of(formula), counts, Applied(how, formula), traits_of(formula))

    return or_refusing(declared_classes(classes).map(over))


def _macro(formula: Formula, totals: ClassTotals[object]) -> Outcome[Score]:
    return mean_over(formula, ((matrix, 1) for matrix in totals.matrices()))


def _micro(formula: Formula, totals: ClassTotals[object]) -> Outcome[Score]:
    return apply_formula(formula, totals.pooled())


def _by_support(formula: Formula, totals: ClassTotals[object]) -> Outcome[Score]:
    return mean_over(formula, ((matrix, matrix.positives) for matrix in totals.matrices()))


def _count(declared: Classes, rows: EitherRows) -> ClassTotals[object]:
    single = as_labels(rows)
    if single is None:
        return totals_by_class(declared, as_sets(rows))
    return totals_of_pairs(count_pairs(declared, single))
