"""Tables of numbers: features, scores by class, and indicator matrices."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.boxes import unboxed
from foldwise.columns.cells import Cells, Dictionary, read_cells
from foldwise.columns.containers import (
    is_from,
    is_polars,
    is_records,
    is_sequence,
    is_sparse,
    is_table,
    native,
    recognised,
    table_columns,
)
from foldwise.columns.headings import only_count, own_words
from foldwise.columns.labels import as_whole_number
from foldwise.columns.numbers import parse_numbers, read_numbers
from foldwise.columns.sameness import identity_of, places_of
from foldwise.problems import BadColumn, BadValue, TooLarge, counted, listed, shown
from foldwise.results import Outcome, attempt, traverse
from foldwise.support.arrays import Array, Numbers, joined, widened
from foldwise.support.tables import label_text

_Read: TypeAlias = Callable[[str, object], Outcome[Numbers]]

_MOST_DENSE_CELLS = 250_000_000
_NO_TABLE = "not a table; pass rows of numbers, an array or a data frame"


@dataclass(frozen=True, eq=False)
class Matrix:
    """Numbers in rows and columns, and the columns' names if they came with any."""

    values: Numbers
    names: tuple[object, ...] | None = None


def read_matrix(argument: str, table: object, *, infinite: bool = False) -> Outcome[Matrix]:
    """A table of numbers, finite unless they may be `infinite`. A flat column counts as a table."""
    read = _read_unbounded if infinite else read_numbers
    return attempt(f"Reading {argument}", lambda: _read(argument, native(table), read))


def keyed_by(argument: str, matrix: Matrix, classes: Sequence[object]) -> Outcome[Numbers]:
    """One column a class, in the order of `classes`: by name if it has those names."""
    width = matrix.values.shape[1]
    if not len(matrix.values):
        return Success(np.empty((0, len(classes))))
    if width != len(classes):
        reason = f"has {counted(width, 'column')}, but classes names {len(classes)}"
        return Failure(BadColumn(argument, f"{reason}; give one column for each class"))
    names = matrix.names or ()
    places = _places(names, classes) if names else []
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
    exact = places_of(classes)
    places = [exact.get(identity_of(name), spelled.get(str(name))) for name in names]
    if None not in places or only_count(names):
        return places
    # "price_pred" is named after "price", if every other column is named after its own likewise.
    worded = {words: place for place, words in enumerate(own_words(classes))}
    loosely = [worded.get(words) for words in own_words(names)]
    return loosely if set(loosely) == set(range(len(classes))) else places


def _digits(label: object) -> tuple[str, ...]:
    whole = as_whole_number(label)
    return () if whole is None else (str(whole), f"{whole}.0")


def as_grid(argument: str, table: object) -> Outcome[Array]:
    """An array, or rows of cells, as an unchecked array of two dimensions."""
    return recognised(argument, table, _NO_TABLE).bind(lambda known: _as_grid(argument, known))


def _as_grid(argument: str, table: Any) -> Outcome[Array]:  # Any: outside data.
    table = table.to_numpy() if is_polars(table) else table  # Its `__array__` pads text.
    grid = _as_array(table) if isinstance(table, list | tuple) else np.asanyarray(table)
    if grid.ndim == 1 and grid.dtype == object and len(grid) and is_row(grid[0]):
        return _stacked(argument, grid.tolist())
    if grid.ndim not in (1, 2):
        return Failure(BadColumn(argument, f"has shape {grid.shape}; pass rows and columns"))
    grid = np.asarray(grid) if isinstance(grid, np.matrix) else grid
    return Success(grid[:, np.newaxis] if grid.ndim == 1 else grid)


def _as_array(cells: Sequence[object]) -> Array:
    opened = unboxed(cells)
    return opened if isinstance(opened, np.ndarray) else np.fromiter(opened, object, len(opened))


def is_row(cell: object) -> bool:
    """Whether an item of a table is a row of values, and not a single one."""
    return is_sequence(cell) and getattr(cell, "ndim", 1) != 0


def _stacked(argument: str, given: list[Any]) -> Outcome[Array]:
    rows = unboxed(given)
    if isinstance(rows, np.ndarray):
        return _as_grid(argument, rows)
    width = len(rows[0])
    if not (set(map(type, rows)) <= {list, tuple} and set(map(len, rows)) == {width}):
        for position, row in enumerate(rows):
            if not is_row(row) or len(row) != width:
                reason = f"is not {width} values long, as row 0 is; give every row one length"
                return Failure(BadValue(argument, position, reason))
    cells = _as_array(list(chain.from_iterable(rows)))
    return _as_grid(argument, cells.reshape(len(rows), width, *cells.shape[1:]))


def _read(argument: str, table: Any, read: _Read) -> Outcome[Matrix]:  # Any: outside data.
    if is_table(table) or is_records(table):
        columns = table_columns(table)
        unnamed = is_from(getattr(table, "columns", None), "pandas", "RangeIndex")
        names = None if unnamed else tuple(name for name, _ in columns)
        return _by_column(argument, columns, len(table), read).map(lambda it: Matrix(it, names))
    if is_sparse(table):
        cells = int(np.prod(table.shape, dtype=object))
        if cells > _MOST_DENSE_CELLS:
            advice = "use an estimator that takes sparse input"
            return Failure(TooLarge("cells", cells, _MOST_DENSE_CELLS, advice))
        table = table.toarray()
    return as_grid(argument, table).bind(lambda grid: _from_grid(argument, grid, read)).map(Matrix)


def _from_grid(argument: str, grid: Array, read: _Read) -> Outcome[Numbers]:
    if type(grid) is np.ndarray and grid.dtype.kind in "biu":
        return Success(grid.view(np.uint8) if grid.dtype == bool else grid)
    if type(grid) is np.ndarray and grid.dtype.kind == "f" and np.isfinite(grid).all():
        return Success(grid)
    return _by_column(argument, list(enumerate(grid.T)), len(grid), read)


def _by_column(
    argument: str, columns: Sequence[tuple[object, object]], rows: int, read: _Read
) -> Outcome[Numbers]:
    def read_one(column: tuple[object, object]) -> Outcome[Numbers]:
        return read(f"{argument}, column {shown(column[0])},", column[1])

    if not columns:
        return Success(np.empty((rows, 0)))
    return traverse(read_one, columns).map(lambda all: joined(list(all)).reshape(len(all), rows).T)


def _read_unbounded(argument: str, column: object) -> Outcome[Numbers]:
    """The infinities are set aside while the rest is checked as any numbers are."""

    def parse(cells: Cells) -> Outcome[Numbers]:
        if isinstance(cells, Dictionary):
            return parse([cells.values[code] for code in cells.codes.tolist()])
        if isinstance(cells, np.ndarray):
            endless = np.isinf(cells) if cells.dtype.kind == "f" else np.zeros(len(cells), bool)
        else:
            endless = np.array(
                [isinstance(it, float | np.floating) and np.isinf(it) for it in cells]
            )
        if not endless.any():
            return parse_numbers(argument, cells)
        given = cells if isinstance(cells, np.ndarray) else np.fromiter(cells, object, len(cells))
        return read_numbers(argument, np.where(endless, 0, given)).map(
            lambda rest: widened(np.where(endless, given, rest))
        )

    return read_cells(argument, column, parse)
