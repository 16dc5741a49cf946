"""CSV and its kin, a block of lines at a time, with every line accounted for."""

from __future__ import annotations

import io
from array import array
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import IO, NamedTuple

import polars as pl
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.layout import Header, find_header, no_subtotals, no_totals
from foldwise.cli.reading.records import Record, blocks, never_closed, records
from foldwise.cli.reading.regular import narrowed, read_regular
from foldwise.cli.reading.sheet import Sheet, listed_in, position_of, sheet_of
from foldwise.problems import Custom, counted
from foldwise.results import Outcome


class _Block(NamedTuple):
    """The fetched cells of some rows, each row's line, and the first flaw and remark, if any."""

    cells: pl.DataFrame
    lines: Sequence[int]
    end: int
    flaw: tuple[int, str] | None = None
    note: str | None = None


def read_delimited(
    head: str, rest: IO[str], options: Options, truth: str, wanted: Callable[[str], bool]
) -> Outcome[Sheet]:
    """The table under the header, which stands in the `head` of the file."""
    # A mistyped name or a wrong delimiter explains more than the ragged rows that follow from it.
    return Result.do(
        sheet
        for header in find_header(head, options, truth)
        for position in position_of(listed_in(truth, header.names)[0], header.names)
        for fetched in Success([at for at, name in enumerate(header.names) if wanted(name)])
        for top in Success(head.split("\n", header.end - options.skip)[-1])
        for read, tail in Success(_body(top, rest, header, fetched))
        for sheet in _joined(read, header)
        for _ in no_totals(sheet, position, tail, header.delimiter)
        for _ in no_subtotals(sheet, position, top, read[0].lines, header)
    )


def _body(top: str, rest: IO[str], header: Header, fetched: list[int]) -> tuple[list[_Block], str]:
    """The blocks under the header, and the text of the last two."""
    read, end, last, before = [], header.end, "", ""
    for text in chain([top], blocks(rest)):
        if (cells := read_regular(text, header, fetched)) is not None:
            lines = range(end + 1, end + 1 + len(cells))
            read.append(_Block(pl.DataFrame(map(narrowed, cells)), lines, lines[-1]))
        else:
            read.append(_row_by_row(text, rest, end, header, fetched))
        end, last, before = read[-1].end, text, last
        if read[-1].flaw and not header.options.skip_footer:
            break
    return read, before + last


def _row_by_row(text: str, rest: IO[str], end: int, header: Header, fetched: list[int]) -> _Block:
    """A quoted cell that is still open at the end of the text goes on in the `rest`."""
    found = records(chain(io.StringIO(text), rest), header.delimiter, end + 1)
    rows, stop = [], end + text.count("\n")
    while end < stop:
        rows.append(next(found))
        end = rows[-1].last_line
    rows = [row for row in rows if any(row.cells) or row.unclosed]
    cells = {str(at): ["".join(row.cells[at : at + 1]) for row in rows] for at in fetched}
    # An open quote swallows the rows after it, so it is a flaw even in a footer: hence line 0.
    unclosed = ((0, never_closed(row)) for row in rows if row.unclosed)
    flaws = ((row.line, flaw) for row in rows if (flaw := _flaw(row, header)))
    long = (f"lines {row.line} to {row.last_line}" for row in rows if row.last_line > row.line)
    return _Block(
        pl.DataFrame(cells, dict.fromkeys(cells, pl.String)),
        array("q", [row.line for row in rows]),
        end,
        next(chain(unclosed, flaws), None),
        next((f"A quoted cell makes one row of {lines}." for lines in long), None),
    )


def _flaw(row: Record, header: Header) -> str | None:
    width = len(header.headings)
    if any(row.cells[width:]):
        advice = "put quotes round a cell that holds the delimiter, or see --delimiter and --skip"
        return f"Line {row.line} has more cells than the header's {width}; {advice}."
    if len(row.cells) < width and not header.options.short_rows:
        return (
            f"Line {row.line} has {counted(len(row.cells), 'cell')}, not the header's {width}; "
            "mend it, or pass --short-rows if the last cells are gaps, or --skip-footer N if the "
            "last N rows are not data."
        )
    if row.cells[:width] == header.headings:
        return f"Line {row.line} repeats the header; delete it."
    return None


def _joined(read: Sequence[_Block], header: Header) -> Outcome[Sheet]:
    cells = pl.concat([each.cells for each in read], how="vertical_relaxed")
    lines, footer = [each.lines for each in read], header.options.skip_footer or 0
    rows = max(len(cells) - footer, 0)
    line, flaw = min((each.flaw for each in read if each.flaw), default=(0, ""))
    if flaw and (not footer or line < _line(lines, rows)):
        return Failure(Custom(flaw))
    columns = {int(column.name): column for column in cells.head(rows)}
    sheet = sheet_of(header.names, columns, lambda row: f"line {_line(lines, row)}", header.options)
    notes = (*[each.note for each in read if each.note][:1], *header.notes)
    return Success(replace(sheet, notes=notes))


def _line(lines: Sequence[Sequence[int]], row: int) -> int:
    return next(islice(chain(*lines), row, None), 1)
