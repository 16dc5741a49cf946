"""Folds for forecasts: train up to an origin, test what comes next, and move the origin on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.read_labels import read_labels
from foldwise.problems import BadArgument, BadColumn, counted
from foldwise.results import OK, Outcome
from foldwise.splits.folds import Fold, Folds, Memory, split_count
from foldwise.splits.temporal import Forward, some_times
from foldwise.support.arrays import Array, Indices, read_only
from foldwise.support.options import whole_number


def rolling_origin(
    times: Column[object],
    *,
    horizon: int,
    step: int,
    window: int | None = None,
    initial: int | None = None,
    gap: int = 0,
    n_splits: int | None = None,
    series: Column[object] | None = None,
) -> Outcome[Sequence[Fold]]:
    """Folds that each test `horizon` times, `step` apart, and train on the times before those.

    Every length counts distinct `times`, which many series may share, in rows of any order. The
    last fold ends at the last time. There are `n_splits` folds, or else all that leave `initial`
    times to train on: by default a whole `window`, or else a horizon and at least two. Training
    stops `gap` times short of the test, and takes the last `window` times, or else all.

    Name each row's `series` for MASE and for errors by series. It fails if the times are too few.

    >>> folds = fw.rolling_origin(range(5), horizon=2, step=1).unwrap()
    >>> [(fold.train.tolist(), fold.test.tolist()) for fold in folds]
    [([0, 1], [2, 3]), ([0, 1, 2], [3, 4])]
    """
    return Result.do(
        Folds(
            len(ranks),
            len(bounds),
            Forward(ranks, bounds),
            Memory(None, ranks, read_only(moments.copy()), names),
        )
        for moments in some_times("times", times)
        for names in (OK if series is None else _series(series, times, len(moments)))
        for ahead in _length("horizon", horizon)
        for apart in _length("step", step)
        for kept in (OK if window is None else _length("window", window))
        for least in (
            Success(kept or max(ahead, 2)) if initial is None else _length("initial", initial)
        )
        for skipped in _length("gap", gap, least=0)
        for ranks in Success(np.unique(moments, return_inverse=True)[1])
        for bounds in _Plan(ahead, apart, kept, least, skipped).bounds(
            int(ranks.max()) + 1, n_splits
        )
    )


@dataclass(frozen=True)
class _Plan:
    horizon: int
    step: int
    window: int | None
    initial: int
    gap: int

    def bounds(self, times: int, n_splits: int | None) -> Outcome[Indices]:
        """For each fold, the ranks of time from and to which it trains, and then tests."""
        firsts = range(times - self.horizon, self.initial + self.gap - 1, -self.step)
        if not firsts:
            reason = (
                f"has {counted(times, 'distinct time')}, too few to train on {self.initial:,}, "
                f"skip {self.gap:,} and test {self.horizon:,}; shorten the horizon or initial"
            )
            return Failure(BadColumn("times", reason))
        count = len(firsts) if n_splits is None else n_splits
        return split_count(count, len(firsts), "origins", least=1).map(
            lambda kept: np.array([self._fold(first) for first in reversed(firsts[:kept])])
        )

    def _fold(self, first_tested: int) -> tuple[int, int, int, int]:
        origin = first_tested - self.gap
        first_trained = 0 if self.window is None else max(origin - self.window, 0)
        return first_trained, origin, first_tested, first_tested + self.horizon


def _length(argument: str, value: object, least: int = 1) -> Outcome[int]:
    return whole_number(argument, value, least=least).alt(
        lambda problem: (
            replace(problem, reason=f"{problem.reason}; it counts distinct times")
            if isinstance(problem, BadArgument)
            else problem
        )
    )


def _series(series: object, times: object, rows: int) -> Outcome[Array]:
    return Result.do(
        read_only(np.array(labels))
        for labels in read_labels("series", series)
        for _ in same_length(times=rows, series=len(labels))
        for _ in same_order(times=times, series=series)
    )
