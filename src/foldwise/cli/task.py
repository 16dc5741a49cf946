"""What a file holds, once it is read: its rows, and their classes or quantities."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from foldwise.columns.column import Column
from foldwise.columns.labels import Labels
from foldwise.inference.sampling import Facts
from foldwise.support.arrays import Array, Floats, Numbers

Label: TypeAlias = str | int

Place: TypeAlias = Callable[[int], str]
"""Says where a row, counted from 0, stands in the file: "line 12"."""


@dataclass(frozen=True)
class Rows:
    """How many rows there are and where, and what flags such as --group say of them."""

    count: int
    place: Place
    notes: tuple[str, ...]
    weights: Floats | None
    groups: Labels[Label] | None
    subgroups: tuple[Mapping[str, Column[object]], ...]
    strata: Labels[Label] | None = None
    times: Array | None = None
    ids: Labels[Label] | None = None
    folds: Labels[Label] | None = None

    @property
    def facts(self) -> Facts:
        return Facts(self.groups, self.strata, self.times, self.ids)


@dataclass(frozen=True)
class Classes:
    """Labels, of which `classes` occur in the truth. `heading` says how the task was chosen."""

    actual: Labels[Label]
    predicted: tuple[Column[Label], ...]
    classes: list[Label]
    positive: Label | None
    heading: str
    notes: tuple[str, ...]

    @property
    def facts(self) -> dict[str, object]:
        return {"task": "classification", "classes": self.classes, "positive": self.positive}


@dataclass(frozen=True)
class Quantities:
    """Numbers."""

    actual: Numbers
    predicted: tuple[Numbers, ...]
    heading: str
    notes: tuple[str, ...] = ()

    @property
    def facts(self) -> dict[str, object]:
        return {"task": "regression"}


Task: TypeAlias = Classes | Quantities
