"""Checks that several columns describe the same rows, in the same order."""

from itertools import combinations
from typing import Any

from returns.result import Failure

from foldwise.columns.containers import is_from
from foldwise.problems import BadColumn, LengthMismatch
from foldwise.results import OK, Outcome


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
        if hasattr(column, "iloc") and is_from(column, "pandas", "Series", "DataFrame")
    ]
    for (reference, first), (argument, second) in combinations(indexes, 2):
        if not first.equals(second) and _same_labels(first, second):
            reason = (
                f"has the same index labels as {reference} in another order; align them with "
                f"{argument}.loc[{reference}.index], or use .to_numpy() to pair them by position"
            )
            return Failure(BadColumn(argument, reason))
    return OK


def _same_labels(first: Any, second: Any) -> bool:
    if len(first) != len(second) or first.nlevels != second.nlevels:
        return False
    return bool(first.isin(second).all() and second.isin(first).all())
