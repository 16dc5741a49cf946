"""Filling gaps in the features from the training rows alone.

`Any` is the honest type inside: the container is the caller's, and comes back as it came.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass
from typing import Any, TypeVar, overload

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.cells import is_missing
from foldwise.columns.containers import is_from, is_sparse, is_table, native
from foldwise.columns.encoding import encode_objects
from foldwise.columns.matrices import as_grid, is_row
from foldwise.columns.numbers import is_number_type
from foldwise.columns.rows import in_kind_of
from foldwise.problems import BadColumn, shown
from foldwise.results import Outcome, attempt, collect, ensure, guarded
from foldwise.support.arrays import Array, Floats, Mask, widened
from foldwise.training.baselines import centre
from foldwise.training.combinators import preprocess
from foldwise.training.features import Layout
from foldwise.training.fitting import fit_weights
from foldwise.training.types import ContextTrainer, Predictor, RowContext, Trainer, Universal

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


@overload
def fill_gaps(trainer: Universal) -> Universal: ...
@overload
def fill_gaps(trainer: ContextTrainer[X, T, P]) -> ContextTrainer[X, T, P]: ...
@overload
def fill_gaps(trainer: Trainer[X, T, P]) -> Trainer[X, T, P]: ...
def fill_gaps(trainer: Trainer[Any, Any, Any]) -> object:  # Any: the overloads give the types.
    """Fill each gap with its column's mean in the training rows, or else its commonest value.

    The mean is for numbers; text, dates and categorical columns take the commonest. Test rows get
    the same fills, so nothing leaks. It fails on a gap in a column with no training value.

    >>> model = fw.fill_gaps(fw.linear_regression)([[0], [None], [4]], [0, 2, 4]).unwrap()
    >>> model([[None]]).unwrap().round(9)
    array([2.])
    """
    return preprocess(_learn_fills, trainer)


@dataclass(frozen=True, eq=False)
class _Feature:
    cells: Array
    gaps: Mask
    categorical: bool = False


@dataclass(frozen=True)
class _Filler:
    """A column that has no fill is no trouble until it has a gap."""

    layout: Layout
    fills: tuple[Outcome[object], ...]

    def __call__(self, x: Any, /) -> Outcome[Any]:
        return attempt("Filling the gaps in x", lambda: self._filled(x, native(x)))

    def _filled(self, x: object, known: Any) -> Outcome[Any]:
        fill = _filled_table if _is_tabular(known) else _filled_grid
        return Result.do(
            in_kind_of(x, fill(known, features, dict(zip(holed, fills, strict=True))))
            if holed
            else x
            for layout, features in _features(known)
            for _ in self.layout.matches(layout)
            for holed in Success([place for place, each in enumerate(features) if each.gaps.any()])
            for fills in collect(self.fills[place] for place in holed)
        )


def _learn_fills(x: X, y: object, *, context: RowContext | None = None) -> Outcome[Predictor[X, X]]:
    def learn(layout: Layout, features: list[_Feature], weights: Floats | None) -> _Filler:
        named = zip(layout.names or range(layout.width), features, strict=True)
        return _Filler(layout, tuple(_typical(name, each, weights) for name, each in named))

    return Result.do(
        learn(layout, features, weights)
        for weights in fit_weights(x, y, context)
        for layout, features in attempt("Reading x", lambda: _features(native(x)))
    )


def _is_series(x: object) -> bool:
    return is_from(x, "pandas", "Series") or is_from(x, "polars", "Series")


def _is_tabular(x: object) -> bool:
    return is_table(x) or _is_series(x)


def _as_frame(x: Any) -> Any:
    import narwhals

    if is_from(x, "pyarrow", "RecordBatch"):
        x = sys.modules["pyarrow"].table(x)
    return narwhals.from_native(x.to_frame() if _is_series(x) else x, eager_only=True)


def _features(x: Any) -> Outcome[tuple[Layout, list[_Feature]]]:
    if is_sparse(x):
        return Failure(BadColumn("x", "is sparse, where a gap cannot be told from a 0"))
    if _is_tabular(x):
        frame = _as_frame(x)
        layout = Layout(len(frame.columns), tuple(frame.columns))
        return Success((layout, list(map(_from_series, frame.iter_columns()))))
    return as_grid("x", x).map(
        lambda grid: (
            Layout(grid.shape[1], None),
            [_Feature(np.ma.getdata(column), _gaps(column)) for column in grid.T],
        )
    )


def _from_series(series: Any) -> _Feature:
    import narwhals

    # NumPy would drop a time zone, which the fill must have to be put back.
    plain = series.dtype.is_numeric() and not str(series.dtype).endswith("Int128")
    cells = series.to_numpy() if plain else np.fromiter(series.to_list(), object, len(series))
    categorical = series.dtype in (narwhals.Categorical, narwhals.Enum)
    return _Feature(cells, _gaps(cells) | series.is_null().to_numpy(), categorical)


def _gaps(column: Array) -> Mask:
    cells = np.ma.getdata(column)
    unset = np.fromiter(map(is_missing, cells), bool) if cells.dtype == object else cells != cells
    gaps: Mask = unset | np.ma.getmaskarray(column)
    return gaps


def _typical(name: object, feature: _Feature, weights: Floats | None) -> Outcome[object]:
    def fault(reason: str) -> BadColumn:
        return BadColumn(f"x, column {shown(name)},", f"{reason}, so its gaps cannot be filled")

    weights = np.ones(len(feature.cells)) if weights is None else weights
    known = ~feature.gaps & (weights > 0)
    values, mass = feature.cells[known], weights[known]
    if not len(values):
        return Failure(fault("has no value in the training rows"))
    kinds = set(map(type, values)) if values.dtype == object else {values.dtype.type}
    if feature.categorical or not all(map(is_number_type, kinds)):
        commonest = guarded("Counting", lambda: _commonest(values, mass))
        return commonest.alt(lambda _: fault("holds values that are not hashable"))
    numbers = widened(values)
    finite = ensure(np.isfinite(numbers).all(), fault("holds an infinite value"))
    return finite.map(lambda _: float(centre(numbers, mass)))


def _commonest(values: Array, weights: Floats) -> object:
    """On a tie, the first to occur."""
    codes, distinct = encode_objects(values)
    return distinct[np.bincount(codes, weights).argmax()]


def _filled_grid(x: Any, features: list[_Feature], fills: dict[int, Any]) -> object:
    grid = np.column_stack([feature.cells for feature in features])
    grid = widened(grid) if grid.dtype.kind in "biu" else grid
    for place, fill in fills.items():
        grid[features[place].gaps, place] = fill
    if isinstance(x, np.ndarray):
        return grid.reshape(x.shape)
    rows = (grid if is_row(next(iter(x))) else grid.ravel()).tolist()
    if is_from(x, "pyarrow", "Array", "ChunkedArray"):
        return sys.modules["pyarrow"].array(rows)
    return tuple(rows) if isinstance(x, tuple) else rows


def _filled_table(x: Any, features: list[_Feature], fills: dict[int, object]) -> object:
    frame = _as_frame(x)
    columns = list(frame.iter_columns())
    filled = frame.with_columns(
        *(_filled_series(columns[place], features[place], fill) for place, fill in fills.items())
    )
    if _is_series(x):
        return next(filled.iter_columns()).alias(x.name).to_native()
    table = filled.to_native()
    return table.combine_chunks().to_batches()[0] if is_from(x, "pyarrow", "RecordBatch") else table


def _filled_series(series: Any, feature: _Feature, fill: object) -> Any:
    import narwhals

    if feature.categorical or not isinstance(fill, float):
        filled = series.fill_null(fill)  # polars may change a time unit to that of the fill.
        return filled if filled.dtype == series.dtype else filled.cast(series.dtype)
    numbers = series if series.dtype.is_float() else series.cast(narwhals.Float64)
    return numbers.fill_nan(None).fill_null(fill)
