"""Cells that box their value, as the 0-d tensors that `list(batch)` makes do.

A box must be opened before it is compared: two tensors that hold 1 are equal, yet hash apart.
`Any` is the honest type here: boxes share no base class.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from operator import countOf
from typing import Any

import numpy as np

from foldwise.support.arrays import Array
from foldwise.support.precision import was_bfloat16
from foldwise.support.tensors import as_numpy

_DTYPES: dict[type, type] = {bool: np.bool_, int: np.int64, float: np.float64}


def types_of(cells: Sequence[object]) -> set[type]:
    """The types among some cells. Counting the first one's is quicker than collecting them."""
    if len(cells) and countOf(map(type, cells), type(cells[0])) == len(cells):
        return {type(cells[0])}
    return set(map(type, cells))


def is_box_type(kind: type) -> bool:
    """Arrays of any library, and Arrow's scalars. A masked array keeps its mask by staying shut."""
    if issubclass(kind, np.generic | np.ma.MaskedArray):
        return kind.__name__ == "bfloat16"  # The scalar that JAX adds to NumPy.
    if issubclass(kind, Enum):  # It is slow to say that it lacks an attribute.
        return False
    return any(hasattr(kind, each) for each in ("__array__", "__dlpack__", "as_py"))


def contents(box: Any) -> Any:
    """What a box holds: a scalar, or else a NumPy array."""
    return _scalar_if_alone(_opened(box))


def unboxed(cells: Sequence[Any]) -> Sequence[Any] | Array:
    """The cells out of their boxes: as one array, if all are numbers or arrays of one type."""
    if cells and type(cells[0]) is str:  # Only labels are text, and those are checked one by one.
        return cells
    kinds = types_of(cells)
    if len(kinds) == 1 and (dtype := _DTYPES.get(type(cells[0]))):
        with suppress(OverflowError):  # Python's integers have no greatest.
            return np.fromiter(cells, dtype, len(cells))
    boxes = set(filter(is_box_type, kinds))
    if not boxes:
        return cells
    opened = [_opened(cell) if type(cell) in boxes else cell for cell in cells]
    forms = set(map(_form, opened))
    if len(forms) == 1 and None not in forms:
        return np.array(opened, opened[0].dtype)
    return list(map(_scalar_if_alone, opened))


def _opened(box: Any) -> Any:
    return box.as_py() if hasattr(box, "as_py") else as_numpy(box)


def _scalar_if_alone(value: Any) -> Any:
    return value[()] if type(value) is np.ndarray else value


def _form(value: object) -> object:
    if type(value) is not np.ndarray or value.dtype == object:
        return None
    return value.shape, value.dtype, was_bfloat16(value)
