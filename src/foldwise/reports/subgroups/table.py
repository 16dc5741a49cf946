"""The `SubgroupReport` value, as a table and as columns."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from foldwise.estimates import Estimate, Interval, footnotes, interval_header, span
from foldwise.inference.comparison import p_text
from foldwise.results import Outcome
from foldwise.support.options import Goal
from foldwise.support.tables import Columns, Table, Tabular, columns_of, figure

MOST_LINES = 50
_MOST_REMARKS = 10


class _Tested(Protocol):
    @property
    def rows(self) -> int: ...
    @property
    def p_value(self) -> float | None: ...


S = TypeVar("S", bound=_Tested)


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

    def to_dict(self) -> Columns:
        """Columns for a pandas or polars `DataFrame`, one row a subgroup; `None` for no value.

        `subgroup` holds the label or, if there are several columns, the name.
        """
        return columns_of([_record(each, crossed=len(self.by) > 1) for each in self.subgroups])

    def _tables(self) -> tuple[Table, ...]:
        by, shown, total = (
            ", ".join(self.by),
            most_urgent(self.subgroups, MOST_LINES),
            len(self.subgroups),
        )
        overall = self.overall.map(lambda value: f"; {figure(value)} overall").value_or("")
        cut = f"These are {len(shown)} of {total} subgroups, any flagged first; see to_dict()."
        spans = interval_header(map(estimate_in, shown))[:1] or ("interval",)
        header = (by, "rows", "value", *spans, "p", "flag")
        notes = (*([cut] if len(shown) < total else []), *notes_of(self, shown))
        return (Table(f"{self.metric} by {by}{overall}", header, tuple(map(_row, shown)), notes),)


def most_urgent(subgroups: Sequence[S], count: int) -> Sequence[S]:
    """All the subgroups or, if they are too many, those with the least p, and then the largest."""
    return subgroups if len(subgroups) <= count else sorted(subgroups, key=_urgency)[:count]


def estimate_in(subgroup: Subgroup) -> Estimate:
    """The subgroup's score."""
    return Estimate(subgroup.value, subgroup.interval, subgroup.zero_over_zero)


def notes_of(report: SubgroupReport, shown: Sequence[Subgroup]) -> list[str]:
    """All that a reader of these subgroups should know."""
    return [*report.notes, *first_footnotes((each.name, estimate_in(each)) for each in shown)]


def first_footnotes(named: Iterable[tuple[str, Estimate]]) -> list[str]:
    """As many of the notes on some subgroups as a reader can take in."""
    remarks = footnotes(named)
    if len(remarks) > _MOST_REMARKS:
        remarks[_MOST_REMARKS:] = ["to_dict() has the notes and problems of the other subgroups."]
    return remarks


def _urgency(subgroup: _Tested) -> tuple[float, int]:
    return 1.0 if subgroup.p_value is None else subgroup.p_value, -subgroup.rows


def _row(subgroup: Subgroup) -> tuple[str, ...]:
    p_value = subgroup.p_value
    return (
        subgroup.name,
        str(subgroup.rows),
        estimate_in(subgroup).cell,
        subgroup.interval.map(span).value_or("-"),
        "-" if p_value is None else p_text(p_value).removeprefix("= "),
        "worse" if subgroup.flagged else "",
    )


def _record(subgroup: Subgroup, *, crossed: bool) -> dict[str, object]:
    own = estimate_in(subgroup).record()
    last = {key: own.pop(key) for key in ("notes", "problem")}
    named = {"subgroup": subgroup.name if crossed else subgroup.label, "rows": subgroup.rows}
    return {**named, **own, "p_value": subgroup.p_value, "flagged": subgroup.flagged, **last}
