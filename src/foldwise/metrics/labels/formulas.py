"""Running a formula on a confusion matrix, whether the formula is ours or the user's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from returns.result import Failure, Result, Success

from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.finite import Score, judged
from foldwise.metrics.core.names import name_of
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.problems import BadArgument
from foldwise.results import Outcome, guarded, traverse
from foldwise.support.arrays import Floats, Numbers

Formula: TypeAlias = Callable[[ConfusionMatrix], float | Outcome[float]]
"""A number from a confusion matrix. One that may be undefined returns a `Result`."""

_NOT_A_FORMULA = BadArgument(
    "formula", "must take a ConfusionMatrix, as f1_score and error_rate do, not two columns"
)


@dataclass(frozen=True)
class _Watched(ConfusionMatrix):
    """A matrix that notes what it is asked to divide by."""

    denominators: list[float] = field(default_factory=list)

    def ratio(self, part: float, whole: float) -> float:
        self.denominators.append(whole)
        return super().ratio(part, whole)


class _Each(NDArrayOperatorsMixin):
    """Many numbers posing as one. Only arithmetic that keeps them apart is allowed.

    A bare array would let `np.all([...])` or `x += 1` mix the matrices, and say nothing.
    `Any`: these are NumPy's hooks, which take whatever the formula throws at them.
    """

    def __init__(self, values: Any) -> None:
        self.values: Floats = np.asarray(values, np.float64)  # True + True is 2, as in Python.

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or ufunc.signature or ufunc.nout > 1 or options.keys() - {"out"}:
            return NotImplemented
        return _Each(ufunc(*map(_bare, inputs)))

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        allowed = function is np.where and len(inputs) == 3
        return _Each(function(*map(_bare, inputs))) if allowed else NotImplemented

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("not one number")

    def __bool__(self) -> NoReturn:
        raise TypeError("not one number")


def _bare(number: Any) -> Any:  # Any: as in `_Each`.
    return number.values if isinstance(number, _Each) else float(number)


class _Many(ConfusionMatrix):
    """Many matrices at once: each cell is an `_Each`."""

    def ratio(self, part: Any, whole: Any) -> Any:  # Any: as in `_Each`.
        with np.errstate(all="ignore"):
            return np.where(whole != 0, np.divide(part, whole), 0.0)


@dataclass(frozen=True)
class OfMatrix:
    """The last step of a metric whose summary is a confusion matrix."""

    formula: Formula

    def __call__(self, matrix: ConfusionMatrix) -> Outcome[Score]:
        return apply_formula(self.formula, matrix)

    def on_each(self, matrices: Numbers) -> Outcome[Floats]:
        """The value for each row of four cells."""
        return apply_to_each(self.formula, tuple(matrices.T))


def apply_formula(formula: Formula, matrix: ConfusionMatrix) -> Outcome[Score]:
    """The formula's value, marked if any rate in it, however deep, was 0/0."""
    if isinstance(formula, Measure):
        return Failure(_NOT_A_FORMULA)
    score = judged(name_of(formula), lambda: formula(matrix))
    if all(matrix.cells):
        return score
    watched = _Watched(*matrix.cells)
    judged(name_of(formula), lambda: formula(watched))
    return score.map(lambda plain: Score(plain.value, 0 in watched.denominators))


def apply_to_each(formula: Formula, cells: tuple[Numbers, ...]) -> Outcome[Floats]:
    """The formula's value on many matrices, given as four arrays of cells.

    A formula that is plain arithmetic runs once, on the arrays. Any other raises or gives itself
    away, and is called for each matrix.
    """
    if isinstance(formula, Measure):
        return Failure(_NOT_A_FORMULA)

    def one(position: int) -> Outcome[float]:
        matrix = ConfusionMatrix(*(cell[position].item() for cell in cells))
        return judged(name_of(formula), lambda: formula(matrix)).map(lambda score: score.value)

    size = len(cells[0])
    at_once = _at_once(formula, cells)
    if at_once is not None and all(
        np.isclose(one(position).value_or(np.nan), at_once[position], rtol=1e-12, atol=1e-15)
        for position in (0, size // 2, size - 1)
    ):
        return Success(at_once)
    return traverse(one, range(size)).map(np.array)


def _at_once(formula: Formula, cells: tuple[Numbers, ...]) -> Floats | None:
    many: list[Any] = [_Each(cell) for cell in cells]  # Any: they stand in for floats.
    with np.errstate(all="raise", under="ignore"):
        each: object = guarded("formula", lambda: formula(_Many(*many))).value_or(None)
    each = each.value_or(None) if isinstance(each, Result) else each
    return each.values if isinstance(each, _Each) and np.isfinite(each.values).all() else None
