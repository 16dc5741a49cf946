"""Opening the containers that columns arrive in, without importing the libraries that make them.

`Any` is the honest type here: this is the edge, and pandas, polars and PyArrow are optional.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

import numpy as np
from returns.result import Failure, Success

from foldwise.problems import BadColumn, BadValue, Problem
from foldwise.results import OK, Outcome, attempt
from foldwise.support.arrays import Array, Mask, first_true

A = TypeVar("A")


@dataclass(frozen=True)
class Dictionary:
    """A column stored as its distinct values and, for each row, the position of one of them."""

    codes: Array
    values: Sequence[object]


Cells: TypeAlias = Array | Dictionary | Sequence[object]
"""A flat array of one native dtype, a dictionary, or Python objects that are yet to be checked."""


def is_from(value: object, library: str, *names: str) -> bool:
    """Whether the value is one of a library's classes. It cannot be if that was never imported."""
    module = sys.modules.get(library)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in names))


def is_table(value: object) -> bool:
    """Whether the value is a pandas, polars or Arrow table."""
    return (
        is_from(value, "pandas", "DataFrame")
        or is_from(value, "polars", "DataFrame")
        or is_from(value, "pyarrow", "Table", "RecordBatch")
    )


def is_sparse(value: object) -> bool:
    """Whether the value is a SciPy sparse matrix or array."""
    return is_from(value, "scipy.sparse", "spmatrix", "sparray")


def table_columns(table: Any) -> list[tuple[object, object]]:
    """The name and the column, for each column of a table."""
    if is_from(table, "pandas", "DataFrame"):
        return list(table.items())
    if is_from(table, "polars", "DataFrame"):
        return [(column.name, column) for column in table.get_columns()]
    return list(zip(table.column_names, table.columns, strict=True))


def a_kind(value: object) -> str:
    """The type of a value, for a sentence: "a set", "an int"."""
    name = type(value).__name__
    return f"an {name}" if name[0].lower() in "aeio" else f"a {name}"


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
    return attempt(f"Reading {argument}", lambda: _opened(argument, values).bind(parse))


def _opened(argument: str, values: Any) -> Outcome[Cells]:
    if isinstance(values, np.ndarray):
        return _from_numpy(argument, values)
    if is_from(values, "pandas", "Series", "Index", "Categorical"):
        return _from_pandas(argument, values)
    if is_from(values, "polars", "Series"):
        return _from_polars(argument, values)
    if is_from(values, "pyarrow", "Array", "ChunkedArray"):
        return _from_arrow(argument, values)
    if is_table(values):
        columns = table_columns(values)
        only = len(columns) == 1
        return _opened(argument, columns[0][1]) if only else _not_flat(argument, values.shape)
    if hasattr(values, "__array__"):
        return _from_numpy(argument, np.asarray(values))
    if not is_sequence(values):
        advice = "pass a list, a tuple, an array or a Series, with one value a row"
        return Failure(BadColumn(argument, f"is {a_kind(values)}, not a column; {advice}"))
    return _from_objects(argument, values if isinstance(values, list | tuple) else list(values))


def is_sequence(values: object) -> bool:
    """Whether the value has rows in an order. Text, sets, mappings and iterators do not."""
    if isinstance(values, str | bytes | bytearray | Mapping | Set | type) or is_sparse(values):
        return False
    return hasattr(values, "__len__") and hasattr(values, "__iter__")


def _not_flat(argument: str, shape: object) -> Outcome[Cells]:
    advice = (
        "pass one value a row, or wrap a matrix with probabilities(), class_scores() "
        "or label_sets()"
    )
    return Failure(BadColumn(argument, f"has shape {shape}, which is not a column; {advice}"))


def _from_numpy(argument: str, array: Array) -> Outcome[Cells]:
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        return _not_flat(argument, array.shape)
    flat = np.asarray(array).reshape(len(array))
    masked = isinstance(array, np.ma.MaskedArray)
    checked = no_gaps(argument, np.ma.getmaskarray(array).ravel()) if masked else OK
    if flat.dtype.kind in "biufUMm":
        return checked.map(lambda _: flat)
    return checked.bind(lambda _: _from_objects(argument, flat.tolist()))


def _from_objects(argument: str, cells: Sequence[Any]) -> Outcome[Cells]:
    """A tuple may be a label, but a list or an array inside a column is a second dimension."""
    if not cells or not _is_row(cells[0]):
        return Success(cells)
    for row, cell in enumerate(cells):
        if not _is_row(cell) or len(cell) != 1:
            return _not_flat(argument, f"({len(cells)}, ...) with row {row} not a single value")
    return Success([cell[0] for cell in cells])


def _is_row(cell: object) -> bool:
    return isinstance(cell, list) or (isinstance(cell, np.ndarray) and cell.ndim > 0)


def _from_pandas(argument: str, series: Any) -> Outcome[Cells]:
    if isinstance(series.dtype, np.dtype):
        return _from_numpy(argument, series.to_numpy())
    if series.dtype.kind in "biuf":
        gaps = np.asarray(series.isna())
        return no_gaps(argument, gaps).bind(lambda _: _from_numpy(argument, series.to_numpy()))
    codes, distinct = series.factorize()
    return no_gaps(argument, codes < 0).map(lambda _: Dictionary(codes, distinct.tolist()))


def _from_polars(argument: str, series: Any) -> Outcome[Cells]:
    polars = sys.modules["polars"]
    if series.null_count():
        return Failure(missing_at(argument, series.is_null().arg_max()))
    if series.dtype in (polars.String, polars.Categorical, polars.Enum):
        text = series.cast(polars.String)
        distinct = text.unique()
        codes = text.cast(polars.Enum(distinct)).to_physical()
        return Success(Dictionary(codes.to_numpy(), distinct.to_list()))
    if series.dtype.is_nested() or str(series.dtype).endswith("Int128"):
        return _from_objects(argument, series.to_list())
    return _from_numpy(argument, series.to_numpy())


def _from_arrow(argument: str, array: Any) -> Outcome[Cells]:
    types = sys.modules["pyarrow"].types
    if types.is_dictionary(array.type):  # Its dictionary may hold nulls, repeats or unused values.
        array = array.cast(array.type.value_type)
    if array.null_count:
        return Failure(missing_at(argument, array.is_null().index(True).as_py()))
    if types.is_string(array.type) or types.is_large_string(array.type):
        whole = array.combine_chunks() if hasattr(array, "chunks") else array
        encoded = whole.dictionary_encode()
        return Success(Dictionary(encoded.indices.to_numpy(), encoded.dictionary.to_pylist()))
    return _from_numpy(argument, array.to_numpy(zero_copy_only=False))
