"""Truth, prediction and weights, checked against one another: the rows that a metric counts."""

from __future__ import annotations

from collections.abc import Sized
from dataclasses import dataclass, field, replace
from typing import Generic, Self, TypeAlias, TypeVar

import numpy as np
from returns.result import Failure

from foldwise.columns.rows import take_rows
from foldwise.metrics.core.labels_seen import LabelsSeen
from foldwise.problems import BadValue, Problem
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Indices, Mask, Numbers, first_true
from foldwise.support.records import ArrayRecord

A = TypeVar("A", bound=Sized)
B = TypeVar("B", bound=Sized)
A_co = TypeVar("A_co", bound=Sized, covariant=True)
B_co = TypeVar("B_co", bound=Sized, covariant=True)


@dataclass(frozen=True, eq=False)
class Sample(ArrayRecord, Generic[A_co, B_co]):
    """Checked columns of one length, possibly 0. `weights` is `None` if every row counts once.

    A row of zero weight is as good as absent, so it has been left out, once for all metrics.
    """

    actual: A_co
    predicted: B_co
    weights: Numbers | None = None
    # Where the rows stood before any was left out, so that a message can name the caller's row.
    _positions: Indices | None = None
    _seen: LabelsSeen = field(default=LabelsSeen(), compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.actual)

    def take(self, rows: Indices, /) -> Self:
        """The rows at these positions."""
        return replace(
            self,
            actual=_taken(self.actual, rows),
            predicted=_taken(self.predicted, rows),
            weights=None if self.weights is None else self.weights.take(rows),
            _positions=rows if self._positions is None else self._positions.take(rows),
        )

    def holding(self, actual: A, predicted: B) -> Sample[A, B]:
        """The same rows, with other columns."""
        return Sample(actual, predicted, self.weights, self._positions, self._seen)

    def total(self, values: Numbers | None = None) -> float:
        """The weighted sum of one value a row; with no values, the weight of all the rows."""
        total: float
        if values is None:
            total = len(self) if self.weights is None else self.weights.sum().item()
        elif values.dtype == bool and self.weights is None:
            total = int(np.count_nonzero(values))
        elif values.dtype == bool and self.weights is not None:
            total = self.weights.compress(values).sum().item()
        else:
            total = float((values if self.weights is None else values * self.weights).sum())
        return total

    def forbid(self, argument: str, faulty: Mask, reason: str) -> Outcome[None]:
        """Fail at the first faulty row, if there is one."""
        row = first_true(faulty)
        if row is None:
            return OK
        position = row if self._positions is None else int(self._positions[row])
        return Failure(BadValue(argument, position, reason))


Rows: TypeAlias = Sample[Sized, Sized]
"""A sample of any columns."""

R = TypeVar("R", bound=Rows)


def copied(rows: R) -> R:
    """A sample that shares no memory with the caller's arrays."""
    return replace(rows.take(np.arange(len(rows))), _positions=rows._positions)


def renumbered(rows: Rows, problem: Problem) -> Problem:
    """A problem that counts within these rows, with the row that the caller can look up."""
    if isinstance(problem, BadValue) and rows._positions is not None and problem.row < len(rows):
        return replace(problem, row=int(rows._positions[problem.row]))
    return problem


def weights_of(rows: Rows) -> Numbers:
    """The weights, which are all 1 where none were given."""
    return np.ones(len(rows), np.int64) if rows.weights is None else rows.weights


def _taken(column: A, rows: Indices) -> A:
    """A checked column is an array, or else it has a `take` of its own."""
    if isinstance(column, np.ndarray):
        return take_rows(column, rows)
    taken: A = column.take(rows)  # type: ignore[attr-defined]  # Users see it as a Sequence.
    return taken
