"""Folds that each have their share of every class."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column
from foldwise.results import Outcome
from foldwise.splits.folds import Fold, Folds, by_assignment, split_count
from foldwise.splits.strata import Strata, read_strata
from foldwise.support.options import valid_seed


def stratified_k_fold(
    labels: Column[object], n_splits: int, *, seed: int, allow_rare: bool = False
) -> Outcome[Sequence[Fold]]:
    """K folds whose sizes, and counts of each class, differ by at most one.

    A class with fewer rows than folds fails by name, unless you `allow_rare`.

    >>> labels = ["a"] * 4 + ["b"] * 2
    >>> [[labels[row] for row in f.test] for f in fw.stratified_k_fold(labels, 2, seed=0).unwrap()]
    [['a', 'a', 'b'], ['a', 'a', 'b']]
    """
    return Result.do(
        _dealt(classes, count, state)
        for classes in read_strata("labels", labels)
        for count in split_count(n_splits, len(classes))
        for state in valid_seed(seed)
        for _ in classes.refuse_rare(classes.sizes < count, f"for {count} folds", allow_rare)
    )


def _dealt(classes: Strata, n_splits: int, seed: int) -> Folds:
    """Deal the rows round the folds like cards, one class after another."""
    fold_of_row = np.empty_like(classes.codes)
    fold_of_row[classes.shuffled_within(seed)] = np.arange(len(fold_of_row)) % n_splits
    return by_assignment(fold_of_row, n_splits)
