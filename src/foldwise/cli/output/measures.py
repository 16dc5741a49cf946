"""Metrics with their intervals, as a table for people and as JSON for programs."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import asdict, replace
from typing import Any, TypeAlias

import foldwise as fw
from foldwise.cli.task import Place
from foldwise.estimates import Estimate, Interval, footnotes, table_of
from foldwise.evidence.contest import estimate_of
from foldwise.evidence.evidence import Entry
from foldwise.evidence.judged import Judged, evidence_in
from foldwise.metrics.scores.log_loss import CERTAIN_AND_WRONG
from foldwise.problems import BadValue, Custom, FoldFailed, PartFailed, Problem
from foldwise.results import problem_in
from foldwise.support.tables import Table

Json: TypeAlias = dict[str, object]
Run: TypeAlias = "fw.Evaluation[Any, Any]"  # Any: the task is known only at run time.


Measures: TypeAlias = Mapping[str, Estimate]

_NO_CLIP = (
    "gives the true class a probability of 0, so the log loss is infinite; go by the Brier score, "
    "or keep the model's probabilities away from 0 and 1"
)


def measures_of(
    judged: Judged, place: Place | None = None, label: Hashable | None = None
) -> Measures:
    """Each metric of all the rows, or of one class. Problems point into any `place`."""
    evidence = evidence_in(judged)

    def estimate(entry: Entry) -> Estimate:
        made = evidence.attached(entry) if entry.interval else estimate_of(evidence, entry, 0.95)
        return made if place is None else made.reworded(in_file(place))

    return {each.name: estimate(each) for each in evidence.entries if each.label == label}


def in_file(place: Place) -> Callable[[Problem], Problem]:
    """The library counts rows and folds from 0, for Python. Say them as the file's reader would."""

    def reworded(problem: Problem) -> Problem:
        if isinstance(problem, BadValue):
            reason = problem.reason.replace(CERTAIN_AND_WRONG, _NO_CLIP)
            return Custom(f"{problem.argument} at {place(problem.row)} {reason}.")
        if isinstance(problem, FoldFailed):
            fold = f"fold {problem.fold + 1} of {problem.n_folds}"
            return Custom(f"In {fold}: {reworded(problem.cause)}")
        if isinstance(problem, PartFailed):
            return PartFailed(problem.part, problem.name, reworded(problem.cause))
        return problem

    return reworded


def measures_table(title: str, measures: Measures, beside: Mapping[str, Measures]) -> str:
    """A line for each metric, with its interval, and a column for each of those `beside` it."""
    table = table_of(title, measures)
    others = [[each.get(name) for each in beside.values()] for name in measures]
    rows = tuple(
        (*row, *(it.cell if it else "-" for it in more))
        for row, more in zip(table.rows, others, strict=True)
    )
    marked = (
        ("", replace(it, interval=None)) for more in others for it in more if it and it.marked
    )
    notes = tuple(dict.fromkeys([*footnotes(marked), *table.notes]))
    return Table(title, (*table.header, *beside), rows, notes).text()


def estimate_json(estimate: Estimate) -> Json:
    """A value and its interval, or why either is missing."""
    failed, no_interval = (
        problem_in(estimate.value),
        estimate.interval and problem_in(estimate.interval),
    )
    return {
        "value": estimate.value.value_or(None),
        **({"problem": str(failed)} if failed else {}),
        **({"zero_over_zero": True} if estimate.marked else {}),
        "interval": estimate.made and interval_json(estimate.made),
        **({"interval_problem": str(no_interval)} if no_interval and not failed else {}),
    }


def measures_json(measures: Measures) -> Json:
    """Each metric under its name."""
    return {name: estimate_json(each) for name, each in measures.items()}


def interval_json(interval: Interval) -> Json:
    """An interval, less the estimate that stands beside it, and any count or note that it lacks."""
    optional = ("resamples", "undefined", "zero_over_zero", "notes")
    fields = asdict(interval).items()
    return {
        key: value for key, value in fields if key != "estimate" and (value or key not in optional)
    }
