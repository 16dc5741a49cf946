"""`foldwise score`: report on saved predictions, and hold the first model to the others."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest

from returns.result import Failure, Result, Success

import foldwise as fw
from foldwise.cli.asking.clashes import consistent
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.asking.rules import all_known, known_metric
from foldwise.cli.output.comparisons import Test
from foldwise.cli.output.findings import Findings
from foldwise.cli.output.measures import in_file
from foldwise.cli.output.progress import announce, watched
from foldwise.cli.output.subgroups import subgroups_of
from foldwise.cli.score.findings import Model, Scored, Scoring, findings_of, whole
from foldwise.cli.score.folds import Replay, replay_of
from foldwise.cli.score.marks import read_marks
from foldwise.cli.score.predictions import Marks, Predictions, read_predictions
from foldwise.cli.score.rankings import Rankings
from foldwise.cli.score.runs import read_runs
from foldwise.cli.task import Classes, Quantities, Rows, Task
from foldwise.estimates import Estimate
from foldwise.evidence.judged import Judged, evidence_in, holding
from foldwise.evidence.tournament import Tournament, tournament
from foldwise.problems import shown
from foldwise.reports.usual_metrics import for_a_gate, of_scores
from foldwise.results import OK, Outcome, collect, ensure
from foldwise.support.arrays import Floats


def score(options: ScoreOptions) -> Outcome[Findings]:
    """Everything is checked before any interval is made."""
    return Result.do(
        _on_every_row(findings, read, models, options)
        for _ in consistent(options)
        for read in _read(options).alt(partial(_for_every_file, options))
        for replay in _replay(read)
        for rows in Success(replay.items if replay else read.rows)
        for bare in _models(read, rows, replay)
        for names in _compared_by(bare, options)
        for models in collect(
            collect(_with_intervals(part, options) for part in each) for each in bare
        )
        for tests in _tests(models, names, rows, options)
        for subgroups in _subgroups(bare, names if options.metric else names[:1], rows)
        for findings in Success(
            findings_of(Scoring(read, rows, models, names, tests, subgroups), options)
        )
    )


def _read(options: ScoreOptions) -> Outcome[Predictions]:
    if options.qrels:
        return read_runs(options, options.qrels)
    return read_marks(options) if options.values else read_predictions(options)


def _for_every_file(options: ScoreOptions, problem: fw.Problem) -> fw.Problem:
    """A flag that would mend one file may spoil the others."""
    if len(options.inputs) == 1 or not re.search("--(skip|decimal|encoding|delim)", str(problem)):
        return problem
    caveat = "such a flag holds for every file, so if they differ, mend this one"
    return fw.Custom(f"{str(problem).removesuffix('.')}; {caveat}.")


def _replay(read: Predictions) -> Outcome[Replay | None]:
    if read.rows.folds is None or isinstance(read.task, Marks):
        return OK
    return replay_of(read.rows, read.rows.folds, read.task.actual)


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
    unjudged = dict.fromkeys(findings.metrics, Estimate(failed, failed))
    return replace(findings, metrics=unjudged, failures=(*findings.failures, *stops))


def _models(read: Predictions, rows: Rows, replay: Replay | None) -> Outcome[list[Model]]:
    """The first predictions and the first scores are one model's, and so on."""

    def told(report: Outcome[fw.Report]) -> Outcome[Judged]:
        return Result.do(
            holding(made, evidence)
            for plain in report.alt(in_file(read.rows.place))
            for made in (replay.of(plain) if replay else Success[Judged](plain))
            for evidence in evidence_in(made).telling(rows.facts)
        ).alt(in_file(rows.place))

    if isinstance(read.task, Marks):
        return Success([(it,) for it in map(Scored, read.sources, read.task.reports)])
    sources = [*read.sources], [(name,) for name in read.scores]
    return Result.do(
        [
            tuple(filter(None, parts))
            for parts in zip_longest(
                map(Scored, sources[0], first), map(Scored, sources[1], second)
            )
        ]
        for first in collect(map(told, _prediction_reports(read.task, read.rows.weights)))
        for second in collect(map(told, _score_reports(read)))
    )


def _prediction_reports(
    task: Task | Rankings, weights: Floats | None
) -> Iterator[Outcome[fw.Report]]:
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
            chosen = of_scores(
                task.positive,
                by_class=False,
                are_probabilities=bool(scores.min() >= 0 and scores.max() <= 1),
            )
            yield fw.metric_report(chosen, task.actual, scores, weights=read.rows.weights)


def _having(name: str, models: Sequence[Model]) -> list[Scored]:
    return [part for model in models for part in model if name in part.report.names]


def _compared_by(models: Sequence[Model], options: ScoreOptions) -> Outcome[list[str]]:
    """The metrics that --metric names, or else the usual ones."""
    known = [name for part in models[0] for name in part.report.names]
    names = list(dict.fromkeys(options.metric)) or for_a_gate(known)
    paired = [name for name in names if len(_having(name, models)) > 1]
    alone = fw.Custom(
        "--fail-if-worse and --strict need two models that have the metric, "
        "as in --predicted new,old, or two files."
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
    return evidence_in(part.report).entry(name).bind(lambda it: ensure(it.traits.goal, aimless))


def _with_intervals(part: Scored, options: ScoreOptions) -> Outcome[Scored]:
    announce(f"Making intervals for {shown(part.name)}")
    made = fw.with_intervals(
        part.report,
        seed=options.seed,
        resamples=options.resamples,
        progress=watched(),
    )
    return made.map(lambda report: replace(part, report=report))


def _tests(
    models: Sequence[Model], names: Sequence[str], rows: Rows, options: ScoreOptions
) -> Outcome[list[Test]]:
    """The first model against each other, corrected as on the page: over all pairs and metrics."""
    reports = {str(number): whole(model) for number, model in enumerate(models)}

    def test(played: Tournament, name: str, rival: str) -> Test:
        first, other = (_having(name, [models[int(it)]])[0].name for it in ("0", rival))
        announce(f"Comparing {shown(first)} with {shown(other)} by {name}")
        comparison = Result.do(
            made
            for _ in collect(reports[each].value(name) for each in ("0", rival))
            for made in played.comparison(name, "0", rival)
        )
        return Test(name, first, other, comparison.alt(in_file(rows.place)), options.margin)

    def named(problem: fw.Problem) -> fw.Problem:
        if not isinstance(problem, fw.PartFailed):
            return problem
        return fw.PartFailed("model", models[int(str(problem.name))][0].name, problem.cause)

    pairs = [(name, it) for name in names for it in list(reports)[1:] if name in reports[it].names]
    made = tournament({key: evidence_in(each) for key, each in reports.items()}, names, 0.95)
    return made.map(lambda played: [test(played, *pair) for pair in pairs]).alt(named)


def _subgroups(
    models: Sequence[Model], names: Sequence[str], rows: Rows
) -> Outcome[list[fw.SubgroupReport]]:
    """Those of the first model."""
    made = collect(subgroups_of(_having(name, models)[0].report, name, rows) for name in names)
    return made.map(lambda each: [report for reports in each for report in reports])
