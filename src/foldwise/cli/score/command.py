"""`foldwise score`: report on saved predictions, and hold the first model to the others."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Final

from returns.result import Failure, Result, Success

import foldwise as fw
from foldwise.cli import metrics
from foldwise.cli.asking.clashes import consistent
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.asking.rules import all_known, known_metric
from foldwise.cli.output.comparisons import Test
from foldwise.cli.output.findings import Findings
from foldwise.cli.output.measures import Measured, in_file
from foldwise.cli.output.progress import announce, watched
from foldwise.cli.output.subgroups import subgroups_of
from foldwise.cli.score.findings import Model, Scored, Scoring, findings_of
from foldwise.cli.score.predictions import Predictions, read_predictions
from foldwise.cli.score.rankings import Rankings
from foldwise.cli.score.runs import read_runs
from foldwise.cli.task import Classes, Quantities, Rows
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import shown
from foldwise.results import Outcome, collect, ensure

_USUAL: Final = (
    "accuracy",
    "mean_absolute_error",
    "root_mean_squared_error",
    "roc_auc",
    "one_vs_rest_roc_auc",
    "ndcg",
)


def score(options: ScoreOptions) -> Outcome[Findings]:
    """Everything is checked before any interval is made."""
    return Result.do(
        _on_every_row(findings, read, models, options)
        for _ in consistent(options)
        for read in (
            read_runs(options, options.qrels) if options.qrels else read_predictions(options)
        )
        for bare in _models(read).alt(in_file(read.rows.place))
        for names in _compared_by(bare, options)
        for models in collect(
            collect(_with_intervals(part, read.rows, options) for part in each) for each in bare
        )
        for tests in Success([t for name in names for t in _tests(bare, name, read.rows, options)])
        for subgroups in _subgroups(bare, names if options.metric else names[:1], read.rows)
        for findings in Success(
            findings_of(Scoring(read, models, names, tests, subgroups), options)
        )
    )


def _on_every_row(
    findings: Findings, read: Predictions, models: Sequence[Model], options: ScoreOptions
) -> Findings:
    """A model could clear any bar by leaving a blank wherever it is wrong, so blanks clear none.

    Those of a single rival are let pass by the gate, as there the first model cannot be worse.
    """
    if not read.unanswered:
        return findings
    why = "and a row that was dropped may hide an error; give it a prediction."
    failed = Failure(fw.Custom(f"{read.unanswered[0][1]}, {why}"))
    own = {name for part in models[0] for name in part.columns}
    hiding = [cell for name, cell in read.unanswered if name in own or len(models) > 2]
    stops = (f"Not passed: {cell}, {why}" for cell in hiding[:1] if options.gated)
    unjudged = dict.fromkeys(findings.metrics, Measured(failed, failed, zero_over_zero=False))
    return replace(findings, metrics=unjudged, failures=(*findings.failures, *stops))


def _models(read: Predictions) -> Outcome[list[Model]]:
    """The first predictions and the first scores are one model's, and so on."""
    sources = [*read.sources], [(name,) for name in read.scores]
    return Result.do(
        [
            tuple(filter(None, parts))
            for parts in zip_longest(
                map(Scored, sources[0], first), map(Scored, sources[1], second)
            )
        ]
        for first in collect(_prediction_reports(read))
        for second in collect(_score_reports(read))
    )


def _prediction_reports(read: Predictions) -> Iterator[Outcome[fw.Report]]:
    task, weights = read.task, read.rows.weights
    if isinstance(task, Rankings):
        return (
            fw.metric_report(task.metrics, task.actual, it, weights=weights)
            for it in task.predicted
        )
    if isinstance(task, Quantities):
        return (fw.regression_report(task.actual, it, weights=weights) for it in task.predicted)
    if (positive := task.positive) is None:
        return (fw.multiclass_report(task.actual, it, weights=weights) for it in task.predicted)
    return (
        fw.binary_report(task.actual, it, positive=positive, weights=weights)
        for it in task.predicted
    )


def _score_reports(read: Predictions) -> Iterator[Outcome[fw.Report]]:
    """Scores that all lie from 0 to 1 are judged as probabilities too."""
    task = read.task
    if isinstance(task, Classes):
        for scores in read.scores.values():
            chosen = metrics.of_scores(task.positive, scores.min() >= 0 and scores.max() <= 1)
            yield fw.metric_report(chosen, task.actual, scores, weights=read.rows.weights)


def _having(name: str, models: Sequence[Model]) -> list[Scored]:
    return [part for model in models for part in model if name in part.report.names]


def _compared_by(models: Sequence[Model], options: ScoreOptions) -> Outcome[list[str]]:
    """The metrics that --metric names, or else the usual ones."""
    known = [name for part in models[0] for name in part.report.names]
    names = list(dict.fromkeys(options.metric)) or [name for name in _USUAL if name in known]
    paired = [name for name in names if len(_having(name, models)) > 1]
    alone = fw.Custom(
        "--fail-if-worse and --strict need two models that have the metric, "
        "as in --predicted new,old."
    )
    return Result.do(
        names
        for _ in all_known(options.require, known)
        for _ in collect(known_metric("--metric", name, known) for name in names)
        for _ in ensure(not options.gated or (paired == names if options.metric else paired), alone)
        for _ in collect(
            _directed(name, _having(name, models)[0]) for name in names if options.gated
        )
    )


def _directed(name: str, part: Scored) -> Outcome[None]:
    aimless = fw.Custom(f"Neither more nor less {name} is better, so it cannot gate a build.")
    return ensure(traits_of(part.evidence(name).metric).goal, aimless)


def _with_intervals(part: Scored, rows: Rows, options: ScoreOptions) -> Outcome[Scored]:
    announce(f"Making intervals for {shown(part.name)}")
    made = fw.with_intervals(
        part.report,
        seed=options.seed,
        resamples=options.resamples,
        groups=rows.groups,
        progress=watched(),
    )
    return made.map(lambda report: replace(part, report=report))


def _tests(models: Sequence[Model], name: str, rows: Rows, options: ScoreOptions) -> Iterator[Test]:
    first, *others = _having(name, models)
    for other in others:
        announce(f"Comparing {shown(first.name)} with {shown(other.name)} by {name}")
        one, two = first.evidence(name), other.evidence(name)
        comparison = fw.compare(
            one.metric,
            one.actual,
            one.predicted,
            two.predicted,
            seed=options.seed,
            groups=rows.groups,
            weights=rows.weights,
        )
        yield Test(
            name, first.name, other.name, comparison.alt(in_file(rows.place)), options.margin
        )


def _subgroups(
    models: Sequence[Model], names: Sequence[str], rows: Rows
) -> Outcome[list[fw.SubgroupReport]]:
    """Those of the first model."""
    made = collect(subgroups_of(_having(name, models)[0].report, name, rows) for name in names)
    return made.map(lambda each: [report for reports in each for report in reports])
