"""Recognising the containers that data arrives in, without importing the libraries that make them.

A container is of a kind that we know, or it is converted to one by a standard protocol, or it is
refused. Being iterable is not enough: a data frame iterates over the names of its columns.

`Any` is the honest type here: this is the edge, and pandas, polars and PyArrow are optional.
"""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence, Set, ValuesView
from functools import lru_cache
from typing import Any

import numpy as np
from returns.result import Failure

from foldwise.columns.arrow import ARROW_PROTOCOLS, from_arrow_protocol, without_views
from foldwise.problems import BadColumn, a_kind
from foldwise.results import Outcome, guarded
from foldwise.support.tensors import as_numpy, is_tensor

_PLAIN = (list, tuple, np.ndarray)
_NO_ORDERED_ROWS = (str, bytes, bytearray, Mapping, Set, type, np.generic)
_WAYS_TO_RUN = ("compute", "collect", "execute", "read_all")


def is_from(value: object, library: str, *names: str) -> bool:
    """Whether the value is one of a library's classes. It cannot be if that was never imported."""
    kind: type = type(value)
    return _descends_from(kind, library, names)


@lru_cache(maxsize=1024)
def _descends_from(kind: type, library: str, names: tuple[str, ...]) -> bool:
    module = sys.modules.get(library)
    return module is not None and issubclass(kind, tuple(getattr(module, name) for name in names))


def is_pandas(value: object) -> bool:
    """Whether the value is a pandas table or column."""
    return is_from(value, "pandas", "DataFrame", "Series", "Index") or is_from(
        value, "pandas.api.extensions", "ExtensionArray"
    )


def is_polars(value: object) -> bool:
    """Whether the value is a polars table or column."""
    return is_from(value, "polars", "DataFrame", "Series")


def is_arrow(value: object) -> bool:
    """Whether the value is an Arrow table or column."""
    return is_from(value, "pyarrow", "Table", "RecordBatch", "Array", "ChunkedArray")


def is_narwhals(value: object) -> bool:
    """Whether the value is a narwhals wrapper of a table or column."""
    return is_from(value, "narwhals", "DataFrame", "Series")


def is_table(value: object) -> bool:
    """Whether the value is a pandas, polars or Arrow table."""
    return (
        is_from(value, "pandas", "DataFrame")
        or is_from(value, "polars", "DataFrame")
        or is_from(value, "pyarrow", "Table", "RecordBatch")
    )


def is_records(value: object) -> bool:
    """Whether the value is a NumPy array with named fields, which is read as a table."""
    return isinstance(value, np.ndarray) and value.ndim == 1 and bool(value.dtype.names)


def is_sparse(value: object) -> bool:
    """Whether the value is a SciPy sparse matrix or array."""
    return is_from(value, "scipy.sparse", "spmatrix", "sparray")


def is_sequence(value: object) -> bool:
    """Whether the value is dense, and has rows in an order that `native` can get at."""
    if isinstance(value, _PLAIN) or is_pandas(value) or is_polars(value) or is_arrow(value):
        return True
    if isinstance(value, _NO_ORDERED_ROWS) or is_sparse(value) or _is_lazy(value):
        return False
    protocols = ("__array__", "__dlpack__", *ARROW_PROTOCOLS)
    return any(hasattr(type(value), each) for each in protocols) or _is_python_column(value)


def recognised(argument: str, value: object, otherwise: str) -> Outcome[Any]:
    """The value as `native` gives it. `otherwise` ends the sentence that refuses it."""
    if is_sequence(value):
        return guarded(f"Reading {argument}", lambda: native(value))
    return Failure(unrecognised(argument, value, otherwise))


def unrecognised(argument: str, value: object, otherwise: str) -> BadColumn:
    """The problem of a value that is not `is_sequence`."""
    if _is_lazy(value):
        otherwise = "which is lazy; compute it first, as with .compute() or .collect()"
    elif isinstance(value, Mapping):
        otherwise = (
            "not a column; list the values of every column by the same keys, as in "
            f"[{argument}[key] for key in keys]"
        )
    return BadColumn(argument, f"is {a_kind(value)}, {otherwise}")


def native(value: Any) -> Any:
    """The same rows in a list, a tuple, or a container of NumPy, pandas, polars or Arrow.

    A value that is not `is_sequence`, such as a sparse matrix, is left as it is.
    """
    if isinstance(value, np.ndarray):
        return as_numpy(value) if value.dtype.kind == "V" and not value.dtype.names else value
    if isinstance(value, list | tuple) or is_pandas(value):
        return value
    if is_polars(value):
        return _within_64_bits(value)
    if is_arrow(value):
        return without_views(value)
    return _converted(value) if is_sequence(value) else value


def table_columns(table: Any) -> list[tuple[object, object]]:
    """The name and the column, for each column of a table."""
    if is_records(table):
        return [(name, table[name]) for name in table.dtype.names]
    if is_from(table, "pandas", "DataFrame"):
        return list(table.items())
    if is_from(table, "polars", "DataFrame"):
        return [(column.name, column) for column in table.get_columns()]
    return list(zip(table.column_names, table.columns, strict=True))


def _converted(value: Any) -> Any:
    """The protocols that keep the names of columns come before those that lose them."""
    if is_narwhals(value):
        return native(value.to_native())
    if is_tensor(value):
        return as_numpy(value)
    is_frame, is_array = hasattr(value, "columns"), hasattr(value, "__array__")
    if is_frame and (frame := _through_narwhals(value)) is not None:
        return frame
    if (is_frame or not is_array) and any(hasattr(value, each) for each in ARROW_PROTOCOLS):
        return without_views(from_arrow_protocol(value))
    if is_array:
        return as_numpy(value)
    rows = list(value)
    if len(rows) != len(value):
        raise ValueError(f"it has {len(value)} rows, but iterates over {len(rows)} items")
    return rows


def _through_narwhals(frame: Any) -> Any:
    import narwhals

    wrapped = narwhals.from_native(frame, eager_only=True, pass_through=True)
    return wrapped.to_pandas() if isinstance(wrapped, narwhals.DataFrame) else None


def _is_python_column(value: object) -> bool:
    """A sequence, or a class of the caller's that looks like a `Column` and not like a table."""
    if isinstance(value, Sequence | ValuesView):
        return True
    methods = all(hasattr(value, each) for each in ("__len__", "__iter__", "__getitem__"))
    return methods and not any(hasattr(value, each) for each in ("columns", "keys"))


def _is_lazy(value: object) -> bool:
    """A query or a stream. A Dask array or series is not one: `__array__` gives its rows."""
    kind = type(value)
    if isinstance(value, Sequence) or hasattr(kind, "__array_priority__"):
        return False
    is_series = hasattr(kind, "__array__") and getattr(value, "ndim", None) == 1
    return any(hasattr(kind, each) for each in _WAYS_TO_RUN) and not is_series


def _within_64_bits(data: Any) -> Any:
    """NumPy has no 128-bit integers, but those of polars nearly always fit in 64."""
    polars = sys.modules["polars"]
    if isinstance(data, polars.DataFrame):
        wide = [name for name, dtype in data.schema.items() if has_128_bits(dtype)]
        return data.with_columns(_within_64_bits(data[name]) for name in wide) if wide else data
    if not has_128_bits(data.dtype):
        return data
    narrow = data.cast(polars.Int64, strict=False)
    return narrow if narrow.null_count() == data.null_count() else data


def has_128_bits(dtype: object) -> bool:
    """Whether a polars dtype is of integers that are too wide for NumPy."""
    return type(dtype).__name__.endswith("Int128")
