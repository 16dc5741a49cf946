"""Telling the header and the data from what people put around them: titles and totals."""

from __future__ import annotations

import io
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Final

import polars as pl
from returns.result import Failure, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.cells import opening
from foldwise.cli.reading.records import PADDING, Record, never_closed, records
from foldwise.cli.reading.sheet import Sheet, loosely, unnamed
from foldwise.problems import Custom, counted, shown
from foldwise.results import OK, Outcome

_SUMMARY: Final = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean|合計|総計|平均)( ?\(.*\))?:?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Header:
    """The headings, less any blank ones at the end. The data starts after line `end`."""

    headings: list[str]
    delimiter: str
    end: int
    notes: tuple[str, ...]
    options: Options

    @property
    def names(self) -> list[str]:
        return [heading or unnamed(at) for at, heading in enumerate(self.headings)]


def find_header(head: str, options: Options, truth: str) -> Outcome[Header]:
    """The first row that names the column, so long as those above it look like titles."""
    readings = {each: _top_rows(head, each, options) for each in options.delimiter or ",;\t|"}
    if not all(readings.values()):
        return Failure(Custom(f"{options.source} has no header and no rows."))
    delimiter = max(readings, key=lambda each: _fit(readings[each], truth))
    rows = readings[delimiter]
    top = _header_among(rows, truth)
    header, used = rows[top], rows[: top + 1 + options.skip_after_header]
    if unclosed := next((row for row in used if row.unclosed), None):
        return Failure(Custom(never_closed(unclosed)))
    if _names(header, truth) and not all(_is_title(row, header.filled) for row in rows[:top]):
        fact = f"{shown(truth)} is first met on line {header.line}, below rows that look like data"
        advice = f"pass --skip {header.line - 1} if that is the header"
        return Failure(Custom(f"{fact}; name a column of the header, or {advice}."))
    width = max(position for position, name in enumerate(header.cells) if name) + 1
    note = f"Took line {header.line} for the header, under {counted(top, 'title row')}."
    notes = (note,) * bool(top)
    return Success(Header(header.cells[:width], delimiter, used[-1].last_line, notes, options))


def _top_rows(head: str, delimiter: str, options: Options) -> list[Record]:
    rows = records((line[0] for line in re.finditer(".*\n", head)), delimiter, options.skip + 1)
    return list(islice(filter(lambda row: row.filled, rows), 200 + options.skip_after_header))


def _fit(rows: Sequence[Record], truth: str) -> tuple[bool, bool, int]:
    """The right delimiter sets the truth's name apart, and gives most rows the header's width."""
    top = _header_among(rows, truth)
    width = len(rows[top].cells)
    return _names(rows[top], truth), width > 1, sum(len(row.cells) == width for row in rows[top:])


def _header_among(rows: Sequence[Record], truth: str) -> int:
    naming = [at for at, row in enumerate(rows) if _names(row, truth)]
    if naming:
        return next((at for at in naming if rows[at].filled > 1), naming[0])
    widest = max(row.filled for row in rows)
    return next(at for at, row in enumerate(rows) if not _is_title(row, widest))


def _names(row: Record, column: str) -> bool:
    """Whether the row has the column, or the first of a list such as "a,b"."""
    return not {loosely(column), loosely(column.partition(",")[0])}.isdisjoint(
        map(loosely, row.cells)
    )


def _is_title(row: Record, width: int) -> bool:
    return row.filled < width and row.filled <= max(2, width // 2)


def no_totals(sheet: Sheet, truth: int, tail: str, delimiter: str) -> Outcome[None]:
    """Fail if the last row seems to sum up the others, unless --skip-footer has settled it."""
    if sheet.options.skip_footer is not None or not len(sheet):
        return OK
    advice = "pass --skip-footer 1 to leave it out, or --skip-footer 0 if it is data"
    numbers = sheet.columns[truth].plain
    if _says_total(tail, delimiter) or _is_sum(numbers[-1], numbers[:-1], least=5):
        place = opening(sheet.place(len(sheet) - 1))
        return Failure(Custom(f"{place} looks like a row of totals; {advice}."))
    return OK


def no_subtotals(
    sheet: Sheet, truth: int, top: str, lines: Sequence[int], header: Header
) -> Outcome[None]:
    """Fail if a row in the `top` of the table is called a total, and sums its neighbours."""
    if header.options.skip_footer == 0:
        return OK
    mark = re.escape(header.delimiter)
    called = re.finditer(rf'(?i)\n[{mark}" ]*+(?:{_SUMMARY.pattern})[" ]*{mark}', f"\n{top}")
    found = (header.end + 1 + top.count("\n", 0, each.start()) for each in islice(called, 20))
    rows = [row for line in found if line in lines and (row := lines.index(line)) < len(sheet)]
    for before, after in pairwise([-1, *rows, len(sheet)] if rows else ()):
        numbers = sheet.columns[truth].plain
        for row in {before, after} & set(rows):
            if _is_sum(numbers[row], numbers[before + 1 : after], least=2):
                advice = "delete all such rows, or pass --skip-footer 0 if they are data"
                return Failure(Custom(f"{opening(sheet.place(row))} holds totals; {advice}."))
    return OK


def _says_total(tail: str, delimiter: str) -> bool:
    """Whether the last row opens with a word for a total, which no row near it has there."""
    last = next(records([tail.rstrip(f'{PADDING}{delimiter}"').rpartition("\n")[2]], delimiter))
    position, word = next(((at, cell) for at, cell in enumerate(last.cells) if cell), (0, ""))
    rows = records(io.StringIO(tail), delimiter) if _SUMMARY.fullmatch(word) else ()
    return sum(row.cells[position : position + 1] == [word] for row in rows) == 1


def _is_sum(total: float | None, parts: pl.Series, least: int) -> bool:
    if total is None or len(parts) < least or (parts >= total).any():
        return False
    return math.isclose(total, parts.cast(pl.Float64).sum(), rel_tol=1e-6)
