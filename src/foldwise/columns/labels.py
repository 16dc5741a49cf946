"""A checked column of labels, and what can be asked of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from numbers import Number
from operator import is_
from typing import Any, TypeVar, cast

import numpy as np

from foldwise.columns.boxes import contents, is_box_type
from foldwise.columns.encoding import encode, in_order
from foldwise.columns.instants import instant_of
from foldwise.columns.sameness import distinct, identities, identity_of, places_of
from foldwise.problems import a_kind, listed
from foldwise.results import guarded
from foldwise.support.arrays import Array, Indices, Mask, blocks
from foldwise.support.records import OnDemand

T_co = TypeVar("T_co", covariant=True)

_SMALL, _LONGEST_PADDED = 256, 32
_NUMBERS = (np.bool_, Number)


@dataclass(frozen=True, eq=False, repr=False)
class Labels(OnDemand[T_co]):
    """Labels of one kind, with none missing.

    An array of integers, bools or text is its own `keys`, uncopied, and has no `names`. Anything
    else is stored as positions in `names`, which need not all be used.
    """

    keys: Array
    names: tuple[T_co, ...] | None = None

    def __len__(self) -> int:
        return len(self.keys)

    def _item(self, position: int) -> T_co:
        key = self.keys.item(position)
        return cast("T_co", key) if self.names is None else self.names[key]  # Keys are the labels.

    def __iter__(self) -> Iterator[T_co]:
        keys = self.keys.tolist()
        return iter(keys) if self.names is None else map(self.names.__getitem__, keys)

    def __array__(self, dtype: None = None, copy: None = None) -> Array:
        if self.names is None:
            return np.array(self.keys, dtype)
        codes, names = self.coded()
        return np.asarray(as_array(names).take(codes), dtype)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Labels | list | tuple) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Labels({listed(self[:9])})"

    def take(self, rows: Indices, /) -> Labels[T_co]:
        return replace(self, keys=self.keys.take(rows))

    def _find(self, label: object) -> tuple[Array, object | None]:
        """An array with an entry a row, and this label's entry, or `None` if no row can have it."""
        if self.names is None:
            return self.keys, self._key_of(plain(label))
        codes, names = self.coded()
        return codes, place_of(label, names)

    def _key_of(self, label: object) -> object | None:
        if self.keys.dtype.kind == "U":
            # The plain text of a str subclass: NumPy would compare an Enum member by its name.
            # It would also ignore a closing NUL, which no text in an array has.
            return str.__str__(label) if isinstance(label, str) and label[-1:] != "\0" else None
        whole = as_whole_number(label)
        if self.keys.dtype == bool:
            return bool(whole) if whole in (0, 1) else None
        return whole

    def matches(self, label: object) -> Mask:
        """Which rows have this label."""
        keys, key = self._find(label)
        return np.zeros(len(self), bool) if key is None else np.equal(keys, cast("int", key))

    def holds(self, label: object) -> bool:
        """Whether any row has this label. It seldom needs to look past the first block."""
        keys, key = self._find(label)
        return key is not None and any(
            np.count_nonzero(keys[rows] == key) for rows in blocks(len(self))
        )

    def coded(self) -> tuple[Array, tuple[T_co, ...]]:
        """Codes, and the labels that they stand for, of which some may be in no row."""
        if self.names is not None and len(self.names) <= max(len(self), _SMALL):
            return self.keys, self.names
        codes: Array
        names: Any  # Any: the keys are the labels, so their Python values are of type T_co.
        if self.names is not None:  # A few rows of a long column must not pay for all its names.
            codes, used = encode(self.keys)
            names = map(self.names.__getitem__, used.tolist())
        elif self.keys.dtype == bool:
            codes, names = self.keys.astype(np.uint8), (False, True)
        elif (
            self.keys.dtype.kind in "iu" and 0 <= (top := np.bitwise_or.reduce(self.keys)) < _SMALL
        ):
            codes, names = self.keys, range(int(top) + 1)  # Small integers are their own codes.
        else:
            codes, used = encode(self.keys)
            names = used.tolist()
        return codes.view(codes.dtype.str.replace("u8", "i8")), tuple(names)

    def observed(self) -> tuple[Indices, tuple[T_co, ...]]:
        """Codes, and exactly the labels that occur, in their natural order."""
        codes, names = self.coded()
        used = np.flatnonzero(np.bincount(codes, minlength=len(names))).tolist()
        classes = in_order(names[code] for code in used)
        return recoded(codes, names, classes).astype(np.intp, copy=False), classes


def plain(label: object) -> object:
    """A NumPy scalar or a 0-d tensor as the Python value that it stands for, in a tuple too."""
    if type(label) in (str, int, float):
        return label
    if type(label) is tuple or type(label) is frozenset:
        return type(label)(map(plain, label))
    if is_box_type(type(label)):
        label = guarded("Opening a label", partial(contents, label)).value_or(label)
    if isinstance(label, np.generic) and label.dtype.kind in "biufcUS":
        return label.item()
    return label


def place_of(label: object, classes: Sequence[object]) -> int | None:
    """Where a label stands among the classes, if it does."""
    return place_in(places_of(classes), label)


def place_in(places: Mapping[object, int], label: object) -> int | None:
    """As `place_of`, for many questions about one `places_of(classes)`."""
    try:
        return places.get(identity_of(plain(label)))
    except (TypeError, ValueError):  # What cannot be hashed is no class.
        return None


def recoded(codes: Array, names: Sequence[object], classes: Sequence[object]) -> Array:
    """Codes for `names` as codes for `classes`, with -1 for a name that is not among those."""
    if len(names) <= len(classes) and all(map(is_, names, classes)):
        return codes
    places = list(map(places_of(classes).get, identities(names), repeat(-1)))
    return codes if places == list(range(len(names))) else np.array(places, np.intp).take(codes)


def coded_alike(*columns: Labels[T_co]) -> tuple[list[Array], tuple[T_co, ...]]:
    """Codes for several columns under one list of labels, of which some may be in no row."""
    coded = [column.coded() for column in columns]
    classes = distinct(name for _, names in coded for name in names)
    return [recoded(codes, names, classes) for codes, names in coded], classes


def join_labels(parts: Sequence[Labels[T_co]]) -> Labels[T_co]:
    """The parts end to end."""
    codes, names = coded_alike(*parts)
    return Labels(np.concatenate(codes), names)


def agreement(first: Labels[object], second: Labels[object]) -> Mask:
    """Which rows have the same label in both columns."""
    if first.names is None and second.names is None and len(first):
        return np.asarray(first.keys == second.keys)
    (left, right), _ = coded_alike(first, second)
    return np.asarray(left == right)


def kind_of(label: object) -> str:
    """Labels of different kinds are never equal, so a meeting of two is taken for a mistake."""
    if isinstance(label, str):
        return "text"
    if isinstance(label, int):
        return "a number"
    if instant := instant_of(label):
        return instant.kind
    # NumPy registers its durations as integers, which they are not.
    is_number = isinstance(label, _NUMBERS) and not isinstance(label, np.timedelta64)
    return "a number" if is_number else a_kind(label)


def as_whole_number(label: Any) -> int | None:  # Any: numbers share no type that has `int()`.
    """The integer that a label equals, if there is one."""
    if type(label) is int:
        return label
    label = plain(label)
    try:
        return int(label) if kind_of(label) == "a number" and int(label) == label else None
    except (ValueError, OverflowError, TypeError):
        return None


def as_array(names: Sequence[Hashable]) -> Array:
    """In their own dtype if that is exact. Long text stays objects, as NumPy pads every row."""
    is_long = any(isinstance(name, str) and len(name) > _LONGEST_PADDED for name in names)
    if not is_long and {type(name) for name in names} in ({int}, {float}, {bool}, {str}):
        array = np.array(names)
        if array.tolist() == list(names):
            return array
    return np.fromiter(names, object, len(names))
