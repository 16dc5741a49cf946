"""The influence on a formula of many classes, by a jackknife that never revisits the rows.

The formula is restated on sums over the classes, so that leaving a row out is a subtraction.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np
from returns.result import Success

from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import Labels, recoded
from foldwise.metrics.core.influence import Influence, count_of, influence_from, row_at_bounds
from foldwise.metrics.core.sample import Rows, Sample
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.traits import Bounds
from foldwise.metrics.labels.class_totals import ClassTotals
from foldwise.metrics.labels.formulas import Formula, apply_to_rows, scores_of
from foldwise.metrics.labels.overlap import memberships
from foldwise.metrics.labels.readers import Classes
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Floats, Mask, widened
from foldwise.support.records import Applied

How: TypeAlias = Literal["macro", "micro", "by support"]


_FEW_CLASSES = 10
_SMALL_CLASS = 30


@dataclass(frozen=True)
class ClassSums:
    """A formula within `bounds`, written as `combine` of the sums of each class's `terms`.

    `terms` takes the classes and a row of four cells for each. Both work on many rows at once.
    """

    terms: Callable[[Classes, Floats], Outcome[Floats]]
    combine: Callable[[Floats], Outcome[Floats]]
    how: How
    bounds: Bounds

    def __call__(self, rows: Rows, totals: ClassTotals[object], value: float) -> Influence | None:
        slopes = _slopes(self, totals, totals.total / len(rows))
        if slopes is None:
            return None
        by_row = _by_row(rows, totals.classes, slopes[:, :3] - slopes[:, 3:])
        by_row -= np.average(by_row, weights=rows.weights)
        by_row *= 1 if rows.weights is None else rows.weights
        count, (least, greatest) = count_of(rows), self.bounds
        is_pooled = self.how == "micro"  # Such a score has too little bias to matter.
        bias = 0.0 if is_pooled else -float(np.sum(totals.cells * slopes)) * len(rows) / count
        notes = () if is_pooled else _notes(_sizes(totals, len(rows)))
        if self.how == "macro":  # A small class then counts for as much as a large one.
            sizes = _sizes(totals, count)
            count = min(count, len(sizes) ** 2 / float((1 / sizes).sum()))
        down, up = row_at_bounds(value, self.bounds, count * (2 if least == -greatest else 1))
        if self.how == "macro":
            up = max(up, min(_first_hit(totals, count_of(rows)), 1) * (greatest - value))
        return replace(
            influence_from(by_row, (down, up if math.isfinite(up) else 0.0), bias), notes=notes
        )


def average_shape(
    how: How, formula: Formula, bounds: Bounds, only: Classes = (), *, skip: bool = False
) -> Smooth[Rows, ClassTotals[object]]:
    """The shape of the average that has these settings."""
    if how == "micro":
        return Smooth(
            ClassSums(Applied(_cells, only), Applied(apply_to_rows, formula), how, bounds)
        )
    return Smooth(ClassSums(_Terms(how, formula, only, skip), _quotient, how, bounds))


def _cells(only: Classes, classes: Classes, cells: Floats) -> Outcome[Floats]:
    return Success(cells * _chosen(only, classes)[:, np.newaxis])


def _chosen(only: Classes, classes: Classes) -> Mask:
    return recoded(np.arange(len(classes)), classes, only or classes) >= 0


@dataclass(frozen=True)
class _Terms:
    """For each class, its value times its weight in the average, and that weight."""

    how: How
    formula: Formula
    only: Classes
    skip: bool

    def __call__(self, classes: Classes, cells: Floats) -> Outcome[Floats]:
        sizes = 1.0 if self.how == "macro" else cells[:, 0] + cells[:, 2]
        weights = _chosen(self.only, classes) * sizes
        counted = np.flatnonzero(weights)

        def terms(scores: tuple[Floats, Mask]) -> Floats:
            (values, marked), each = scores, np.zeros((len(classes), 2))
            kept = weights[counted] * ~(marked & self.skip)
            each[counted] = np.column_stack([values * kept, kept])
            return each

        return scores_of(self.formula, cells[counted]).map(terms)


def _quotient(sums: Floats) -> Outcome[Floats]:
    return Success(sums[:, 0] / sums[:, 1])


def _notes(sizes: Floats) -> tuple[str, ...]:
    """A sentence if this is an average over so many small classes that its bias matters.

    The score of a class of n rows has a bias of order 1 / n. Averaging keeps the bias and shrinks
    the standard error, so that their ratio grows as √(Σ 1 / n).
    """
    small = sizes[sizes < _SMALL_CLASS]
    if len(sizes) <= _FEW_CLASSES or (1 / small).sum() < 3:
        return ()
    return (
        f"{len(small)} of the {len(sizes)} classes have under {_SMALL_CLASS} rows, which biases an "
        "average over classes; merge the rare classes, or judge by accuracy.",
    )


def _first_hit(totals: ClassTotals[object], count: float) -> float:
    """The share of a macro average's shortfall that a class with no hit would make up by its first.

    Such a class scores 0 whichever of its rows is left out, so the jackknife sees no doubt in it.
    """
    hits, alarms, misses, _ = totals.cells.T * (count / totals.total)
    shortfalls = (alarms + misses) / np.maximum(2 * hits + alarms + misses, 1e-300)
    gains = 2 / (2 + alarms + misses) * (hits == 0) * shortfalls
    return float(gains.max() / (shortfalls.sum() or 1))


def _sizes(totals: ClassTotals[object], count: float) -> Floats:
    """How many of `count` rows each class has, for the classes that occur in the truth."""
    support: Floats = (totals.cells[:, 0] + totals.cells[:, 2]) * (count / totals.total)
    return np.maximum(support[support > 0], 1) if support.any() else np.ones(1)


def _slopes(sums: ClassSums, totals: ClassTotals[object], unit: float) -> Floats | None:
    """The jackknife's gradient, (f(cells) - f(cells - one row)) / its weight, by class and cell.

    Where the metric would have no value without that row, a row is added instead.
    """
    cells = totals.cells.astype(np.float64)
    for steps in (np.minimum(cells, unit), np.full(cells.shape, -unit)):
        falls = _falls(sums, totals.classes, cells, steps).value_or(None)
        if falls is not None and np.isfinite(falls).all():
            return np.divide(falls, steps, out=np.zeros(cells.shape), where=steps != 0)
    return None


def _falls(sums: ClassSums, classes: Classes, cells: Floats, steps: Floats) -> Outcome[Floats]:
    """f(cells) - f(cells - step), for a step in each cell of each class in turn.

    Only that class's terms change, so each new sum is the total - its old terms + its new ones.
    """

    def combined(terms: tuple[Floats, ...]) -> Outcome[Floats]:
        own, *changed = terms
        total = own.sum(axis=0)
        return sums.combine(np.vstack([total, *(total + (each - own) for each in changed)]))

    tables = [cells, *(cells - steps * which for which in np.eye(4))]
    values = collect(sums.terms(classes, table) for table in tables).bind(combined)
    return values.map(lambda each: (each[0] - each[1:]).reshape(4, -1).T)


def _by_row(rows: Rows, classes: Classes, slopes: Floats) -> Floats:
    """For each row, the sum of the slopes of the hits, false alarms and misses that it makes."""
    actual, predicted, (hit, alarm, miss) = rows.actual, rows.predicted, slopes.T
    if isinstance(actual, Labels) and isinstance(predicted, Labels):
        truth, guess = (recoded(*each.coded(), classes) for each in (actual, predicted))
        wrong = miss.take(truth) + alarm.take(guess)
        return widened(np.where(truth == guess, hit.take(truth), wrong))
    total = np.zeros(len(rows))
    if isinstance(actual, LabelSets) and isinstance(predicted, LabelSets):
        present, flagged, both = memberships(classes, Sample(actual, predicted))
        total += present @ miss + flagged @ alarm + both @ (hit - miss - alarm)
    return total
