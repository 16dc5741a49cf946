"""The rows that lie on the wrong side of some fold, and the folds that have any."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldwise.reports.audit import partitions
from foldwise.splits.folds import Fold, Folds, assignment_of
from foldwise.support.arrays import Array, Indices, Mask, read_only


@dataclass(frozen=True, eq=False)
class Faults:
    """Which items are `marked` in any fold, and the numbers of those folds."""

    marked: Mask
    folds: tuple[int, ...]

    @property
    def rows(self) -> Indices:
        return read_only(np.flatnonzero(self.marked))

    def __or__(self, other: Faults) -> Faults:
        return Faults(self.marked | other.marked, tuple(sorted({*self.folds, *other.folds})))


def shared_rows(codes: Indices, folds: Folds, among: Mask | None = None) -> Faults:
    """The test rows, `among` these, whose code a training row has too."""
    counted = np.ones(len(codes), bool) if among is None else among

    def at_fault(fold: Fold) -> Indices:
        trained = np.zeros(len(codes), bool)
        trained[codes[fold.train]] = True
        return fold.test[trained[codes[fold.test]] & counted[fold.test]]

    if (tested_in := assignment_of(folds)) is not None:
        return Faults(*partitions.shared_rows(codes, tested_in, counted))
    return _gathered(at_fault, folds, len(codes))


def later_rows(times: Array, folds: Folds) -> Faults:
    """The training rows that are later than their fold's earliest test row."""
    if (tested_in := assignment_of(folds)) is not None:
        return Faults(*partitions.later_rows(times, tested_in))
    return _gathered(
        lambda fold: fold.train[times[fold.train] > times[fold.test].min()], folds, len(times)
    )


def untrained_rows(codes: Indices, folds: Folds) -> Faults:
    """The rows whose code no training row has."""
    if (tested_in := assignment_of(folds)) is not None:
        return Faults(*partitions.untrained_rows(codes, tested_in))
    size = codes.max() + 1
    absent = _gathered(
        lambda fold: np.flatnonzero(np.bincount(codes[fold.train], minlength=size) == 0),
        folds,
        size,
    )
    return Faults(absent.marked[codes], absent.folds)


def _gathered(at_fault: Callable[[Fold], Indices], folds: Folds, size: int) -> Faults:
    marked, numbers = np.zeros(size, bool), []
    for number, rows in enumerate(map(at_fault, folds)):
        marked[rows] = True
        numbers += [number] if len(rows) else []
    return Faults(marked, tuple(numbers))
