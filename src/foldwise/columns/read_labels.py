"""Parsing outside data as labels."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, overload

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.boxes import types_of
from foldwise.columns.cells import Cells, Dictionary, is_missing, missing_at, read_cells
from foldwise.columns.column import Column
from foldwise.columns.encoding import encode, encode_objects, first_rows
from foldwise.columns.instants import with_zone
from foldwise.columns.labels import Labels, as_whole_number, kind_of, plain, recoded
from foldwise.columns.sameness import distinct, identities, is_hashable
from foldwise.problems import BadLabel, BadValue, EmptyInput, Problem, shown
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Array, first_true
from foldwise.support.records import OnDemand

T = TypeVar("T")

_ALWAYS_SOUND: tuple[set[type], ...] = ({str}, {int}, set())


@overload
def read_labels(argument: str, values: Column[T]) -> Outcome[Labels[T]]: ...
@overload
def read_labels(argument: str, values: object) -> Outcome[Labels[object]]: ...
def read_labels(argument: str, values: object) -> Outcome[Labels[Any]]:
    """A column as labels: hashable, all of one kind, none missing and none a fraction."""
    if (labels := already_read(values)) is not None:
        return Success(labels)
    return read_cells(argument, values, lambda cells: parse_labels(argument, cells))


def already_read(values: object) -> Labels[Any] | None:  # Any: as the caller's column holds.
    """The labels of a column of our own, such as `ClassScores`."""
    if OnDemand not in type(values).__mro__:  # As `isinstance`, which is slow on an abstract class.
        return None
    labels = getattr(values, "_labels", values)
    return labels if isinstance(labels, Labels) else None


def read_classes(classes: Column[T]) -> Outcome[tuple[T, ...]]:
    """Declared classes: at least one label, and none twice."""
    return read_labels("classes", classes).map(tuple).bind(_each_once)


def same_kind(argument: str, label: Hashable, reference: str, other: object) -> Outcome[None]:
    """Fail if `label` is of another kind than `other`, which comes from `reference`."""
    if kind_of(label) == kind_of(other):
        return OK
    reason = (
        f"is {kind_of(label)}, but {shown(other)} in {reference} is {kind_of(other)}; "
        "use one kind of label throughout"
    )
    return Failure(BadLabel(argument, label, reason))


def flaw_in_label(label: object) -> str | None:
    """Why this value cannot be a label, if it cannot."""
    return None if type(label) in (int, str) else _flaw(plain(label))


def _flaw(label: object) -> str | None:
    if is_missing(label):
        return "is missing"
    if not is_hashable(label):
        return (
            f"is {shown(label)}, which is not hashable and so cannot be a label; "
            "sets of labels go to the multilabel metrics"
        )
    if _is_hashed_by_address(label):
        return (
            f"is {shown(label)}, which is compared by value but hashed by identity, so equal ones "
            "would count as different labels; convert it to a number or to text"
        )
    if kind_of(label) == "a number" and as_whole_number(label) is None:
        return (
            f"is {shown(label)}, which is not a whole number: these look like scores or "
            "measurements, not labels; cut them at a threshold, or use a metric that takes them"
        )
    return None


def _is_hashed_by_address(label: object) -> bool:
    if type(label) in (int, str):
        return False
    if isinstance(label, tuple | frozenset):
        return any(map(_is_hashed_by_address, label))
    if is_dataclass(label) and type(label).__hash__ is not object.__hash__:
        hashed = (getattr(label, each.name) for each in fields(label) if each.compare)
        return any(_is_hashed_by_address(each) for each in hashed if isinstance(each, Hashable))
    by_value = type(label).__eq__ is not object.__eq__ and not isinstance(
        label, type | float | None
    )
    return by_value and hash(label) in (id(label), object.__hash__(label))


def _each_once(classes: tuple[T, ...]) -> Outcome[tuple[T, ...]]:
    seen: set[object] = set()
    for label, identity in zip(classes, identities(classes), strict=True):
        if identity in seen:
            return Failure(BadLabel("classes", label, "is listed twice; name each class once"))
        seen.add(identity)
    return Success(classes) if classes else Failure(EmptyInput("classes"))


def parse_labels(argument: str, cells: Cells) -> Outcome[Labels[object]]:
    """An opened column as labels."""
    if isinstance(cells, Dictionary):
        return _checked(argument, cells.codes, cells.values)
    if not isinstance(cells, np.ndarray):
        return _from_objects(argument, cells)
    if cells.dtype.kind in "biuU":
        return Success(Labels(cells))
    row = first_true(_unfit(cells))
    if row is not None:
        return Failure(_bad_label(argument, row, plain(cells[row])))
    codes, used = encode(cells)
    names = used.tolist() if cells.dtype.kind == "f" else with_zone(used, cells)
    return Success(Labels(codes, tuple(names)))


def _unfit(array: Array) -> Array:
    """The rows of an array of floats or of times that cannot be labels."""
    if array.dtype.kind != "f":
        return np.asarray(np.isnat(array))
    with np.errstate(invalid="ignore"):
        return np.asarray((np.trunc(array) != array) | np.isinf(array))


def _from_objects(argument: str, cells: Sequence[object]) -> Outcome[Labels[object]]:
    try:
        codes, values = encode_objects(cells)
    except TypeError:
        row = next((row for row, cell in enumerate(cells) if flaw_in_label(cell)), None)
        if row is None:  # What could not be hashed was only the box round a label.
            return _from_objects(argument, list(map(plain, cells)))
        return Failure(_bad_label(argument, row, cells[row]))
    return _checked(argument, codes, values)


def _checked(argument: str, codes: Array, values: Sequence[object]) -> Outcome[Labels[object]]:
    """Check each distinct value, not each row; look for the row only if one is at fault."""
    if types_of(values) in _ALWAYS_SOUND:
        return Success(Labels(codes, tuple(values)))
    names = tuple(map(plain, values))
    first = names[codes[0]]
    faulty = [] if types_of(names) in _ALWAYS_SOUND else _faults(names, kind_of(first))
    if not any(faulty):
        classes = distinct(names)  # Two spellings of one date have had a code each.
        return Success(Labels(recoded(codes, names, classes), classes))
    row = int(first_rows(codes, len(names))[faulty].min())
    label = names[codes[row]]
    if flaw_in_label(label):
        return Failure(_bad_label(argument, row, label))
    reason = (
        f"is {shown(label)}, {kind_of(label)}, but row 0 is {shown(first)}, {kind_of(first)}; "
        "use one kind of label throughout"
    )
    return Failure(BadValue(argument, row, reason))


def _faults(names: Sequence[object], kind: str) -> list[bool]:
    return [bool(_flaw(name)) or kind_of(name) != kind for name in names]


def _bad_label(argument: str, row: int, label: object) -> Problem:
    if is_missing(label):
        return missing_at(argument, row)
    return BadValue(argument, row, str(flaw_in_label(label)))
