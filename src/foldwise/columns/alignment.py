"""Checks that several columns describe the same rows, in the same order.

`Any` is the honest type here: the columns are the caller's, and pandas is optional.
"""

from __future__ import annotations

import sys
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from returns.result import Failure

from foldwise.columns.containers import is_from
from foldwise.columns.item_values import ItemValues
from foldwise.problems import BadColumn, LengthMismatch, shown
from foldwise.results import OK, Outcome, guarded
from foldwise.support.arrays import first_true

_TAKEN = "foldwise.taken"


def same_length(**lengths: int | None) -> Outcome[None]:
    """Fail unless every length that is given equals the first."""
    (reference, expected), *others = lengths.items()
    for argument, length in others:
        if length is not None and expected is not None and length != expected:
            return Failure(LengthMismatch(argument, length, reference, expected))
    return OK


def same_order(**columns: Any) -> Outcome[None]:
    """Fail if two columns have keys, as a pandas index or as queries, and those differ.

    A default index holds no keys, so it pairs by position with all but a shuffle of itself.
    """
    if not any(map(_has_index, columns.values())):
        return OK
    keyed = [each for each in columns.items() if _has_index(each[1]) or _has_queries(each[1])]
    for first, second in combinations(keyed, 2):
        ours, theirs = (second, first) if _has_queries(second[1]) else (first, second)
        # Indexes that pandas cannot even compare say nothing either way.
        fault = guarded("Comparing", partial(_fault, *ours, *theirs)).value_or(None)
        if fault is not None:
            return Failure(BadColumn(theirs[0], fault))
    return OK


def order_of(column: Any) -> object:
    """All that `same_order` needs of a column, to be kept in its place."""
    if not _has_index(column):
        return column if _has_queries(column) else None
    return sys.modules["pandas"].Series(False, column.index.copy(deep=True))


def as_taken(rows: Any) -> Any:
    """Mark pandas rows that we have just taken or joined.

    What is left of a default index, as 0, 2, 5, would otherwise pass for keys. It cannot be reset,
    since a trainer may look its rows up by it.
    """
    if _has_index(rows):
        rows.attrs = {**rows.attrs, _TAKEN: True}
    return rows


def _has_index(column: object) -> bool:
    return is_from(column, "pandas", "Series", "DataFrame")


def _has_queries(column: object) -> bool:
    return isinstance(column, ItemValues)


def _pair_by_position(*columns: Any) -> bool:
    """Whether one of them has a default index, or may have had before we took its rows."""
    tables = list(filter(_has_index, columns))
    numbered = [t.index for t in tables if t.index.name is None and t.index.dtype.kind in "iu"]
    were_taken = any(_TAKEN in table.attrs for table in tables)
    return any(were_taken or np.array_equal(index, np.arange(len(index))) for index in numbered)


def _keys(column: Any) -> Any:
    return column.index if _has_index(column) else sys.modules["pandas"].Index(list(column.queries))


def _fault(reference: str, first: Any, argument: str, second: Any) -> str | None:
    ours, theirs = _keys(first), _keys(second)
    if len(ours) != len(theirs) or ours.equals(theirs) or _has_queries(second):
        return None
    left, right = np.split(ours.append(theirs).factorize(use_na_sentinel=False)[0], 2)
    if (row := first_true(left != right)) is None:
        return None
    keys = f"list({reference}.queries)" if _has_queries(first) else f"{reference}.index"
    if np.array_equal(np.bincount(left), np.bincount(right)):
        fact = f"has the same index labels as {reference} in another order"
        advice = f"align them with {argument}.loc[{keys}]"
    elif not _pair_by_position(first, second):
        one, other = (shown(each[row : row + 1].tolist()[0]) for each in (theirs, ours))
        fact = f"has the index label {one} at row {row}, where {reference} has {other}"
        advice = f"align them with {argument}.reindex({keys}) and fill in or drop the rows it lacks"
    else:
        return None
    advice = advice if theirs.is_unique else "take both from one table"
    return f"{fact}; {advice}, or use .to_numpy() to pair them by position"
