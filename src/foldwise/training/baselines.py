"""Trainers that ignore the features: the floor that a real model has to clear."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.columns.matrices import is_row, read_matrix
from foldwise.columns.numbers import read_numbers
from foldwise.columns.ownership import owned
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, widened
from foldwise.training.fitting import fit_weights
from foldwise.training.types import ContextTrainer, Predictor, RowContext

T = TypeVar("T")


@dataclass(frozen=True)
class _Always(Generic[T]):
    value: T

    def __call__(self, x: object, /) -> Outcome[Column[T]]:
        return count_rows("x", x).map(self._column)

    def _column(self, rows: int) -> Column[T]:
        if isinstance(self.value, float):
            return np.full(rows, self.value)
        label = read_labels("label", (self.value,))
        same: Outcome[Column[T]] = label.map(lambda one: one.take(np.zeros(rows, np.intp)))
        return same.value_or((self.value,) * rows)  # What is no label is for the metric to judge.


@dataclass(frozen=True)
class _Means:
    """One for each output. A lone output is predicted as a flat column."""

    means: tuple[float, ...]

    def __call__(self, x: object, /) -> Outcome[Column[float]]:
        row = np.squeeze(self.means)
        return count_rows("x", x).map(lambda rows: np.full((rows, *row.shape), row))


@dataclass(frozen=True)
class _Constant(Generic[T]):
    value: T

    def __call__(
        self, x: object, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[object, Column[T]]]:
        return fit_weights(x, y, context).map(lambda _: _Always(self.value))


def predict_constant(label: T) -> ContextTrainer[object, T]:
    """A trainer that learns nothing, and predicts `label`, or a number, for every row.

    >>> list(fw.predict_constant("no")([[1], [2]], ["yes", "no"]).unwrap()([[3], [4]]).unwrap())
    ['no', 'no']
    """
    return _Constant(owned(label))


def predict_majority(
    x: object, y: Column[T], *, context: RowContext | None = None
) -> Outcome[Predictor[object, Column[T]]]:
    """A trainer that predicts the commonest label of its training rows; on a tie, the lowest.

    >>> list(fw.predict_majority([[1], [2], [3]], ["b", "a", "b"]).unwrap()([[4]]).unwrap())
    ['b']
    """
    return Result.do(
        _Always(classes[np.bincount(codes, weights).argmax()])
        for weights in fit_weights(x, y, context)
        for codes, classes in read_labels("y", y).map(lambda labels: labels.observed())
    )


def predict_mean(
    x: object, y: Column[Number], *, context: RowContext | None = None
) -> Outcome[Predictor[object, Column[float]]]:
    """A trainer that predicts the mean of its training rows, for each output if `y` has several.

    >>> fw.predict_mean([[1], [2]], [1, 4]).unwrap()([[3]])
    <Success: [2.5]>
    """
    return Result.do(
        _Means(tuple(np.ravel(centre(widened(truth), weights)).tolist()))
        for weights in fit_weights(x, y, context)
        for truth in _outputs(y)
    )


def _outputs(y: object) -> Outcome[Numbers]:
    """A column of numbers or, if the rows have several each, a matrix."""
    if is_row(y[0]) if isinstance(y, Sequence) else len(getattr(y, "shape", ())) == 2:
        return read_matrix("y", y).map(lambda matrix: matrix.values)
    return read_numbers("y", y)


def centre(values: Floats, weights: Floats | None) -> Floats:
    """The weighted mean down the rows. Dividing first keeps a sum of large values finite."""
    shares = np.full(len(values), 1 / len(values)) if weights is None else weights / weights.sum()
    with np.errstate(all="ignore"):
        rough = (values.T * shares).sum(axis=-1)
        corrected = rough + ((values - rough).T * shares).sum(axis=-1)
    return widened(np.where(np.isfinite(corrected), corrected, rough))
