"""Tables of numbers: features, scores by class, and indicator matrices."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.containers import is_from, is_sequence, is_sparse, is_table, table_columns
from foldwise.columns.labels import as_whole_number
from foldwise.columns.numbers import read_numbers
from foldwise.problems import BadColumn, BadValue, TooLarge, counted, listed, shown
from foldwise.results import Outcome, attempt, traverse
from foldwise.support.arrays import Array, Numbers, joined
from foldwise.support.tables import label_text

_MOST_DENSE_CELLS = 250_000_000


@dataclass(frozen=True, eq=False)
class Matrix:
    """Finite numbers in rows and columns, and the columns' names if they came with any."""

    values: Numbers
    names: tuple[object, ...] | None = None


def read_matrix(argument: str, table: object) -> Outcome[Matrix]:
    """A table of finite numbers. A flat column counts as a table of one column."""
    return attempt(f"Reading {argument}", lambda: _read(argument, table))


def keyed_by(argument: str, matrix: Matrix, classes: Sequence[object]) -> Outcome[Numbers]:
    """One column a class, in the order of `classes`: by name if it has those names."""
    width = matrix.values.shape[1]
    if not len(matrix.values):
        return Success(np.empty((0, len(classes))))
    if width != len(classes):
        reason = f"has {counted(width, 'column')}, but classes names {len(classes)}"
        return Failure(BadColumn(argument, f"{reason}; give one column for each class"))
    names = matrix.names or ()
    places = _places(names, classes)
    if all(place in (None, position) for position, place in enumerate(places)):
        return Success(matrix.values)
    if set(places) == set(range(width)):
        return Success(matrix.values[:, np.argsort(np.array(places))])
    reason = f"has the columns {listed(names)}, which disagree with the classes {listed(classes)}"
    return Failure(BadColumn(argument, f"{reason}; name each column after its class"))


def _places(names: Sequence[object], classes: Sequence[object]) -> list[int | None]:
    """The class that each column is named after: as the label itself, or as it is written."""
    spelled = {
        spelling: place
        for place, label in enumerate(classes)
        for spelling in (
            str(label),
            label_text(label),
            str(getattr(label, "value", label)),
            *_digits(label),
        )
    }
    exact = {label: place for place, label in enumerate(classes)}
    return [exact.get(name, spelled.get(str(name))) for name in names]


def _digits(label: object) -> tuple[str, ...]:
    whole = as_whole_number(label)
    return () if whole is None else (str(whole), f"{whole}.0")


def as_grid(argument: str, table: Any) -> Outcome[Array]:  # Any: outside data.
    """An array, or rows of cells, as an unchecked array of two dimensions."""
    if not hasattr(table, "__array__") and not is_sequence(table):
        advice = "pass rows of numbers, an array or a data frame"
        return Failure(BadColumn(argument, f"is a {type(table).__name__}, not a table; {advice}"))
    grid = np.asanyarray(table) if hasattr(table, "__array__") else np.array(list(table), object)
    if grid.ndim == 1 and grid.dtype == object and len(grid) and is_sequence(grid[0]):
        return _stacked(argument, grid.tolist())
    if grid.ndim not in (1, 2):
        return Failure(BadColumn(argument, f"has shape {grid.shape}; pass rows and columns"))
    grid = np.asarray(grid) if isinstance(grid, np.matrix) else grid
    return Success(grid[:, np.newaxis] if grid.ndim == 1 else grid)


def _stacked(argument: str, rows: list[Any]) -> Outcome[Array]:
    for position, row in enumerate(rows):
        if not is_sequence(row) or len(row) != len(rows[0]):
            reason = f"is not {len(rows[0])} values long, as row 0 is; give every row one length"
            return Failure(BadValue(argument, position, reason))
    return Success(np.array([list(row) for row in rows], object))


def _read(argument: str, table: Any) -> Outcome[Matrix]:  # Any: outside data.
    if is_table(table):
        columns = table_columns(table)
        unnamed = is_from(getattr(table, "columns", None), "pandas", "RangeIndex")
        names = None if unnamed else tuple(name for name, _ in columns)
        return _by_column(argument, columns, len(table)).map(lambda values: Matrix(values, names))
    if is_sparse(table):
        cells = int(np.prod(table.shape, dtype=object))
        if cells > _MOST_DENSE_CELLS:
            advice = "use an estimator that takes sparse input"
            return Failure(TooLarge("cells", cells, _MOST_DENSE_CELLS, advice))
        table = table.toarray()
    return as_grid(argument, table).bind(lambda grid: _from_grid(argument, grid)).map(Matrix)


def _from_grid(argument: str, grid: Array) -> Outcome[Numbers]:
    if type(grid) is np.ndarray and grid.dtype.kind in "iuf" and np.isfinite(grid).all():
        return Success(grid)
    return _by_column(argument, list(enumerate(grid.T)), len(grid))


def _by_column(
    argument: str, columns: Sequence[tuple[object, object]], rows: int
) -> Outcome[Numbers]:
    def read(column: tuple[object, object]) -> Outcome[Numbers]:
        return read_numbers(f"{argument}, column {shown(column[0])},", column[1])

    if not columns:
        return Success(np.empty((rows, 0)))
    return traverse(read, columns).map(lambda all: joined(list(all)).reshape(len(all), rows).T)
