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

from foldwise.columns.alignment import as_taken
from foldwise.columns.class_scores import ClassScores, join_class_scores
from foldwise.columns.containers import (
    is_arrow,
    is_from,
    is_narwhals,
    is_pandas,
    is_polars,
    is_sequence,
    is_sparse,
    is_table,
    native,
    unrecognised,
)
from foldwise.columns.item_values import ItemValues
from foldwise.columns.label_scores import LabelScores, join_label_scores
from foldwise.columns.label_sets import LabelSets, join_label_sets
from foldwise.columns.labels import Labels, join_labels
from foldwise.columns.logits import LogProbabilities, join_log_probabilities
from foldwise.columns.ownership import all_immutable, owned, owned_array
from foldwise.problems import BadColumn, a_kind
from foldwise.results import Outcome, attempt, guarded
from foldwise.support.arrays import Indices, joined
from foldwise.support.tensors import is_tensor, tensor_like, tensor_rows

Rows = TypeVar("Rows")

_NO_ROWS = "which has no rows; pass a list, an array, a sparse matrix or a data frame"


def count_rows(argument: str, data: object) -> Outcome[int]:
    """The number of rows, if this is something that rows can be taken from."""
    if is_sparse(data) or (is_sequence(data) and getattr(data, "ndim", 1) != 0):
        return guarded(f"Counting the rows of {argument}", lambda: _length(data))
    return Failure(unrecognised(argument, data, _NO_ROWS))


def has_rows(data: object) -> bool:
    """Whether a prediction is a container of rows, and not a record of the user's own."""
    is_named_tuple = isinstance(data, tuple) and hasattr(data, "_fields")
    return is_sparse(data) or (is_sequence(data) and not is_named_tuple)


def take_rows(data: Rows, rows: Indices) -> Rows:
    """The rows at these positions, with column names and dtypes intact. Cells are not copied."""
    taken: Rows = _take(data, rows)
    return taken


def copy_rows(data: Rows, length: int) -> Rows:
    """A copy that later changes to the caller's container, or to its cells, cannot reach."""
    copied: Rows = _copy(data, length)
    return copied


def join_rows(parts: Sequence[Rows]) -> Outcome[Rows]:
    """The parts end to end."""
    return attempt("Joining the predictions", lambda: _join(parts))


def in_kind_of(given: object, data: Any) -> Any:
    """Undo `native` where there is a way back: to a tensor, or to a narwhals wrapper."""
    if is_tensor(given):
        return tensor_like(given, data)
    if is_narwhals(given):
        return sys.modules["narwhals"].from_native(data, allow_series=True, pass_through=True)
    return data


def _length(data: Any) -> int:
    if is_sparse(data) or (_is_indexed_as_an_array(data) and hasattr(data, "shape")):
        return int(data.shape[0])
    return len(data if isinstance(data, Sequence) else native(data))


def _is_indexed_as_an_array(data: object) -> bool:
    """As those of Dask and xarray are, which would lose by being converted."""
    return is_tensor(data) or hasattr(data, "__array_priority__")


def _take(data: Any, rows: Indices) -> Any:
    if isinstance(data, np.ndarray):
        return np.asarray(data[rows]) if isinstance(data, np.memmap) else data[rows]
    if isinstance(data, Labels | ClassScores | LabelSets | ItemValues):
        return data.take(rows)
    if is_pandas(data):
        return as_taken(data.take(rows))
    if isinstance(data, Sequence):
        taken = map(data.__getitem__, rows.tolist())
        return tuple(taken) if isinstance(data, tuple) else list(taken)
    if is_sparse(data):
        # Chosen rows no longer lie on a few diagonals, and SciPy warns if told that they do.
        return data.tocsr()[rows].asformat("csr" if data.format == "dia" else data.format)
    if is_arrow(data):
        return native(data).take(rows)
    if is_tensor(data):
        return tensor_rows(data, rows)
    if is_polars(data) or _is_indexed_as_an_array(data):
        return data[rows]
    if not is_sequence(data):
        raise TypeError(f"{a_kind(data)} has no rows to take")
    return in_kind_of(data, _take(native(data), rows))


def _copy(data: Any, length: int) -> Any:
    if is_narwhals(data):
        return in_kind_of(data, _copy(native(data), length))
    if isinstance(data, np.ndarray):
        return owned_array(np.asarray(data) if isinstance(data, np.memmap) else data)
    if is_pandas(data):
        # Asked for every row in order, pandas shares its memory instead. One more row stops that.
        taken = data.take(np.arange(length + 1) % length) if length else data
        return _with_own_cells(getattr(taken, "iloc", taken)[:length])
    is_deferred = hasattr(data, "__dask_graph__") and data.__dask_graph__() is not None
    return _with_own_cells(_take(native(data) if is_deferred else data, np.arange(length)))


def _with_own_cells(data: Any) -> Any:
    """A container that is already ours, with any mutable objects in it copied too."""
    if isinstance(data, list | tuple) or (isinstance(data, np.ndarray) and data.dtype == object):
        return owned(data)
    if is_from(data, "pandas", "DataFrame"):
        data = data.copy(deep=False)
        for place in np.flatnonzero(data.dtypes == np.dtype(object)).tolist():
            data.isetitem(place, _with_own_cells(data.iloc[:, place]))
    elif (
        is_from(data, "pandas", "Series") and data.dtype == object and not all_immutable(data.array)
    ):
        cells = owned_array(data.to_numpy())
        return type(data)(cells, data.index, object, data.name).__finalize__(data)  # Keeps attrs.
    elif is_from(data, "polars", "Series") and str(data.dtype) == "Object":
        return type(data)(data.name, owned(data.to_list()), data.dtype)
    return data


def _join(parts: Sequence[Any]) -> Outcome[Any]:
    if all(isinstance(part, ClassScores) for part in parts):
        has_logs = any(isinstance(part, LogProbabilities) for part in parts)
        return join_log_probabilities(parts) if has_logs else join_class_scores(parts)
    if all(isinstance(part, Labels) for part in parts):
        return Success(join_labels(parts))
    if all(isinstance(part, LabelScores) for part in parts):
        return join_label_scores(parts)
    if all(isinstance(part, LabelSets) for part in parts):
        return Success(join_label_sets(parts))
    if all(map(is_sparse, parts)):
        return Success(sys.modules["scipy.sparse"].vstack(parts))
    known = [
        part if isinstance(part, Sequence) or is_polars(part) else native(part) for part in parts
    ]
    dtypes = {id(it): it for it in (getattr(part, "dtype", "") for part in parts)}  # str is slow.
    alike = len(set(map(type, parts))) == len(set(map(str, dtypes.values()))) == 1
    return _join_native(known).map(lambda whole: in_kind_of(parts[0], whole) if alike else whole)


def _join_native(parts: Sequence[Any]) -> Outcome[Any]:
    arrays = all(type(part) in (np.ndarray, np.recarray) for part in parts)
    if arrays and all(part.dtype.kind in "biuf" for part in parts):
        return Success(joined(list(parts)))
    if arrays and len({part.dtype.kind for part in parts}) == 1:
        return Success(np.concatenate(parts))
    if all(is_from(part, "pandas", "Series", "DataFrame") for part in parts):
        return Success(as_taken(sys.modules["pandas"].concat(parts)))
    if all(map(is_polars, parts)):
        return Success(_join_polars(parts))
    if all(is_arrow(part) and is_table(part) for part in parts):
        pyarrow = sys.modules["pyarrow"]
        return Success(
            pyarrow.concat_tables(map(pyarrow.table, parts), promote_options="permissive")
        )
    if not all(has_rows(part) and not is_table(part) and not is_sparse(part) for part in parts):
        return Failure(
            BadColumn("predicted", f"is {a_kind(parts[0])}, whose rows cannot be joined")
        )
    cells = chain.from_iterable(getattr(part, "to_pylist", part.__iter__)() for part in parts)
    return Success(tuple(cells) if isinstance(parts[0], tuple) else list(cells))


def _join_polars(parts: Sequence[Any]) -> Any:
    """Types that differ only in width, or in holding nothing but gaps, are widened. No others."""
    polars = sys.modules["polars"]
    frames = [part if is_table(part) else part.to_frame(parts[0].name) for part in parts]
    by_column = zip(*(frame.dtypes for frame in frames), strict=False)
    kinds = ({each.to_python() for each in dtypes if each != polars.Null} for dtypes in by_column)
    how = "vertical_relaxed" if all(len(each) <= 1 for each in kinds) else "vertical"
    whole = polars.concat(frames, how=how)
    return whole if is_table(parts[0]) else whole.to_series()
