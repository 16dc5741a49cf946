"""The held-out predictions as a long table of plain Python values.

`Any` is the honest type here: the containers are the caller's, and a data frame takes any cells.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from copy import copy
from itertools import chain
from typing import Any

import numpy as np
from returns.result import Result

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.containers import is_sparse, is_table, table_columns
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.labels import plain
from foldwise.columns.rows import has_rows
from foldwise.problems import BadColumn
from foldwise.results import Outcome, ensure, guarded
from foldwise.support.arrays import Array, Floats, Indices
from foldwise.support.tables import label_text


def prediction_columns(
    folds: Indices, rows: Indices, actual: object, weights: Floats | None, parts: Sequence[object]
) -> Outcome[dict[str, list[Any]]]:
    """`parts` are the folds' predictions, and the rest describe those rows end to end."""

    def columns() -> dict[str, list[Any]]:
        return {
            "fold": folds.tolist(),
            "row": rows.tolist(),
            "actual": cells_of(actual),
            "predicted": list(chain.from_iterable(map(cells_of, parts))),
            **({} if weights is None else {"weight": weights.tolist()}),
            **_score_columns(parts),
        }

    reason = f"is a {type(parts[0]).__name__}, which has no rows; read it from .results instead"
    return Result.do(
        table
        for _ in ensure(all(map(has_rows, parts)), BadColumn("predicted", reason))
        for table in guarded("Listing the predictions", columns)
    )


def cells_of(column: Any) -> list[Any]:
    """A fresh value for each row. A matrix's row is a list, and a data frame's is a dict."""
    if is_table(column):
        return _records(table_columns(column))
    if is_sparse(column):
        return cells_of(column.toarray())
    if isinstance(column, np.ndarray):
        return _from_array(np.asanyarray(column) if np.ma.isMA(column) else np.asarray(column))
    for method in ("to_pylist", "to_list"):  # Arrow's, and that of pandas and polars.
        if hasattr(column, method):
            return list(map(_cell, getattr(column, method)()))
    if hasattr(column, "__array__") and not isinstance(column, Sequence):
        return _from_array(np.asarray(column))
    return list(map(_cell, column))


def _from_array(array: Array) -> list[Any]:
    if array.dtype.names:
        return _records([(name, array[name]) for name in array.dtype.names])
    if array.shape[1:] == (1,):
        return _from_array(array[:, 0])
    if array.dtype.kind in "Mm" and np.datetime_data(array.dtype)[0] == "ns":
        coarse = array.astype(f"{array.dtype.kind}8[us]")  # `tolist` would give bare integers.
        return coarse.tolist() if np.array_equal(coarse, array) else list(array)
    cells: list[Any] = array.tolist()
    return list(map(_cell, cells)) if array.dtype == object else cells


def _records(columns: list[tuple[Any, Any]]) -> list[Any]:
    """A table of one column counts as that column, as it does for every metric."""
    names, cells = [str(name) for name, _ in columns], [cells_of(each) for _, each in columns]
    if len(columns) == 1:
        return cells[0]
    return [dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True)]


def _cell(value: Any) -> Any:
    if type(value) in (str, int, float):
        return value
    if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
        return cells_of(value)
    return copy(value) if isinstance(value, Set | Mapping) else plain(value)


def _score_columns(parts: Sequence[object]) -> dict[str, list[Any]]:
    """A class that a fold's model never saw has probability 0, and a raw score of `None`."""
    scored = [part for part in parts if isinstance(part, ClassScores | LabelScores)]
    if len(scored) < len(parts):
        return {}
    classes = dict.fromkeys(label for part in scored for label in part.classes)
    columns: dict[object, list[Any]] = {label: [] for label in classes}
    for part in scored:
        known = dict(zip(part.classes, part.matrix.T.tolist(), strict=True))
        chances = isinstance(part, Probabilities) or getattr(part, "are_probabilities", False)
        unseen = [0.0 if chances else None] * len(part)
        for label, column in columns.items():
            column += known.get(label, unseen)
    return {f"score_{label_text(label)}": column for label, column in columns.items()}
