"""One column of a file. What is ambiguous in it fails, and only then is its line looked for."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from returns.result import Failure, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.numbers import GAP_SPELLINGS, gaps_in, numbers_in, resemble_numbers
from foldwise.cli.reading.records import PADDING
from foldwise.cli.task import Place
from foldwise.problems import Custom, Problem, shown
from foldwise.results import Outcome
from foldwise.support.arrays import Array, Indices, Mask, Numbers


@dataclass(frozen=True, eq=False)
class Cells:
    """Trimmed text, or typed numbers or times. --text may have `declared` them categories."""

    name: str
    values: pl.Series
    place: Place
    options: Options
    declared: bool = False
    stored_as_text: bool = False

    def __len__(self) -> int:
        return len(self.values)

    @cached_property
    def gaps(self) -> Mask:
        if not (self.options.missing or self.plain.has_nulls()):
            return np.zeros(len(self), bool)
        return gaps_in(self.values, self.options).to_numpy()

    @cached_property
    def plain(self) -> pl.Series:
        """Each cell's number, or null."""
        return numbers_in(self.values, self.options)

    @property
    def texts(self) -> pl.Series:
        return _spelled(self.values)

    @cached_property
    def distinct(self) -> pl.DataFrame:
        """Each `value` but the gaps, in order of first appearance, with its `text` and `rows`."""
        filled = self.values.filter(~self.gaps) if self.gaps.any() else self.values
        found = filled.to_frame("value").group_by("value", maintain_order=True).len("rows")
        return found.with_columns(text=_spelled(found["value"]))

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many rows have each text."""
        return dict(self.distinct.select("text", "rows").iter_rows())

    @cached_property
    def mostly_numbers(self) -> bool:
        """Whether most rows, or most distinct values, are numbers, however they are written."""
        filled = len(self) - np.count_nonzero(self.gaps)
        if 2 * (self.plain.count() - np.count_nonzero(self.gaps)) >= filled:
            return True
        alike = self.distinct["rows"].filter(resemble_numbers(self.distinct["text"]))
        return bool(2 * alike.sum() >= filled) or 2 * len(alike) > len(self.distinct)

    @cached_property
    def is_text(self) -> bool:
        """Declared so, or stored so and holding codes that would not survive as numbers."""
        if self.declared or not (self.stored_as_text and self.mostly_numbers):
            return self.declared
        numbers = self.plain.drop_nulls()
        spellings = self.values.filter(self.plain.is_not_null())
        return spellings.str.contains(r"^0\d").any() or spellings.n_unique() > numbers.n_unique()

    def take(self, rows: Indices) -> Cells:
        return replace(
            self, values=self.values.rechunk().gather(rows), place=among(self.place, rows)
        )

    def as_typed(self) -> Cells:
        """Among names, NA may be Namibia: only a blank or a word of --missing is then a gap."""
        if not self.gaps.any() or self.mostly_numbers:
            return self
        real = GAP_SPELLINGS - {word.strip().lower() for word in self.options.missing}
        return replace(
            self, options=replace(self.options, not_missing=[*self.options.not_missing, *real])
        )

    def coded(self, codes: Mapping[str, int]) -> Array:
        """The code of each row's text, and -1 for a gap."""
        kind = pl.Int8 if max(codes.values(), default=0) < 128 else pl.Int32
        new = pl.Series([codes[text] for text in self.counts], dtype=kind)
        old, values = self.distinct["value"].to_physical(), self.values.to_physical()
        if old.dtype.is_integer() and not self.gaps.any():  # Four times as quick as the join below.
            return new.gather(old.arg_sort()).gather(old.sort().search_sorted(values)).to_numpy()
        return values.replace_strict(old, new, default=-1, return_dtype=kind).to_numpy()

    def numbers(self, otherwise: str = "") -> Outcome[Numbers]:
        """The numbers, with NaN for a gap. `otherwise` is one more fix to offer for a word."""
        words = self.plain.is_null().to_numpy() & ~self.gaps
        if not words.any():
            numbers = self.plain.to_numpy()
            return Success(np.where(self.gaps, np.nan, numbers) if self.gaps.any() else numbers)
        row = int(words.argmax())
        fix = self._units(words) + _fix(self.text(row))
        return Failure(
            Custom(f"{self.at(row)}, where a plain number was expected; {fix}{otherwise}.")
        )

    def first_gap(self) -> Problem:
        """The problem of a gap in a column that may have none."""
        row, count = int(self.gaps.argmax()), np.count_nonzero(self.gaps)
        others = f" (the first of {count} gaps)" if count > 1 else ""
        real = f", or --not-missing={shown(self.text(row))} if that is a real value"
        advice = "fill it in, or pass --drop-missing to leave such rows out"
        fact = f"{self.at(row)}{others}, where every row needs a value"
        return Custom(f"{fact}; {self._units(self.gaps)}{advice}{real * bool(self.text(row))}.")

    def text(self, row: int) -> str:
        return _spelled(self.values.slice(row, 1)).item() or ""

    def at(self, row: int) -> str:
        """The opening of a sentence on one cell."""
        held = shown(self.text(row)) if self.text(row) else "nothing"
        return f"{opening(self.place(row))} has {held} in column {shown(self.name)}"

    def about(self, text: str) -> str:
        """The opening of a sentence on the first cell that holds this text."""
        return self.at((self.texts == text).arg_max() or 0)

    def flag(self, flag: str) -> str:
        """A flag that names this column, as it would be typed."""
        return f"{flag} {shlex.quote(self.name)}"

    def _units(self, odd: Mask) -> str:
        alone = odd[0] and not odd[1:].any() and self.values.dtype == pl.String
        flag = f"--skip-after-header {self.options.skip_after_header + 1}"
        return f"if that row holds units, pass {flag}, or else " * bool(alone)


def among(place: Place, rows: Indices) -> Place:
    """The places of some of the rows."""
    return lambda row: place(int(rows[row]))


def opening(place: str) -> str:
    """A place at the start of a sentence. `capitalize` would change a file's name in it."""
    return place[0].upper() + place[1:]


def trimmed(cells: pl.Series | list[object]) -> pl.Series:
    """Any values as text without padding. A null becomes an empty text."""
    if isinstance(cells, list):
        decoded = (c.decode(errors="backslashreplace") if type(c) is bytes else c for c in cells)
        cells = pl.Series(
            [None if cell is None else str(cell) for cell in decoded], dtype=pl.String
        )
    return cells.str.strip_chars(PADDING).fill_null("")


def _spelled(values: pl.Series) -> pl.Series:
    """The values as a label or a message shows them."""
    if isinstance(values.dtype, pl.Datetime):
        return values.dt.to_string("%F %T%.f" + "%:z" * bool(values.dtype.time_zone))
    return values.dt.to_string("%T%.f") if values.dtype == pl.Time else values.cast(pl.String)


def _fix(text: str) -> str:
    if re.fullmatch(r"[-+\u2212]?[\d.,'\u2019\s]*\d([eE][+-]?\d+)?", text):
        return (
            "say how numbers are written: --decimal-comma for 1,5, --thousands , for 1,500.5, "
            "and both --decimal-comma and --thousands . for 1.500,5"
        )
    if resemble_numbers(pl.Series([text])).item():
        return "save the column as finite numbers, with no unit or other mark"
    return f"correct it, or pass --missing={shlex.quote(text[:60])} if it means a gap"
