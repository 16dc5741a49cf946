"""What `foldwise score` has to show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass

import foldwise as fw
from foldwise.cli.output import panels
from foldwise.cli.output.findings import (
    Findings,
    Json,
    Measured,
    Measures,
    comparison_json,
    marks_note,
    measures_json,
    measures_table,
)
from foldwise.cli.output.picture import Panel
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.task import Classes, Quantities
from foldwise.estimates import span
from foldwise.problems import shown
from foldwise.results import Outcome, problem_in
from foldwise.support.arrays import Floats
from foldwise.support.tables import Table


@dataclass(frozen=True)
class Scored:
    """The metrics of one column."""

    column: str
    measures: Measures
    by_class: Mapping[Hashable, Measures]


@dataclass(frozen=True)
class Test:
    """Two columns, compared by one metric."""

    metric: str
    first: str
    second: str
    comparison: Outcome[fw.Comparison]

    def text(self) -> str:
        verdict = self.comparison.map(str).value_or(f"No test. {problem_in(self.comparison)}")
        return f"Compared by {self.metric}: {verdict}"

    def json(self) -> Json:
        names = {"metric": self.metric, "first": self.first, "second": self.second}
        return {**names, **comparison_json(self.comparison)}


@dataclass(frozen=True)
class Scoring:
    """One or two models, each with a column of predictions, of scores, or both in that order."""

    sheet: Sheet
    task: Classes | Quantities
    models: tuple[tuple[Scored, ...], ...]
    scores: Mapping[str, Floats]
    tests: tuple[Test, ...]


def findings_of(scoring: Scoring) -> Findings:
    """Every column in full. The first model is the one that is held to `--require`."""
    first, task = scoring.models[0], scoring.task
    document = {
        "rows": len(scoring.sheet),
        **task.facts,
        **_model_json(first),
        "models": list(map(_model_json, scoring.models)),
        "comparisons": [test.json() for test in scoring.tests],
    }
    return Findings(
        " and ".join(shown(each.column) for each in first),
        _together(first),
        (f"{task.heading}\nRows: {len(scoring.sheet)}.", *_sections(scoring)),
        document,
        (*scoring.sheet.notes, *task.notes, *_backwards(scoring)),
        tuple(_panels(scoring)),
    )


def _together(model: tuple[Scored, ...]) -> Measures:
    return {name: measured for each in model for name, measured in each.measures.items()}


def _model_json(model: tuple[Scored, ...]) -> Json:
    by_class = {str(label): measures_json(each) for label, each in model[0].by_class.items()}
    return {
        "columns": [each.column for each in model],
        "metrics": measures_json(_together(model)),
        **({"by_class": by_class} if by_class else {}),
    }


def _sections(scoring: Scoring) -> Iterator[str]:
    task = scoring.task
    for number, model in enumerate(scoring.models):
        names = " and ".join(shown(each.column) for each in model)
        yield measures_table(f"Column{'s' * (len(model) - 1)} {names}", _together(model), {})
        if isinstance(task, Classes) and number < len(task.predicted):
            if model[0].by_class:
                yield _class_table(model[0].by_class, Counter(task.actual))
            table = fw.confusion_table(task.actual, task.predicted[number])
            yield from table.map(lambda made: [str(made)]).value_or([])
    yield from (test.text() for test in scoring.tests)


def _class_table(by_class: Mapping[Hashable, Measures], support: Counter[Hashable]) -> str:
    def cell(measured: Measured) -> str:
        return measured.cell + measured.interval.map(lambda made: f" ({span(made)})").value_or("")

    rows = tuple(
        (str(label), *map(cell, measures.values()), str(support[label]))
        for label, measures in by_class.items()
    )
    header = ("class", *next(iter(by_class.values())), "rows")
    notes = marks_note([text for row in rows for text in row[1:]])
    return Table("By class, with 95% intervals", header, rows, notes).text()


def _backwards(scoring: Scoring) -> Iterator[str]:
    for each in (scored for model in scoring.models for scored in model):
        area = each.measures.get("roc_auc")
        if area and area.value.value_or(1) < 0.5:
            doubt = "it may score another label than --positive"
            yield f"Column {shown(each.column)} ranks the rows worse than chance; {doubt}."


def _panels(scoring: Scoring) -> Iterator[Panel]:
    task = scoring.task
    if scoring.scores and isinstance(task, Classes):
        yield from panels.curves(task, scoring.scores)
    for number, model in enumerate(scoring.models[: len(task.predicted)]):
        yield panels.errors(task, model[0].column, task.predicted[number])
