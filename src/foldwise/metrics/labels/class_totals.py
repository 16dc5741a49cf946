"""Each class's confusion matrix against the rest: all that an average needs, in O(classes)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from foldwise.columns.labels import recoded
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.pairs import Pairs, merged_classes
from foldwise.support.arrays import Numbers, read_only, totals_by
from foldwise.support.records import ArrayRecord

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class ClassTotals(ArrayRecord, Generic[T]):
    """`cells` has a row for each class: its TP, FP, FN and TN. `total` is the data's weight."""

    classes: tuple[T, ...]
    cells: Numbers
    total: float

    def __add__(self, other: ClassTotals[T]) -> ClassTotals[T]:
        classes = merged_classes(self.classes, other.classes)
        cells = self._over(classes) + other._over(classes)
        return ClassTotals(classes, read_only(cells), self.total + other.total)

    def matrices(self) -> Iterator[ConfusionMatrix]:
        return (ConfusionMatrix(*row) for row in self.cells.tolist())

    def pooled(self) -> ConfusionMatrix:
        return ConfusionMatrix(*self.cells.sum(axis=0).tolist())

    def _over(self, classes: tuple[T, ...]) -> Numbers:
        """To a class that this batch never met, every row is a true negative."""
        cells = np.tile([0, 0, 0, self.total], (len(classes), 1))
        cells[recoded(np.arange(len(self.classes)), self.classes, classes)] = self.cells
        return cells


def class_totals(
    classes: tuple[T, ...], hits_alarms_misses: list[Numbers], total: float, clears_some: Numbers
) -> ClassTotals[T]:
    """Complete the totals with the true negatives.

    Those come from a subtraction, whose rounding must not pass for a row: `clears_some` says
    exactly which classes have any.
    """
    cleared = np.maximum(total - np.sum(hits_alarms_misses, axis=0), 0) * clears_some
    return ClassTotals(classes, read_only(np.column_stack([*hits_alarms_misses, cleared])), total)


def totals_of_pairs(pairs: Pairs[T]) -> ClassTotals[T]:
    """The totals of single-label data."""
    size, right = len(pairs.classes), pairs.actual == pairs.predicted
    cases = [(pairs.actual, right), (pairs.predicted, ~right), (pairs.actual, ~right)]
    totals = [totals_by(codes[where], size, pairs.counts[where]) for codes, where in cases]
    touched = np.sum([totals_by(codes[where], size) for codes, where in cases], axis=0)
    return class_totals(pairs.classes, totals, pairs.counts.sum().item(), touched < len(right))
