"""One sheet of a workbook as lines of CSV, so that its titles and totals are judged as in CSV."""

from __future__ import annotations

import csv
import io
from dataclasses import replace
from itertools import chain
from typing import IO

from returns.result import Failure, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.extras import installed
from foldwise.cli.reading.sheet import loosely, named_in
from foldwise.problems import Custom, listed, shown
from foldwise.results import Outcome
from foldwise.support.arrays import EXACT_INTEGERS


def as_csv(stream: IO[bytes], options: Options, truth: str) -> Outcome[tuple[IO[bytes], Options]]:
    """A line for each row of the sheet, and the options by which to read those lines."""
    return installed("excel", "Reading a workbook").bind(lambda _: _as_csv(stream, options, truth))


def _as_csv(stream: IO[bytes], options: Options, truth: str) -> Outcome[tuple[IO[bytes], Options]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(stream)
    except CalamineError:
        fact = f"{options.source} is a zip archive, or an Excel workbook that is locked or damaged"
        return Failure(Custom(f"{fact}; unpack it, or save it again without a password."))
    if options.sheet is None:
        tops = {it: book.get_sheet_by_name(it).to_python(nrows=200) for it in book.sheet_names}
        naming = [
            it for it, top in tops.items() if any(map(named_in([truth]), map(str, chain(*top))))
        ]
        names = naming or [name for name, top in tops.items() if top]
    else:
        names = [name for name in book.sheet_names if loosely(name) == loosely(options.sheet)]
    if len(names) != 1 and (names or options.sheet is not None):
        fact = "several sheets" if options.sheet is None else f"no sheet {shown(options.sheet)}"
        advice = f"pass --sheet with one of {listed(names or book.sheet_names, most=30)}"
        return Failure(Custom(f"{options.source} has {fact}; {advice}."))
    rows = book.get_sheet_by_name(names[0]).to_python(skip_empty_area=False) if names else []
    text = io.StringIO()
    csv.writer(text).writerows([_spelled(cell, options) for cell in row] for row in rows)
    reading = replace(options, delimiter=",", encoding="utf-8")
    return Success((io.BytesIO(text.getvalue().encode()), reading))


def _spelled(cell: object, options: Options) -> str:
    """On one line, and for a number with the decimal mark that the sheet's text is said to use."""
    if not isinstance(cell, float):
        return " ".join(str(cell).splitlines())
    text = str(int(cell)) if cell.is_integer() and abs(cell) < EXACT_INTEGERS else repr(cell)
    return text.replace(".", ",") if options.decimal_comma else text
