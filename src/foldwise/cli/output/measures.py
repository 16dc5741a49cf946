"""Metrics with their intervals, as a table for people and as JSON for programs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any, TypeAlias

from foldwise.cli.task import Place
from foldwise.estimates import ZERO_OVER_ZERO, Interval, caveats, interval_cells, interval_header
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.folds.mean_interval import mean_interval
from foldwise.problems import BadValue, Custom, FoldFailed, PartFailed, Problem
from foldwise.results import Outcome, problem_in
from foldwise.support.tables import Table, figure

Json: TypeAlias = dict[str, object]
Run: TypeAlias = Evaluation[Any, Any]  # Any: the task is known only at run time.


@dataclass(frozen=True)
class Measured:
    """One metric's value and interval. `zero_over_zero` marks a 0/0 rate that counted as 0."""

    value: Outcome[float]
    interval: Outcome[Interval]
    zero_over_zero: bool

    @property
    def cell(self) -> str:
        return self.value.map(lambda v: figure(v) + "*" * self.zero_over_zero).value_or("failed")

    def figure(self, end: str | None) -> Outcome[float]:
        """The value, or the low or the high end of the interval."""
        if end is None:
            return self.value
        return self.interval.map(lambda made: made.low if end == "low" else made.high)

    def located(self, place: Place) -> Measured:
        """The same, with its problems pointing into the file."""
        return Measured(
            self.value.alt(in_file(place)), self.interval.alt(in_file(place)), self.zero_over_zero
        )

    def json(self) -> Json:
        failed, no_interval = problem_in(self.value), problem_in(self.interval)
        return {
            "value": self.value.value_or(None),
            **({"problem": str(failed)} if failed else {}),
            **({"zero_over_zero": True} if self.zero_over_zero else {}),
            "interval": self.interval.map(interval_json).value_or(None),
            **({"interval_problem": str(no_interval)} if no_interval and not failed else {}),
        }


Measures: TypeAlias = Mapping[str, Measured]


def measures_of(run: Run, names: Iterable[str]) -> Measures:
    """The mean over the folds of each named metric."""
    return {
        name: Measured(
            run.mean(name),
            run._intervals.get(name) or mean_interval(run, name),
            bool(run.zero_over_zero(name).value_or(0)),
        )
        for name in names
    }


def in_file(place: Place) -> Callable[[Problem], Problem]:
    """The library counts rows and folds from 0, for Python. Say them as the file's reader would."""

    def reworded(problem: Problem) -> Problem:
        if isinstance(problem, BadValue):
            return Custom(f"{problem.argument} at {place(problem.row)} {problem.reason}.")
        if isinstance(problem, FoldFailed):
            fold = f"fold {problem.fold + 1} of {problem.n_folds}"
            return Custom(f"In {fold}: {reworded(problem.cause)}")
        if isinstance(problem, PartFailed):
            return PartFailed(problem.part, problem.name, reworded(problem.cause))
        return problem

    return reworded


def measures_table(title: str, measures: Measures, beside: Mapping[str, Measures]) -> str:
    """A line for each metric, with its interval, and a column for each of those `beside` it."""
    spans = interval_header(each.interval for each in measures.values())
    rows = tuple(
        (
            name,
            each.cell,
            *interval_cells(each.interval, spans),
            *(other[name].cell if name in other else "-" for other in beside.values()),
        )
        for name, each in measures.items()
    )
    header = ("metric", "value", *spans, *beside)
    notes = [*marks_note([cell for row in rows for cell in row]), *_notes(measures)]
    return Table(title, header, rows, tuple(notes)).text()


def marks_note(cells: list[str]) -> tuple[str, ...]:
    """The meaning of the star, if a cell has one."""
    return (ZERO_OVER_ZERO,) * any("*" in cell for cell in cells)


def _notes(measures: Measures) -> list[str]:
    """Each reason once, after the names of all the metrics that share it."""
    reasons: dict[str, list[str]] = {}
    for name, each in measures.items():
        for reason in _reasons(each):
            reasons.setdefault(reason, []).append(name)
    return [
        f"{'Every metric' if 1 < len(names) == len(measures) else ', '.join(names)}: {reason}"
        for reason, names in reasons.items()
    ]


def _reasons(measured: Measured) -> list[str]:
    if failed := problem_in(measured.value):
        return [str(failed)]
    if no_interval := problem_in(measured.interval):
        return [f"no interval. {no_interval}"]
    return [f"{each}." for each in measured.interval.map(caveats).value_or([])]


def measures_json(measures: Measures) -> Json:
    """Each metric under its name."""
    return {name: each.json() for name, each in measures.items()}


def interval_json(interval: Interval) -> Json:
    """An interval, less the estimate that stands beside it, and any count or note that it lacks."""
    optional = ("resamples", "undefined", "zero_over_zero", "notes")
    fields = asdict(interval).items()
    return {
        key: value for key, value in fields if key != "estimate" and (value or key not in optional)
    }
