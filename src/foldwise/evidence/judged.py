"""What a `Report` and an `Evaluation` both are: evidence, and the questions that either answers."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TypeVar

from returns.result import Failure, Result

from foldwise.columns.column import Column
from foldwise.estimates import NO_INTERVALS, Interval, table_of
from foldwise.evidence.contest import estimate_of, level_of
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.predictions import prediction_columns
from foldwise.inference.sampling import Facts
from foldwise.problems import BadArgument, counted
from foldwise.results import Outcome
from foldwise.support.tables import Columns, Table, Tabular, columns_of, label_text

J = TypeVar("J", bound="Judged")

ACROSS_FOLDS = "An interval is for how models trained on these rows do on new data."


@dataclass(frozen=True, repr=False)
class SummaryTable(Tabular):
    """Every metric of a report or an evaluation, with its interval. See their `summary`."""

    _table: Table
    _records: tuple[Mapping[str, object], ...] = field(hash=False)

    def to_dict(self) -> Columns:
        """Columns for a data frame or an experiment tracker: `metric`, `value`, `low`, `high`, ...

        If some rows are for one class, `label` names it. `None` stands for what is missing, and
        `problem` says why it is.
        """
        return columns_of(self._records)

    def _tables(self) -> tuple[Table, ...]:
        return (self._table,)


class Judged(Tabular):
    """A `Report` or an `Evaluation`. Whatever takes one takes the other."""

    _evidence: Evidence

    @property
    def names(self) -> tuple[str, ...]:
        """The metrics, but for those of one class."""
        return self._evidence.names

    def value(self, name: str, *, label: Hashable | None = None) -> Outcome[float]:
        """One metric's score, over any folds its mean. `label` is a class of a report."""
        evidence = self._evidence
        return evidence.entry(name, label).bind(lambda entry: evidence.attached(entry).value)

    def interval(self, name: str, *, label: Hashable | None = None) -> Outcome[Interval]:
        """The interval that `with_intervals` attached."""
        entry = self._evidence.entry(name, label)
        return entry.bind(lambda it: it.interval or Failure(NO_INTERVALS))

    def summary(self) -> SummaryTable:
        """A tidy table of every metric with its interval: the one attached, or else the default.

        >>> report = fw.metric_report({"accuracy": fw.accuracy}, [1] * 20, [1] * 18 + [0] * 2)
        >>> print(report.unwrap().summary())
        Summary of 20 rows
        metric     value      95% interval           method
        accuracy  0.9000  0.6830 to 0.9877  Clopper-Pearson
        """
        evidence, level = self._evidence, level_of(self._evidence)
        named = [(each, estimate_of(evidence, each, level)) for each in evidence.entries]
        by_class = any(each.label is not None for each in evidence.entries)
        records = tuple(
            {"metric": entry.name, **(label_record(entry) if by_class else {}), **it.record()}
            for entry, it in named
        )
        title = f"Summary of {counted(evidence.rows, 'row')}"
        table = table_of(title, {entry.title: it for entry, it in named})
        claim = (ACROSS_FOLDS,) * evidence.across_folds
        return SummaryTable(replace(table, notes=claim + table.notes), records)

    def predictions(self) -> Outcome[Columns]:
        """Columns for a data frame, with a row for each time that a row was predicted.

        They are `fold`, `row`, `actual` and `predicted`, then `weight` if the scores were
        weighted, and `score_<class>` for each class if the model gave class scores. Last come the
        `id`, `time`, `series` and `horizon`, where those are known. A report of marks has those in
        place of `actual` and `predicted`, with `_mark` after a name that is taken. It fails if the
        predictions are records of your own, which have no rows, or are for other queries.

        >>> folds, metrics = fw.k_fold_sequential(2, 2).unwrap(), {"worst": fw.max_error}
        >>> fw.evaluate(fw.predict_mean, [[0]] * 2, [1, 3], folds, metrics).unwrap().predictions()
        <Success: {'fold': [0, 1], 'row': [0, 1], 'actual': [1, 3], 'predicted': [3.0, 1.0]}>
        """
        return prediction_columns(self._evidence)


def evidence_in(judged: Judged) -> Evidence:
    """What a report or an evaluation holds."""
    return judged._evidence


def evidence_of(
    argument: str, judged: object, groups: Column[object] | None = None
) -> Outcome[Evidence]:
    """The same, of an argument that is not yet checked, with any `groups` that came beside it."""
    if isinstance(judged, Judged):
        return judged._evidence.telling(Facts(groups))
    advice = "; open it with .bind() or .unwrap()" if isinstance(judged, Result) else ""
    reason = f"must be of type Evaluation or Report, not {type(judged).__name__}{advice}"
    return Failure(BadArgument(argument, reason))


def holding(judged: J, evidence: Evidence) -> J:
    """The same report or evaluation, with this evidence in place of its own."""
    made = copy(judged)
    vars(made)["_evidence"] = evidence
    return made


def label_record(entry: Entry) -> dict[str, object]:
    """The class that an entry is for, as a cell of a data frame."""
    return {"label": None if entry.label is None else label_text(entry.label)}
