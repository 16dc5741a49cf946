"""What a page is made of. These hold plain text, which only the template escapes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, TypeAlias, TypeVar

from foldwise.support.tables import Table

A = TypeVar("A")

BETTER: Final = {1: "higher is better", -1: "lower is better", 0: ""}
"""By the sign of a metric's goal, which is 0 if it has none."""


@dataclass(frozen=True)
class Cell:
    """`detail`, such as an interval, stands under the text. One that is `noted` has a note."""

    text: str
    detail: str = ""
    alarming: bool = False
    noted: bool = False
    is_prose: bool = False


@dataclass(frozen=True)
class Picture:
    """`source` is a data URL, `description` stands in for it, and `width` is in CSS pixels."""

    source: str
    description: str
    width: int


@dataclass(frozen=True)
class Grid:
    """A table whose first column names its rows, and any `picture` of the same numbers."""

    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    notes: Sequence[str] = ()
    picture: Picture | None = None


@dataclass(frozen=True)
class Remark:
    """A sentence under a short heading. `anchor` is that of a section which says more."""

    heading: str
    sentence: str
    anchor: str = ""
    alarming: bool = True


Part: TypeAlias = Grid | Picture | Remark


@dataclass(frozen=True)
class Section:
    """`guide` says how to read it. If it has no `parts`, only what it `left_out` is printed."""

    title: str
    guide: str = ""
    parts: Sequence[Part] = ()
    left_out: Sequence[str] = ()

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")


def grid_of(table: Table) -> Grid:
    """The table that a value prints."""
    rows = [list(map(Cell, row)) for row in table.rows]
    return Grid(list(map(Cell, table.header)), rows, table.title, table.notes)


def first_of(items: Sequence[A], most: int, plural: str) -> tuple[Sequence[A], list[str]]:
    """As many as there is room for, and a sentence if that is not all."""
    cut = [f"This shows the first {most} of {len(items):,} {plural}."] if len(items) > most else []
    return items[:most], cut


def joined(names: Sequence[str], most: int = 4, last: str = "and") -> str:
    """Names in a sentence: "a, b and c"."""
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} others"]
    return f" {last} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def capital(sentence: str) -> str:
    """With its first letter raised, and the users' names in it left as they are."""
    return sentence[:1].upper() + sentence[1:]
