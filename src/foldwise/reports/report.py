"""Several metrics of one set of predictions, as a value that prints as a table."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from foldwise.estimates import (
    footnotes,
    span,
    table_of,
)
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.judged import Judged, evidence_in, holding, label_record
from foldwise.problems import counted
from foldwise.results import problem_in
from foldwise.support.tables import Columns, Table, amount, columns_of, label_text


@dataclass(frozen=True, repr=False)
class Report(Judged):
    """Metrics side by side. One that fails shows its reason and leaves the others standing."""

    title: str
    rows: int
    _evidence: Evidence
    _support: Mapping[Hashable, float] = field(default_factory=dict, hash=False)

    def to_dict(self) -> Columns:
        """Columns for a pandas or polars `DataFrame`, one row a line; `None` where none applies."""
        return columns_of(list(map(self._record, self._evidence.entries)))

    def _record(self, entry: Entry) -> dict[str, object]:
        estimate = self._evidence.attached(entry)
        cells, failed = estimate.record(), problem_in(estimate.value)
        record = {"metric": entry.name} | {key: cells[key] for key in ("value", "zero_over_zero")}
        record["problem"] = failed and str(failed)
        if self._support:
            record |= {**label_record(entry), "support": self._support.get(entry.label)}
        if entry.interval is not None:
            record |= {key: cells[key] for key in ("low", "high", "level", "method")}
            problem = problem_in(entry.interval)
            record |= {"interval_problem": problem and str(problem), "notes": cells["notes"]}
        return record

    def _tables(self) -> tuple[Table, ...]:
        evidence = self._evidence
        overall = {it.name: evidence.attached(it) for it in evidence.entries if it.label is None}
        return table_of(f"{self.title}, {counted(self.rows, 'row')}", overall), *class_tables(self)


def class_tables(report: Report) -> tuple[Table, ...]:
    """The table by class, if the report has one."""
    evidence = evidence_in(report)
    entries = {(it.label, it.name): it for it in evidence.entries if it.label is not None}
    names = tuple(dict.fromkeys(name for _, name in entries))

    def cell(entry: Entry) -> str:
        estimate = evidence.attached(entry)
        return f"{estimate.cell} ({span(estimate.made)})" if estimate.made else estimate.cell

    rows = tuple(
        (label_text(label), *(cell(entries[label, name]) for name in names), amount(support))
        for label, support in report._support.items()
    )
    notes = tuple(footnotes((each.title, evidence.attached(each)) for each in entries.values()))
    return (Table("By class", ("class", *names, "support"), rows, notes),) if rows else ()


def support_in(report: Report) -> Mapping[Hashable, float]:
    """How many rows each class has, in a report by class."""
    return report._support


def combined(first: Judged, *others: Judged) -> Judged:
    """One report with the metrics of several, which are all of the same rows."""
    entries = [entry for each in (first, *others) for entry in evidence_in(each).entries]
    entries.sort(key=lambda entry: entry.label is not None)
    return holding(first, replace(evidence_in(first), entries=tuple(entries)))
