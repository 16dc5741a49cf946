"""`--query`: a long table, with a row for each query and item, as one row for each query."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Final

import numpy as np
from returns.result import Failure, Result, Success

import foldwise as fw
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.metrics import Metrics, of_rankings
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.rows import labels_and_notes
from foldwise.cli.reading.truth import read_task
from foldwise.cli.task import Classes, Label, Place, Rows, Task
from foldwise.columns.encoding import first_rows
from foldwise.columns.labels import Labels
from foldwise.columns.rows import take_rows
from foldwise.problems import listed, shown
from foldwise.results import OK, Outcome, collect
from foldwise.support.arrays import Indices, Numbers, first_true

_TOP: Final = 10


@dataclass(frozen=True)
class Rankings:
    """Each query's grades of relevance, and each model's scores for the same items."""

    actual: fw.Column[object]
    predicted: tuple[fw.Column[object], ...]
    metrics: Metrics
    heading: str
    notes: tuple[str, ...]

    @property
    def facts(self) -> dict[str, object]:
        return {"task": "ranking", "queries": len(self.actual)}


def read_rankings(
    truth: Cells, query: Cells, scores: Collection[Numbers], rows: Rows, options: ScoreOptions
) -> Outcome[tuple[Rows, Rankings]]:
    """The rows, cut down to one for each query, and the rankings."""
    metrics = of_rankings(options.top or _TOP, options.if_none_relevant or "fail")
    heading = f"Task: ranking the rows of each {shown(query.name)}, by {shown(truth.name)}."
    return Result.do(
        (queries, Rankings(pairs[0][0], tuple(pair[1] for pair in pairs), metrics, heading, notes))
        for grades in _grades(truth)
        for owners, notes in labels_and_notes(query)
        for queries in _for_each_query(rows, owners, grades, options)
        for pairs in collect(fw.by_query(owners, grades, each) for each in scores)
    )


def _grades(truth: Cells) -> Outcome[Numbers]:
    """Numbers as they stand, or else 1 for the positive label and 0 for any other."""

    def marked(task: Task) -> Outcome[Numbers]:
        if isinstance(task, Classes) and task.positive is not None:
            return Success(task.actual.matches(task.positive).astype(np.float64))
        choice = f"one of {listed(truth.counts)}"
        return Failure(fw.Custom(f"--query needs --positive, the relevant label: {choice}."))

    if truth.mostly_numbers and truth.options.positive is None:
        return truth.numbers().bind(lambda grades: _not_negative(truth, grades))
    return read_task(truth, scored="--query").bind(marked)


def _not_negative(truth: Cells, grades: Numbers) -> Outcome[Numbers]:
    if (row := first_true(grades < 0)) is None:
        return Success(grades)
    advice = "write 0 for an item that is not relevant, or name the relevant label with --positive"
    return Failure(fw.Custom(f"{truth.at(row)}, but relevance must be 0 or more; {advice}."))


def _for_each_query(
    rows: Rows, owners: Labels[Label], grades: Numbers, options: ScoreOptions
) -> Outcome[Rows]:
    """A query is weighed, grouped and put in a subgroup as a whole, so its rows must agree."""
    codes, names = owners.observed()
    firsts: Indices = first_rows(codes, len(names))

    def place(number: int) -> str:
        return f"{rows.place(int(firsts[number]))} (query {shown(names[number])})"

    def agreed(flag: str, column: fw.Column[object] | None) -> Outcome[None]:
        values = column.keys if isinstance(column, Labels) else np.asarray(column)
        if column is None or (row := first_true(values != values[firsts][codes])) is None:
            return OK
        places = f"{rows.place(row)} differs from {place(codes[row])}"
        return Failure(fw.Custom(f"{flag} must be the same for all rows of a query, but {places}."))

    barren = first_true(np.bincount(codes, grades) == 0)
    if barren is not None and options.if_none_relevant in (None, "fail"):
        advice = (
            "pass --if-none-relevant skip to leave such queries out, or zero to count them as 0"
        )
        return Failure(fw.Custom(f"No row is relevant to the query at {place(barren)}; {advice}."))
    by = [("--by", column) for each in rows.subgroups for column in each.values()]
    columns = [("--weights", rows.weights), ("--group", rows.groups), *by]
    return collect(agreed(*each) for each in columns).map(lambda _: _at(rows, firsts, place))


def _at(rows: Rows, kept: Indices, place: Place) -> Rows:
    return replace(
        rows,
        place=place,
        weights=None if rows.weights is None else rows.weights[kept],
        groups=None if rows.groups is None else rows.groups.take(kept),
        subgroups=tuple({name: take_rows(by[name], kept) for name in by} for by in rows.subgroups),
    )
