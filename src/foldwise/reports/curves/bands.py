"""The default interval at every point of a curve, from one count of the rows.

This is for speed. Each end is that of `confidence_interval`, which would read and count all the
rows again at each point.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column
from foldwise.columns.rows import count_rows
from foldwise.inference.ends import Between, Ends, Noise, ends_of
from foldwise.inference.sampling import Census, Facts, Sampling
from foldwise.metrics.core.traits import Bounds
from foldwise.metrics.labels.cell_influence import influence_on_cells
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.scores.readers import Marked
from foldwise.results import Outcome, problem_in
from foldwise.support.arrays import Floats, Indices, read_only, widened


@dataclass(frozen=True, eq=False)
class Point:
    """A formula within `bounds`, at one way of flagging the rows.

    The `totals` are Σw, and under that Σw², for each cell of the confusion matrix.
    """

    formula: Callable[[ConfusionMatrix], float]
    bounds: Bounds
    totals: Floats

    @property
    def value(self) -> float:
        return self.formula(ConfusionMatrix(*self.totals[0].tolist()))

    @np.errstate(all="ignore")
    def ends(
        self, level: float, sampling: Sampling, census: Census, cases: Callable[[], Indices]
    ) -> Ends:
        """`cases` gives the cell of each sampled row. One group leaves the whole range open."""

        def by_row(slopes: Floats) -> Floats:
            pulls = slopes.take(cases())
            return pulls if sampling.weights is None else pulls * sampling.weights

        (cells, squares), value = self.totals, self.value
        counts = np.where(squares > 0, cells / squares * cells, 1)
        influence = influence_on_cells(self.formula, cells, counts, value, by_row)
        is_grouped = sampling.groups is not None
        if influence is None or (is_grouped and problem_in(sampling.enough())):
            return self.bounds
        effect = sampling.design_effect(influence.by_row(), census) if is_grouped else 1.0
        noise = Noise(influence.error, census.rows, influence.unseen)
        low, high = ends_of(
            value, Between(*self.bounds), noise, level, effect * census.penalty(level)
        )
        return min(low, value), max(high, value)


def totals_in_bins(rows: Marked, place: Indices, bins: int) -> Floats:
    """For each bin, Σw of its positives and of its negatives, and under those their Σw²."""
    kinds = 2 * place + ~rows.actual
    sums = np.bincount(kinds, rows.weights, 2 * bins)
    squares = (
        sums if rows.weights is None else np.bincount(kinds, widened(rows.weights) ** 2, 2 * bins)
    )
    return widened(np.stack([sums.reshape(bins, 2), squares.reshape(bins, 2)], axis=1))


def sampling_for(rows: Marked, actual: object, groups: Column[object] | None) -> Outcome[Sampling]:
    """The sampling of the rows that have some weight, from a group for each row of `actual`."""
    return Result.do(
        replace(
            whole if rows._positions is None else whole.at(rows._positions), weights=rows.weights
        )
        for length in count_rows("actual", actual)
        for whole in Facts(groups).sampling(length, {"actual": actual})
    )


def band(ends: Iterable[Ends]) -> tuple[Floats, Floats]:
    """The lower ends, and the upper."""
    lows, highs = np.array(list(ends), np.float64).T
    return read_only(lows), read_only(highs)
