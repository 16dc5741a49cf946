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
from returns.result import Success

from foldwise.columns.boxes import unboxed
from foldwise.columns.cells import Cells, Dictionary, is_missing, read_cells
from foldwise.columns.containers import is_records, is_sequence, is_table, native, table_columns
from foldwise.columns.encoding import encode, encode_objects
from foldwise.columns.numbers import is_number_type
from foldwise.columns.times import read_times
from foldwise.support.arrays import Array, Indices, Mask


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


def dense_features(x: Any) -> list[Feature]:
    """The columns of a table, of an array of any shape, or of rows. A flat column is one."""
    return [feature_of(name, column) for name, column in _columns(native(x))]


def feature_of(name: object, column: Any) -> Feature:
    """One column. The shared reader is quick but refuses gaps, so NumPy opens those with any."""
    cells: Cells | None = read_cells("x", column, Success).value_or(None)
    codes, values = _coded(_with_gaps(column) if cells is None else cells)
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


def _with_gaps(column: Any) -> Cells:
    if not hasattr(column, "__array__") or np.ma.is_masked(column):
        return list(column)
    array = np.asarray(column)
    return array if array.ndim == 1 and array.dtype != object else list(array)


def _coded(cells: Cells) -> tuple[Indices, Array]:
    if isinstance(cells, np.ndarray) and cells.dtype.kind != "U":
        return _ranked(cells.view(np.uint8) if cells.dtype == bool else cells)
    dictionary = cells if isinstance(cells, Dictionary) else _dictionary(cells)
    codes, values = _from_distinct(dictionary.values)
    return codes.take(dictionary.codes), values


def _ranked(array: Array) -> tuple[Indices, Array]:
    known = array == array
    if known.all():
        return encode(array)
    ranks, values = encode(array[known])
    return _beside_gaps(known, ranks, len(values)), values


def _dictionary(cells: Array | Sequence[object]) -> Dictionary:
    objects: Sequence[object] = cells.tolist() if isinstance(cells, np.ndarray) else cells
    try:
        return Dictionary(*encode_objects(objects))
    except TypeError:  # A cell is a list, an array or the like, whose bytes can stand for it.
        return _dictionary([None if is_missing(cell) else pickle.dumps(cell) for cell in objects])


def _from_distinct(distinct: Sequence[object]) -> tuple[Indices, Array]:
    known = np.fromiter((type(each) is str or not is_missing(each) for each in distinct), bool)
    values = np.fromiter(distinct, object, len(distinct))[known]
    kinds = set(map(type, values))
    if all(map(is_number_type, kinds)) or all(issubclass(kind, date) for kind in kinds):
        ordered = read_times("x", values.tolist()).value_or(None)
        if ordered is not None:
            ranks, values = encode(ordered)
            return _beside_gaps(known, ranks, len(values)), values
    return _beside_gaps(known, np.arange(len(values)), len(values)), values


def _beside_gaps(known: Mask, codes: Indices, gap: int) -> Indices:
    whole = np.full(len(known), gap)
    whole[known] = codes
    return whole
