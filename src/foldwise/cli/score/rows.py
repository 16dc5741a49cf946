"""What `score` is told of the rows, and the same for each item where several rows make one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.reading.dates import read_times
from foldwise.cli.reading.joining import id_labels
from foldwise.cli.reading.labels import categories
from foldwise.cli.reading.rows import column_of, complete, labels_and_notes, positions_of, read_rows
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.task import Label, Rows
from foldwise.columns.column import Column
from foldwise.columns.encoding import first_rows
from foldwise.columns.labels import Labels
from foldwise.columns.rows import take_rows
from foldwise.problems import Custom, shown
from foldwise.results import OK, Outcome, collect
from foldwise.support.arrays import Indices, first_true


def whole_rows(sheet: Sheet, positions: Iterable[int], options: ScoreOptions) -> Outcome[Sheet]:
    """The sheet, with no gap in these columns, nor in those that say how the rows came to be."""
    others = positions_of(sheet, options.strata, options.time)
    return others.bind(lambda more: complete(sheet, (*positions, *more)))


def rows_of(sheet: Sheet, options: ScoreOptions) -> Outcome[Rows]:
    """Unique ids change no result, so they are kept only for what is written."""
    named = options.id and (options.values or options.fold or options.save or options.report)
    return Result.do(
        replace(rows, notes=rows.notes + notes, strata=strata, times=times, ids=ids, folds=folds)
        for rows in read_rows(sheet)
        for read in column_of(sheet, options.strata, partial(labels_and_notes, kind=categories))
        for strata, notes in Success(read or (None, ()))
        for times in column_of(sheet, options.time, partial(read_times, order=options.date_order))
        for ids in (id_labels(sheet, options.id) if named else OK)
        for folds in (id_labels(sheet, options.fold) if options.fold else OK)
    )


def for_each(
    noun: str, owners: Labels[Label], rows: Rows, more: Mapping[str, Column[object]]
) -> Outcome[tuple[Rows, Indices]]:
    """The first row of each query or id. It is weighed and grouped whole, so its rows agree."""
    codes, names = owners.observed()
    firsts = first_rows(codes, len(names))

    def place(number: int) -> str:
        return f"{rows.place(int(firsts[number]))} ({noun} {shown(names[number])})"

    def agreed(flag: str, column: Column[object] | None) -> Outcome[None]:
        values = column.keys if isinstance(column, Labels) else np.asarray(column)
        if column is None or (row := first_true(values != values[firsts][codes])) is None:
            return OK
        places = f"{rows.place(row)} differs from {place(codes[row])}"
        return Failure(Custom(f"{flag} must be the same for all rows of one {noun}, but {places}."))

    by = [("--by", column) for each in rows.subgroups for column in each.values()]
    told = {"--weights": rows.weights, "--group": rows.groups, "--strata": rows.strata}
    columns = [*more.items(), *told.items(), ("--time", rows.times), *by]
    return collect(agreed(*each) for each in columns).map(
        lambda _: (replace(_at(rows, firsts), place=place), firsts)
    )


def _at(rows: Rows, kept: Indices) -> Rows:
    names = ("weights", "groups", "strata", "times", "ids")
    taken = {it: vars(rows)[it].take(kept) for it in names if vars(rows)[it] is not None}
    subgroups = tuple({name: take_rows(by[name], kept) for name in by} for by in rows.subgroups)
    return replace(rows, subgroups=subgroups, **taken)
