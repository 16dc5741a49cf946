"""Several metrics of one set of predictions, as a value that prints as a table."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.estimates import (
    NO_INTERVALS,
    ZERO_OVER_ZERO,
    Interval,
    gathered_notes,
    interval_cells,
    interval_header,
    notes_text,
    span,
)
from foldwise.inference.scored import Judge
from foldwise.metrics.core.finite import Score
from foldwise.problems import BadArgument, counted, listed, shown
from foldwise.results import Outcome, is_success, problem_in
from foldwise.support.arrays import Floats
from foldwise.support.tables import Table, Tabular, amount, figure, label_text


@dataclass(frozen=True)
class Evidence:
    """What a line was computed from, kept so that an interval can be attached to it later."""

    metric: Judge
    actual: Column[object]
    predicted: object
    weights: Floats | None


@dataclass(frozen=True)
class Line:
    """One metric's result: overall, or for the class `label`."""

    name: str
    score: Outcome[Score]
    evidence: Evidence = field(compare=False, repr=False)
    label: Hashable | None = None
    interval: Outcome[Interval] | None = None

    @property
    def title(self) -> str:
        return self.name if self.label is None else f"{self.name} of {label_text(self.label)}"


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    """Metrics side by side. One that fails shows its reason and leaves the others standing."""

    title: str
    rows: int
    _lines: tuple[Line, ...]
    _given: object = field(compare=False)  # The truth as it came, for the order of its index.
    _support: Mapping[Hashable, float] = field(default_factory=dict, hash=False)

    @property
    def names(self) -> tuple[str, ...]:
        """The overall metrics."""
        return tuple(line.name for line in self._lines if line.label is None)

    def value(self, name: str, *, label: Hashable | None = None) -> Outcome[float]:
        """One metric's result: overall, or in a multiclass report for the class `label`."""
        return self._line(name, label).bind(lambda line: line.score).map(lambda score: score.value)

    def interval(self, name: str, *, label: Hashable | None = None) -> Outcome[Interval]:
        """The interval that `with_intervals` attached."""
        return self._line(name, label).bind(lambda line: line.interval or Failure(NO_INTERVALS))

    def to_dict(self) -> dict[str, list[Any]]:  # Any: data frames take columns of any type.
        """Columns for a pandas or polars `DataFrame`, one row a line; `None` where none applies."""
        records = [self._record(line) for line in self._lines]
        return {key: [record[key] for record in records] for key in records[0]}

    def __repr__(self) -> str:
        return str(self)

    def _line(self, name: str, label: Hashable | None) -> Outcome[Line]:
        for line in self._lines:
            if line.name == name and line.label == label:
                return Success(line)
        known = listed((line.title for line in self._lines), most=30)
        asked = shown(name) if label is None else f"{shown(name)} of {shown(label)}"
        return Failure(BadArgument("name", f"must be one of {known}, not {asked}"))

    def _record(self, line: Line) -> dict[str, object]:
        score, problem = line.score.value_or(None), problem_in(line.score)
        record: dict[str, object] = {
            "metric": line.name,
            "value": score and score.value,
            "zero_over_zero": bool(score and score.zero_over_zero),
            "problem": problem and str(problem),
        }
        if self._support:
            record["label"] = None if line.label is None else label_text(line.label)
            record["support"] = self._support.get(line.label)
        if line.interval is not None:
            interval, reason = line.interval.value_or(None), problem_in(line.interval)
            record |= {
                key: getattr(interval, key, None) for key in ("low", "high", "level", "method")
            }
            record["interval_problem"] = reason and str(reason)
            record["notes"] = interval and notes_text(interval)
        return record

    def _tables(self) -> tuple[Table, ...]:
        overall = [line for line in self._lines if line.label is None]
        title = f"{self.title}, {counted(self.rows, 'row')}"
        extra = interval_header(line.interval for line in overall)
        rows = tuple(
            (line.name, _cell(line), *interval_cells(line.interval, extra)) for line in overall
        )
        table = Table(title, ("metric", "value", *extra), rows, _notes(overall))
        return (table, self._by_class()) if self._support else (table,)

    def _by_class(self) -> Table:
        lines = {(line.label, line.name): line for line in self._lines if line.label is not None}
        names = tuple(dict.fromkeys(name for _, name in lines))
        rows = tuple(
            (
                label_text(label),
                *(_with_span(lines[label, name]) for name in names),
                amount(support),
            )
            for label, support in self._support.items()
        )
        return Table("By class", ("class", *names, "support"), rows, _notes(list(lines.values())))


def _cell(line: Line) -> str:
    return line.score.map(lambda s: figure(s.value) + "*" * s.zero_over_zero).value_or("failed")


def _with_span(line: Line) -> str:
    made = line.interval.value_or(None) if line.interval is not None else None
    return f"{_cell(line)} ({span(made)})" if made else _cell(line)


def _notes(lines: list[Line]) -> tuple[str, ...]:
    marked = any(line.score.map(lambda s: s.zero_over_zero).value_or(False) for line in lines)
    failed = [f"{line.title}: {why}" for line in lines if (why := problem_in(line.score))]
    intervals = {line.title: line.interval for line in lines if is_success(line.score)}
    return (*([ZERO_OVER_ZERO] if marked else []), *failed, *gathered_notes(intervals))
