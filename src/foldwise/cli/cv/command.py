"""`foldwise cv`: cross-validate models on a file, beside a baseline."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from returns.result import Failure, Result

import foldwise as fw
from foldwise.cli.asking.options import CvOptions
from foldwise.cli.asking.requirements import all_known, known_metric
from foldwise.cli.cv.features import Features, read_features
from foldwise.cli.cv.findings import Contest, Entry, findings_of
from foldwise.cli.cv.models import Model, baseline, is_a_loss, model
from foldwise.cli.output.findings import Findings, in_file
from foldwise.cli.reading.files import read_sheet
from foldwise.cli.reading.labels import vocabulary
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.reading.truth import read_task
from foldwise.cli.task import Classes, Label, Quantities
from foldwise.problems import counted, shown
from foldwise.results import Outcome, collect, ensure
from foldwise.support.options import Goal


@dataclass(frozen=True)
class _Study:
    sheet: Sheet
    task: Classes | Quantities
    features: Features
    groups: Sequence[Label] | None


def cv(options: CvOptions) -> Outcome[Findings]:
    """Everything is checked before anything is trained."""
    return Result.do(
        findings_of(Contest(study.sheet, study.task, study.features, entries, board), options)
        for study in _study(options)
        for models in _models(study.task, options)
        for metric in _ranking_metric(study.task, models, options)
        for folds in _folds(study, options).alt(partial(_of_flags, study))
        for entries in collect(_entry(each, study, folds) for each in models)
        for board in _ranked(entries, metric).alt(in_file(study.sheet.place))
    )


def _study(options: CvOptions) -> Outcome[_Study]:
    names = [options.target] if options.group is None else [options.target, options.group]
    return Result.do(
        _Study(sheet, task, features, next(iter(groups), None))
        for whole in read_sheet(options, options.target, lambda _: True)
        for taken in collect(map(whole.position, names))
        for _ in ensure(len(set(taken)) == len(taken), fw.Custom("--group cannot be the target."))
        for sheet in whole.complete_in(taken)
        for _ in sheet.positions(options.text)
        for task in read_task(sheet.columns[taken[0]])
        for groups in collect(_groups(sheet, each) for each in taken[1:])
        for _ in ensure(len(set(task.actual)) > 1, _constant(options.target))
        for features in read_features(sheet, options, taken)
    )


def _constant(target: str) -> fw.Problem:
    return fw.Custom(
        f"Column {shown(target)} is the same in every row, so there is nothing to learn."
    )


def _groups(sheet: Sheet, position: int) -> Outcome[Sequence[Label]]:
    cells = sheet.columns[position]
    return vocabulary(cells).map(lambda words: words.read(cells))


def _models(task: Classes | Quantities, options: CvOptions) -> Outcome[tuple[Model, ...]]:
    """Those asked for, and last the baseline."""
    names = dict.fromkeys(options.model or ["tree" if isinstance(task, Classes) else "linear"])
    idle = fw.Custom(
        "--max-depth does not apply to --model linear; choose tree, forest or boosting."
    )
    return Result.do(
        (*models, baseline(task))
        for _ in ensure(options.max_depth is None or list(names) != ["linear"], idle)
        for models in collect(model(name, task, options) for name in names)
        for _ in all_known(options.require, _shared(models))
    )


def _shared(models: Sequence[Model]) -> list[str]:
    return [name for name in models[0].metrics if all(name in each.metrics for each in models)]


def _ranking_metric(
    task: Classes | Quantities, models: Sequence[Model], options: CvOptions
) -> Outcome[str]:
    usual = "accuracy" if isinstance(task, Classes) else "root_mean_squared_error"
    name = options.rank_by or usual
    return known_metric("--rank-by", name, _shared(models[:-1])).map(lambda _: name)


def _folds(study: _Study, options: CvOptions) -> Outcome[Sequence[fw.Fold]]:
    y, groups, count, seed = study.task.actual, study.groups, options.folds, options.seed
    if isinstance(study.task, Quantities):
        return (
            fw.k_fold(len(y), count, seed=seed)
            if groups is None
            else fw.group_k_fold(groups, count)
        )
    if groups is None:
        return fw.stratified_k_fold(y, count, seed=seed, allow_rare=options.allow_rare)
    return fw.stratified_group_k_fold(y, groups, count, seed=seed, allow_rare=options.allow_rare)


def _of_flags(study: _Study, problem: fw.Problem) -> fw.Problem:
    """A splitter's problem, in terms of the command's flags."""
    if not isinstance(problem, fw.BadLabel):
        return fw.Custom(str(problem).replace("n_splits", "--folds"))
    rows = [row for row, label in enumerate(study.task.actual) if label == problem.label]
    return fw.Custom(
        f"The class {shown(problem.label)}, first at {study.sheet.place(rows[0])}, has only "
        f"{counted(len(rows), 'row')}, too few for one in each fold; correct it if it is a slip, "
        "or pass fewer --folds or --allow-rare."
    )


def _entry(candidate: Model, study: _Study, folds: Sequence[fw.Fold]) -> Outcome[Entry]:
    watched = sys.stderr is not None and sys.stderr.isatty()
    if watched:
        print(f"Training {candidate.name}", file=sys.stderr)
    # Any: the labels are text or numbers, as the file has them.
    trainer: fw.Trainer[Any, Any, Any] = fw.preprocess(
        study.features.encode, fw.fill_gaps(candidate.trainer)
    )
    x, y = study.features.matrix, study.task.actual
    return (
        fw.evaluate(trainer, x, y, folds, candidate.metrics, progress=watched)
        .map(lambda evaluation: Entry(candidate, evaluation, study.sheet))
        .alt(
            lambda problem: in_file(study.sheet.place)(
                fw.PartFailed("model", candidate.name, problem)
            )
        )
    )


def _ranked(entries: Sequence[Entry], metric: str) -> Outcome[fw.Leaderboard]:
    """The baseline gives no probabilities, so it cannot be ranked by a metric that needs them."""
    able = {each.model.name: each.evaluation for each in entries if metric in each.model.metrics}
    if len(able) < 2:
        return Failure(fw.Custom(f"--rank-by {metric} needs two or more --model to rank."))
    goal: Goal = "minimise" if is_a_loss(metric) else "maximise"
    return fw.leaderboard(able, metric, goal=goal)
