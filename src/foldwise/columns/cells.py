"""Opening a column, to get at its cells in one of three plain forms.

`Any` is the honest type here: this is the edge, and pandas, polars and PyArrow are optional.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.boxes import unboxed
from foldwise.columns.containers import (
    has_128_bits,
    is_pandas,
    is_polars,
    is_records,
    is_sequence,
    is_table,
    native,
    table_columns,
    unrecognised,
)
from foldwise.columns.instants import in_utc
from foldwise.problems import BadColumn, BadValue, Problem
from foldwise.results import OK, Outcome, attempt
from foldwise.support.arrays import Array, Mask, first_true

A = TypeVar("A")

_NO_COLUMN = "not a column; pass a list, a tuple, an array or a Series, with one value a row"


@dataclass(frozen=True)
class Dictionary:
    """A column stored as its distinct values and, for each row, the position of one of them."""

    codes: Array
    values: Sequence[object]


Cells: TypeAlias = Array | Dictionary | Sequence[object]
"""A flat array of one native dtype, a dictionary, or Python objects that are yet to be checked."""


def is_missing(value: object) -> bool:
    """Whether a Python object is one of the many spellings of "no value"."""
    if isinstance(value, float | np.floating | np.datetime64 | np.timedelta64):
        return bool(value != value)
    if isinstance(value, Decimal):
        return value.is_nan()
    return value is None or value is np.ma.masked or type(value).__name__ in ("NAType", "NaTType")


def missing_at(argument: str, row: int) -> Problem:
    """The problem of a gap in a column."""
    return BadValue(argument, row, "is missing; fill it in, or drop that row from every column")


def no_gaps(argument: str, gaps: Mask) -> Outcome[None]:
    """Fail at the first row that is marked as a gap."""
    row = first_true(gaps)
    return OK if row is None else Failure(missing_at(argument, row))


def read_cells(argument: str, values: object, parse: Callable[[Cells], Outcome[A]]) -> Outcome[A]:
    """Open a column and parse it. A container that misbehaves gives a failure, like any other."""
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype.kind in "biufU":
        return parse(values)
    if not is_sequence(values):
        return Failure(unrecognised(argument, values, _NO_COLUMN))
    return attempt(f"Reading {argument}", lambda: _opened(argument, native(values)).bind(parse))


def _opened(argument: str, column: Any) -> Outcome[Cells]:
    if isinstance(column, list | tuple):
        return _from_objects(argument, column)
    if is_records(column) and len(column.dtype.names) == 1:
        return _opened(argument, column[column.dtype.names[0]])
    if isinstance(column, np.ndarray):
        return _from_numpy(argument, column)
    if is_table(column):
        columns = table_columns(column)
        only = len(columns) == 1
        return _opened(argument, columns[0][1]) if only else _not_flat(argument, column.shape)
    if is_pandas(column):
        return _from_pandas(argument, column)
    return _from_polars(argument, column) if is_polars(column) else _from_arrow(argument, column)


def _not_flat(argument: str, shape: object) -> Outcome[Cells]:
    advice = (
        "pass one value a row, joining any batches end to end; a matrix goes to "
        "probabilities(), class_scores(), label_sets() or output_average()"
    )
    return Failure(BadColumn(argument, f"has shape {shape}, which is not a column; {advice}"))


def _from_numpy(argument: str, array: Array) -> Outcome[Cells]:
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        return _not_flat(argument, array.shape)
    if isinstance(array, np.ma.MaskedArray):
        gaps = np.ma.getmaskarray(array).ravel()
        return no_gaps(argument, gaps).bind(lambda _: _from_numpy(argument, np.asarray(array)))
    flat = np.asarray(array).reshape(len(array))
    return Success(flat) if flat.dtype.kind in "biufUMm" else _from_objects(argument, flat.tolist())


def _from_objects(argument: str, given: Sequence[Any]) -> Outcome[Cells]:
    """A tuple may be a label, but a list or an array inside a column is a second dimension."""
    cells = unboxed(given)
    if isinstance(cells, np.ndarray):
        return _from_numpy(argument, cells)
    if not cells or not _is_row(cells[0]):
        return Success(cells)
    for row, cell in enumerate(cells):
        if not _is_row(cell) or len(cell) != 1:
            return _not_flat(argument, f"({len(cells)}, ...) with row {row} not a single value")
    only = unboxed([cell[0] for cell in cells])
    return _from_numpy(argument, only) if isinstance(only, np.ndarray) else Success(only)


def _is_row(cell: object) -> bool:
    return isinstance(cell, list) or (isinstance(cell, np.ndarray) and cell.ndim > 0)


def _from_pandas(argument: str, series: Any) -> Outcome[Cells]:
    if isinstance(series.dtype, np.dtype) or series.dtype.name == "object":
        return _from_numpy(argument, series.to_numpy())
    if series.dtype.kind in "biuf":
        gaps = np.asarray(series.isna())
        return no_gaps(argument, gaps).bind(lambda _: _from_numpy(argument, series.to_numpy()))
    codes, distinct = series.factorize()
    return no_gaps(argument, codes < 0).map(lambda _: Dictionary(codes, distinct.tolist()))


def _from_polars(argument: str, series: Any) -> Outcome[Cells]:
    polars, dtype = sys.modules["polars"], series.dtype
    if series.null_count():
        return Failure(missing_at(argument, series.is_null().arg_max()))
    if type(dtype) in (polars.String, polars.Categorical, polars.Enum):
        text = series.cast(polars.String)
        distinct = text.unique()
        codes = text.cast(polars.Enum(distinct)).to_physical()
        return Success(Dictionary(codes.to_numpy(), distinct.to_list()))
    if dtype.is_nested() or has_128_bits(dtype):
        return _from_objects(argument, series.to_list())
    array = series.to_numpy()
    return _from_numpy(argument, in_utc(array) if getattr(dtype, "time_zone", None) else array)


def _from_arrow(argument: str, column: Any) -> Outcome[Cells]:
    types = sys.modules["pyarrow"].types
    if types.is_dictionary(column.type):  # Its dictionary may hold nulls, repeats or unused values.
        column = column.cast(column.type.value_type)
    if column.null_count:
        return Failure(missing_at(argument, column.is_null().index(True).as_py()))
    if types.is_string(column.type) or types.is_large_string(column.type):
        whole = column.combine_chunks() if hasattr(column, "chunks") else column
        encoded = whole.dictionary_encode()
        return Success(Dictionary(encoded.indices.to_numpy(), encoded.dictionary.to_pylist()))
    array = column.to_numpy(zero_copy_only=False)
    return _from_numpy(argument, in_utc(array) if getattr(column.type, "tz", None) else array)
