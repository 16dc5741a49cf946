"""The rows that cost a metric the most."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.encoding import encode, in_order
from foldwise.columns.listing import cells_of
from foldwise.columns.rows import take_rows
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.held_out import Predictions
from foldwise.evidence.judged import Judged, evidence_of
from foldwise.evidence.predictions import about_rows
from foldwise.inference.scored import Scored
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, counted, shown
from foldwise.reports.readings import is_of_queries
from foldwise.results import Outcome, guarded
from foldwise.support.arrays import Floats, Indices, widened
from foldwise.support.options import Goal, whole_number
from foldwise.support.records import FrozenMapping
from foldwise.support.tables import Columns, Table, Tabular, figure, label_text

_WIDEST_CELL = 40
_REPEATED = "A row held out more than once is scored on all its predictions; the worst is shown."
_NO_ROWS = "This rate is 0/0: it counts none of the rows."
_WEIGHTED = "The values and the order take no account of the weights."


@dataclass(frozen=True, repr=False)
class WorstRows(Tabular):
    """Rows of the data, counted from 0 and worst first. `values` are the `metric` on each alone.

    `about` has the `id` or `query`, `time`, `series` and `horizon` of each, as far as those are
    known. Of all the rows, `imperfect` fall short of the best value that the metric can take.
    """

    metric: str
    rows: tuple[int, ...]
    actual: tuple[object, ...]
    predicted: tuple[object, ...]
    values: tuple[float, ...]
    notes: tuple[str, ...] = ()
    about: Mapping[str, tuple[object, ...]] = field(default_factory=dict, hash=False)
    imperfect: int = 0
    _are_shown: bool = True

    def to_dict(self) -> Columns:
        """Columns for a data frame: `row`, those of `about`, `actual`, `predicted` and `value`."""
        return {
            "row": list(self.rows),
            **{key: list(column) for key, column in self.about.items()},
            "actual": list(self.actual),
            "predicted": list(self.predicted),
            "value": list(self.values),
        }

    def _tables(self) -> tuple[Table, ...]:
        columns = printed(self)
        title = f"Worst by {self.metric}, {counted(len(self.rows), 'row')}"
        return (
            Table(title, tuple(columns), tuple(zip(*columns.values(), strict=True)), self.notes),
        )


def printed(worst: WorstRows) -> dict[str, list[str]]:
    """The columns as text. A query's items do not fit in a cell, and a mark is its own value."""
    hidden = () if worst._are_shown else ("actual", "predicted")
    return {
        key: list(map(label_text if key in worst.about else _text, column))
        for key, column in worst.to_dict().items()
        if key not in hidden
    }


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
        worst
        for most in whole_number("count", count, least=1)
        for evidence in evidence_of("evaluation", evaluation)
        for worst in worst_in(evidence, name, most, goal)
    )


def worst_in(
    evidence: Evidence, name: str, count: int, goal: Goal | None, sureness: Floats | None = None
) -> Outcome[WorstRows]:
    """Of rows that tie, the one of most `sureness` comes first. That has a value for every row."""

    def listing(predictions: Predictions, found: _Counted, sign: int) -> WorstRows:
        traits = traits_of(predictions.metric)
        rows = predictions.rows[found.positions]
        worst = _worst(rows, found, sign, count, sureness)
        at = np.array([each.position for each in worst], np.intp)
        truth = cells_of(take_rows(evidence.truth.y, predictions.rows[at]))
        queried = is_of_queries(evidence)
        about = (
            ("query" if queried and key == "id" else key, tuple(cells_of(take_rows(column, at))))
            for key, column in about_rows(evidence).items()
        )
        return WorstRows(
            name,
            tuple(each.row for each in worst),
            (None,) * len(worst) if evidence.of_marks else tuple(truth),
            tuple(cells_of(take_rows(predictions.predicted, at))),
            tuple(each.value for each in worst),
            traits.notes(name, goal) + _notes(predictions, found),
            FrozenMapping(about),
            len(np.unique(rows[found.values != traits.bounds[sign > 0]])),
            not (queried or evidence.of_marks),
        )

    return Result.do(
        worst
        for predictions in evidence.behind(name)
        for found in predictions.scored().bind(lambda scored: _row_values(name, scored))
        for sign in traits_of(predictions.metric).sign(goal)
        for worst in guarded("Listing the rows", partial(listing, predictions, found, sign))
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


def _worst(
    rows: Indices, found: _Counted, sign: int, count: int, sureness: Floats | None
) -> list[_Entry]:
    """A row that was predicted several times has its mean value, and its worst prediction."""
    codes, distinct = encode(rows)
    means = np.bincount(codes, found.values) / np.bincount(codes)

    def entry(code: int) -> _Entry:
        own = order[starts[code] : starts[code + 1]]
        position = found.positions[own[np.argmin(sign * found.values[own])]]
        value = means[code] if found.power == 1 else math.sqrt(means[code])
        return _Entry(int(distinct[code]), float(value), int(position))

    order, starts = np.argsort(codes, kind="stable"), np.append(0, np.bincount(codes).cumsum())
    ties = () if sureness is None else (-sureness[distinct],)
    return list(map(entry, np.lexsort((*ties, sign * means))[:count].tolist()))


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
