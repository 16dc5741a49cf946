"""`foldwise score`: report on saved predictions, and compare two sets of them."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from returns.result import Failure, Result, Success

import foldwise as fw
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.asking.requirements import all_known
from foldwise.cli.output.findings import Findings, Measured, in_file
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.files import read_sheet
from foldwise.cli.reading.sheet import Sheet, named_in
from foldwise.cli.reading.truth import read_task
from foldwise.cli.score.findings import Scored, Scoring, Test, findings_of
from foldwise.cli.task import Classes, Label, Quantities
from foldwise.estimates import NO_INTERVALS
from foldwise.metrics.core.names import name_of
from foldwise.problems import listed, shown
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import Floats

_NOTHING = fw.Custom("Name the column to judge, with --predicted or --scores.")
_TOO_MANY = fw.Custom("--predicted and --scores each take one column, or two to compare.")


@dataclass(frozen=True)
class _Columns:
    sheet: Sheet
    task: Classes | Quantities
    predicted: tuple[str, ...]
    scores: dict[str, Floats]


def score(options: ScoreOptions) -> Outcome[Findings]:
    """The first column of predictions and the first of scores are one model's, and so on."""
    return Result.do(
        findings_of(Scoring(columns.sheet, columns.task, models, columns.scores, tests))
        for columns in _columns(options)
        for labelled in _prediction_reports(columns.task).alt(in_file(columns.sheet.place))
        for ranked in _score_reports(columns).alt(in_file(columns.sheet.place))
        for _ in all_known(options.require, [n for r in labelled[:1] + ranked[:1] for n in r.names])
        for first in _scored(columns.predicted, labelled, columns, options)
        for second in _scored(tuple(columns.scores), ranked, columns, options)
        for models in Success(
            tuple(tuple(filter(None, pair)) for pair in zip_longest(first, second))
        )
        for tests in Success((*_prediction_tests(columns, options), *_score_tests(columns)))
    )


def _columns(options: ScoreOptions) -> Outcome[_Columns]:
    itself = fw.Custom(f"Column {shown(options.actual)} is the truth; name another to judge.")
    return Result.do(
        _Columns(sheet, task, tuple(sheet.names[each] for each in predicted), dict(numbers))
        for _ in ensure(options.predicted or options.scores, _NOTHING)
        for whole in read_sheet(
            options, options.actual, named_in([options.actual, *options.predicted, *options.scores])
        )
        for truth in whole.position(options.actual)
        for predicted in whole.positions(options.predicted)
        for scores in whole.positions(options.scores)
        for _ in ensure(max(len(predicted), len(scores)) <= 2, _TOO_MANY)
        for _ in ensure(truth not in predicted + scores, itself)
        for sheet in whole.complete_in((truth, *predicted, *scores))
        for _ in sheet.positions(options.text)
        for task in read_task(
            sheet.columns[truth],
            [sheet.columns[each] for each in predicted],
            scored="--scores" if scores else None,
        )
        for numbers in collect(_named_numbers(sheet.columns[each]) for each in scores)
    )


def _named_numbers(cells: Cells) -> Outcome[tuple[str, Floats]]:
    return cells.numbers().map(lambda numbers: (cells.name, numbers))


def _prediction_reports(task: Classes | Quantities) -> Outcome[tuple[fw.Report, ...]]:
    if isinstance(task, Quantities):
        return collect(fw.regression_report(task.actual, each) for each in task.predicted)
    if (positive := task.positive) is None:
        return collect(fw.multiclass_report(task.actual, each) for each in task.predicted)
    return collect(
        fw.binary_report(task.actual, each, positive=positive) for each in task.predicted
    )


def _score_reports(columns: _Columns) -> Outcome[tuple[fw.Report, ...]]:
    task = columns.task
    if not columns.scores:
        return Success(())
    if isinstance(task, Quantities) or task.positive is None:
        choice = f"one of {listed(task.classes if isinstance(task, Classes) else [])}"
        return Failure(
            fw.Custom(f"--scores needs --positive, the label that scores high: {choice}.")
        )
    positive = task.positive
    return collect(_score_report(task.actual, each, positive) for each in columns.scores.values())


def _score_report(actual: Sequence[Label], scores: Floats, positive: Label) -> Outcome[fw.Report]:
    """Scores that all lie from 0 to 1 are judged as probabilities too."""
    losses = (fw.log_loss, fw.brier_score) if scores.min() >= 0 and scores.max() <= 1 else ()
    metrics = {
        name_of(function): fw.plain_score_metric(function, positive=positive)
        for function in (fw.roc_auc, fw.average_precision, *losses)
    }
    return fw.metric_report(metrics, actual, scores)


def _scored(
    names: Sequence[str], reports: Sequence[fw.Report], columns: _Columns, options: ScoreOptions
) -> Outcome[tuple[Scored, ...]]:
    watched = sys.stderr is not None and sys.stderr.isatty()

    def scored(name: str, bare: fw.Report) -> Outcome[Scored]:
        report = fw.with_intervals(
            bare, seed=options.seed, resamples=options.resamples, progress=watched
        )
        return report.map(lambda made: _measured(name, made, columns.sheet))

    return collect(map(scored, names, reports))


def _measured(column: str, report: fw.Report, sheet: Sheet) -> Scored:
    """The report's lines by class. Those that have none are the overall metrics."""
    by_label: dict[Hashable, dict[str, Measured]] = {}
    for line in report._lines:
        by_label.setdefault(line.label, {})[line.name] = Measured(
            line.score.map(lambda score: score.value),
            line.interval or Failure(NO_INTERVALS),
            line.score.map(lambda score: score.zero_over_zero).value_or(False),
        ).located(sheet.place)
    overall = by_label.pop(None)
    return Scored(column, overall, by_label)


def _prediction_tests(columns: _Columns, options: ScoreOptions) -> list[Test]:
    task, names = columns.task, columns.predicted
    if len(names) < 2:
        return []
    if isinstance(task, Classes):
        return [_test("accuracy", names, fw.compare_accuracy(task.actual, *task.predicted))]
    first, second = task.predicted
    return [
        _test(
            name_of(metric),
            names,
            fw.paired_bootstrap(
                metric, task.actual, first, second, resamples=options.resamples, seed=options.seed
            ),
        )
        for metric in (fw.mean_absolute_error, fw.root_mean_squared_error)
    ]


def _score_tests(columns: _Columns) -> list[Test]:
    task = columns.task
    if len(columns.scores) < 2 or isinstance(task, Quantities) or task.positive is None:
        return []
    first, second = columns.scores.values()
    test = fw.compare_roc_auc(task.actual, first, second, positive=task.positive)
    return [_test("roc_auc", tuple(columns.scores), test)]


def _test(metric: str, names: Sequence[str], comparison: Outcome[fw.Comparison]) -> Test:
    first, second = names
    named = comparison.map(lambda test: replace(test, first=shown(first), second=shown(second)))
    return Test(metric, first, second, named)
