"""A file's table: its columns by name, and its rows that have no gap."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np
import polars as pl
from returns.result import Failure, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.cells import Cells, among
from foldwise.cli.task import Place
from foldwise.problems import Custom, counted, listed, shown
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Indices


@dataclass(frozen=True)
class Sheet:
    """All the names, and by position the columns that were wanted and could be read.

    Those `aside` are passed over unless a flag names them: nested fields, and pandas' index.
    """

    names: Sequence[str]
    columns: Mapping[int, Cells]
    place: Place
    options: Options
    notes: tuple[str, ...] = ()
    aside: tuple[str, ...] = ()

    def __len__(self) -> int:
        return max(map(len, self.columns.values()), default=0)

    def position(self, name: str) -> Outcome[int]:
        """Where the one column of this name is, if it could be read."""
        return position_of(name, self.names).bind(self._if_read)

    def positions(self, lists: Iterable[str]) -> Outcome[tuple[int, ...]]:
        """The columns `mentioned`, if they could be read."""
        return self.mentioned(lists).bind(lambda found: collect(map(self._if_read, found)))

    def mentioned(self, lists: Iterable[str]) -> Outcome[tuple[int, ...]]:
        """The columns named in lists such as "a,b". A comma may also be part of a name."""
        names = (name for each in lists for name in listed_in(each, self.names))
        found = collect(position_of(name, self.names) for name in names)
        return found.map(lambda positions: tuple(dict.fromkeys(positions)))

    def _if_read(self, at: int) -> Outcome[int]:
        if at in self.columns:
            return Success(at)
        fact = f"Column {shown(self.names[at])} is damaged, or of a type that cannot be read"
        advice = "save it again as numbers, dates or text, or for a feature pass it to --exclude"
        return Failure(Custom(f"{fact}; {advice}."))

    def complete_in(self, positions: Iterable[int]) -> Outcome[Sheet]:
        """The sheet, if these columns have no gap; with --drop-missing, its rows that have none."""
        gappy = [self.columns[at] for at in dict.fromkeys(positions) if self.columns[at].gaps.any()]
        if not gappy:
            return Success(self)
        if not self.options.drop_missing:
            return Failure(gappy[0].first_gap())
        dropped = np.logical_or.reduce([cells.gaps for cells in gappy])
        kept, names = np.flatnonzero(~dropped), listed(dict.fromkeys(it.name for it in gappy))
        if not len(kept):
            return Failure(Custom(f"Every row has a gap in {names}, so none is left."))
        row = int(dropped.argmax())
        first = next(cells.place(row) for cells in gappy if cells.gaps[row])
        note = f"Dropped {counted(len(self) - len(kept), 'row')} with a gap in {names}"
        return Success(
            replace(self.take(kept), notes=(*self.notes, f"{note}, the first at {first}."))
        )

    def take(self, rows: Indices) -> Sheet:
        """These rows, each of which keeps its place in its file."""
        columns = {at: cells.take(rows) for at, cells in self.columns.items()}
        return replace(self, columns=columns, place=among(self.place, rows))


def sheet_of(
    names: Sequence[str],
    columns: Mapping[int, pl.Series],
    within: Place,
    options: Options,
    stored_as_text: Collection[str] | None = None,
) -> Sheet:
    """The fetched columns as cells. A format with types says which are `stored_as_text`."""
    asked = (name for each in options.text for name in listed_in(each, names))
    declared = {at for name in asked for at in _matches(name, names)}
    ids = {at for name in filter(None, options.identifiers) for at in _matches(name, names)}

    suffix = f" of {options.source}" * (len(options.inputs) > 1)

    def place(row: int) -> str:
        return within(row) + suffix

    def cells_of(at: int) -> Cells:
        stored = names[at] in (stored_as_text or ())
        typed = not (stored or stored_as_text is None)  # Its numbers follow no local custom.
        reading = replace(options, decimal_comma=False, thousands=None) if typed else options
        cells = Cells(names[at], columns[at], place, reading, at in declared, stored)
        return cells.as_typed() if stored and at in ids else cells  # Its gaps are nulls.

    return Sheet(names, {at: cells_of(at) for at in columns}, place, options)


def position_of(name: str, names: Sequence[str]) -> Outcome[int]:
    """Where the one column of this name is. An exact match goes before a loose one."""
    found = _matches(name, names)
    if len(found) == 1:
        return Success(found[0])
    if found:
        where = f"Columns {found[0] + 1} and {found[1] + 1}"
        return Failure(Custom(f"{where} are both named {shown(name)}; rename one."))
    known = {loosely(each): each for each in names}
    if inside := [each for each in names if loosely(each).startswith(f"{loosely(name)}.")]:
        advice = f"name a field inside it: {listed(inside)}."
    elif close := get_close_matches(loosely(name), known, n=1, cutoff=0.75):
        advice = f"did you mean {shown(known[close[0]])}?"
    elif len(names) == 1:
        advice = f"the only one is {shown(names[0])}, so --delimiter or --skip may be needed."
    else:
        advice = f"the columns are {listed(names, most=30)}."
    return Failure(Custom(f"There is no column {shown(name)}; {advice}"))


def named_in(lists: Iterable[str]) -> Callable[[str], bool]:
    """Whether some of these lists may mean a column, which can be told before the file is read."""
    names = {loosely(name) for each in lists for name in (each, *each.split(","))}
    return lambda name: loosely(name) in names


def on_the_way(lists: Iterable[str]) -> Callable[[str], bool]:
    """Whether these lists name a nested field, or by a dotted name something inside it."""
    paths = [name.split(".") for each in lists for name in (each, *each.split(","))]
    return named_in(".".join(path[: end + 1]) for path in paths for end in range(len(path)))


def listed_in(text: str, names: Sequence[str]) -> list[str]:
    """The names in a list such as "a,b", unless the whole of it is one."""
    return [text] if _matches(text, names) else text.split(",")


def _matches(name: str, names: Sequence[str]) -> list[int]:
    exact = [at for at, each in enumerate(names) if each == name]
    return exact or [at for at, each in enumerate(names) if loosely(each) == loosely(name)]


def loosely(name: str) -> str:
    """A column's name without its letter case, and with spaces and underscores alike."""
    return re.sub(r"[\s_]+", " ", normalize("NFC", name)).strip().casefold()


def unnamed(position: int) -> str:
    """What to call a column whose heading is blank."""
    return f"column{position + 1}"
