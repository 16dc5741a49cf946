"""The columns in which the audit looks for groups and times, and stopping on what it finds."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import polars as pl
from returns.result import Failure

import foldwise as fw
from foldwise.cli.asking.options import CvOptions
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.dates import read_times
from foldwise.cli.reading.sheet import Sheet
from foldwise.results import OK, Outcome

_GLANCE = 20


def shuffles(options: CvOptions) -> bool:
    """Whether the folds follow no column, so that any column may show them to leak."""
    return options.group is None and options.time is None


def unused_in(sheet: Sheet, options: CvOptions, used: Collection[str]) -> tuple[Cells, ...]:
    """The columns that are not `used`, if they may show a leak."""
    by_name = {cells.name: cells for cells in sheet.columns.values() if cells.name not in used}
    return tuple(by_name[name] for name in sorted(by_name)) if shuffles(options) else ()


def as_stored(cells: Cells) -> pl.Series:
    """Dates as dates, numbers as numbers, and anything else as text, with nulls for the gaps."""
    dates = _dates(cells)
    if dates is not None:
        return dates.alias(cells.name)
    numeric = not cells.is_text and cells.plain.count() >= len(cells) - cells.gaps.sum()
    values = cells.plain if numeric else cells.values.cast(pl.String)
    return pl.select(pl.when(pl.Series(~cells.gaps)).then(values)).to_series().alias(cells.name)


def _dates(cells: Cells) -> pl.Series | None:
    """Any order of day and month will do to find a leak. It is --time that needs the right one."""
    if cells.values.dtype.is_temporal():
        return cells.values if cells.values.dtype in (pl.Date, pl.Datetime) else None
    if 2 * cells.plain.count() > len(cells) or cells.gaps.all():
        return None
    distinct = cells.distinct["value"]

    def read(values: pl.Series, order: str) -> pl.Series | None:
        times = read_times(replace(cells, values=values), order).value_or(None)
        return pl.Series(times) if times is not None and times.dtype.kind == "M" else None

    # A glance at a few values spares parsing a whole column of names.
    orders = (it for it in ("dmy", "mdy", "ymd") if read(distinct.head(_GLANCE), it) is not None)
    dates = next((found for it in orders if (found := read(distinct, it)) is not None), None)
    return None if dates is None else cells.values.replace_strict(distinct, dates, default=None)


def no_severe_leak(audit: fw.Audit, options: CvOptions) -> Outcome[None]:
    """Fail on the audit's severe findings, unless --allow-leaks accepts them."""
    severe = [each.sentence for each in audit.findings if each.severe]
    if options.allow_leaks or not severe:
        return OK
    return Failure(
        fw.Custom(" ".join([*severe, "To score on shuffled folds anyway, pass --allow-leaks."]))
    )
