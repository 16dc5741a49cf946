"""Counting, taking and joining rows by position, giving back the container that was given.

`Any` is the honest type inside: the container is the caller's, and its library is optional.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.class_scores import ClassScores, join_class_scores
from foldwise.columns.containers import is_from, is_sequence, is_sparse, is_table
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import Labels, join_labels
from foldwise.problems import BadColumn
from foldwise.results import Outcome, attempt, guarded
from foldwise.support.arrays import Indices, joined

Rows = TypeVar("Rows")


def count_rows(argument: str, data: Any) -> Outcome[int]:
    """The number of rows, if this is something that rows can be taken from."""
    if is_sparse(data):
        return Success(data.shape[0])
    if is_table(data) or (is_sequence(data) and getattr(data, "ndim", 1) > 0):
        return guarded(f"Counting the rows of {argument}", lambda: len(data))
    advice = "pass a list, an array, a sparse matrix or a data frame"
    return Failure(BadColumn(argument, f"is a {type(data).__name__}, which has no rows; {advice}"))


def has_rows(data: object) -> bool:
    """Whether a prediction is a container of rows, and not a record of the user's own."""
    is_named_tuple = isinstance(data, tuple) and hasattr(data, "_fields")
    return is_table(data) or is_sparse(data) or (is_sequence(data) and not is_named_tuple)


def take_rows(data: Rows, rows: Indices) -> Rows:
    """A copy of the rows at these positions, with column names and dtypes intact."""
    taken: Rows = _take(data, rows)
    return taken


def copy_rows(data: Rows, length: int) -> Rows:
    """A copy that later changes to the caller's container cannot reach."""
    return take_rows(data, np.arange(length))


def join_rows(parts: Sequence[Rows]) -> Outcome[Rows]:
    """The parts end to end."""
    return attempt("Joining the predictions", lambda: _join(parts))


def _take(data: Any, rows: Indices) -> Any:
    if isinstance(data, np.ndarray):
        return np.asarray(data[rows]) if isinstance(data, np.memmap) else data[rows]
    if isinstance(data, Labels | ClassScores | LabelSets) or _takes_by_position(data):
        return data.take(rows)
    if is_sparse(data):
        # Chosen rows no longer lie on a few diagonals, and SciPy warns if told that they do.
        return data.tocsr()[rows].asformat("csr" if data.format == "dia" else data.format)
    if is_from(data, "polars", "DataFrame", "Series") or hasattr(data, "__array_priority__"):
        return data[rows]
    cells = data if isinstance(data, Sequence) else list(data)
    taken = map(cells.__getitem__, rows.tolist())
    return tuple(taken) if isinstance(data, tuple) else list(taken)


def _takes_by_position(data: object) -> bool:
    return (
        is_from(data, "pandas", "DataFrame", "Series", "Index")
        or is_from(data, "pandas.api.extensions", "ExtensionArray")
        or is_from(data, "pyarrow", "Table", "RecordBatch", "Array", "ChunkedArray")
    )


def _join(parts: Sequence[Any]) -> Outcome[Any]:
    if all(isinstance(part, ClassScores) for part in parts):
        return join_class_scores(parts)
    if all(isinstance(part, Labels) for part in parts):
        return Success(join_labels(parts))
    if all(type(part) is np.ndarray and part.dtype.kind in "biuf" for part in parts):
        return Success(joined(list(parts)))
    if all(type(part) is np.ndarray and part.dtype.kind == parts[0].dtype.kind for part in parts):
        return Success(np.concatenate(parts))
    for library in ("pandas", "polars"):
        if all(is_from(part, library, "Series", "DataFrame") for part in parts):
            return Success(sys.modules[library].concat(parts))
    if all(is_from(part, "pyarrow", "Table") for part in parts):
        return Success(sys.modules["pyarrow"].concat_tables(parts))
    if all(map(is_sparse, parts)):
        return Success(sys.modules["scipy.sparse"].vstack(parts))
    if not all(has_rows(part) and not is_table(part) and not is_sparse(part) for part in parts):
        kind = type(parts[0]).__name__
        return Failure(BadColumn("predicted", f"is a {kind}, whose rows cannot be joined"))
    cells = chain.from_iterable(getattr(part, "to_pylist", part.__iter__)() for part in parts)
    return Success(tuple(cells) if isinstance(parts[0], tuple) else list(cells))
