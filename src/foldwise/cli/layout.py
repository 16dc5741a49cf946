"""Telling the header and the data from what people put around them: titles, blanks and totals."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Final

from returns.result import Failure, Result, Success

from foldwise.cli.cells import plain_number
from foldwise.cli.files import Grid, read_grid
from foldwise.cli.options import Options
from foldwise.cli.sheet import Sheet, loosely, trimmed, unnamed
from foldwise.problems import Custom, counted, shown
from foldwise.results import OK, Outcome, ensure

_SUMMARY: Final = re.compile(
    r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean|合計|総計|平均)( ?\(.*\))?:?",
    re.IGNORECASE,
)
_MOST_TITLES: Final = 200


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def read_sheet(options: Options, truth: str) -> Outcome[Sheet]:
    """The table in the file. `truth` names a column that it must have, which marks the header."""
    return Result.do(
        sheet
        for grid in read_grid(options, truth)
        for sheet in (
            _from_text(grid, options, truth) if grid.names is None else _as_is(grid, options)
        )
        for _ in ensure(len(sheet), Custom(f"{str(options.file)!r} has no rows under its header."))
        for position in sheet.position(truth)
        for _ in (_no_totals(sheet, position) if grid.names is None else OK)
    )


def _as_is(grid: Grid, options: Options) -> Outcome[Sheet]:
    columns = tuple(list(map(trimmed, column)) for column in zip(*grid.rows, strict=True))
    return Success(Sheet(grid.names or (), columns, grid.lines, "row", options))


def _from_text(grid: Grid, options: Options, truth: str) -> Outcome[Sheet]:
    every = (
        _Line(number, [trimmed(cell) for cell in row if cell is not None])
        for number, row in zip(grid.lines, grid.rows, strict=True)
        if number > options.skip
    )
    lines = [line for line in every if any(line.cells)]
    if not lines:
        return Failure(Custom(f"{str(options.file)!r} has no header and no rows."))
    end = max(len(lines) - (options.skip_footer or 0), 0)
    return Result.do(
        replace(sheet, notes=(*grid.notes, *_titles_note(lines[top], top)))
        for top in _header_among(lines[:_MOST_TITLES], truth)
        for sheet in _table(lines[top], lines[top + 1 : end], options, truth)
    )


def _header_among(lines: Sequence[_Line], truth: str) -> Outcome[int]:
    """The first row that names the column, so long as those above it look like titles."""
    naming = [at for at, line in enumerate(lines) if loosely(truth) in map(loosely, line.cells)]
    if not naming:
        widest = max(line.filled for line in lines)
        return Success(next(at for at, line in enumerate(lines) if not _is_title(line, widest)))
    top = next((at for at in naming if lines[at].filled > 1), naming[0])
    header = lines[top]
    doubt = (
        f"{shown(truth)} is first met on line {header.number}, below rows that look like data; "
        f"name a column of the header, or pass --skip {header.number - 1} if that is the header."
    )
    titles = all(_is_title(line, header.filled) for line in lines[:top])
    return ensure(titles, Custom(doubt)).map(lambda _: top)


def _is_title(line: _Line, width: int) -> bool:
    return line.filled < width and line.filled <= max(2, width // 2)


def _titles_note(header: _Line, titles: int) -> tuple[str, ...]:
    note = f"Took line {header.number} for the header, under {counted(titles, 'title row')}."
    return (note,) if titles else ()


def _table(header: _Line, body: Sequence[_Line], options: Options, truth: str) -> Outcome[Sheet]:
    width = max(position for position, name in enumerate(header.cells) if name) + 1
    headings = header.cells[:width]
    names = tuple(name or unnamed(position) for position, name in enumerate(headings))
    bare = Sheet(names, (), (), "line", options)
    flaws = filter(None, (_flaw(line, headings, options) for line in body))
    # A mistyped name or a wrong delimiter explains more than the ragged rows that follow from it.
    return bare.position(truth).bind(
        lambda _: (
            Failure(Custom(flaw))
            if (flaw := next(flaws, ""))
            else Success(_filled(bare, headings, body))
        )
    )


def _filled(bare: Sheet, headings: list[str], body: Sequence[_Line]) -> Sheet:
    """The sheet with its rows. A column with neither a heading nor a cell is only a margin."""
    columns = [
        [line.cells[position] if position < len(line.cells) else "" for line in body]
        for position in range(len(headings))
    ]
    kept = [
        position for position, column in enumerate(columns) if headings[position] or any(column)
    ]
    return replace(
        bare,
        names=tuple(bare.names[position] for position in kept),
        columns=tuple(columns[position] for position in kept),
        numbers=[line.number for line in body],
    )


def _flaw(line: _Line, headings: list[str], options: Options) -> str | None:
    width = len(headings)
    if any(line.cells[width:]):
        advice = "put quotes round a cell that holds the delimiter, or see --delimiter and --skip"
        return f"Line {line.number} has more cells than the header's {width}; {advice}."
    if len(line.cells) < width and not options.short_rows:
        return (
            f"Line {line.number} has {counted(len(line.cells), 'cell')}, not the header's {width}; "
            "mend it, or pass --short-rows if the last cells are gaps, or --skip-footer N if the "
            "last N rows are not data."
        )
    if line.cells[:width] == headings:
        return f"Line {line.number} repeats the header; delete it."
    return None


def _no_totals(sheet: Sheet, truth: int) -> Outcome[None]:
    """Fail if the last row seems to sum up the others, unless --skip-footer has settled it."""
    if sheet.options.skip_footer is not None:
        return OK
    opening = next(column for column in sheet.columns if column[-1])
    says_so = _SUMMARY.fullmatch(opening[-1]) and opening.count(opening[-1]) == 1
    advice = "pass --skip-footer 1 to leave it out, or --skip-footer 0 if it is data"
    problem = Custom(f"{sheet.place(-1).capitalize()} looks like a row of totals; {advice}.")
    return ensure(not (says_so or _ends_in_its_sum(sheet.columns[truth], sheet.options)), problem)


def _ends_in_its_sum(texts: Sequence[str], options: Options) -> bool:
    last = plain_number(texts[-1], options)
    if last is None or len(texts) < 6 or texts.count(texts[-1]) > 1:
        return False
    above = [float(plain_number(text, options) or 0) for text in texts[:-1]]
    return float(last) > max(above) and math.isclose(float(last), sum(above), rel_tol=1e-6)
