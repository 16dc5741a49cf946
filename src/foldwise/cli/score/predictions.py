"""From the columns that `score` was given to each model's predictions."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import starmap

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.reading.files import read_sheet
from foldwise.cli.reading.rows import complete, positions_of, read_rows
from foldwise.cli.reading.sheet import Sheet, named_in
from foldwise.cli.reading.truth import read_task
from foldwise.cli.score.probabilities import read_probabilities
from foldwise.cli.score.rankings import Rankings, read_rankings
from foldwise.cli.task import Classes, Label, Rows, Task
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels
from foldwise.columns.numbers import at_least
from foldwise.problems import Custom, listed, shown
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Numbers, first_true


@dataclass(frozen=True)
class Predictions:
    """`sources` are the columns behind each of `task.predicted`. The file's text is let go.

    `unanswered` has each column that cost --drop-missing a row with a truth, and the first such.
    """

    rows: Rows
    task: Task | Rankings
    sources: tuple[tuple[str, ...], ...]
    scores: Mapping[str, Numbers]
    unanswered: tuple[tuple[str, str], ...] = ()


def read_predictions(options: ScoreOptions) -> Outcome[Predictions]:
    """Only the columns that a flag names are fetched."""
    itself = Custom(f"Column {shown(options.actual)} is the truth; name another to judge.")
    return Result.do(
        replace(
            predictions, unanswered=() if options.query else _blanks(whole, fixed[0], positions)
        )
        for whole in read_sheet(options, options.actual, named_in(options.columns))
        for fixed in positions_of(whole, options.actual, options.query)
        for positions in whole.positions(options.judged)
        for _ in ensure(fixed[0] not in positions, itself)
        # In a ranking a gap has a meaning: the item was not judged, or was not returned.
        for sheet in complete(whole, fixed[1:] or (fixed[0], *positions))
        for rows in read_rows(sheet)
        for predictions in (
            _of_rows(sheet, rows, fixed[0], options)
            if options.query is None
            else _of_queries(sheet, rows, (*fixed, *positions), options)
        )
    )


def _blanks(sheet: Sheet, truth: int, judged: Sequence[int]) -> tuple[tuple[str, str], ...]:
    columns, known = [sheet.columns[at] for at in judged], ~sheet.columns[truth].gaps
    firsts = ((cells, first_true(cells.gaps & known)) for cells in columns)
    return tuple((cells.name, cells.at(row)) for cells, row in firsts if row is not None)


def _scores(sheet: Sheet, options: ScoreOptions) -> Outcome[dict[str, Numbers]]:
    return Result.do(
        {sheet.names[at]: column for at, column in zip(positions, numbers, strict=True)}
        for positions in sheet.positions(options.scores)
        for numbers in collect(sheet.columns[at].numbers() for at in positions)
    )


def _of_queries(
    sheet: Sheet, rows: Rows, positions: Sequence[int], options: ScoreOptions
) -> Outcome[Predictions]:
    truth, query, *models = (sheet.columns[at] for at in positions)
    return Result.do(
        Predictions(queries, task, tuple((cells.name,) for cells in models), {})
        for queries, task in read_rankings(truth, query, models, rows, options)
    )


def _of_rows(sheet: Sheet, rows: Rows, truth: int, options: ScoreOptions) -> Outcome[Predictions]:
    flag = "--scores" if options.scores else "--probabilities" if options.probabilities else None
    return Result.do(
        predictions
        for positions in sheet.positions(options.predicted)
        for task in read_task(
            sheet.columns[truth], [sheet.columns[at] for at in positions], scored=flag
        )
        for scores in _scores(sheet, options)
        for plain in Success(
            Predictions(rows, task, tuple((sheet.names[at],) for at in positions), scores)
        )
        for predictions in (
            _of_classes(plain, task, sheet, options)
            if isinstance(task, Classes)
            else Success(plain)
        )
    )


def _of_classes(
    plain: Predictions, task: Classes, sheet: Sheet, options: ScoreOptions
) -> Outcome[Predictions]:
    if options.probabilities:
        return _with_probabilities(plain, task, sheet, options)
    if plain.scores and task.positive is None:
        choice = f"one of {listed(task.classes)}"
        return Failure(Custom(f"--scores needs --positive, the label that scores high: {choice}."))
    if options.threshold is None or task.positive is None:
        return Success(plain)
    return Success(_cut(plain, *_two_sided(task, task.positive), options.threshold))


def _with_probabilities(
    plain: Predictions, task: Classes, sheet: Sheet, options: ScoreOptions
) -> Outcome[Predictions]:
    """A model's labels are its --predicted column if it has one, or else its likeliest classes."""
    predicted, sources = dict(enumerate(task.predicted)), dict(enumerate(plain.sources))

    def read(number: int, listing: str) -> Outcome[tuple[Column[Label], tuple[str, ...]]]:
        return Result.do(
            (made, (*sources.get(number, ()), *(cells.name for cells in columns)))
            for positions in sheet.positions([listing])
            for columns in Success([sheet.columns[at] for at in positions])
            for made in read_probabilities(columns, task.classes, predicted.get(number))
        )

    return collect(starmap(read, enumerate(options.probabilities))).map(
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
