"""When two labels are the same label.

Python's `==` decides, except for dates and durations: `date`, `Timestamp` and `datetime64` in each
of its units may all spell one day, and yet differ or hash apart. Labels keep the caller's spelling,
and are looked up by their identity.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from foldwise.columns.instants import instant_of

T = TypeVar("T")

_OWN_IDENTITY = (str, int, float)


def is_hashable(value: object) -> bool:
    """Whether hashing works. Its type cannot tell: a tuple may hold a list."""
    try:
        hash(value)
    except Exception:
        return False
    return True


def identity_of(label: object) -> Any:  # Any: it is hashable, and sorts, if the label does.
    """A value that is equal for two labels exactly when they are the same label."""
    if isinstance(label, _OWN_IDENTITY):
        return label
    if isinstance(label, tuple):
        return tuple(map(identity_of, label))
    if isinstance(label, frozenset):
        return frozenset(map(identity_of, label))
    return instant_of(label) or label


def identities(labels: Sequence[object]) -> tuple[Any, ...]:
    """The identity of each of some labels of one kind. Text and integers are their own."""
    return tuple(labels if _are_own(labels) else map(identity_of, labels))


def places_of(classes: Sequence[object]) -> dict[object, int]:
    """The position of each class, by its identity."""
    return dict(zip(identities(classes), range(len(classes)), strict=True))


def by_identity(labels: Iterable[T]) -> dict[Any, T]:
    """Each label once, in the order and the spelling in which it first comes."""
    given = tuple(labels)
    first: dict[Any, T] = {}
    for identity, label in zip(identities(given), given, strict=True):
        first.setdefault(identity, label)
    return first


def distinct(labels: Iterable[T]) -> tuple[T, ...]:
    """As `by_identity`, giving only the labels."""
    given = tuple(labels)
    return tuple(dict.fromkeys(given) if _are_own(given) else by_identity(given).values())


def _are_own(labels: Sequence[object]) -> bool:
    return not labels or isinstance(labels[0], _OWN_IDENTITY)
