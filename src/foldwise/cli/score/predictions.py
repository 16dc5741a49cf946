"""From the columns that `score` was given to each model's predictions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import starmap

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.reading.rows import positions_of
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.reading.truth import read_task
from foldwise.cli.score.probabilities import read_probabilities
from foldwise.cli.score.rankings import Rankings, read_rankings
from foldwise.cli.score.rows import rows_of, whole_rows
from foldwise.cli.score.table import Table, itself, read_table
from foldwise.cli.task import Classes, Label, Rows, Task
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels
from foldwise.columns.numbers import at_least
from foldwise.problems import Custom, listed
from foldwise.reports.report import Report
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Numbers, first_true


@dataclass(frozen=True)
class Marks:
    """The report of each model, whose rows may differ in how often they sample each item."""

    reports: tuple[Report, ...]
    heading: str
    notes: tuple[str, ...] = ()

    @property
    def facts(self) -> dict[str, object]:
        return {"task": "marks"}


@dataclass(frozen=True)
class Predictions:
    """`sources` are the columns behind each of `task.predicted`. The file's text is let go.

    `unanswered` has each column that cost --drop-missing a row with a truth, and the first such.
    """

    rows: Rows
    task: Task | Rankings | Marks
    sources: tuple[tuple[str, ...], ...]
    scores: Mapping[str, Numbers]
    unanswered: tuple[tuple[str, str], ...] = ()


def read_predictions(options: ScoreOptions) -> Outcome[Predictions]:
    """Each model's predictions, from the file or the files."""
    return Result.do(
        replace(predictions, unanswered=() if options.query else _blanks(whole, fixed[0]))
        for whole in read_table(options)
        for fixed in positions_of(whole.sheet, options.actual, options.query)
        for _ in ensure(fixed[0] not in whole.judged, itself(options.actual))
        # In a ranking a gap has a meaning: the item was not judged, or was not returned.
        for sheet in whole_rows(whole.sheet, fixed[1:] or (fixed[0], *whole.judged), options)
        for rows in rows_of(sheet, options)
        for predictions in (
            _of_rows(replace(whole, sheet=sheet), rows, fixed[0], options)
            if options.query is None
            else _of_queries(sheet, rows, (*fixed, *whole.scores), options)
        )
    )


def _blanks(table: Table, truth: int) -> tuple[tuple[str, str], ...]:
    names, columns = table.sheet.names, table.sheet.columns
    firsts = ((at, first_true(columns[at].gaps & ~columns[truth].gaps)) for at in table.judged)
    return tuple((names[at], columns[at].at(row)) for at, row in firsts if row is not None)


def _of_queries(
    sheet: Sheet, rows: Rows, positions: Sequence[int], options: ScoreOptions
) -> Outcome[Predictions]:
    truth, query, *models = (sheet.columns[at] for at in positions)
    return Result.do(
        Predictions(queries, task, tuple((sheet.names[at],) for at in positions[2:]), {})
        for queries, task in read_rankings(truth, query, models, rows, options)
    )


def _of_rows(table: Table, rows: Rows, truth: int, options: ScoreOptions) -> Outcome[Predictions]:
    flag = "--scores" if options.scores else "--probabilities" if options.probabilities else None
    names, columns = table.sheet.names, table.sheet.columns
    sources = tuple((names[at],) for at in table.predicted)
    return Result.do(
        predictions
        for task in read_task(columns[truth], [columns[at] for at in table.predicted], scored=flag)
        for scores in collect(columns[at].numbers() for at in table.scores)
        for named in Success({names[at]: it for at, it in zip(table.scores, scores, strict=True)})
        for plain in Success(Predictions(rows, task, sources, named))
        for predictions in (
            _of_classes(plain, task, table, options)
            if isinstance(task, Classes)
            else Success(plain)
        )
    )


def _of_classes(
    plain: Predictions, task: Classes, table: Table, options: ScoreOptions
) -> Outcome[Predictions]:
    if table.sets:
        return _with_probabilities(plain, task, table)
    if plain.scores and task.positive is None:
        choice = f"one of {listed(task.classes)}"
        return Failure(Custom(f"--scores needs --positive, the label that scores high: {choice}."))
    if options.threshold is None or task.positive is None:
        return Success(plain)
    return Success(_cut(plain, *_two_sided(task, task.positive), options.threshold))


def _with_probabilities(plain: Predictions, task: Classes, table: Table) -> Outcome[Predictions]:
    """A model's labels are its --predicted column if it has one, or else its likeliest classes."""
    predicted, sources = dict(enumerate(task.predicted)), dict(enumerate(plain.sources))

    def read(number: int, own: Sequence[int]) -> Outcome[tuple[Column[Label], tuple[str, ...]]]:
        names = dict.fromkeys((*sources.get(number, ()), *(table.sheet.names[at] for at in own)))
        columns = [table.sheet.columns[at] for at in own]
        made = read_probabilities(columns, task.classes, predicted.get(number))
        return made.map(lambda probabilities: (probabilities, tuple(names)))

    return collect(starmap(read, enumerate(table.sets))).map(
        lambda models: replace(
            plain,
            task=replace(task, predicted=(*(m for m, _ in models), *task.predicted[len(models) :])),
            sources=(*(names for _, names in models), *plain.sources[len(models) :]),
        )
    )


def _two_sided(task: Classes, positive: Label) -> tuple[Classes, tuple[Label, Label]]:
    """The task with just two classes, and those with the positive one last."""
    others = [label for label in task.classes if label != positive]
    if len(others) == 1:
        return task, (others[0], positive)
    sides = (f"not {positive}", str(positive))
    actual = Labels[Label](task.actual.matches(positive).view(np.int8), sides)
    return replace(task, actual=actual, classes=[*sides], positive=sides[1]), sides


def _cut(
    plain: Predictions, task: Classes, sides: tuple[Label, Label], threshold: float
) -> Predictions:
    flagged = (
        Labels(at_least(each, threshold).view(np.int8), sides) for each in plain.scores.values()
    )
    heading = f"{task.heading}\nIt is predicted where a score is {threshold:.15g} or more."
    cut = replace(task, predicted=tuple(flagged), heading=heading)
    return replace(plain, task=cut, sources=tuple((name,) for name in plain.scores))
