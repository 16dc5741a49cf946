"""Whether what a file holds has the types and the sizes that the rest of foldwise relies on.

Checksums catch damage, but anyone can rewrite them. What is unsound raises, and `read_archive`
returns that as a failure. `Any` is the honest type here: this is outside data.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import cache
from numbers import Integral, Real
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.item_values import ItemValues
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import Labels
from foldwise.columns.logits import LogProbabilities
from foldwise.columns.rows import count_rows, has_rows
from foldwise.estimates import Interval
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.traits import Traits
from foldwise.support.arrays import Array

A = TypeVar("A")

_hints: Callable[[type], Mapping[str, object]] = cache(get_type_hints)
# A user's own trainer fills in `chosen`, and nothing relies on its type. No `exception` is stored.
_UNCHECKED = ("chosen", "exception")


def require(condition: object, what: str) -> None:
    """Raise unless this holds of `what`."""
    if not condition:
        raise ValueError(f"wrong type or size of {what}")


def typed(what: str, value: Any, hint: object) -> Any:
    """The value, if it is of this type."""
    require(_is_of(value, hint), what)
    return value


def sound(record: Any) -> Any:
    """The record, if its fields are of the types that it declares, and fit each other."""
    name, hints = type(record).__name__, _hints(type(record))
    for field in fields(record):
        if field.name not in _UNCHECKED:
            typed(f"{name}.{field.name}", getattr(record, field.name), hints[field.name])
    require(_fits_together(record), name)
    return record


def with_rows(what: str, column: A, rows: int) -> A:
    """The value, if it has this many rows or is no column at all, as a prediction need not be."""
    require(not has_rows(column) or count_rows(what, column).unwrap() == rows, what)
    return column


def are_positions(array: Array, size: int) -> bool:
    """Whether these are whole numbers from 0 to `size - 1`."""
    return array.dtype.kind in "biu" and bool(((array >= 0) & (array < size)).all())


def _is_of(value: Any, hint: Any) -> bool:
    kind, arguments = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        return any(_is_of(value, each) for each in arguments)
    if kind is Literal:
        return isinstance(value, str)  # One that is not allowed is refused where it is used.
    if kind in (int, float):
        is_number = isinstance(value, Integral if kind is int else Real)
        return is_number and not isinstance(value, bool) and not math.isnan(value)
    if kind is bool:
        return isinstance(value, bool | np.bool_)
    if kind is tuple:
        return isinstance(value, tuple | list) and _are_of(value, arguments)
    if hasattr(kind, "__value__"):  # An alias, as NumPy's NDArray may be.
        return _is_of(value, kind.__value__)
    return kind is Any or isinstance(kind, TypeVar) or isinstance(value, kind)


def _are_of(values: Sequence[object], hints: tuple[object, ...]) -> bool:
    if hints[-1] is ...:
        return isinstance(hints[0], TypeVar) or all(_is_of(each, hints[0]) for each in values)
    return len(values) == len(hints) and all(map(_is_of, values, hints))


def _fits_together(it: object) -> bool:
    match it:
        case Labels(keys, names):
            hash(tuple(names or ()))  # It raises on what can be no label.
            return keys.ndim == 1 and (names is None or are_positions(keys, len(names)))
        case ClassScores():
            logs = it.logs if isinstance(it, LogProbabilities) else it.matrix
            return _is_scored(it) and (logs.shape, logs.dtype.kind in "biuf") == (
                it.matrix.shape,
                True,
            )
        case LabelSets(starts, members):
            hash(tuple(it.declared))
            return _cuts(starts, len(members)) and (
                not isinstance(it, LabelScores) or _is_scored(it)
            )
        case ItemValues(starts, items, values, queries):
            sizes = values.shape == (len(items),) and len(starts) == len(queries) + 1
            is_sound = values.dtype.kind in "biuf" and (not it.skips or (values <= -1).all())
            return bool(sizes and is_sound and _cuts(starts, len(items)))
        case Score(value):
            return math.isfinite(value)
        case Traits():
            return it.bounds[0] <= it.bounds[1]
        case Interval():
            return it.low <= it.high and 0 < it.level < 1
        case _:
            return True


def _is_scored(it: ClassScores[object] | LabelScores[object]) -> bool:
    hash(tuple(it.classes))
    return it.matrix.dtype.kind in "biuf" and it.matrix.shape == (len(it), len(it.classes))


def _cuts(starts: Array, size: int) -> bool:
    """Whether these cut that many members into runs."""
    ends = starts.ndim == 1 and starts.dtype.kind in "iu" and (starts[0], starts[-1]) == (0, size)
    return bool(ends and (starts[:-1] <= starts[1:]).all())
