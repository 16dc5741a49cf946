"""The target, as classes or as quantities."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from returns.result import Failure

from foldwise.columns.classes_or_amounts import are_classes
from foldwise.columns.containers import native
from foldwise.columns.encoding import encode
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, Indices, Mask, widened
from foldwise.support.options import one_of

Task: TypeAlias = Literal["classification", "regression"]


@dataclass(frozen=True, eq=False)
class Classes:
    codes: Indices
    names: tuple[object, ...]

    def take(self, rows: Mask) -> Classes:
        return Classes(self.codes[rows], self.names)


@dataclass(frozen=True, eq=False)
class Quantities:
    """The numbers, and each one's position among the distinct numbers in ascending order."""

    codes: Indices
    values: Floats

    def take(self, rows: Mask) -> Quantities:
        return Quantities(self.codes[rows], self.values[rows])


Target: TypeAlias = Classes | Quantities


def read_target(y: Iterable[object], task: Task | None) -> Outcome[Target | None]:
    """The target, or `None` if a row has several values, as label sets and matrices do."""
    read = {None: _guessed, "classification": _classes, "regression": _quantities}
    known = OK if task is None else one_of("task", task, get_args(Task))
    return known.bind(
        lambda _: read[task](y).lash(
            lambda problem: OK if _is_nested(native(y)) else Failure(problem)
        )
    )


def _classes(y: object) -> Outcome[Target | None]:
    return read_labels("y", y).map(lambda labels: Classes(*labels.observed()))


def _quantities(y: object) -> Outcome[Target | None]:
    return read_numbers("y", y).map(
        lambda numbers: Quantities(encode(numbers)[0], widened(numbers))
    )


def _guessed(y: object) -> Outcome[Target | None]:
    classes = _classes(y)
    if isinstance(found := classes.value_or(None), Classes):
        return classes if are_classes(found.names, len(found.codes)) else _quantities(y)
    # If both readings fail, the one that got further down the column names the real fault.
    return _quantities(y).alt(
        lambda problem: max(classes.failure(), problem, key=lambda each: getattr(each, "row", 0))
    )


def _is_nested(y: Iterable[object]) -> bool:
    if widths := getattr(y, "shape", ())[1:]:
        return tuple(widths) != (1,)
    first = next(iter(y))
    return isinstance(first, Collection) and not isinstance(first, str | bytes)
