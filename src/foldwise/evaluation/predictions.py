"""The held-out predictions as a long table of plain Python values.

`Any` is the honest type here: the containers are the caller's, and a data frame takes any cells.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from returns.result import Result

from foldwise.columns.boxes import contents, is_box_type
from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.containers import is_records, is_sparse, is_table, native, table_columns
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.labels import plain
from foldwise.columns.ownership import owned
from foldwise.columns.rows import has_rows
from foldwise.columns.sameness import by_identity, identity_of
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
    column = column if isinstance(column, Sequence) else native(column)
    if is_table(column) or is_records(column):
        return _records(table_columns(column))
    if is_sparse(column):
        return cells_of(column.toarray())
    if isinstance(column, np.ndarray):
        return _from_array(column if np.ma.isMA(column) else np.asarray(column))
    for method in ("to_pylist", "to_list"):  # Arrow's, and that of pandas and polars.
        if hasattr(column, method):
            return _fresh(getattr(column, method)())
    return _fresh(list(column))


def _from_array(array: Array) -> list[Any]:
    if array.shape[1:] == (1,):
        return _from_array(array[:, 0])
    if array.dtype.kind in "Mm" and np.datetime_data(array.dtype)[0] == "ns":
        coarse = array.astype(f"{array.dtype.kind}8[us]")  # `tolist` would give bare integers.
        return coarse.tolist() if np.array_equal(coarse, array) else list(array)
    cells: list[Any] = array.tolist()
    return _fresh(cells) if array.dtype == object else cells


def _records(columns: list[tuple[Any, Any]]) -> list[Any]:
    """A table of one column counts as that column, as it does for every metric."""
    names, cells = [str(name) for name, _ in columns], [cells_of(each) for _, each in columns]
    if len(columns) == 1:
        return cells[0]
    return [dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True)]


def _fresh(cells: list[Any]) -> list[Any]:
    return cells if set(map(type, cells)) <= {str, int, float, bool} else list(map(_cell, cells))


def _cell(value: Any) -> Any:
    opened = contents(value) if is_box_type(type(value)) else value
    return cells_of(opened) if isinstance(opened, list | np.ndarray) else owned(plain(opened))


def _score_columns(parts: Sequence[object]) -> dict[str, list[Any]]:
    """A class that a fold's model never saw has probability 0, and a raw score of `None`."""
    scored = [part for part in parts if isinstance(part, ClassScores | LabelScores)]
    if len(scored) < len(parts):
        return {}
    classes = by_identity(label for part in scored for label in part.classes)
    columns: dict[object, list[Any]] = {identity: [] for identity in classes}
    for part in scored:
        known = dict(zip(map(identity_of, part.classes), part.matrix.T.tolist(), strict=True))
        chances = isinstance(part, Probabilities) or getattr(part, "are_probabilities", False)
        unseen = [0.0 if chances else None] * len(part)
        for identity, column in columns.items():
            column += known.get(identity, unseen)
    return {
        f"score_{label_text(classes[identity])}": column for identity, column in columns.items()
    }
