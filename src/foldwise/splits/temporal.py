"""Folds that respect time."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.times import Duration, on_one_scale, read_duration, read_times, ticks
from foldwise.problems import BadArgument, BadValue, EmptyInput, FoldFailed
from foldwise.results import OK, Outcome, ensure
from foldwise.splits.folds import (
    Fold,
    Folds,
    Memory,
    block_numbers,
    fold_of,
    row_count,
    split_count,
)
from foldwise.support.arrays import Array, Indices, first_true, read_only
from foldwise.support.options import whole_number


def time_series_split(
    n_samples: int,
    n_splits: int,
    *,
    gap: int = 0,
    window: int | None = None,
    test_size: int | None = None,
) -> Outcome[Sequence[Fold]]:
    """For rows in time order: test consecutive blocks at the end, each on the rows before it.

    Training stops `gap` rows short of the test block, and takes the last `window` rows, or else
    all. `test_size` defaults to `n_samples // (n_splits + 1)`. It fails if no row is left to train.

    >>> [(f.train.tolist(), f.test.tolist()) for f in fw.time_series_split(6, 2, gap=1).unwrap()]
    [([0], [2, 3]), ([0, 1, 2], [4, 5])]
    """
    return Result.do(
        folds
        for rows in row_count(n_samples)
        for skipped in whole_number("gap", gap, least=0)
        for kept in (OK if window is None else whole_number("window", window, least=1))
        for folds in _walk_forward(np.arange(rows), n_splits, skipped, kept, test_size, "rows")
    )


def timestamp_split(
    times: Column[object],
    n_splits: int,
    *,
    gap: Duration | None = None,
    window: Duration | None = None,
    test_size: int | None = None,
) -> Outcome[Sequence[Fold]]:
    """As `time_series_split`, for rows in any order, keeping rows of equal time together.

    `times` are numbers or dates. `gap` and `window` are lengths of time, and `test_size` counts
    distinct times.

    >>> [(f.train.tolist(), f.test.tolist()) for f in fw.timestamp_split([9, 1, 5, 5], 2).unwrap()]
    [([1], [2, 3]), ([1, 2, 3], [0])]
    """
    return Result.do(
        replace(folds, memory=replace(folds.memory, times=read_only(moments.copy())))
        for moments in some_times("times", times)
        for skipped in read_duration("gap", gap, moments)
        for kept in (OK if window is None else read_duration("window", window, moments))
        for folds in _walk_forward(
            ticks(moments), n_splits, skipped, kept, test_size, "distinct times"
        )
    )


def purged_k_fold(
    starts: Column[object], ends: Column[object], n_splits: int, *, embargo: Duration | None = None
) -> Outcome[Sequence[Fold]]:
    """K blocks in time, for rows whose label is settled over a period from `starts` to `ends`.

    It trains on both sides of the test block, less every row whose period touches the block's,
    or starts within `embargo` after it. It fails if that leaves a fold nothing to train on.

    >>> folds = fw.purged_k_fold(range(6), range(1, 7), 3).unwrap()
    >>> folds[1].train.tolist(), folds[1].test.tolist()
    ([0, 5], [2, 3])
    """
    return Result.do(
        folds
        for begun in some_times("starts", starts)
        for ended in read_times("ends", ends)
        for _ in same_length(starts=len(begun), ends=len(ended))
        for _ in same_order(starts=starts, ends=ends)
        for first, last in on_one_scale(begun, ended)
        for _ in _periods(first, last)
        for pause in read_duration("embargo", embargo, first)
        for folds in _purged(ticks(first), ticks(last), n_splits, pause)
    )


@dataclass(frozen=True, eq=False)
class Forward:
    """Each row's rank among the distinct times, and for each fold four bounds on that rank."""

    ranks: Indices
    bounds: Indices

    def __call__(self, number: int) -> Fold:
        train_from, train_to, test_from, test_to = self.bounds[number]
        train = np.flatnonzero((train_from <= self.ranks) & (self.ranks < train_to))
        test = np.flatnonzero((test_from <= self.ranks) & (self.ranks < test_to))
        return fold_of(train, test, len(self.ranks))


@dataclass(frozen=True, eq=False)
class _Purged:
    """Each row's period and block, and for each block the period that training must avoid."""

    starts: Array
    ends: Array
    block_of_row: Indices
    closed_from: Array
    closed_to: Array

    def __call__(self, number: int) -> Fold:
        clear = (self.ends < self.closed_from[number]) | (self.starts > self.closed_to[number])
        test = np.flatnonzero(self.block_of_row == number)
        return fold_of(np.flatnonzero(clear), test, len(self.starts))


def some_times(argument: str, values: object) -> Outcome[Array]:
    """A column of one or more times."""
    return read_times(argument, values).bind(
        lambda times: Success(times) if len(times) else Failure(EmptyInput(argument))
    )


def _walk_forward(
    times: Array,
    n_splits: int,
    gap: Fraction | int,
    window: Fraction | int | None,
    test_size: int | None,
    unit: str,
) -> Outcome[Folds]:
    distinct, ranks = np.unique(times, return_inverse=True)

    def plan(count: int, size: int) -> Outcome[Folds]:
        test_from = len(distinct) - size * np.arange(count, 0, -1)

        def reaching_back(length: Fraction | int) -> Indices:
            return np.searchsorted(distinct, _moved(distinct[test_from], -length))

        train_to = reaching_back(gap)
        train_from = 0 * train_to if window is None else reaching_back(gap + window)
        bounds = np.column_stack([train_from, train_to, test_from, test_from + size])
        empty = first_true(train_from >= train_to)
        if empty is not None:
            return Failure(_nothing_to_train_on(empty, count, "gap, or a longer window"))
        return Success(Folds(len(times), count, Forward(ranks, bounds), Memory(order=ranks)))

    return Result.do(
        folds
        for size in (OK if test_size is None else whole_number("test_size", test_size, least=1))
        for count in split_count(n_splits, max(len(distinct) - 1, 0) // (size or 1), unit, least=1)
        for folds in plan(count, size or len(distinct) // (count + 1))
    )


def _moved(times: Array, length: Fraction | int) -> Array:
    """Times shifted by whole ticks if they are whole, stopping at the ends of their dtype."""
    if times.dtype.kind == "f":
        with np.errstate(over="ignore"):
            return times + float(max(length, -sys.float_info.max))
    limits = np.iinfo(times.dtype)
    moved: Array = np.clip(times.astype(object) + math.trunc(length), limits.min, limits.max)
    return moved.astype(times.dtype)


def _periods(starts: Array, ends: Array) -> Outcome[None]:
    row = first_true(ends < starts)
    return ensure(row is None, BadValue("ends", row or 0, "is before its start"))


def _purged(starts: Array, ends: Array, n_splits: int, embargo: Fraction) -> Outcome[Folds]:
    distinct, ranks = np.unique(starts, return_inverse=True)

    def plan(count: int) -> Outcome[Folds]:
        blocks = block_numbers(len(distinct), count)
        closed_from = distinct[np.searchsorted(blocks, np.arange(count))]
        last_ends = closed_from.copy()
        np.maximum.at(last_ends, blocks[ranks], ends)
        build = _Purged(starts, ends, blocks[ranks], closed_from, _moved(last_ends, embargo))
        empty = first_true((ends.min() >= closed_from) & (distinct[-1] <= build.closed_to))
        if empty is not None:
            return Failure(_nothing_to_train_on(empty, count, "embargo, or more folds"))
        return Success(Folds(len(starts), count, build, Memory(order=ranks)))

    return split_count(n_splits, len(distinct), "distinct times").bind(plan)


def _nothing_to_train_on(fold: int, n_folds: int, remedy: str) -> FoldFailed:
    return FoldFailed(
        fold, n_folds, BadArgument("train", f"would be empty; use a shorter {remedy}")
    )
