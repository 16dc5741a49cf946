"""`--values`: columns of marks, with a file for each model and any number of rows for an item."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from returns.result import Result, Success

import foldwise as fw
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.output.measures import in_file
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.joining import by_id, in_common
from foldwise.cli.reading.rows import column_of, positions_of
from foldwise.cli.reading.sheet import Sheet, listed_in
from foldwise.cli.score.predictions import Marks, Predictions
from foldwise.cli.score.rows import rows_of, whole_rows
from foldwise.cli.score.table import model_names, read_one
from foldwise.cli.task import Rows
from foldwise.problems import counted, listed
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Numbers


def read_marks(options: ScoreOptions) -> Outcome[Predictions]:
    """Each column is a metric, which is named as it was typed."""
    models = model_names(options.files)
    return Result.do(
        Predictions(_noted(rows), task, tuple(zip(models)), {}, _blanks(models, whole, options))
        for read in collect(read_one(it, options.values[0], options) for it in options.files)
        for whole in (by_id(read, options.id, repeats=True) if options.id else Success(read))
        for filled in collect(_filled(sheet, options) for sheet in whole)
        for sheets in (in_common(filled, options.id) if options.more else Success(filled))
        for rows in collect(rows_of(sheet, options) for sheet in sheets)
        for reports in collect(_report(*it, options) for it in zip(sheets, rows, strict=True))
        for task in Success(Marks(reports, _heading(reports[0].names, rows[0], options)))
    )


def _filled(sheet: Sheet, options: ScoreOptions) -> Outcome[Sheet]:
    """Beside a proxy, most marks are gaps."""
    needed = (
        positions_of(sheet, options.proxy) if options.proxy else sheet.positions(options.values)
    )
    return needed.bind(lambda positions: whole_rows(sheet, positions, options))


def _blanks(
    models: Sequence[str], sheets: Sequence[Sheet], options: ScoreOptions
) -> tuple[tuple[str, str], ...]:
    return tuple(
        (model, cells.at(int(cells.gaps.argmax())))
        for model, sheet in zip(models, sheets, strict=True)
        for at in sheet.positions([options.proxy] if options.proxy else options.values).unwrap()
        if (cells := sheet.columns[at]).gaps.any()
    )


def _report(sheet: Sheet, rows: Rows, options: ScoreOptions) -> Outcome[fw.Report]:
    names = [name.strip() for each in options.values for name in listed_in(each, sheet.names)]
    alone = fw.Custom("--proxy stands in for one column of --values; name just one.")
    return Result.do(
        report
        for _ in ensure(len(names) == 1 or not options.proxy, alone)
        for marks in collect(
            sheet.position(it).bind(lambda at: _marks(sheet.columns[at])) for it in names
        )
        for proxy in column_of(sheet, options.proxy, _marks)
        for report in fw.item_report(
            dict(zip(names, marks, strict=True)),
            goal=options.goal or "maximise",
            proxy=None if proxy is None else {names[0]: proxy},
            weights=rows.weights,
            **vars(rows.facts),
        ).alt(in_file(rows.place))
    )


def _marks(cells: Cells) -> Outcome[Numbers]:
    """Numbers, with 1 for true or yes and 0 for false or no."""
    if cells.values.dtype == pl.String:
        ones = cells.values.str.replace("(?i)^(true|yes)$", "1")
        cells = replace(cells, values=ones.str.replace("(?i)^(false|no)$", "0"))
    return cells.numbers()


def _noted(rows: Sequence[Rows]) -> Rows:
    """The first model's rows, with the notes on every file."""
    return replace(rows[0], notes=tuple(dict.fromkeys(note for it in rows for note in it.notes)))


def _heading(names: Sequence[str], rows: Rows, options: ScoreOptions) -> str:
    better = "lower" if (options.goal or "").startswith("min") else "higher"
    heading = f"Task: the mean of {listed(names)}, where {better} is better (--goal overrides)."
    items = rows.count if rows.ids is None else len(np.unique(rows.ids.keys))
    samples = f"\nThe rows are samples of {counted(items, 'item')}, each of which counts once."
    return heading + samples * (items < rows.count)
