"""What `cv` reads from a file, and the folds that it cuts the rows into."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from returns.result import Result, Success

import foldwise as fw
from foldwise.cli.asking.options import CvOptions
from foldwise.cli.cv.features import Features, learnable, read_features
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.dates import read_times
from foldwise.cli.reading.files import read_sheet
from foldwise.cli.reading.rows import column_of, complete, positions_of, read_rows
from foldwise.cli.reading.sheet import Sheet, named_in
from foldwise.cli.reading.truth import read_task
from foldwise.cli.task import Classes, Quantities, Rows, Task
from foldwise.problems import counted, shown
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Array

_CLASH = fw.Custom(
    "--time and --group cannot go together, as a group that spans several periods cannot be kept "
    "whole; pass one of them, and the other column to --by or --exclude."
)
_UNTIMED = fw.Custom("--date-order needs --time.")
_TWICE = fw.Custom("The column of --group, --time or --weights cannot be the target.")


@dataclass(frozen=True)
class Study:
    """The rows, with all that a model may learn from or be judged by, and the columns `unused`."""

    rows: Rows
    task: Task
    features: Features
    times: Array | None
    unused: tuple[Cells, ...]


def read_study(options: CvOptions) -> Outcome[Study]:
    """A column that is no feature is fetched only if a flag names it, or it may show a leak."""
    named = named_in(options.columns)
    taken = (options.target, options.group, options.time, options.weights)
    return Result.do(
        Study(rows, task, features, times, _unused_in(sheet, options, used))
        for _ in ensure(options.time is None or options.group is None, _CLASH)
        for _ in ensure(options.time is not None or options.date_order is None, _UNTIMED)
        for whole in read_sheet(
            options,
            options.target,
            lambda it: _shuffles(options) or named(it) or learnable(options)(it),
        )
        for fixed in positions_of(whole, *taken)
        for _ in ensure(fixed[0] not in fixed[1:], _TWICE)
        for sheet in complete(whole, fixed)
        for task in read_task(sheet.columns[fixed[0]])
        for rows in read_rows(sheet)
        for _ in ensure(_varies(task), _constant(options.target))
        for times in column_of(sheet, options.time, partial(read_times, order=options.date_order))
        for features in read_features(sheet, options, fixed)
        for used in Success([sheet.names[fixed[0]], *(it.cells.name for it in features.columns)])
    )


def _shuffles(options: CvOptions) -> bool:
    """Whether the folds follow no column, so that any column may show them to leak."""
    return options.group is None and options.time is None


def _unused_in(sheet: Sheet, options: CvOptions, used: Collection[str]) -> tuple[Cells, ...]:
    """The columns that are not `used`, if they may show a leak."""
    by_name = {cells.name: cells for cells in sheet.columns.values() if cells.name not in used}
    return tuple(by_name[name] for name in sorted(by_name)) if _shuffles(options) else ()


def _varies(task: Task) -> bool:
    return len(task.classes) > 1 if isinstance(task, Classes) else bool(np.ptp(task.actual))


def _constant(target: str) -> fw.Problem:
    return fw.Custom(
        f"Column {shown(target)} is the same in every row, so there is nothing to learn."
    )


def folds_of(study: Study, options: CvOptions) -> Outcome[tuple[Sequence[fw.Fold], str]]:
    """The folds, and the words that say how they were made."""
    y, groups, count, seed = study.task.actual, study.rows.groups, options.folds, options.seed
    shuffled, whole = f"shuffled with seed {seed}", f"each {shown(options.group)} kept whole"
    if study.times is not None:
        made = fw.timestamp_split(study.times, count)
        manner = f"each trained on the rows with an earlier {shown(options.time)}"
    elif isinstance(study.task, Quantities) and groups is None:
        made, manner = fw.k_fold(len(y), count, seed=seed), shuffled
    elif isinstance(study.task, Quantities) and groups is not None:
        made, manner = fw.group_k_fold(groups, count), whole
    elif groups is None:
        made = fw.stratified_k_fold(y, count, seed=seed, allow_rare=options.allow_rare)
        manner = f"stratified, {shuffled}"
    else:
        made = fw.stratified_group_k_fold(
            y, groups, count, seed=seed, allow_rare=options.allow_rare
        )
        manner = f"stratified, {whole}, {shuffled}"
    return made.map(lambda folds: (folds, manner)).alt(partial(_of_flags, study))


def _of_flags(study: Study, problem: fw.Problem) -> fw.Problem:
    """A splitter's problem, in terms of the command's flags."""
    if not isinstance(problem, fw.BadLabel):
        return fw.Custom(str(problem).replace("n_splits", "--folds"))
    rows = [row for row, label in enumerate(study.task.actual) if label == problem.label]
    return fw.Custom(
        f"The class {shown(problem.label)}, first at {study.rows.place(rows[0])}, has only "
        f"{counted(len(rows), 'row')}, too few for one in each fold; correct it if it is a slip, "
        "or pass fewer --folds or --allow-rare."
    )
