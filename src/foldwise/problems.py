"""Every way in which foldwise can fail, and the sentence that each failure prints.

A problem is a value, carried by a `Failure`. It is also an `Exception`, which foldwise never lets
escape, because `Failure.unwrap()` shows an error in its traceback only if it is one.

`Problem` is closed: a new case would break every exhaustive `match` that users have written, so
the cases are general and the particulars go in their fields. Rows count from 0.
"""

from __future__ import annotations

import pickle
import reprlib
from collections.abc import Hashable, Iterable
from dataclasses import FrozenInstanceError, dataclass, field, fields, replace
from itertools import islice
from typing import TypeAlias, TypeVar, dataclass_transform, final


class Explained(Exception):
    """What the cases of `Problem` share."""

    def _sentence(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        # A sentence quotes names, labels and messages, which must not drive a terminal.
        return printable(self._sentence())

    def __reduce__(self) -> tuple[object, ...]:
        # An exception pickles its `args`, which a dataclass built with keywords leaves empty.
        return type(self), tuple(getattr(self, name) for name in type(self).__annotations__)


Case = TypeVar("Case", bound=Explained)


def _set_only_machinery(problem: Explained, name: str, value: object) -> None:
    """Stay frozen, but let Python attach `__traceback__` and its kin to a raised problem."""
    if not name.startswith("__"):
        raise FrozenInstanceError(f"cannot assign to field {name!r}")
    Exception.__setattr__(problem, name, value)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def _case(record: type[Case]) -> type[Case]:
    frozen = dataclass(frozen=True)(record)
    setattr(frozen, "__setattr__", _set_only_machinery)  # noqa: B010 (mypy forbids assigning it)
    return frozen


@final
@_case
class LengthMismatch(Explained):
    """Two arguments that describe the same rows differ in length."""

    argument: str
    length: int
    reference: str
    expected: int

    def _sentence(self) -> str:
        return (
            f"{self.argument} has {counted(self.length, 'row')} but {self.reference} has "
            f"{self.expected}; they must describe the same rows."
        )


@final
@_case
class EmptyInput(Explained):
    """An argument has nothing in it."""

    argument: str

    def _sentence(self) -> str:
        return f"{self.argument} is empty; pass at least one row."


@final
@_case
class BadColumn(Explained):
    """A column or table is unusable as a whole: its container, its shape or its order."""

    argument: str
    reason: str

    def _sentence(self) -> str:
        return f"{self.argument} {self.reason}."


@final
@_case
class BadValue(Explained):
    """A cell is missing, infinite, of the wrong kind or out of range. `row` is the first such."""

    argument: str
    row: int
    reason: str

    def _sentence(self) -> str:
        return f"{self.argument} at row {self.row} {self.reason}."


@final
@_case
class BadLabel(Explained):
    """A label is unknown, undeclared, too rare, or of another kind than its fellows."""

    argument: str
    label: Hashable
    reason: str

    def _sentence(self) -> str:
        return f"The label {shown(self.label)} in {self.argument} {self.reason}."


@final
@_case
class BadArgument(Explained):
    """A setting, such as a level, a seed or a metric's name, is not one that is allowed."""

    argument: str
    reason: str

    def _sentence(self) -> str:
        return f"{self.argument} {self.reason}."


@final
@_case
class BadSplitCount(Explained):
    """The data cannot be cut into that many folds. `unit` is what sets the maximum."""

    n_splits: int
    minimum: int
    maximum: int
    unit: str = "rows"

    def _sentence(self) -> str:
        opening = f"Cannot make {counted(self.n_splits, 'fold')}"
        if self.maximum < self.minimum:
            allowed = f"at least {self.minimum}, but the {self.unit} allow at most {self.maximum}"
        else:
            allowed = f"from {self.minimum} to {self.maximum} with these {self.unit}"
        return f"{opening}: n_splits must be {allowed}."


@final
@_case
class Undefined(Explained):
    """The input is sound, but the quantity has no finite value on it."""

    quantity: str
    reason: str

    def _sentence(self) -> str:
        return f"{self.quantity} is undefined: {self.reason}."


@final
@_case
class TooLarge(Explained):
    """The input is past a documented limit."""

    what: str
    size: int
    limit: int
    advice: str

    def _sentence(self) -> str:
        return f"{self.size:,} {self.what} is past the limit of {self.limit:,}; {self.advice}."


@final
@_case
class Raised(Explained):
    """Your code raised. `exception` is `None` if it could not be pickled across processes."""

    source: str
    exception_type: str
    message: str
    traceback: str = field(repr=False, compare=False)
    exception: Exception | None = field(repr=False, compare=False)

    def __post_init__(self) -> None:
        self.__cause__ = self.exception

    def _sentence(self) -> str:
        detail = f": {self.message.rstrip().rstrip('.')}" if self.message else ""
        return f"{self.source} raised {self.exception_type}{detail}."

    def __reduce__(self) -> tuple[object, ...]:
        portable = self if _survives_pickling(self.exception) else replace(self, exception=None)
        return Raised, tuple(getattr(portable, each.name) for each in fields(self))


@final
@_case
class FoldFailed(Explained):
    """Something failed in `folds[fold]`, one of `n_folds`."""

    fold: int
    n_folds: int
    cause: Problem

    def __post_init__(self) -> None:
        self.__cause__ = self.cause

    def _sentence(self) -> str:
        return f"In fold {self.fold + 1} of {self.n_folds} (folds[{self.fold}]): {self.cause}"


@final
@_case
class PartFailed(Explained):
    """Something failed in one part of a job, such as batch 3 or the candidate "ridge"."""

    part: str
    name: Hashable
    cause: Problem

    def __post_init__(self) -> None:
        self.__cause__ = self.cause

    def _sentence(self) -> str:
        return f"In {self.part} {shown(self.name)}: {self.cause}"


@final
@_case
class Custom(Explained):
    """For your own metrics and trainers to fail with, in your own words.

    >>> print(fw.Custom("A forecast needs two seasons of history."))
    A forecast needs two seasons of history.
    """

    reason: str

    def _sentence(self) -> str:
        return self.reason


Problem: TypeAlias = (
    LengthMismatch
    | EmptyInput
    | BadColumn
    | BadValue
    | BadLabel
    | BadArgument
    | BadSplitCount
    | Undefined
    | TooLarge
    | Raised
    | FoldFailed
    | PartFailed
    | Custom
)
"""Why something failed. The union is closed, so a `match` on it can be exhaustive."""

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 60


def shown(value: object) -> str:
    """A value as it would be typed, cut to fit in a sentence."""
    try:
        return _BRIEF.repr(value)
    except ValueError:  # Python refuses to print an integer of over 4,300 digits.
        return f"<{type(value).__name__} too long to show>"


def listed(values: Iterable[object], most: int = 8) -> str:
    """The first few values, for a sentence."""
    first = [shown(value) for value in islice(values, most + 1)]
    return ", ".join(first[:most]) + (" and more" if len(first) > most else "")


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 row", "2 rows"."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def a_kind(value: object) -> str:
    """The type of a value, for a sentence: "a set", "an int"."""
    name = type(value).__name__
    return f"an {name}" if name.lower().startswith(("a", "e", "i", "o", "nd")) else f"a {name}"


def printable(text: str) -> str:
    """The text with line breaks and terminal escapes spelled out, so that it stays text."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def _survives_pickling(value: object) -> bool:
    try:
        pickle.loads(pickle.dumps(value))
    except Exception:
        return False
    return True
