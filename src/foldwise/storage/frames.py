"""The containers of pandas, polars, Arrow and PyTorch, taken apart and put together again.

Loading imports nothing. A program that has not imported the library cannot use its containers,
and gets NumPy arrays. `Any` is the honest type here: these libraries are optional.
"""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from returns.result import Success

from foldwise.columns.cells import Dictionary, read_cells
from foldwise.columns.containers import is_from, is_records, is_table, table_columns
from foldwise.results import guarded
from foldwise.support.arrays import Array
from foldwise.support.precision import was_bfloat16

_CLASSES = {
    "pandas": ("Series", "DataFrame"),
    "polars": ("Series", "DataFrame"),
    "pyarrow": ("Array", "ChunkedArray", "Table", "RecordBatch"),
}


def library_of(value: object) -> str | None:
    """The library that a column or a table comes from, if it is one of the three."""
    return next((name for name, kinds in _CLASSES.items() if is_from(value, name, *kinds)), None)


def named_columns(value: Any) -> list[tuple[object, Any]]:
    """The name and the column, for each column of a table or a record array, or for a lone one."""
    if is_table(value) or is_records(value):
        return table_columns(value)
    return [(getattr(value, "name", None), value)]


def values_of(column: Any) -> Array | list[object]:
    """An array where NumPy has the column's own type, and otherwise Python's values."""
    if isinstance(column, np.ndarray):
        return column
    if library_of(column) == "pyarrow":
        gaps, listed = column.null_count, column.to_pylist
    elif library_of(column) == "polars":
        gaps, listed = column.null_count(), column.to_list
    else:
        # NumPy would make floats of whole numbers that have a gap among them.
        gaps = not isinstance(column.dtype, np.dtype) and np.any(sys.modules["pandas"].isna(column))
        listed = column.tolist
    kind = getattr(column, "type", None) or column.dtype
    zoned = getattr(kind, "tz", None) or getattr(kind, "time_zone", None)
    if "str" in str(kind).lower():
        return _shared_text(column) or list(listed())
    array = None if gaps or zoned or "128" in str(kind) else np.asarray(column)
    return array if array is not None and array.dtype.kind in "biufMm" else list(listed())


def _shared_text(column: object) -> list[object] | None:
    """One object for each distinct text, which is several times faster than one for each row."""
    cells = read_cells("column", column, Success).value_or(None)
    if not isinstance(cells, Dictionary):
        return None
    texts: list[object] = as_array(list(cells.values))[cells.codes].tolist()
    return texts


def rebuilt(library: str | None, table: bool, columns: list[Any], index: Any) -> object:
    """A column or a table from `[name, values]` pairs, in its library if that is in use."""
    module = sys.modules.get(library) if library in _CLASSES and library else None
    made = guarded("Rebuilding", lambda: module and _native(module, table, columns, index))
    native = made.value_or(None)  # A library may refuse cells that it once held as objects.
    return _in_numpy(table, columns) if native is None else native


def _native(module: Any, table: bool, columns: list[Any], index: Any) -> object:
    names = [name for name, _ in columns]
    if module.__name__ == "pyarrow":
        arrays = [module.array(values) for _, values in columns]
        return module.table(arrays, names=names) if table else arrays[0]
    if module.__name__ == "polars":
        series = [module.Series(name, values) for name, values in columns]
        return module.DataFrame(series) if table else series[0]
    series = [module.Series(values, name=name, dtype=_if_mixed(values)) for name, values in columns]
    made = module.concat(series, axis=1) if table else series[0]
    if table and names == list(range(len(names))):
        made.columns = module.RangeIndex(len(names))  # Columns that were never named.
    return made.set_axis(module.Index(index))


def _if_mixed(values: Array | list[object]) -> type | None:
    """The dtype that stops pandas from turning cells of several types into one."""
    return object if isinstance(values, list) and len(set(map(type, values))) > 1 else None


def _in_numpy(table: bool, columns: list[Any]) -> Array:
    names, arrays = [name for name, _ in columns], [as_array(values) for _, values in columns]
    if not table:
        return arrays[0]
    if names == list(range(len(names))):
        return np.column_stack(arrays)
    fields = [
        (str(name), each.dtype, each.shape[1:]) for name, each in zip(names, arrays, strict=True)
    ]
    return np.asarray(np.rec.fromarrays(arrays, dtype=fields))


def as_tensor(array: Array) -> object:
    """A PyTorch tensor in main memory, if PyTorch is in use."""
    torch = sys.modules.get("torch")
    if torch is None:
        return array
    return torch.asarray(array.copy(), dtype=torch.bfloat16 if was_bfloat16(array) else None)


def as_array(values: Array | list[object]) -> Array:
    """A flat array, whose cells stay the objects that they are."""
    return values if isinstance(values, np.ndarray) else np.fromiter(values, object, len(values))
