"""The rows that cost a metric the most."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.encoding import encode, in_order
from foldwise.columns.listing import cells_of
from foldwise.columns.partition import split_by
from foldwise.columns.rows import take_rows
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.predictions import Predictions
from foldwise.inference.subject import Subject
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, counted, shown
from foldwise.reports.report import Report
from foldwise.reports.row_values import RowValues, row_values
from foldwise.reports.source import predictions_behind
from foldwise.results import Outcome, collect, guarded, traverse
from foldwise.support.arrays import Indices
from foldwise.support.options import Goal, whole_number
from foldwise.support.tables import Table, Tabular, figure, label_text

T = TypeVar("T")
P = TypeVar("P")

_WIDEST_CELL = 40
_REPEATED = "A row held out more than once is scored on all its predictions; the worst is shown."
_NO_ROWS = "This rate is 0/0: it counts none of the rows."
_WEIGHTED = "The values and the order take no account of the weights."


@dataclass(frozen=True, repr=False)
class WorstRows(Tabular):
    """Rows of the data, counted from 0 and worst first. `values` are the `metric` on each alone."""

    metric: str
    rows: tuple[int, ...]
    actual: tuple[object, ...]
    predicted: tuple[object, ...]
    values: tuple[float, ...]
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, list[Any]]:  # Any: data frames take columns of any type.
        """Columns for a pandas or polars `DataFrame`: `row`, `actual`, `predicted` and `value`."""
        return {
            "row": list(self.rows),
            "actual": list(self.actual),
            "predicted": list(self.predicted),
            "value": list(self.values),
        }

    def __repr__(self) -> str:
        return str(self)

    def _tables(self) -> tuple[Table, ...]:
        columns = self.to_dict()
        lines = tuple(tuple(map(_text, line)) for line in zip(*columns.values(), strict=True))
        title = f"Worst by {self.metric}, {counted(len(self.rows), 'row')}"
        return (Table(title, tuple(columns), lines, self.notes),)


def worst_rows(
    evaluation: Evaluation[T, P] | Report, name: str, *, count: int = 20, goal: Goal | None = None
) -> Outcome[WorstRows]:
    """The `count` rows on which a metric is worst, each with its truth and its prediction.

    A row's value is the metric on that row alone, and rows that tie keep their order. Rows that
    the metric ignores are left out, such as the negatives for recall and those of no weight. It
    fails unless the metric is a mean over rows or a share of them, which AUC and F1 are not.

    >>> report = fw.metric_report({"MAE": fw.mean_absolute_error}, [1, 2, 3], [2, 2, 7]).unwrap()
    >>> fw.worst_rows(report, "MAE", count=2).unwrap().to_dict()
    {'row': [2, 0], 'actual': [3, 1], 'predicted': [7, 2], 'value': [4.0, 1.0]}
    """
    return Result.do(
        WorstRows(name, *columns, notes=traits.notes(name, goal) + _notes(predictions, found))
        for most in whole_number("count", count, least=1)
        for predictions in predictions_behind(evaluation, name)
        for found in predictions.subject().bind(lambda subject: _row_values(name, subject))
        for traits in Success(traits_of(predictions.metric))
        for sign in traits.sign(goal)
        for worst in _worst(predictions.rows[found.positions], found, sign, most)
        for columns in guarded("Listing the rows", partial(_columns, predictions, worst))
    )


@dataclass(frozen=True)
class _Entry:
    """A row, the metric on it alone, and the position of its worst prediction."""

    row: int
    value: float
    position: int


def _row_values(name: str, subject: Subject) -> Outcome[RowValues]:
    reason = (
        "is not a mean over rows or a share of them, so no row has a value of its own; use one "
        "that is, such as accuracy, log loss or MAE (with_metric() adds it to an evaluation)"
    )
    found = row_values(subject)
    return Success(found) if found else Failure(BadArgument(f"The metric {shown(name)}", reason))


def _worst(rows: Indices, found: RowValues, sign: int, count: int) -> Outcome[list[_Entry]]:
    """The formula may rise or fall with the mean, so it is tried on the rows at both extremes."""
    codes, distinct = encode(rows)
    means = np.bincount(codes, found.values) / np.bincount(codes)
    extremes = np.union1d(*(np.argsort(side, kind="stable")[:count] for side in (means, -means)))
    theirs = np.flatnonzero(np.isin(codes, extremes))

    def entry(code: int, own: Indices) -> Outcome[_Entry]:
        return Result.do(
            _Entry(int(distinct[code]), value, int(found.positions[own[worst]]))
            for value in found.formula(float(means[code]))
            for each in traverse(found.formula, found.values[own].tolist())
            for worst in Success(np.argmin(sign * np.array(each)))
        )

    parts = split_by(encode(codes[theirs])[0])
    entries = collect(entry(code, theirs[own]) for code, own in zip(extremes, parts, strict=False))
    return entries.map(lambda all: sorted(all, key=lambda each: sign * each.value)[:count])


def _columns(
    predictions: Predictions, worst: list[_Entry]
) -> tuple[tuple[int, ...], tuple[object, ...], tuple[object, ...], tuple[float, ...]]:
    rows = tuple(each.row for each in worst)
    positions = np.array([each.position for each in worst], np.intp)
    actual = cells_of(take_rows(predictions.truth, predictions.rows[positions]))
    predicted = cells_of(take_rows(predictions.predicted, positions))
    return rows, tuple(actual), tuple(predicted), tuple(each.value for each in worst)


def _notes(predictions: Predictions, found: RowValues) -> tuple[str, ...]:
    applies = {
        _REPEATED: predictions.repeats_a_row,
        _WEIGHTED: predictions.weights is not None,
        _NO_ROWS: not len(found.positions),
    }
    return tuple(note for note, holds in applies.items() if holds)


def _text(cell: object) -> str:
    if isinstance(cell, list):
        return _shortened(f"[{', '.join(map(_text, cell[:_WIDEST_CELL]))}]")
    if isinstance(cell, set | frozenset):
        return _shortened(f"{{{', '.join(map(_text, in_order(cell)[:_WIDEST_CELL]))}}}")
    return figure(cell) if isinstance(cell, float) else _shortened(label_text(cell))


def _shortened(text: str) -> str:
    return text if len(text) <= _WIDEST_CELL else f"{text[: _WIDEST_CELL - 3]}..."
