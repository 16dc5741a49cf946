"""The rows that cost a metric the most."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.encoding import encode, in_order
from foldwise.columns.listing import cells_of
from foldwise.columns.rows import take_rows
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.held_out import Predictions
from foldwise.evidence.judged import Judged, evidence_of
from foldwise.inference.scored import Scored
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, counted, shown
from foldwise.results import Outcome, guarded
from foldwise.support.arrays import Floats, Indices, widened
from foldwise.support.options import Goal, whole_number
from foldwise.support.tables import Columns, Table, Tabular, figure, label_text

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

    def to_dict(self) -> Columns:
        """Columns for a pandas or polars `DataFrame`: `row`, `actual`, `predicted` and `value`."""
        return {
            "row": list(self.rows),
            "actual": list(self.actual),
            "predicted": list(self.predicted),
            "value": list(self.values),
        }

    def _tables(self) -> tuple[Table, ...]:
        columns = self.to_dict()
        lines = tuple(tuple(map(_text, line)) for line in zip(*columns.values(), strict=True))
        title = f"Worst by {self.metric}, {counted(len(self.rows), 'row')}"
        return (Table(title, tuple(columns), lines, self.notes),)


def worst_rows(
    evaluation: Judged, name: str, *, count: int = 20, goal: Goal | None = None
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
        for evidence in evidence_of("evaluation", evaluation)
        for predictions in evidence.behind(name)
        for found in predictions.scored().bind(lambda scored: _row_values(name, scored))
        for traits in Success(traits_of(predictions.metric))
        for sign in traits.sign(goal)
        for worst in Success(_worst(predictions.rows[found.positions], found, sign, most))
        for columns in guarded("Listing the rows", partial(_columns, evidence, predictions, worst))
    )


@dataclass(frozen=True)
class _Entry:
    """A row, the metric on it alone, and the position of its worst prediction."""

    row: int
    value: float
    position: int


@dataclass(frozen=True, eq=False)
class _Counted:
    """The metric to this `power` is the mean of `values`, which are for the rows at `positions`."""

    positions: Indices
    values: Floats
    power: int


def _row_values(name: str, scored: Scored) -> Outcome[_Counted]:
    reason = (
        "is not a mean over rows or a share of them, so no row has a value of its own; use one "
        "that is, such as accuracy, log loss or MAE (with_metric() adds it to an evaluation)"
    )
    influence = scored.influence
    if influence is None or (each := influence.mean_of) is None:
        return Failure(BadArgument(f"The metric {shown(name)}", reason))
    counted = each.trials
    return Success(_Counted(scored.rows[counted], widened(each.values[counted]), influence.power))


def _worst(rows: Indices, found: _Counted, sign: int, count: int) -> list[_Entry]:
    """A row that was predicted several times has its mean value, and its worst prediction."""
    codes, distinct = encode(rows)
    means = np.bincount(codes, found.values) / np.bincount(codes)

    def entry(code: int) -> _Entry:
        own = order[starts[code] : starts[code + 1]]
        position = found.positions[own[np.argmin(sign * found.values[own])]]
        value = means[code] if found.power == 1 else math.sqrt(means[code])
        return _Entry(int(distinct[code]), float(value), int(position))

    order, starts = np.argsort(codes, kind="stable"), np.append(0, np.bincount(codes).cumsum())
    return list(map(entry, np.argsort(sign * means, kind="stable")[:count].tolist()))


def _columns(
    evidence: Evidence, predictions: Predictions, worst: list[_Entry]
) -> tuple[tuple[int, ...], tuple[object, ...], tuple[object, ...], tuple[float, ...]]:
    rows = tuple(each.row for each in worst)
    positions = np.array([each.position for each in worst], np.intp)
    truth = cells_of(take_rows(evidence.truth.y, predictions.rows[positions]))
    actual = [None] * len(rows) if evidence.of_marks else truth
    predicted = cells_of(take_rows(predictions.predicted, positions))
    return rows, tuple(actual), tuple(predicted), tuple(each.value for each in worst)


def _notes(predictions: Predictions, found: _Counted) -> tuple[str, ...]:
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
