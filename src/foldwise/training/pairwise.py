"""Features that compare each row with every row, such as a kernel or distances."""

from __future__ import annotations

from functools import partial
from typing import Any, TypeVar

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.containers import is_sparse, native
from foldwise.problems import BadColumn, counted
from foldwise.results import Outcome
from foldwise.support.arrays import Indices
from foldwise.training.combinators import after
from foldwise.training.fitting import is_pairwise
from foldwise.training.types import Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


def within_fold(trainer: Trainer[X, T, P], rows: Indices, n_rows: int) -> Trainer[X, T, P]:
    """The trainer for these `rows` of `n_rows`. A pairwise one sees only their columns."""
    if not is_pairwise(trainer):
        return trainer
    return after(partial(_columns_of, rows, n_rows), trainer)


def _columns_of(rows: Indices, n_rows: int, x: Any) -> Outcome[Any]:  # Any: the caller's container.
    """Of a column for each of `n_rows` rows, keep those of the rows that were trained on."""
    matrix = x.tocsr() if is_sparse(x) else np.asarray(native(x))
    if matrix.shape[1:] == (n_rows,):
        return Success(matrix[:, rows])
    reason = (
        f"must have a column for each of the {counted(n_rows, 'row')}, since the model "
        "takes a precomputed kernel or distances"
    )
    return Failure(BadColumn("x", reason))
