"""What `foldwise score` has to show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import foldwise as fw
from foldwise.cli.asking.options import ScoreOptions
from foldwise.cli.output import panels
from foldwise.cli.output.comparisons import Test, failures
from foldwise.cli.output.findings import Findings, about
from foldwise.cli.output.measures import Json, measures_json, measures_of, measures_table
from foldwise.cli.output.page import file_of
from foldwise.cli.output.picture import Panel
from foldwise.cli.output.subgroups import subgroups_json
from foldwise.cli.score.predictions import Marks, Predictions
from foldwise.cli.score.rankings import Rankings
from foldwise.cli.task import Classes, Place, Rows
from foldwise.evidence.judged import Judged
from foldwise.html.request import Request
from foldwise.problems import listed, shown
from foldwise.reports.report import class_tables, combined, support_in


@dataclass(frozen=True)
class Scored:
    """The report on one column, or on one set of probabilities."""

    columns: tuple[str, ...]
    report: Judged

    @property
    def name(self) -> str:
        return ",".join(self.columns)


Model: TypeAlias = tuple[Scored, ...]
"""A model's predictions, its scores, or both in that order."""


@dataclass(frozen=True)
class Scoring:
    """Every model, the first against each other by these `metrics`, and the first in subgroups.

    The `items` are the rows, but for those that repeat an id in another fold.
    """

    read: Predictions
    items: Rows
    models: Sequence[Model]
    metrics: Sequence[str]
    tests: Sequence[Test]
    subgroups: Sequence[fw.SubgroupReport]


def findings_of(scoring: Scoring, options: ScoreOptions) -> Findings:
    """Every model in full. The first is the one that is held to `--require`."""
    first, task, rows = scoring.models[0], scoring.read.task, scoring.items
    models = [_model_json(each, rows.place) for each in scoring.models]
    document = {
        "rows": rows.count,
        **task.facts,
        **models[0],
        "models": models,
        "comparisons": [test.json() for test in scoring.tests],
        **subgroups_json(scoring.subgroups),
    }
    return Findings(
        _named(first),
        measures_of(whole(first), rows.place),
        lambda: list(_sections(scoring, options)),
        document,
        (*rows.notes, *task.notes, *_backwards(scoring)),
        tuple(_panels(scoring.read)),
        lambda: _page(scoring, options),
        failures(scoring.tests, strict=options.strict) if options.gated else (),
        partial(fw.save_evaluation, whole(first), options.save) if options.save else None,
    )


def _page(scoring: Scoring, options: ScoreOptions) -> Request:
    """A model of many columns goes by its number, and the page says which columns are its own."""
    rows, columns = scoring.items, list(map(_columns, scoring.models))
    names = [", ".join(it) if len(it) <= 2 else f"model {n}" for n, it in enumerate(columns, 1)]
    reports = dict(zip(names, map(whole, scoring.models), strict=True))
    is_nameless = len(columns) == 1 and len(columns[0]) > 1
    told = [
        ("Model", f"{'It' if is_nameless else name} is read from {listed(own, most=30)}.")
        for name, own in zip(names, columns, strict=True)
        if is_nameless or len(own) > 2
    ]
    told += [
        ("Gate", f"By {it.metric}. {it.text().splitlines()[-1]}")
        for it in scoring.tests
        if options.gated
    ]
    subject = f"Predictions of {options.actual}" if options.actual else "Results"
    return Request(
        reports[names[0]] if is_nameless else reports,
        metric=scoring.metrics[0],
        subgroups={names[0]: scoring.subgroups},
        title=f"{subject} in {', '.join(path.name for path in options.files)}",
        alongside=scoring.metrics[1:],
        about=told,
        file=file_of(rows, (*rows.notes, *scoring.read.task.notes, *_backwards(scoring))),
    )


def _columns(model: Model) -> list[str]:
    return list(dict.fromkeys(name for part in model for name in part.columns))


def _named(model: Model) -> str:
    names = _columns(model)
    return " and ".join(map(shown, names)) if len(names) <= 2 else listed(names)


def whole(model: Model) -> Judged:
    """One report with all of a model's metrics."""
    return combined(*(part.report for part in model))


def _model_json(model: Model, place: Place) -> Json:
    report = whole(model)
    classes = support_in(report) if isinstance(report, fw.Report) else ()
    by_class = {str(it): measures_json(measures_of(report, place, it)) for it in classes}
    overall = {"columns": _columns(model), "metrics": measures_json(measures_of(report, place))}
    return {**overall, **({"by_class": by_class} if by_class else {})}


def _sections(scoring: Scoring, options: ScoreOptions) -> Iterator[str]:
    task, rows = scoring.read.task, scoring.read.rows
    queries = [f"in {len(task.actual)} queries"] if isinstance(task, Rankings) else []
    told = {"groups": options.group, "strata": options.strata, "time": options.time}
    facts = [f"in {kind} by {shown(name)}" for kind, name in told.items() if name is not None]
    if rows.folds is not None:
        items = f"of {scoring.items.count} ids " * (scoring.items.count < rows.count)
        facts.insert(0, f"{items}in {rows.folds.keys.max() + 1} folds")
    yield f"{task.heading}\n{about(rows, options, *queries, *facts)}"
    for number, model in enumerate(scoring.models):
        kind = "File" if options.values or len(options.inputs) > 1 else "Column"
        title = f"{kind}{'s' * (len(_columns(model)) > 1)} {_named(model)}"
        yield measures_table(title, measures_of(whole(model), scoring.items.place), {})
        if isinstance(model[0].report, fw.Report):
            yield from (by_class.text() for by_class in class_tables(model[0].report))
        if isinstance(task, Classes) and number < len(task.predicted):
            table = fw.confusion_table(task.actual, task.predicted[number], weights=rows.weights)
            yield from table.map(lambda made: [str(made)]).value_or([])
        yield from map(str, scoring.subgroups if number == 0 else ())
    yield from (test.text() for test in scoring.tests)


def _backwards(scoring: Scoring) -> Iterator[str]:
    for part in (part for model in scoring.models for part in model):
        if part.report.value("roc_auc").value_or(1) < 0.5:
            doubt = "it may score another label than --positive"
            yield f"Column {shown(part.name)} ranks the rows worse than chance; {doubt}."


def _panels(read: Predictions) -> Iterator[Panel]:
    task, weights = read.task, read.rows.weights
    if isinstance(task, Rankings | Marks):
        return
    named = dict(zip(map(",".join, read.sources), task.predicted, strict=True))
    if isinstance(task, Classes) and task.positive is not None:
        likely = {
            name: each.scores_for(task.positive).unwrap()
            for name, each in named.items()
            if isinstance(each, fw.Probabilities)
        }
        yield from panels.curves(task, {**read.scores, **likely}, weights)
    for name, predicted in named.items():
        yield panels.errors(task, name, task.actual, predicted, weights)
