"""`--query`: a long table, with a row for each query and item, as one row for each query."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Final, TypeAlias

import numpy as np
import polars as pl
from returns.result import Failure, Result, Success

import foldwise as fw
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.metrics import of_rankings
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.rows import labels_and_notes
from foldwise.cli.reading.truth import read_task
from foldwise.cli.score.rows import for_each
from foldwise.cli.task import Classes, Label, Rows, Task
from foldwise.columns.labels import Labels
from foldwise.columns.numbers import at_least
from foldwise.columns.ranks import resembles_ranks
from foldwise.problems import BadValue, Problem, counted, listed, shown
from foldwise.reports.usual_metrics import Metrics
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Numbers, first_true

_TOP: Final = 10

Pair: TypeAlias = tuple[fw.Column[object], fw.Column[object]]
Pairs: TypeAlias = Sequence[Pair]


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
    truth: Cells, query: Cells, models: Sequence[Cells], rows: Rows, options: ScoreOptions
) -> Outcome[tuple[Rows, Rankings]]:
    """The rows, cut down to one for each query, and the rankings."""
    heading = f"Task: ranking the rows of each {shown(query.name)}, by {shown(truth.name)}."
    return Result.do(
        (queries, rankings_of(pairs, heading, notes, options))
        for grades in _grades(truth)
        for owners, spellings in labels_and_notes(query)
        for notes in Success((*spellings, *_gap_notes(truth, models)))
        for queries in _for_each_query(rows, owners, grades, options)
        for pairs in (_by_ranks if options.ranks else _by_scores)(owners, grades, models)
    )


def rankings_of(
    pairs: Pairs, heading: str, notes: tuple[str, ...], options: ScoreOptions
) -> Rankings:
    """The grades and the scores of each model, with the metrics that the flags ask for."""
    least = options.min_grade
    metrics = of_rankings(options.top or _TOP, options.if_none_relevant or "fail", least)
    if least is not None:
        heading += f"\nA grade of {least:.15g} or more is relevant; nDCG takes every grade."
    return Rankings(pairs[0][0], tuple(pair[1] for pair in pairs), metrics, heading, notes)


def _gap_notes(truth: Cells, models: Sequence[Cells]) -> Iterator[str]:
    for cells in (truth, *models):
        if cells.gaps.any():
            gaps = counted(int(cells.gaps.sum()), "gap")
            meaning = "judged, and so is not relevant" if cells is truth else "returned"
            yield f"Column {shown(cells.name)} has {gaps}; such an item was not {meaning}."


def _grades(truth: Cells) -> Outcome[Numbers]:
    """Numbers as they stand, or else 1 for the positive label and 0 for any other, or for a gap."""
    judged = np.flatnonzero(~truth.gaps)

    def marked(task: Task) -> Outcome[Numbers]:
        if isinstance(task, Classes) and task.positive is not None:
            return Success(np.bincount(judged, task.actual.matches(task.positive), len(truth)))
        choice = f"one of {listed(truth.counts)}"
        return Failure(fw.Custom(f"--query needs --positive, the relevant label: {choice}."))

    if truth.mostly_numbers and truth.options.positive is None:
        return truth.numbers().map(np.nan_to_num)
    return read_task(truth.take(judged), scored="--query").bind(marked)


def _returned(cells: Cells) -> Outcome[Numbers]:
    """The numbers, with minus infinity for an item that was not returned."""
    if cells.plain.has_nulls():
        masked = cells.values.cast(pl.String).str.contains("(?i)^-inf(inity)?$").fill_null(False)
        cells = replace(cells, values=cells.values.set(masked, None))
    gaps = cells.gaps
    return cells.numbers().map(lambda read: np.where(gaps, -np.inf, read) if gaps.any() else read)


def _by_scores(owners: Labels[Label], grades: Numbers, models: Sequence[Cells]) -> Outcome[Pairs]:
    codes = owners.observed()[0]

    def doubt(cells: Cells) -> Problem:
        return fw.Custom(
            f"Column {shown(cells.name)} looks like ranks; pass {cells.flag('--ranks')} if the "
            "lowest is best, or if the highest is, put the word score in the column's name."
        )

    return collect(
        Result.do(
            pair
            for scores in _returned(cells)
            for _ in ensure(not resembles_ranks(cells.name, codes, scores), doubt(cells))
            for pair in fw.by_query(owners, grades, scores, ranks=False)
        )
        for cells in models
    )


def _by_ranks(owners: Labels[Label], grades: Numbers, models: Sequence[Cells]) -> Outcome[Pairs]:
    def located(cells: Cells, problem: Problem) -> Problem:
        if not isinstance(problem, BadValue):
            return problem
        return fw.Custom(f"{cells.at(problem.row)}, which {problem.reason}.")

    return collect(
        Result.do(
            pair
            for ranks in _returned(cells)
            for pair in fw.by_query(owners, grades, ranks, ranks=True).alt(partial(located, cells))
        )
        for cells in models
    )


def _for_each_query(
    rows: Rows, owners: Labels[Label], grades: Numbers, options: ScoreOptions
) -> Outcome[Rows]:
    """The library knows a query by its name, so the ids of the rows are let go."""
    relevant = grades > 0 if options.min_grade is None else at_least(grades, options.min_grade)
    barren = first_true(np.bincount(owners.observed()[0], relevant) == 0)

    def checked(queries: Rows) -> Outcome[Rows]:
        if barren is None or options.if_none_relevant in ("skip", "zero"):
            return Success(replace(queries, ids=None))
        fact = f"No row is relevant to the query at {queries.place(barren)}"
        advice = "pass --if-none-relevant skip to leave such queries out, or zero to count them"
        return Failure(fw.Custom(f"{fact}; {advice} as 0."))

    return for_each("query", owners, rows, {}).bind(lambda made: checked(made[0]))
