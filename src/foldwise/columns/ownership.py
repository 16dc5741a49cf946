"""Copying the cells of a column, so that nothing the caller does later can reach them.

`Any` is the honest type here: a cell may be anything.
"""

from __future__ import annotations

import copy
from collections.abc import Collection, Mapping, Set
from dataclasses import fields, is_dataclass
from datetime import date, timedelta
from enum import Enum
from numbers import Number
from typing import Any

import numpy as np

from foldwise.columns.sameness import is_hashable
from foldwise.results import guarded
from foldwise.support.arrays import Array
from foldwise.support.tensors import as_numpy, is_tensor, tensor_like

_IMMUTABLE = (str, bytes, Number, np.bool_, np.datetime64, date, timedelta, Enum, type(None))
_COMMONEST = frozenset({str, int, float, bool})


def all_immutable(cells: Collection[object]) -> bool:
    """Whether the cells need no copy, judging by their types alone."""
    kinds = set(map(type, cells))
    return kinds <= _COMMONEST or all(issubclass(kind, _IMMUTABLE) for kind in kinds)


def owned_array(array: Array) -> Array:
    """A copy of an array, and of any objects in it."""
    made = array.copy()
    for name in made.dtype.names or ():
        made[name] = owned_array(made[name])
    if made.dtype == object and not all_immutable(cells := made.ravel().tolist()):
        np.asarray(made).flat[:] = np.fromiter(map(owned, cells), object, len(cells))
    return made


def owned(cell: Any) -> Any:
    """An equal value of the same type that shares nothing mutable with this one.

    `copy.deepcopy` is many times slower, refuses a tensor that has a gradient, and would make a
    new label of an object that is equal only to itself. So what is hashable is kept as it is.
    """
    kind = type(cell)
    if kind in _COMMONEST:
        return cell
    if kind in (list, set, tuple, frozenset):
        return kind(cell if all_immutable(cell) else map(owned, cell))
    if kind is dict:
        return cell.copy() if all_immutable(cell.values()) else _refilled(cell.copy())
    if isinstance(cell, np.ndarray) and cell is not np.ma.masked:
        return owned_array(cell)
    if is_tensor(cell):
        return tensor_like(cell, as_numpy(cell).copy())
    return cell if is_hashable(cell) else _owned_object(cell)


def _owned_object(cell: Any) -> Any:
    if isinstance(cell, Mapping):
        return _refilled(copy.copy(cell) if isinstance(cell, dict) else dict(cell))
    if isinstance(cell, Set) and not isinstance(cell, set):
        return owned(set(cell))
    if not is_dataclass(cell):
        return guarded("Copying", lambda: copy.deepcopy(cell)).value_or(cell)
    record = copy.copy(cell)
    for field in fields(cell):
        object.__setattr__(record, field.name, owned(getattr(cell, field.name, None)))
    return record


def _refilled(mapping: dict[Any, Any]) -> dict[Any, Any]:
    for key, value in list(mapping.items()):
        mapping[key] = owned(value)
    return mapping
