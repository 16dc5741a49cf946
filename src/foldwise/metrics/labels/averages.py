"""Any formula on a confusion matrix, averaged over the classes."""

from __future__ import annotations

from dataclasses import dataclass
from math import fsum

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.metrics.core.definition import definition, or_refusing
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import LabelMetric
from foldwise.metrics.core.ratios import IfZeroOverZero, read_choice
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.labels.class_influence import How, average_shape
from foldwise.metrics.labels.class_totals import ClassTotals, totals_of_pairs
from foldwise.metrics.labels.formulas import Formula, counting_as, scores_of
from foldwise.metrics.labels.overlap import totals_by_class
from foldwise.metrics.labels.pairs import count_pairs
from foldwise.metrics.labels.readers import (
    Classes,
    EitherRows,
    as_labels,
    as_sets,
    chosen_classes,
    declared_classes,
    labels_or_sets,
)
from foldwise.metrics.labels.two_threads import on_two_threads
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Mask, Numbers
from foldwise.support.records import Applied


@recorded
def macro_average(
    formula: Formula,
    *,
    classes: Column[object] | None = None,
    only: Column[object] | None = None,
    if_zero_over_zero: IfZeroOverZero = 0,
) -> LabelMetric:
    """The plain mean of a formula over the classes, each against the rest.

    It takes labels, or sets of labels. The classes are those that occur in either column, unless
    you declare `classes`; then a label outside them fails. `only` averages over some of them, and
    fails on one that neither occurs nor is declared. A class whose rate is 0/0 counts as 0 and is
    marked, unless you choose 1 or "skip".

    >>> fw.macro_average(fw.recall)(["a", "a", "b"], ["a", "b", "b"])
    <Success: 0.75>
    >>> fw.macro_average(fw.recall, only=["a"])(["a", "a", "b"], ["a", "b", "b"])
    <Success: 0.5>
    """
    return _average("macro", formula, classes, only, if_zero_over_zero)


@recorded
def micro_average(
    formula: Formula,
    *,
    classes: Column[object] | None = None,
    only: Column[object] | None = None,
    if_zero_over_zero: IfZeroOverZero = 0,
) -> LabelMetric:
    """A formula on the sum of the classes' matrices. The keywords are as in `macro_average`.

    >>> fw.micro_average(fw.recall)([{"a", "b"}, {"b", "c"}], [{"a", "b"}, {"c"}])
    <Success: 0.75>
    """
    return _average("micro", formula, classes, only, if_zero_over_zero)


@recorded
def weighted_average(
    formula: Formula,
    *,
    classes: Column[object] | None = None,
    only: Column[object] | None = None,
    if_zero_over_zero: IfZeroOverZero = 0,
) -> LabelMetric:
    """As `macro_average`, with each class weighted by its support: its rows in the truth.

    >>> fw.weighted_average(fw.precision)(["a", "a", "a", "b"], ["a", "a", "b", "b"])
    <Success: 0.875>
    """
    return _average("by support", formula, classes, only, if_zero_over_zero)


@dataclass(frozen=True)
class Average:
    """A formula on the totals of the classes: of all of them, unless `only` names some."""

    how: How
    formula: Formula
    only: Classes = ()
    skip: bool = False

    def __call__(self, totals: ClassTotals[object]) -> Outcome[Score]:
        cells = (totals.only(self.only) if self.only else totals).cells
        match self.how:
            case "macro":
                weights: Numbers = np.ones(len(cells))
            case "micro":
                cells, weights = cells.sum(axis=0, keepdims=True), np.ones(1)
            case "by support":
                weights = cells[:, 0] + cells[:, 2]
        return mean_over(self.formula, cells, weights, skip=self.skip)


def mean_over(
    formula: Formula, matrices: Numbers, weights: Numbers, *, skip: bool = False
) -> Outcome[Score]:
    """The weighted mean of a formula on rows of cells. A 0/0 marks it, unless you `skip` those."""
    counting = weights > 0

    def mean(scores: tuple[Floats, Mask]) -> Outcome[Score]:
        values, marked = scores
        kept = weights[counting] * ~(marked & skip)
        if not kept.any():
            why = "every rate in it is 0/0" if len(kept) else "no row has any label to average over"
            return Failure(Undefined("The average", why))
        value = fsum((values * kept).tolist()) / fsum(kept.tolist())
        return Success(Score(value, bool(marked.any()) and not skip))

    return scores_of(formula, matrices[counting]).bind(mean)


def _average(
    how: How,
    formula: Formula,
    classes: Column[object] | None,
    only: Column[object] | None,
    choice: IfZeroOverZero,
) -> LabelMetric:
    def over(declared: Classes, chosen: Classes) -> LabelMetric:
        read = labels_or_sets(declared, must_occur=() if declared else chosen)
        counts = Summariser(read, Applied(_count, declared))
        average = Average(how, counting_as(choice, formula), chosen, skip=choice == "skip")
        shape = average_shape(
            how, average.formula, traits_of(formula).bounds, chosen, skip=average.skip
        )
        return definition(name_of(formula), counts, average, traits_of(formula), shape)

    made: Outcome[LabelMetric] = Result.do(
        over(declared, chosen)
        for _ in read_choice(choice)
        for declared in declared_classes(classes)
        for chosen in chosen_classes(only, declared)
    )
    return or_refusing(made)


def _count(declared: Classes, rows: EitherRows) -> ClassTotals[object]:
    single = as_labels(rows)
    if single is None:
        return on_two_threads(Applied(totals_by_class, declared), as_sets(rows))
    return totals_of_pairs(count_pairs(declared, single))
