"""Numbering the distinct values of an array without sorting its rows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from enum import Enum
from itertools import count
from typing import Any, TypeVar

import numpy as np

from foldwise.columns.sameness import by_identity
from foldwise.support.arrays import Array, Indices

H = TypeVar("H", bound=Hashable)

_SAMPLE = 1024


def encode(keys: Array) -> tuple[Indices, Array]:
    """The distinct keys in ascending order, and before them each row's position among those."""
    if not len(keys):
        return np.empty(0, np.intp), keys
    if keys.dtype.kind in "iu" and int(keys.max()) - int(keys.min()) <= len(keys):
        return _by_table(keys)
    # Labels are few, so a sample meets nearly all of them, and only the rest need sorting.
    distinct = np.unique(keys[:: max(1, len(keys) // _SAMPLE)])
    if len(distinct) > _SAMPLE // 2:
        distinct, codes = np.unique(keys, return_inverse=True)
        return codes, distinct
    codes = _positions(distinct, keys)
    unmet = distinct.take(codes) != keys
    if unmet.any():
        distinct = np.union1d(distinct, keys[unmet])
        codes = _positions(distinct, keys)
    return codes, distinct


def _by_table(keys: Array) -> tuple[Indices, Array]:
    wide = keys if keys.itemsize == 8 else keys.astype(np.int64)
    lowest = wide.min()
    offsets = (wide - lowest).astype(np.intp, copy=False)
    present = np.bincount(offsets) > 0
    distinct = np.flatnonzero(present).astype(wide.dtype) + lowest
    return offsets if present.all() else (np.cumsum(present) - 1).take(offsets), distinct


def _positions(distinct: Array, keys: Array) -> Indices:
    if len(distinct) > 16:
        return np.searchsorted(distinct[:-1], keys)
    # Among so few, a vector comparison with each beats a binary search for every row.
    codes = np.zeros(len(keys), np.uint8)
    for boundary in distinct[1:]:
        codes += keys >= boundary
    return codes.astype(np.intp)


def encode_objects(cells: Collection[H]) -> tuple[Indices, list[H]]:
    """As `encode`, in the order in which they first come. It raises on one that has no hash."""
    code_of: dict[H, int] = defaultdict(count().__next__)
    return np.fromiter(map(code_of.__getitem__, cells), np.intp, len(cells)), list(code_of)


def first_rows(codes: Array, size: int) -> Indices:
    """The first row that holds each code, or the number of rows for a code that none holds."""
    rows = np.full(size, len(codes), np.intp)
    np.minimum.at(rows, codes, np.arange(len(codes)))
    return rows


def in_order(labels: Iterable[H]) -> tuple[H, ...]:
    """The distinct labels in an order that does not depend on the rows that they came from."""
    label_of = by_identity(labels)
    return tuple(map(label_of.__getitem__, _sorted(list(label_of))))


def _sorted(values: list[Any]) -> list[Any]:  # Any: whether they sort is found by trying.
    """Enum members keep the order of their class. Sets compare by inclusion, so go by spelling."""
    if values and isinstance(values[0], Enum):
        place = {member: position for position, member in enumerate(type(values[0]))}
        return sorted(values, key=lambda member: (place.get(member, len(place)), repr(member)))
    if all(isinstance(value, frozenset) for value in values):
        return sorted(values, key=lambda members: sorted(map(repr, members)))
    try:
        return sorted(values)
    except TypeError:
        return sorted(values, key=repr)
