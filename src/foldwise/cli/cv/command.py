"""`foldwise cv`: cross-validate models on a file, beside a baseline."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from returns.result import Result, Success

import foldwise as fw
from foldwise.cli.asking.options import CvOptions
from foldwise.cli.asking.rules import all_known, known_metric
from foldwise.cli.cv.audit import audit_of, no_severe_leak
from foldwise.cli.cv.findings import Contest, best_in, findings_of
from foldwise.cli.cv.models import Model, baseline, model
from foldwise.cli.cv.study import Study, folds_of, read_study
from foldwise.cli.output.findings import Findings
from foldwise.cli.output.measures import Run, in_file
from foldwise.cli.output.progress import announce, watched
from foldwise.cli.output.subgroups import subgroups_of
from foldwise.cli.task import Classes, Task
from foldwise.results import Outcome, collect, ensure


def cv(options: CvOptions) -> Outcome[Findings]:
    """Everything is checked before anything is trained."""
    path = options.save
    return Result.do(
        findings
        if path is None
        else replace(findings, save=partial(fw.save_evaluation, best, path))
        for study in read_study(options)
        for models in _models(study, options)
        for metric in _ranking_metric(study.task, models, options)
        for folds, manner in folds_of(study, options)
        for audit in Success(audit_of(study, folds))
        for _ in no_severe_leak(audit, options)
        for runs in collect(_run(each, study, folds, options) for each in models).map(dict)
        for board in _ranked(runs, metric).alt(in_file(study.rows.place))
        for best in Success(runs[best_in(board)])
        for subgroups in subgroups_of(best, metric, study.rows)
        for findings in Success(
            findings_of(Contest(study, manner, audit, models, runs, board, subgroups), options)
        )
    )


def _models(study: Study, options: CvOptions) -> Outcome[tuple[Model, ...]]:
    """Those asked for, and last the baseline."""
    task = study.task
    names = dict.fromkeys(options.model or ["tree" if isinstance(task, Classes) else "linear"])
    idle = fw.Custom(
        "--max-depth does not apply to --model linear; choose tree, forest or boosting."
    )
    return Result.do(
        (*models, baseline(task))
        for _ in ensure(options.max_depth is None or list(names) != ["linear"], idle)
        for models in collect(model(name, task, study.features, options) for name in names)
        for _ in all_known(options.require, _shared(models))
    )


def _shared(models: Sequence[Model]) -> list[str]:
    return [name for name in models[0].metrics if all(name in each.metrics for each in models)]


def _ranking_metric(task: Task, models: Sequence[Model], options: CvOptions) -> Outcome[str]:
    """The baseline gives no probabilities, so it cannot be ranked by a metric that needs them."""
    usual = "accuracy" if isinstance(task, Classes) else "root_mean_squared_error"
    name = options.rank_by or usual
    alone = fw.Custom(f"--rank-by {name} needs two or more --model to rank.")
    return Result.do(
        name
        for _ in known_metric("--rank-by", name, _shared(models[:-1]))
        for _ in ensure(sum(name in each.metrics for each in models) > 1, alone)
    )


def _run(
    candidate: Model, study: Study, folds: Sequence[fw.Fold], options: CvOptions
) -> Outcome[tuple[str, Run]]:
    announce(f"Training {candidate.name}")
    rows, features = study.rows, study.features
    run: Outcome[Run] = fw.evaluate(
        candidate.trainer,
        features.matrix,
        study.task.actual,
        folds,
        candidate.metrics,
        weights=rows.weights,
        context=fw.RowContext(weights=rows.weights, groups=rows.groups, times=study.times),
        n_jobs=options.jobs,
        progress=watched(),
        checkpoint=_checkpoint(candidate, study, options),
    )
    return (
        run.bind(lambda made: fw.with_intervals(made))
        .map(lambda made: (candidate.name, made))
        .alt(lambda problem: fw.PartFailed("model", candidate.name, _of_flags(problem)))
        .alt(in_file(rows.place))
    )


def _of_flags(problem: fw.Problem) -> fw.Problem:
    if isinstance(problem, fw.BadArgument) and problem.argument == "checkpoint":
        return fw.Custom(f"--{problem}".replace("use a new key", "name another folder"))
    return problem


def _checkpoint(candidate: Model, study: Study, options: CvOptions) -> fw.Checkpoint | None:
    """The key says all that the library cannot see for itself in the data and the folds."""
    if options.checkpoint is None:
        return None
    texts = [f"{each.cells.name} as text" for each in study.features.columns if each.is_text]
    key = ", ".join([candidate.description, f"seed {options.seed}", *texts])
    return fw.checkpoint(options.checkpoint, key=key)


def _ranked(runs: dict[str, Run], metric: str) -> Outcome[fw.Leaderboard]:
    return fw.leaderboard({name: run for name, run in runs.items() if metric in run.names}, metric)
