"""Comparing two columns of label sets, class by class or row by row."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from foldwise.columns.encoding import in_order
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import recoded
from foldwise.metrics.core.sample import Sample, weights_of
from foldwise.metrics.labels.class_totals import ClassTotals, class_totals
from foldwise.metrics.labels.readers import Classes, SetRows
from foldwise.support.arrays import Indices, Mask, Numbers, totals_by
from foldwise.support.records import FrozenMapping


@dataclass(frozen=True)
class RowTotals:
    """The weight of the rows that have each (hits, false alarms, misses), and the classes met."""

    weights: FrozenMapping[tuple[int, int, int], float]
    classes: frozenset[object]

    def __add__(self, other: RowTotals) -> RowTotals:
        keys = sorted({*self.weights, *other.weights})
        weights = {key: self.weights.get(key, 0) + other.weights.get(key, 0) for key in keys}
        return RowTotals(FrozenMapping(weights), self.classes | other.classes)


def totals_by_class(declared: tuple[object, ...], sample: SetRows) -> ClassTotals[object]:
    """Each class as a yes-or-no question about every row."""
    classes, cases = _cases(declared, sample)
    size, weights = len(classes), weights_of(sample)
    totals = [totals_by(codes, size, weights[rows]) for rows, codes in cases]
    touched = np.sum([totals_by(codes, size) for _, codes in cases], axis=0)
    return class_totals(classes, totals, sample.total(), touched < len(sample))


def totals_by_row(declared: tuple[object, ...], sample: SetRows) -> RowTotals:
    """Each row as a yes-or-no question about every class."""
    classes, per_row = cells_by_row(declared, sample)
    distinct, codes = np.unique(per_row, axis=0, return_inverse=True)
    weights = totals_by(codes.ravel(), len(distinct), sample.weights).tolist()
    keyed = zip(map(tuple, distinct.tolist()), weights, strict=True)
    return RowTotals(FrozenMapping(keyed), frozenset(classes))


def cells_by_row(declared: Classes, sample: SetRows) -> tuple[Classes, Numbers]:
    """The classes, and for each row its hits, false alarms and misses."""
    classes, cases = _cases(declared, sample)
    return classes, np.column_stack([totals_by(rows, len(sample)) for rows, _ in cases])


def matches_exactly(actual: LabelSets[object], predicted: LabelSets[object]) -> Mask:
    """Which rows have the same set in both columns."""
    _, (_, *mistakes) = _cases((), Sample(actual, predicted))
    return ~totals_by(np.concatenate([rows for rows, _ in mistakes]), len(actual)).astype(bool)


def _cases(
    declared: tuple[object, ...], sample: SetRows
) -> tuple[tuple[object, ...], list[tuple[Indices, Indices]]]:
    """The classes, and the rows and class codes of the hits, the false alarms and the misses."""
    columns = (sample.actual, sample.predicted)
    classes = declared or in_order(
        label for column in columns for label in (*column.declared, *column.members.observed()[1])
    )
    size = max(len(classes), 1)
    truth, guess = (
        column.owners() * size + recoded(*column.members.coded(), classes) for column in columns
    )
    found, justified = np.isin(truth, guess), np.isin(guess, truth)
    marks = (truth[found], guess[~justified], truth[~found])
    return classes, [(mark // size, mark % size) for mark in marks]
