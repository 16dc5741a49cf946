"""Features of any type, gaps and all, with each value replaced by a small number.

`Any` is the honest type inside: the container is the caller's, and its library is optional.
"""

from __future__ import annotations

import pickle
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np

from foldwise.columns.boxes import unboxed
from foldwise.columns.cells import is_missing
from foldwise.columns.containers import (
    is_records,
    is_sequence,
    is_sparse,
    is_table,
    native,
    table_columns,
)
from foldwise.columns.encoding import encode
from foldwise.columns.numbers import is_number_type
from foldwise.columns.times import read_times
from foldwise.columns.with_gaps import read_with_gaps
from foldwise.results import Outcome, guarded
from foldwise.support.arrays import Array, Indices, Mask

_MOST_COLUMNS, _MOST_CELLS, _MOST_SLOTS = 1000, 20_000_000, 32


@dataclass(frozen=True, eq=False)
class Feature:
    """Each row's position in `values`. A gap has the position after the last.

    Numbers and dates ascend. Anything else is an array of objects, in no order.
    """

    name: Hashable
    codes: Array
    values: Array

    @property
    def ordered(self) -> bool:
        return bool(self.values.dtype != object)

    @property
    def known(self) -> Mask:
        return self.codes < len(self.values)

    def take(self, rows: Mask) -> Feature:
        codes, present = encode(self.codes[rows])
        values = self.values[present[present < len(self.values)]]
        return Feature(self.name, codes.astype(self.codes.dtype), values)


@dataclass(frozen=True)
class Table:
    """The features to judge one by one, and what to compare rows by if not by those."""

    columns: list[Feature]
    entries: list[Feature] | None = None
    notes: tuple[str, ...] = ()


def read_table(argument: str, x: Any) -> Outcome[Table]:
    """The columns of a table, of an array of any shape, or of rows. A flat column is one."""
    return guarded(f"Reading {argument}", lambda: _sparse(x) if is_sparse(x) else _dense(x))


def _dense(x: Any) -> Table:
    return Table([feature_of(name, column) for name, column in _columns(native(x))])


def feature_of(name: object, column: Any) -> Feature:
    """One column."""
    coded = read_with_gaps("x", column).value_or(None)
    if coded is None:  # A cell is a list, an array or the like, whose bytes can stand for it.
        cells = np.asarray(column) if hasattr(column, "__array__") else column
        return feature_of(name, [None if is_missing(it) else pickle.dumps(it) for it in cells])
    codes, values = _in_order(*coded)
    narrow = codes.astype(np.min_scalar_type(len(values)))  # Every column is kept at once.
    return Feature(name, narrow, values)


def _columns(x: Any) -> Sequence[tuple[object, object]]:
    x = unboxed(x) if isinstance(x, list | tuple) else x
    if is_table(x) or is_records(x):
        return table_columns(x)
    if getattr(x, "ndim", 0) > 1:
        grid = np.ma.asarray(x) if np.ma.is_masked(x) else np.asarray(x)
        return list(enumerate(grid.reshape(len(grid), -1).T))
    first = next(iter(x))
    if isinstance(first, Mapping):
        names = dict.fromkeys(name for row in x for name in row)
        return [(name, [row.get(name) for row in x]) for name in names]
    if is_sequence(first) and all(is_sequence(row) and len(row) == len(first) for row in x):
        names = dict.fromkeys(getattr(first, "_fields", range(len(first))))
        return list(zip(names, zip(*x, strict=True), strict=True))
    name = getattr(x, "name", None)
    return [(0 if name in (None, "") else name, x)]


def _in_order(codes: Indices, values: Array) -> tuple[Indices, Array]:
    """Objects that are all numbers, or all dates, go into an array of those."""
    if values.dtype != object:
        return codes, values.view(np.uint8) if values.dtype == bool else values
    kinds = set(map(type, values))
    sorts = all(map(is_number_type, kinds)) or all(issubclass(kind, date) for kind in kinds)
    ordered = read_times("x", values.tolist()).value_or(None) if sorts else None
    if ordered is None:
        return codes, values
    ranks, values = encode(ordered)
    return np.append(ranks, len(values)).take(codes), values


def _sparse(x: Any) -> Table:
    """As many columns as can be afforded. One that is nearly all zeros can say little."""
    matrix, width = x.tocsc(), x.shape[1]
    count = min(_MOST_COLUMNS, _MOST_CELLS // x.shape[0] + 1)
    places = np.sort(np.argsort(-np.diff(matrix.indptr), kind="stable")[:count])
    columns = list(map(feature_of, places.tolist(), matrix[:, places].toarray().T))
    note = f"Only the {count:,} fullest of the {width:,} columns were judged one by one."
    return Table(columns, _entry_slots(x), (note,) if count < width else ())


def _entry_slots(x: Any) -> list[Feature]:
    """Each row's first entry, its second, and so on, which together say all that the row does.

    Of a one-hot matrix, these are the columns that were encoded. Long rows wrap round.
    """
    matrix = x.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    lengths = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(lengths)), lengths)
    slots = (np.arange(len(rows)) - matrix.indptr[rows]) % _MOST_SLOTS
    entries, distinct = encode(encode(matrix.data)[0] * matrix.shape[1] + matrix.indices)
    tokens = np.random.default_rng(0).integers(2**64, size=len(distinct), dtype=np.uint64)
    grid = np.zeros((min(lengths.max(), _MOST_SLOTS), len(lengths)), np.uint64)
    np.add.at(grid, (slots, rows), tokens[entries])
    return [feature_of(slot, column) for slot, column in enumerate(grid)]
