"""An evaluation as a table, and as columns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from foldwise.estimates import Interval, interval_cells, interval_header, interval_notes
from foldwise.evaluation.fold_result import FoldResult
from foldwise.problems import counted
from foldwise.results import Outcome, problem_in
from foldwise.support.tables import Table, figure


class _Evaluated(Protocol):
    @property
    def names(self) -> tuple[str, ...]: ...
    @property
    def results(self) -> Sequence[FoldResult[object]]: ...
    def mean(self, name: str) -> Outcome[float]: ...
    def spread(self, name: str) -> Outcome[float]: ...
    def minimum(self, name: str) -> Outcome[float]: ...
    def maximum(self, name: str) -> Outcome[float]: ...
    def pooled(self, name: str) -> Outcome[float]: ...
    def zero_over_zero(self, name: str) -> Outcome[int]: ...


def evaluation_table(
    evaluation: _Evaluated, rows: int, intervals: Mapping[str, Outcome[Interval]]
) -> Table:
    """A line for each metric, and a note for each that needs one."""
    extra = interval_header(intervals.values())
    lines = tuple(
        (str(name), *_summary(evaluation, name), *interval_cells(intervals.get(name), extra))
        for name in evaluation.names
    )
    notes = tuple(
        note for name in evaluation.names for note in _notes(evaluation, name, intervals.get(name))
    )
    title = f"{counted(len(evaluation.results), 'fold')} of {counted(rows, 'row')}"
    return Table(title, ("metric", "mean", "spread", "minimum", "maximum", *extra), lines, notes)


def evaluation_columns(results: Sequence[FoldResult[object]]) -> dict[str, list[Any]]:
    """One row for each fold and metric. Any: data frames take columns of any type."""
    trained = bool(results[0].training_scores)
    records = [
        _record(number, result, name, trained)
        for number, result in enumerate(results)
        for name in result._scores
    ]
    return {key: [record[key] for record in records] for key in records[0]}


def _record(number: int, result: FoldResult[object], name: str, trained: bool) -> dict[str, object]:
    score, problem = result._scores[name].value_or(None), problem_in(result._scores[name])
    training = result.training_scores.get(name)
    return {
        "fold": number,
        "metric": name,
        "value": score and score.value,
        **({"training_value": training and training.value_or(None)} if trained else {}),
        "zero_over_zero": bool(score and score.zero_over_zero),
        "problem": problem and str(problem),
        "test_rows": len(result.test),
        "fit_seconds": result.fit_seconds,
        "predict_seconds": result.predict_seconds,
    }


def _summary(evaluation: _Evaluated, name: str) -> tuple[str, ...]:
    mark = "*" if evaluation.zero_over_zero(name).value_or(0) else ""
    mean = evaluation.mean(name).map(lambda value: figure(value) + mark).value_or("failed")
    others = (evaluation.spread, evaluation.minimum, evaluation.maximum)
    return (mean, *(each(name).map(figure).value_or("-") for each in others))


def _notes(evaluation: _Evaluated, name: str, interval: Outcome[Interval] | None) -> list[str]:
    if problem := problem_in(evaluation.mean(name)):
        return [f"{name}: {problem}"]
    marked = evaluation.zero_over_zero(name).value_or(0)
    if not marked:
        return interval_notes(name, interval)
    pooled = evaluation.pooled(name).map(lambda value: f"; .pooled({name!r}) is {figure(value)}")
    lacks_interval = interval is not None and problem_in(interval)
    note = f"* {name} had a 0/0 rate, counted as 0, in {marked} of {len(evaluation.results)} folds"
    return [
        f"{note}{pooled.value_or('')}.",
        *(interval_notes(name, interval) if lacks_interval else ()),
    ]
