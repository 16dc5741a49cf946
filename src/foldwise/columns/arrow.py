"""Arrow data, put in a form that PyArrow can compute with.

`Any` is the honest type here: PyArrow is optional.
"""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Any

ARROW_PROTOCOLS = ("__arrow_c_stream__", "__arrow_c_array__")


def from_arrow_protocol(value: Any) -> Any:
    """A table or a column from any library that exports Arrow's C interface."""
    pyarrow = import_module("pyarrow")
    streams = hasattr(value, "__arrow_c_stream__")
    column = pyarrow.chunked_array(value if streams else [pyarrow.array(value)])
    if not pyarrow.types.is_struct(column.type):
        return column
    # The interface has no tables: one travels as a column of structs.
    return pyarrow.table(column.flatten(), [field.name for field in column.type])


def without_views(data: Any) -> Any:
    """The same table or column with ordinary text and bytes in place of the view types.

    polars exports those, and PyArrow can neither take rows from them nor fill their gaps.
    """
    if not hasattr(data, "schema"):
        return data.cast(_ordinary(data.type)) if _has_view(data.type) else data
    if not any(map(_has_view, data.schema.types)):
        return data
    fields = map(_ordinary_field, data.schema)
    return data.cast(sys.modules["pyarrow"].schema(fields, data.schema.metadata))


def _has_view(kind: Any) -> bool:
    return "_view" in str(kind)


def _ordinary_field(field: Any) -> Any:
    return field.with_type(_ordinary(field.type))


def _ordinary(kind: Any) -> Any:
    pyarrow = sys.modules["pyarrow"]
    match str(kind).partition("<")[0]:
        case "string_view":
            return pyarrow.large_string()
        case "binary_view":
            return pyarrow.large_binary()
        case "dictionary":
            return pyarrow.dictionary(kind.index_type, _ordinary(kind.value_type), kind.ordered)
        case "struct":
            return pyarrow.struct(map(_ordinary_field, kind))
        case "fixed_size_list":
            return pyarrow.list_(_ordinary_field(kind.value_field), kind.list_size)
        case "list" | "large_list" if _has_view(kind):
            return pyarrow.large_list(_ordinary_field(kind.value_field))
        case _:
            return kind
