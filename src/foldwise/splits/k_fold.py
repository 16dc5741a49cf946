"""Folds that look at nothing but the rows' positions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import SupportsIndex

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.columns.numbers import read_numbers
from foldwise.problems import BadValue
from foldwise.results import Outcome
from foldwise.splits.folds import Fold, Folds, block_numbers, by_assignment, row_count, split_count
from foldwise.support.arrays import Indices, Numbers, first_true
from foldwise.support.options import valid_seed


def k_fold(n_samples: int, n_splits: int, *, seed: int) -> Outcome[Sequence[Fold]]:
    """Shuffle the rows, and test each of `n_splits` blocks in turn.

    These are the folds of scikit-learn's `KFold(n_splits, shuffle=True, random_state=seed)`, and
    NumPy has frozen that random stream for good. `n_splits` must be from 2 to `n_samples`.

    >>> [fold.test.tolist() for fold in fw.k_fold(5, 2, seed=0).unwrap()]
    [[0, 1, 2], [3, 4]]
    """
    return Result.do(
        _in_blocks(np.random.RandomState(state).permutation(rows), count)
        for rows in row_count(n_samples)
        for count in split_count(n_splits, rows)
        for state in valid_seed(seed)
    )


def k_fold_sequential(n_samples: int, n_splits: int) -> Outcome[Sequence[Fold]]:
    """As `k_fold`, unshuffled. The remainder goes one row each to the first folds.

    >>> [len(fold.test) for fold in fw.k_fold_sequential(10, 3).unwrap()]
    [4, 3, 3]
    """
    return Result.do(
        by_assignment(block_numbers(rows, count), count)
        for rows in row_count(n_samples)
        for count in split_count(n_splits, rows)
    )


def k_fold_in_order(order: Column[SupportsIndex], n_splits: int) -> Outcome[Sequence[Fold]]:
    """As `k_fold`, in a shuffle of your own. It fails unless `order` has each position once.

    >>> [fold.test.tolist() for fold in fw.k_fold_in_order([3, 0, 2, 1], 2).unwrap()]
    [[0, 3], [1, 2]]
    """
    return Result.do(
        _in_blocks(rows, count)
        for rows in read_numbers("order", order).bind(_permutation)
        for count in split_count(n_splits, len(rows))
    )


def leave_one_out(n_samples: int) -> Outcome[Sequence[Fold]]:
    """One fold for each row, in O(n) memory. Score it with `Evaluation.pooled`.

    >>> len(fw.leave_one_out(100_000).unwrap())
    100000
    """
    return k_fold_sequential(n_samples, n_samples)


def _in_blocks(order: Indices, n_splits: int) -> Folds:
    fold_of_row = np.empty(len(order), np.intp)
    fold_of_row[order] = block_numbers(len(order), n_splits)
    return by_assignment(fold_of_row, n_splits)


def _permutation(order: Numbers) -> Outcome[Indices]:
    row = first_true((order < 0) | (order >= len(order)) | (order != np.floor(order)))
    if row is None:
        rows = order.astype(np.intp)
        row = first_true(np.bincount(rows, minlength=len(rows))[rows] > 1)
        if row is None:
            return Success(rows)
    reason = f"is {order[row]}; list each position from 0 to {len(order) - 1} exactly once"
    return Failure(BadValue("order", row, reason))
