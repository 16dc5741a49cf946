"""A file as a header and rows of data, and its columns by name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Final
from unicodedata import normalize

from returns.result import Failure, Result, Success

from foldwise.cli.cells import Cells
from foldwise.cli.options import Options
from foldwise.problems import Custom, Problem, counted, listed, shown
from foldwise.results import Outcome, collect

_INVISIBLE: Final = "\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\x00\x1a"


@dataclass(frozen=True)
class Sheet:
    """Columns of trimmed text. `numbers` count each row's `unit`, line or row, from 1."""

    names: tuple[str, ...]
    columns: tuple[Sequence[str], ...]
    numbers: Sequence[int]
    unit: str
    options: Options
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.numbers)

    def place(self, row: int) -> str:
        """Where a row is in the file."""
        return f"{self.unit} {self.numbers[row]}"

    def cells(self, position: int) -> Cells:
        """The column at a position."""
        return Cells(self.names[position], self.columns[position], self.place, self.options)

    def position(self, name: str) -> Outcome[int]:
        """Where the one column of this name is. An exact match goes before a loose one."""
        found = self._matches(name)
        if len(found) > 1:
            where = f"Columns {found[0] + 1} and {found[1] + 1}"
            return Failure(Custom(f"{where} are both named {shown(name)}; rename one."))
        return Success(found[0]) if found else Failure(unknown_column(name, self.names))

    def positions(self, lists: Iterable[str]) -> Outcome[tuple[int, ...]]:
        """The columns named in lists such as "a,b". A comma may also be part of a name."""
        names = (
            name for each in lists for name in ([each] if self._matches(each) else each.split(","))
        )
        return collect(map(self.position, names)).map(lambda found: tuple(dict.fromkeys(found)))

    def complete_in(self, positions: Iterable[int]) -> Outcome[Sheet]:
        """The sheet, if these columns have no gap; with --drop-missing, its rows that have none."""
        gappy = [cells for cells in map(self.cells, positions) if cells.gaps]
        if not gappy:
            return Success(self)
        if not self.options.drop_missing:
            return Failure(_gap_in(gappy[0]))
        dropped = {row for c in gappy for row, text in enumerate(c.texts) if text in c.gaps}
        kept = [row for row in range(len(self)) if row not in dropped]
        names = listed(cells.name for cells in gappy)
        if not kept:
            return Failure(Custom(f"Every row has a gap in {names}, so none is left."))
        note = f"Dropped {counted(len(dropped), 'row')} with a gap in {names}"
        return Success(
            replace(
                self,
                columns=tuple([column[row] for row in kept] for column in self.columns),
                numbers=[self.numbers[row] for row in kept],
                notes=(*self.notes, f"{note}, the first at {self.place(min(dropped))}."),
            )
        )

    def declared_text(self, position: int) -> Outcome[bool]:
        """Whether --text names this column."""
        return Result.do(position in named for named in self.positions(self.options.text))

    def _matches(self, name: str) -> list[int]:
        exact = [position for position, each in enumerate(self.names) if each == name]
        return exact or [p for p, each in enumerate(self.names) if loosely(each) == loosely(name)]


def trimmed(cell: str | None) -> str:
    """A cell without the spaces and invisible marks around it."""
    return cell.strip().strip(_INVISIBLE).strip() if cell else ""


def loosely(name: str) -> str:
    """A column's name without its letter case, and with spaces and underscores alike."""
    return re.sub(r"[\s_]+", " ", normalize("NFC", name)).strip().casefold()


def unnamed(position: int) -> str:
    """What to call a column whose heading is blank."""
    return f"column{position + 1}"


def unknown_column(name: str, names: Sequence[str]) -> Problem:
    """The problem of a name that is not in the header."""
    known = {loosely(each): each for each in names}
    if close := get_close_matches(loosely(name), known, n=1, cutoff=0.75):
        advice = f"did you mean {shown(known[close[0]])}?"
    elif len(names) == 1:
        advice = f"the only one is {shown(names[0])}, so --delimiter or --skip may be needed."
    else:
        advice = f"the columns are {listed(names, most=30)}."
    return Custom(f"There is no column {shown(name)}; {advice}")


def _gap_in(cells: Cells) -> Problem:
    rows = [row for row, text in enumerate(cells.texts) if text in cells.gaps]
    text = cells.texts[rows[0]]
    others = f" (the first of {len(rows)} gaps)" if len(rows) > 1 else ""
    real = f", or --not-missing={shown(text)} if that is a real value" if text else ""
    advice = f"fill it in, or pass --drop-missing to leave such rows out{real}"
    return Custom(f"{cells.about(text)}{others}, where every row needs a value; {advice}.")
