"""Multilabel data: a set of labels for each row."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.columns.containers import (
    Cells,
    Dictionary,
    is_missing,
    is_sparse,
    missing_at,
    read_cells,
)
from foldwise.columns.labels import Labels
from foldwise.columns.matrices import keyed_by, read_matrix
from foldwise.columns.read_labels import read_classes, read_labels
from foldwise.problems import BadValue, Problem, shown
from foldwise.results import Outcome
from foldwise.support.arrays import Indices, Numbers, first_true
from foldwise.support.records import ArrayRecord, OnDemand

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True, eq=False)
class LabelSets(ArrayRecord, OnDemand[frozenset[T_co]]):
    """Row `i` has `members[starts[i] : starts[i + 1]]`. `declared` classes count if unused too."""

    starts: Indices
    members: Labels[T_co]
    declared: tuple[T_co, ...] = ()

    def __len__(self) -> int:
        return len(self.starts) - 1

    def _item(self, position: int) -> frozenset[T_co]:
        return frozenset(self.members[self.starts[position] : self.starts[position + 1]])

    def owners(self) -> Indices:
        """The row of each member."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def take(self, rows: Indices, /) -> LabelSets[T_co]:
        sizes = np.diff(self.starts).take(rows)
        starts = _starts(sizes)
        kept = np.repeat(self.starts.take(rows) - starts[:-1], sizes) + np.arange(starts[-1])
        return replace(self, starts=starts, members=self.members.take(kept))


def label_sets(matrix: object, *, classes: Column[T]) -> Outcome[Sequence[frozenset[T]]]:
    """An indicator matrix, dense or sparse, as a column of sets of labels.

    The column remembers `classes`, so a class that no row has still counts in an average. It
    fails on a cell that is neither 0 nor 1.

    >>> [sorted(row) for row in fw.label_sets([[1, 1], [0, 1]], classes=["a", "b"]).unwrap()]
    [['a', 'b'], ['b']]
    """
    return read_classes(classes).bind(lambda known: _from_indicators(matrix, known))


def read_label_sets(argument: str, values: object) -> Outcome[LabelSets[object]]:
    """A column of sets, whose members obey the rules for labels."""
    if isinstance(values, LabelSets):
        return Success(values)
    return read_cells(argument, values, lambda cells: _parse(argument, cells))


def read_labels_or_sets(
    argument: str, values: object
) -> Outcome[Labels[object] | LabelSets[object]]:
    """A column of sets if it starts with one, and otherwise a column of labels."""
    if isinstance(values, LabelSets):
        return Success(values)
    labels = read_labels(argument, values)
    single = labels.map(lambda read: not (read and isinstance(read[0], Set))).value_or(False)
    if single:
        return labels
    starts_with_set = read_cells(argument, values, lambda cells: Success(_first_is_set(cells)))
    return read_label_sets(argument, values) if starts_with_set.value_or(False) else labels


def _first_is_set(cells: Cells) -> bool:
    return isinstance(cells.values[0] if isinstance(cells, Dictionary) else cells[0], Set)


def _starts(sizes: Indices) -> Indices:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.intp)


def _parse(argument: str, cells: Cells) -> Outcome[LabelSets[object]]:
    rows = [cells.values[code] for code in cells.codes] if isinstance(cells, Dictionary) else cells
    sets = [row for row in rows if isinstance(row, Set)]
    if len(sets) < len(rows):
        position = next(position for position, row in enumerate(rows) if not isinstance(row, Set))
        return Failure(_not_a_set(argument, position, rows[position]))
    starts = _starts(np.fromiter(map(len, sets), np.intp, len(sets)))
    members = read_labels(argument, list(chain.from_iterable(sets)))
    return members.map(lambda read: LabelSets(starts, read)).alt(lambda p: _by_owner(starts, p))


def _by_owner(starts: Indices, problem: Problem) -> Problem:
    """A fault was found among the members end to end; name the row that it belongs to."""
    if not isinstance(problem, BadValue):
        return problem
    row = int(np.searchsorted(starts, problem.row, side="right")) - 1
    return BadValue(problem.argument, row, f"has a member that {problem.reason}")


def _not_a_set(argument: str, row: int, cell: object) -> Problem:
    if is_missing(cell):
        return missing_at(argument, row)
    advice = "give each row a set of labels, or convert an indicator matrix with label_sets()"
    return BadValue(argument, row, f"is {shown(cell)}, not a set; {advice}")


def _from_indicators(matrix: Any, classes: tuple[T, ...]) -> Outcome[LabelSets[T]]:
    # Any: SciPy is imported only by callers who have sparse data.
    if is_sparse(matrix) and matrix.shape[1:] == (len(classes),):
        cells = matrix.tocoo(copy=True)
        cells.sum_duplicates()
        cells.eliminate_zeros()
        return _from_marks(cells.row, cells.col, cells.data, matrix.shape[0], classes)
    return Result.do(
        sets
        for table in read_matrix("matrix", matrix)
        for dense in keyed_by("matrix", table, classes)
        for sets in _from_dense(dense, classes)
    )


def _from_dense(matrix: Numbers, classes: tuple[T, ...]) -> Outcome[LabelSets[T]]:
    rows, columns = np.nonzero(matrix)
    return _from_marks(rows, columns, matrix[rows, columns], len(matrix), classes)


def _from_marks(
    rows: Indices, columns: Indices, marks: Numbers, length: int, classes: tuple[T, ...]
) -> Outcome[LabelSets[T]]:
    stray = first_true(marks != 1)
    if stray is not None:
        reason = f"holds {marks[stray]}; an indicator is 0 or 1, so cut scores at a threshold first"
        return Failure(BadValue("matrix", int(rows[stray]), reason))
    members = Labels(columns[np.argsort(rows, kind="stable")].astype(np.intp), classes)
    return Success(LabelSets(_starts(np.bincount(rows, minlength=length)), members, classes))
