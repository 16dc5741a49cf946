"""scikit-learn's splitters as folds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from returns.result import Result

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column
from foldwise.columns.containers import is_pandas, native
from foldwise.columns.labels import plain
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows
from foldwise.results import Outcome
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Fold
from foldwise.splits.grouped import knowing


def from_splitter(
    splitter: Any,  # Any: anything with scikit-learn's `split` method, which has no types.
    x: object,
    y: Column[object] | None = None,
    *,
    groups: Column[object] | None = None,
) -> Outcome[Sequence[Fold]]:
    """The folds of a scikit-learn splitter, checked as your own would be.

    They remember the `groups`, as those of `group_k_fold` do.

    >>> from sklearn.model_selection import KFold
    >>> [fold.test.tolist() for fold in fw.from_splitter(KFold(2), [[0]] * 4).unwrap()]
    [[0, 1], [2, 3]]
    """

    def made() -> Iterator[Fold]:
        for train, test in splitter.split(x, _opened(y), _opened(groups)):
            yield Fold(train, test)

    return Result.do(
        knowing(folds, groups).value_or(folds)  # A splitter may take other things as its groups.
        for rows in count_rows("x", x)
        for _ in same_order(x=x, y=y, groups=groups)
        for folds in checked_folds(made(), rows, source="The splitter")
    )


def _opened(column: object) -> object:
    """A column as scikit-learn can read it, which it cannot a tensor on a device."""
    rows = native(column)
    labels = None if is_pandas(rows) else read_labels("y", rows).value_or(None)
    if labels and type(labels[0]) is str:
        return np.asarray(labels)  # It would itself pad every row to the longest.
    return list(map(plain, rows)) if isinstance(rows, list | tuple) else rows
