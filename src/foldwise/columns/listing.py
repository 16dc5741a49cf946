"""Any column as a list of plain Python values, for a data frame or to compare two columns.

`Any` is the honest type here: the containers are the caller's, and a cell may be anything.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from foldwise.columns.boxes import contents, is_box_type
from foldwise.columns.cells import is_missing
from foldwise.columns.containers import is_records, is_sparse, is_table, native, table_columns
from foldwise.columns.labels import plain
from foldwise.columns.ownership import owned
from foldwise.columns.sameness import identities
from foldwise.results import guarded
from foldwise.support.arrays import Array


def cells_of(column: Any) -> list[Any]:
    """A fresh value for each row. A matrix's row is a list, and a data frame's is a dict."""
    column = column if isinstance(column, Sequence) else native(column)
    if is_table(column) or is_records(column):
        return _records(table_columns(column))
    if is_sparse(column):
        return cells_of(column.toarray())
    if isinstance(column, np.ndarray):
        return _from_array(column if np.ma.isMA(column) else np.asarray(column))
    for method in ("to_pylist", "tolist", "to_list"):  # Those of Arrow, pandas and polars.
        if hasattr(column, method):
            return _fresh(getattr(column, method)())
    return _fresh(list(column))


def same_cells(first: Any, second: Any) -> bool:
    """Whether two columns hold equal values, whatever their containers."""

    def compare() -> bool:
        if is_sparse(first) and is_sparse(second):
            return first.shape == second.shape and not (first != second).nnz
        bare = type(first) is type(second) is np.ndarray and first.dtype.kind in "biufU"
        if bare and (first.dtype, first.shape) == (second.dtype, second.shape):
            return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")
        one, other = cells_of(first), cells_of(second)
        return one == other or _meanings(one) == _meanings(other)

    return first is second or guarded("Comparing", compare).value_or(False)


def _meanings(cells: list[Any]) -> Sequence[object]:
    """A day has many spellings, and so has a gap."""
    return identities([None if is_missing(cell) else cell for cell in cells])


def _from_array(array: Array) -> list[Any]:
    if array.shape[1:] == (1,):
        return _from_array(array[:, 0])
    if array.dtype.kind in "Mm" and np.datetime_data(array.dtype)[0] == "ns":
        coarse = array.astype(f"{array.dtype.kind}8[us]")  # `tolist` would give bare integers.
        return coarse.tolist() if np.array_equal(coarse, array) else list(array)
    cells: list[Any] = array.tolist()
    return _fresh(cells) if array.dtype == object else cells


def _records(columns: list[tuple[Any, Any]]) -> list[Any]:
    """A table of one column counts as that column, as it does for every metric."""
    names, cells = [str(name) for name, _ in columns], [cells_of(each) for _, each in columns]
    if len(columns) == 1:
        return cells[0]
    return [dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True)]


def _fresh(cells: list[Any]) -> list[Any]:
    return cells if set(map(type, cells)) <= {str, int, float, bool} else list(map(_cell, cells))


def _cell(value: Any) -> Any:
    if is_missing(value) and not isinstance(value, float):  # Only pandas knows its own gaps.
        return None
    opened = contents(value) if is_box_type(type(value)) else value
    return cells_of(opened) if isinstance(opened, list | np.ndarray) else owned(plain(opened))
