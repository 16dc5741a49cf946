"""Each class's confusion matrix against the rest: all that an average needs, in O(classes)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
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

    def only(self, classes: tuple[T, ...]) -> ClassTotals[T]:
        return ClassTotals(classes, read_only(self._over(classes)), self.total)

    def _over(self, classes: tuple[T, ...]) -> Numbers:
        """To a class that this batch never met, every row is a true negative."""
        cells = np.tile([0, 0, 0, self.total], (len(classes), 1))
        places = recoded(np.arange(len(self.classes)), self.classes, classes)
        cells[places[places >= 0]] = self.cells[places >= 0]
        return cells


def class_totals(
    classes: tuple[T, ...],
    hits_alarms_misses: list[Numbers],
    total: float,
    count_cleared: Callable[[int], float],
) -> ClassTotals[T]:
    """Complete the totals with the true negatives, which are the rest of the weight.

    A subtraction that leaves little has lost its digits, so those classes are counted afresh.
    """
    cleared = total - np.sum(hits_alarms_misses, axis=0)
    if cleared.dtype.kind == "f":
        for code in np.flatnonzero(cleared < total / 1000).tolist():
            cleared[code] = count_cleared(code)
    return ClassTotals(classes, read_only(np.column_stack([*hits_alarms_misses, cleared])), total)


def totals_of_pairs(pairs: Pairs[T]) -> ClassTotals[T]:
    """The totals of single-label data."""
    size, right = len(pairs.classes), pairs.actual == pairs.predicted
    cases = [(pairs.actual, right), (pairs.predicted, ~right), (pairs.actual, ~right)]
    totals = [totals_by(codes[where], size, pairs.counts[where]) for codes, where in cases]

    def cleared(code: int) -> float:
        return float(pairs.counts[(pairs.actual != code) & (pairs.predicted != code)].sum())

    return class_totals(pairs.classes, totals, pairs.counts.sum().item(), cleared)
