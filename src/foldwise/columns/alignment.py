"""Checks that several columns describe the same rows, in the same order."""

from __future__ import annotations

import sys
from itertools import combinations
from typing import Any

import numpy as np
from returns.result import Failure

from foldwise.columns.containers import is_from
from foldwise.problems import BadColumn, LengthMismatch
from foldwise.results import OK, Outcome, guarded


def same_length(**lengths: int | None) -> Outcome[None]:
    """Fail unless every length that is given equals the first."""
    (reference, expected), *others = lengths.items()
    for argument, length in others:
        if length is not None and expected is not None and length != expected:
            return Failure(LengthMismatch(argument, length, reference, expected))
    return OK


def same_order(**columns: Any) -> Outcome[None]:  # Any: pandas is optional.
    """Fail if two pandas objects have the same index labels in different orders.

    Rows pair by position. That is surely not what was meant when one side is a shuffle of the
    other, whereas unrelated indexes say nothing either way.
    """
    indexes = [
        (name, column.index)
        for name, column in columns.items()
        if is_from(column, "pandas", "Series", "DataFrame")
    ]
    for (reference, first), (argument, second) in combinations(indexes, 2):
        if _is_a_shuffle(first, second):
            reason = (
                f"has the same index labels as {reference} in another order; align them with "
                f"{argument}.loc[{reference}.index], or use .to_numpy() to pair them by position"
            )
            return Failure(BadColumn(argument, reason))
    return OK


def order_of(column: Any) -> object:  # Any: pandas is optional.
    """All that `same_order` needs of a column, to be kept in its place."""
    if not is_from(column, "pandas", "Series", "DataFrame"):
        return None
    return sys.modules["pandas"].DataFrame(index=column.index.copy(deep=True))


def _is_a_shuffle(first: Any, second: Any) -> bool:
    def compare() -> bool:
        if len(first) != len(second) or first.equals(second):
            return False
        left, right = np.split(first.append(second).factorize(use_na_sentinel=False)[0], 2)
        same_labels = np.array_equal(np.bincount(left), np.bincount(right))
        return same_labels and not np.array_equal(left, right)

    # Indexes that pandas cannot even compare are unrelated.
    return guarded("Comparing the indexes", compare).value_or(False)
