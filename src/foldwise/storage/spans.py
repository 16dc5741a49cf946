"""Training rows in little space: for each row, the runs of folds that did not use it at all.

A fold trains on every row that it neither tests nor leaves unused. K-fold and leave-one-out leave
none unused, and folds in time order leave a row unused for at most a run or two, so their size
grows with the rows and not with rows times folds.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.evaluation.fold_result import FoldResult
from foldwise.splits.folds import Fold, fold_of
from foldwise.support.arrays import Array, Indices, Mask


def unused_spans(folds: Sequence[Fold], results: Sequence[FoldResult[object]], rows: int) -> Array:
    """A line `(row, first, stop)` says that folds `first` to `stop - 1` left that row unused."""
    lines = [np.empty((0, 3), np.intp)]
    if any(len(each.test) + each._training_rows < rows for each in results):
        before, since = np.zeros(rows, bool), np.zeros(rows, np.intp)
        for number in range(len(folds) + 1):
            now = unused_by(folds[number], rows) if number < len(folds) else np.zeros(rows, bool)
            ended = np.flatnonzero(before & ~now)
            lines.append(np.column_stack([ended, since[ended], np.full(len(ended), number)]))
            since[now & ~before], before = number, now
    return np.concatenate(lines).astype(np.min_scalar_type(max(rows, len(folds))))


def unused_by(fold: Fold, rows: int) -> Mask:
    """Which rows a fold neither trains on nor tests."""
    unused = np.ones(rows, bool)
    unused[fold.train] = unused[fold.test] = False
    return unused


@dataclass(frozen=True, eq=False)
class FromSpans:
    """Builds a fold when it is asked for, as a splitter does."""

    rows: int
    tests: tuple[Indices, ...]
    spans: Array

    def training_rows(self) -> list[int]:
        """How many each fold has, without building any."""
        _, first, stop = self.spans.astype(np.intp).T
        changes = [np.bincount(each, minlength=len(self.tests) + 1) for each in (first, stop)]
        unused = np.cumsum(changes[0] - changes[1]).tolist()
        return [self.rows - len(test) - unused[number] for number, test in enumerate(self.tests)]

    def __call__(self, number: int) -> Fold:
        row, first, stop = self.spans.T
        trained = np.ones(self.rows, bool)
        trained[self.tests[number]] = trained[row[(first <= number) & (number < stop)]] = False
        return fold_of(np.flatnonzero(trained), self.tests[number], self.rows)
