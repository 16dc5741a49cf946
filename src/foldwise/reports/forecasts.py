"""Forecasts beside what happened, one series at a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from returns.result import Result, Success

from foldwise.columns.matrices import read_matrix
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.support.arrays import Array, Indices, Numbers
from foldwise.support.records import OnDemand
from foldwise.training.types import RowContext


@dataclass(frozen=True, eq=False)
class Series:
    """The `actual` value at each of the `times`, and for each fold its times and forecasts.

    A forecast is a row of one number, or of those of an interval, quantiles or draws.
    """

    name: object
    times: Array
    actual: Numbers
    forecasts: list[tuple[Array, Numbers]]


def forecasts_of(evidence: Evidence, entry: Entry) -> Sequence[Series]:
    """Each series, if the folds follow time and no series has two numbers at one time."""
    order, groups = evidence.memory.order, (evidence.truth.context or RowContext()).groups
    if order is None:
        return ()
    times = order if evidence.memory.times is None else evidence.memory.times
    return Result.do(
        _AllSeries(evidence, order, times, actual, predicted.values, codes, names)
        if len(np.unique(codes * (order.max() + 1) + order)) == len(order)
        else ()
        for actual in read_numbers("y", evidence.truth.y)
        for column in evidence.predicted(entry)
        for predicted in read_matrix("predicted", column)
        for codes, names in (
            Success((np.zeros_like(order), (None,)))
            if groups is None
            else read_labels("groups", groups).map(lambda it: it.observed())
        )
    ).value_or(())


@dataclass(frozen=True, eq=False)
class _AllSeries(OnDemand[Series]):
    """There may be thousands, of which only a few are looked at."""

    evidence: Evidence
    order: Indices
    times: Array
    actual: Numbers
    predicted: Numbers
    codes: Indices
    names: Sequence[object]

    def __len__(self) -> int:
        return len(self.names)

    def _item(self, position: int) -> Series:
        tested, rows = self.evidence.tested, np.flatnonzero(self.codes == position)
        rows, own = (
            rows[np.argsort(self.order[rows])],
            np.flatnonzero(self.codes[tested] == position),
        )
        own = own[np.argsort(self.order[tested[own]], kind="stable")]
        folds = self.evidence.fold_numbers[own]
        parts = (own[folds == number] for number in np.unique(folds))
        forecasts = [(self.times[tested[part]], self.predicted[part]) for part in parts]
        return Series(self.names[position], self.times[rows], self.actual[rows], forecasts)
