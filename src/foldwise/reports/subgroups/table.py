"""The `SubgroupReport` value, as a table and as columns."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from foldwise.estimates import ZERO_OVER_ZERO, Interval, interval_header, notes_text, span
from foldwise.inference.comparison import p_text
from foldwise.problems import counted
from foldwise.results import Outcome, problem_in
from foldwise.support.options import Goal
from foldwise.support.tables import Table, Tabular, figure

_MOST_LINES = 50
_MOST_NAMES = 5
_MOST_REMARKS = 10


@dataclass(frozen=True)
class Subgroup:
    """The metric on the rows that share a `label`, which is `None` for the gaps of a column.

    With several columns, the label is a tuple. `name` is the label as text, and `rows` counts each
    row once. `p_value` is for being worse than the rest, corrected for how many subgroups were
    tested; it is `None` if this one was not.
    """

    label: Hashable
    name: str
    rows: int
    value: Outcome[float]
    zero_over_zero: bool
    interval: Outcome[Interval]
    p_value: float | None = None
    flagged: bool = False


@dataclass(frozen=True, repr=False)
class SubgroupReport(Tabular):
    """One `metric` for each subgroup of the columns `by`, and `overall`. See `subgroup_report`."""

    metric: str
    by: tuple[str, ...]
    overall: Outcome[float]
    subgroups: tuple[Subgroup, ...]
    goal: Goal | None
    notes: tuple[str, ...]

    @property
    def flagged(self) -> tuple[Subgroup, ...]:
        """The subgroups that are shown to be worse than the rest."""
        return tuple(each for each in self.subgroups if each.flagged)

    def to_dict(self) -> dict[str, list[Any]]:  # Any: data frames take columns of any type.
        """Columns for a pandas or polars `DataFrame`, one row a subgroup; `None` for no value.

        `subgroup` holds the label or, if there are several columns, the name.
        """
        records = [_record(each, crossed=len(self.by) > 1) for each in self.subgroups]
        return {key: [record[key] for record in records] for key in records[0]}

    def __repr__(self) -> str:
        return str(self)

    def _tables(self) -> tuple[Table, ...]:
        by, shown, total = ", ".join(self.by), most_urgent(self, _MOST_LINES), len(self.subgroups)
        overall = self.overall.map(lambda value: f"; {figure(value)} overall").value_or("")
        cut = f"These are {len(shown)} of {total} subgroups, any flagged first; see to_dict()."
        spans = interval_header(each.interval for each in shown)[:1] or ("interval",)
        header = (by, "rows", "value", *spans, "p", "flag")
        notes = (*([cut] if len(shown) < total else []), *notes_of(self, shown))
        return (Table(f"{self.metric} by {by}{overall}", header, tuple(map(_row, shown)), notes),)


def most_urgent(report: SubgroupReport, count: int) -> Sequence[Subgroup]:
    """All the subgroups or, if they are too many, those with the least p, and then the largest."""
    subgroups = report.subgroups
    return subgroups if len(subgroups) <= count else sorted(subgroups, key=_urgency)[:count]


def notes_of(report: SubgroupReport, shown: Sequence[Subgroup] | None = None) -> list[str]:
    """All that a reader of these subgroups should know, with each sentence said once."""
    subgroups = report.subgroups if shown is None else shown
    names_of: dict[str, list[str]] = defaultdict(list)
    for each in subgroups:
        problem = problem_in(each.value) or problem_in(each.interval)
        for remark in each.interval.map(lambda made: made.notes).value_or((str(problem),)):
            names_of[remark].append(each.name)
    remarks = [
        remark if len(names) == len(subgroups) > 1 else f"{_some(names)}: {remark}"
        for remark, names in names_of.items()
    ]
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = ["to_dict() has the notes and problems of the other subgroups."]
    marks = [ZERO_OVER_ZERO] if any(each.zero_over_zero for each in subgroups) else []
    return [*report.notes, *marks, *remarks]


def _some(names: Sequence[str]) -> str:
    others = len(names) - _MOST_NAMES
    return "; ".join(names[:_MOST_NAMES]) + (
        f" and {counted(others, 'other')}" if others > 0 else ""
    )


def _urgency(subgroup: Subgroup) -> tuple[float, int]:
    return 1.0 if subgroup.p_value is None else subgroup.p_value, -subgroup.rows


def _row(subgroup: Subgroup) -> tuple[str, ...]:
    mark, p_value = "*" * subgroup.zero_over_zero, subgroup.p_value
    return (
        subgroup.name,
        str(subgroup.rows),
        subgroup.value.map(lambda value: figure(value) + mark).value_or("failed"),
        subgroup.interval.map(span).value_or("-"),
        "-" if p_value is None else p_text(p_value).removeprefix("= "),
        "worse" if subgroup.flagged else "",
    )


def _record(subgroup: Subgroup, *, crossed: bool) -> dict[str, object]:
    interval = subgroup.interval.value_or(None)
    problem = problem_in(subgroup.value) or problem_in(subgroup.interval)
    return {
        "subgroup": subgroup.name if crossed else subgroup.label,
        "rows": subgroup.rows,
        "value": subgroup.value.value_or(None),
        **{key: getattr(interval, key, None) for key in ("low", "high", "level", "method")},
        "zero_over_zero": subgroup.zero_over_zero,
        "p_value": subgroup.p_value,
        "flagged": subgroup.flagged,
        "notes": interval and notes_text(interval),
        "problem": problem and str(problem),
    }
