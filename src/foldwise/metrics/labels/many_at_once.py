"""For speed: run a formula once on whole arrays of cells, and not once for each matrix.

Plain arithmetic gives the same values either way. Any other formula raises or fails a spot check,
and the caller then calls it once for each matrix.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from returns.result import Result

from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.results import Outcome, guarded
from foldwise.support.arrays import Floats, Mask, Numbers


def at_once(
    formula: Callable[[ConfusionMatrix], object],
    cells: tuple[Numbers, ...],
    one: Callable[[int], Outcome[float]],
) -> tuple[Floats, Mask] | None:
    """The formula's value on every matrix, and where it was 0/0, if `one` agrees at a few of them.

    The spot check catches a formula that branches on the type of its cells.
    """
    each: list[Any] = [_Each(cell) for cell in cells]  # Any: they stand in for floats.
    size = len(cells[0])
    many = _Many(each[0], each[1], each[2], each[3], np.zeros(size, bool))
    values, spots = _on_arrays(formula, many), [0, size // 2, size - 1]
    if values is None:
        return None
    plain = [one(position).value_or(np.nan) for position in spots]
    return (values, many.marked) if np.allclose(plain, values[spots], 1e-12, 1e-15) else None


def _on_arrays(formula: Callable[[ConfusionMatrix], object], many: _Many) -> Floats | None:
    with np.errstate(all="raise", under="ignore"):
        each: object = guarded("formula", lambda: formula(many)).value_or(None)
    each = each.value_or(None) if isinstance(each, Result) else each
    return each.values if isinstance(each, _Each) and np.isfinite(each.values).all() else None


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

    def __bool__(self) -> bool:
        """A branch is sound if every matrix takes it the same way."""
        if self.values.any() != self.values.all():
            raise TypeError("not one number")
        return bool(self.values.all())

    __float__ = __bool__


def _bare(number: Any) -> Any:  # Any: as in `_Each`.
    return number.values if isinstance(number, _Each) else float(number)


@dataclass(frozen=True)
class _Many(ConfusionMatrix):
    """Many matrices at once: each cell is an `_Each`. Those that divide by 0 get `marked`."""

    marked: Mask

    def ratio(self, part: Any, whole: Any) -> Any:  # Any: as in `_Each`.
        self.marked[...] |= _bare(whole) == 0
        with np.errstate(all="ignore"):
            return np.where(whole != 0, np.divide(part, whole), 0.0)
