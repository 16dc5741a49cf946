"""Multilabel data: a set of labels for each row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.boxes import types_of
from foldwise.columns.cells import Cells, Dictionary, is_missing, missing_at, read_cells
from foldwise.columns.column import Column
from foldwise.columns.containers import is_sparse
from foldwise.columns.labels import Labels, join_labels
from foldwise.columns.matrices import keyed_by, read_matrix
from foldwise.columns.read_labels import already_read, parse_labels, read_classes, read_labels
from foldwise.columns.runs import by_owner, laid_out, owner, starts_of, take_runs
from foldwise.columns.sameness import distinct
from foldwise.problems import BadValue, Problem, shown
from foldwise.results import Outcome, attempt
from foldwise.support.arrays import Array, Indices, Numbers, first_true
from foldwise.support.records import ArrayRecord, OnDemand

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True, eq=False)
class LabelSets(ArrayRecord, OnDemand[frozenset[T_co]]):
    """Row `i` has `members[starts[i] : starts[i + 1]]`, none of them twice.

    `declared` classes count even if no row has them.
    """

    starts: Indices
    members: Labels[T_co]
    declared: tuple[T_co, ...] = ()

    def __len__(self) -> int:
        return len(self.starts) - 1

    def _item(self, position: int) -> frozenset[T_co]:
        return frozenset(self.members[self.starts[position] : self.starts[position + 1]])

    def __iter__(self) -> Iterator[frozenset[T_co]]:
        members = iter(self.members)
        return (frozenset(islice(members, size)) for size in np.diff(self.starts).tolist())

    def owners(self) -> Indices:
        """The row of each member."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def take(self, rows: Indices, /) -> LabelSets[T_co]:
        starts, kept = take_runs(self.starts, rows)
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
    if (labels := already_read(values)) is not None:
        return Success(labels)

    def parse(cells: Cells) -> Outcome[Labels[object] | LabelSets[object]]:
        return (_parse if _starts_with_a_set(cells) else parse_labels)(argument, cells)

    return read_cells(argument, values, parse)


def join_label_sets(parts: Sequence[LabelSets[T]]) -> LabelSets[T]:
    """The parts end to end, declaring every class that any of them declared."""
    return LabelSets(
        starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
        join_labels([part.members for part in parts]),
        distinct(label for part in parts for label in part.declared),
    )


def _starts_with_a_set(cells: Cells) -> bool:
    values = cells.values if isinstance(cells, Dictionary) else cells
    return len(values) > 0 and isinstance(values[0], Set)


def _parse(argument: str, cells: Cells) -> Outcome[LabelSets[object]]:
    rows: Any  # Any: they are found to be sets by their types, which is faster than one by one.
    rows = [cells.values[code] for code in cells.codes] if isinstance(cells, Dictionary) else cells
    if not all(issubclass(kind, Set) for kind in types_of(rows)):
        position = next(position for position, row in enumerate(rows) if not isinstance(row, Set))
        return Failure(_not_a_set(argument, position, rows[position]))
    starts = laid_out(rows)
    return (
        read_labels(argument, list(chain.from_iterable(rows)))
        .map(lambda members: _each_once(LabelSets(starts, members)))
        .alt(lambda problem: by_owner(starts, "a member", problem))
    )


def _each_once(sets: LabelSets[T]) -> LabelSets[T]:
    """A Python set can hold one label twice: as two tensors, or as two spellings of a date."""
    codes, names = sets.members.coded()
    marks = np.sort(sets.owners() * len(names) + codes)
    if not (marks[1:] == marks[:-1]).any():
        return sets
    rows, kept = np.divmod(np.unique(marks), len(names))
    return LabelSets(starts_of(np.bincount(rows, minlength=len(sets))), Labels(kept, names))


def _not_a_set(argument: str, row: int, cell: object) -> Problem:
    if is_missing(cell):
        return missing_at(argument, row)
    advice = "give each row a set of labels, or convert an indicator matrix with label_sets()"
    return BadValue(argument, row, f"is {shown(cell)}, not a set; {advice}")


def _from_indicators(matrix: Any, classes: tuple[T, ...]) -> Outcome[LabelSets[T]]:
    # Any: SciPy is imported only by callers who have sparse data.
    if is_sparse(matrix) and matrix.shape[1:] == (len(classes),):
        # SciPy writes what it finds out about a matrix on that matrix, hence the shallow copy.
        return attempt("Reading matrix", lambda: _from_sparse(copy(matrix.tocsr()), classes))
    return Result.do(
        sets
        for table in read_matrix("matrix", matrix)
        for dense in keyed_by("matrix", table, classes)
        for sets in _from_dense(dense, classes)
    )


def _from_sparse(rows: Any, classes: tuple[T, ...]) -> Outcome[LabelSets[T]]:
    """Compressed rows are already laid out as `LabelSets` is, so they need only be copied."""
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return _from_marks(rows.indptr.astype(np.intp), rows.indices.copy(), rows.data, classes)


def _from_dense(matrix: Numbers, classes: tuple[T, ...]) -> Outcome[LabelSets[T]]:
    rows, columns = np.divmod(np.flatnonzero(matrix != 0), len(classes))
    starts = starts_of(np.bincount(rows, minlength=len(matrix)))
    return _from_marks(starts, columns, matrix[rows, columns], classes)


def _from_marks(
    starts: Indices, columns: Array, marks: Numbers, classes: tuple[T, ...]
) -> Outcome[LabelSets[T]]:
    stray = first_true(marks != 1)
    if stray is None:
        return Success(LabelSets(starts, Labels(columns, classes), classes))
    reason = f"holds {marks[stray]}; an indicator is 0 or 1, so cut scores at a threshold first"
    return Failure(BadValue("matrix", owner(starts, stray), reason))
