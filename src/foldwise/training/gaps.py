"""Filling gaps in the features from the training rows alone.

`Any` is the honest type inside: the container is the caller's, and comes back as it came.
"""

from dataclasses import dataclass
from typing import Any, TypeVar, overload

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.arrays import Array, Floats, Mask, widened
from foldwise.columns.containers import is_missing, is_sparse, is_table
from foldwise.columns.matrices import as_grid
from foldwise.columns.numbers import read_numbers
from foldwise.problems import BadColumn, shown
from foldwise.results import Outcome, attempt, collect
from foldwise.training.baselines import centre
from foldwise.training.combinators import preprocess
from foldwise.training.features import Layout
from foldwise.training.fitting import AnyPredictor, AnyTrainer, fit_weights
from foldwise.training.types import ContextTrainer, RowContext, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


@overload
def fill_gaps(trainer: ContextTrainer[X, T, P]) -> ContextTrainer[X, T, P]: ...
@overload
def fill_gaps(trainer: Trainer[X, T, P]) -> Trainer[X, T, P]: ...
def fill_gaps(trainer: AnyTrainer) -> ContextTrainer[Any, Any, Any]:
    """Fill each gap with its column's mean in the training rows; for text, its commonest value.

    Test rows get the same fills, so nothing leaks. It fails on a column with no training value.

    >>> model = fw.fill_gaps(fw.linear_regression)([[0], [None], [4]], [0, 2, 4]).unwrap()
    >>> model([[None]]).unwrap().round(9)
    array([2.])
    """
    return preprocess(_learn_fills, trainer)


@dataclass(frozen=True)
class _Filler:
    layout: Layout
    fills: tuple[object, ...]

    def __call__(self, x: Any, /) -> Outcome[Any]:
        fill = _filled_table if is_table(x) else _filled_grid
        return _columns(x).bind(
            lambda read: self.layout.matches(read[0]).bind(lambda _: fill(x, read[1], self.fills))
        )


def _learn_fills(
    x: object, y: object, *, context: RowContext | None = None
) -> Outcome[AnyPredictor]:
    return Result.do(
        _Filler(layout, fills)
        for weights in fit_weights(x, y, context)
        for layout, columns in _columns(x)
        for fills in collect(
            _typical(name, column, np.ones(len(column)) if weights is None else weights)
            for name, column in zip(layout.names or range(layout.width), columns, strict=True)
        )
    )


def _columns(x: Any) -> Outcome[tuple[Layout, list[Array]]]:
    if is_sparse(x):
        return Failure(BadColumn("x", "is sparse, where a gap cannot be told from a 0"))
    if not is_table(x):
        grid = attempt("Reading x", lambda: as_grid("x", x))
        return grid.map(lambda cells: (Layout(cells.shape[1], None), list(cells.T)))
    import narwhals

    frame = narwhals.from_native(x, eager_only=True)
    columns = [
        np.ma.array(each.to_numpy(), mask=each.is_null().to_numpy())
        for each in frame.iter_columns()
    ]
    return Success((Layout(len(columns), tuple(frame.columns)), list(columns)))


def _gaps(column: Array) -> Mask:
    cells = np.ma.getdata(column)
    unset = np.fromiter(map(is_missing, cells), bool) if cells.dtype == object else cells != cells
    gaps: Mask = unset | np.ma.getmaskarray(column)
    return gaps


def _typical(name: object, column: Array, weights: Floats) -> Outcome[object]:
    known = ~_gaps(column) & (weights > 0)
    if not known.any():
        return Failure(BadColumn(f"x, column {shown(name)},", "has no value in the training rows"))
    values = np.ma.getdata(column)[known]
    mean: Outcome[object] = read_numbers("x", values).map(
        lambda numbers: float(centre(widened(numbers), weights[known]))
    )
    return mean.lash(lambda _: Success(_commonest(values, weights[known])))


def _commonest(values: Array, weights: Floats) -> object:
    code_of = {value: code for code, value in enumerate(dict.fromkeys(values.tolist()))}
    codes = np.fromiter(map(code_of.__getitem__, values.tolist()), np.intp)
    return list(code_of)[np.bincount(codes, weights).argmax()]


def _filled_grid(x: Any, columns: list[Array], fills: tuple[object, ...]) -> Outcome[Any]:
    gaps = np.array([_gaps(column) for column in columns]).T
    if not gaps.any():
        return Success(x)
    grid = np.array([np.ma.getdata(column) for column in columns]).T
    filled = np.where(gaps, np.array(fills, float if grid.dtype.kind in "biuf" else object), grid)
    if isinstance(x, np.ndarray):
        return Success(filled.reshape(x.shape))
    flat = np.ndim(next(iter(x))) == 0
    return Success((filled.ravel() if flat else filled).tolist())


def _filled_table(x: Any, columns: list[Array], fills: tuple[object, ...]) -> Outcome[Any]:
    import narwhals

    frame = narwhals.from_native(x, eager_only=True)
    changed = [
        _filled_series(series, fill)
        for series, column, fill in zip(frame.iter_columns(), columns, fills, strict=True)
        if _gaps(column).any()
    ]
    return Success(frame.with_columns(*changed).to_native() if changed else x)


def _filled_series(series: Any, fill: object) -> Any:
    import narwhals

    if not isinstance(fill, float):
        return series.fill_null(fill)
    numbers = series if series.dtype.is_float() else series.cast(narwhals.Float64)
    return numbers.fill_nan(None).fill_null(fill)
