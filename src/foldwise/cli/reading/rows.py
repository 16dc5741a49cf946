"""What a file says of each row besides its truth and predictions: weight, group and subgroups."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np
import polars as pl
from returns.result import Result, Success

from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.labels import Vocabulary, categories, identifiers
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.task import Label, Rows
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels
from foldwise.columns.weights import read_weights
from foldwise.problems import BadValue, Custom, Problem
from foldwise.results import OK, Outcome, collect
from foldwise.support.arrays import Floats

A = TypeVar("A")


def positions_of(sheet: Sheet, *names: str | None) -> Outcome[tuple[int, ...]]:
    """The columns of those flags that were given."""
    return collect(sheet.position(name) for name in names if name is not None)


def complete(sheet: Sheet, positions: Iterable[int]) -> Outcome[Sheet]:
    """The sheet, with no gap in these columns, nor in those of the weights and the groups."""
    return Result.do(
        whole
        for _ in sheet.mentioned(sheet.options.text)
        for others in positions_of(sheet, sheet.options.group, sheet.options.weights)
        for whole in sheet.complete_in((*positions, *others))
    )


def read_rows(sheet: Sheet) -> Outcome[Rows]:
    """The columns of --weights, --group and --by, from a sheet that is `complete`."""
    options = sheet.options
    return Result.do(
        Rows(
            len(sheet),
            sheet.place,
            (*sheet.notes, *(note for _, notes in read.values() for note in notes)),
            weights,
            read[group[0]][0] if group else None,
            tuple({sheet.names[at]: _with_gaps(read[at][0]) for at in each} for each in by),
        )
        for weights in column_of(sheet, options.weights, _weights)
        for group in positions_of(sheet, options.group)
        for by in collect(sheet.positions([each]) for each in options.by)
        for wanted in Success(dict.fromkeys(at for each in (group, *by) for at in each))
        for labels in collect(
            labels_and_notes(sheet.columns[at], identifiers if at in group else categories)
            for at in wanted
        )
        for read in Success(dict(zip(wanted, labels, strict=True)))
    )


def column_of(
    sheet: Sheet, name: str | None, read: Callable[[Cells], Outcome[A]]
) -> Outcome[A | None]:
    """The column that a flag names, if the flag was given."""
    return OK if name is None else sheet.position(name).bind(lambda at: read(sheet.columns[at]))


def labels_and_notes(
    cells: Cells, kind: Callable[[Cells], Vocabulary] = identifiers
) -> Outcome[tuple[Labels[Label], tuple[str, ...]]]:
    """A column whose values only tell rows apart. Plain whole numbers need no judging."""
    whole = cells.values.cast(pl.Int64, strict=False)
    if not (cells.values.dtype.is_temporal() or cells.gaps.any()) and whole.cast(
        cells.values.dtype
    ).equals(cells.values):
        return Success((Labels(whole.to_numpy()), ()))
    typed = cells.as_typed()
    words = kind(typed)
    return Success((words.read(typed), words.notes))


def _weights(cells: Cells) -> Outcome[Floats | None]:
    def located(problem: Problem) -> Problem:
        if not isinstance(problem, BadValue):
            return problem
        return Custom(f"{cells.at(problem.row)}, but a weight must be 0 or more.")

    return cells.numbers().bind(read_weights).alt(located)


def _with_gaps(labels: Labels[Label]) -> Column[object]:
    """The key of a gap, -1, picks the `None` at the end."""
    if labels.names is None or labels.keys.min() >= 0:
        return labels
    return np.array([*labels.names, None], object).take(labels.keys)
