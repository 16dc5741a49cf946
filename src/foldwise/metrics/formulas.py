"""Running a formula on a confusion matrix, whether the formula is ours or the user's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from returns.result import Result, Success

from foldwise.arrays import Floats, Numbers, widened
from foldwise.metrics.confusion import ConfusionMatrix
from foldwise.metrics.measure import Score, judged, name_of
from foldwise.results import Outcome, guarded, traverse

Formula: TypeAlias = Callable[[ConfusionMatrix], float | Outcome[float]]
"""A number from a confusion matrix. One that may be undefined returns a `Result`."""


@dataclass(frozen=True)
class _Watched(ConfusionMatrix):
    """A matrix that notes what it is asked to divide by."""

    denominators: list[float] = field(default_factory=list)

    def ratio(self, part: float, whole: float) -> float:
        self.denominators.append(whole)
        return super().ratio(part, whole)


class _Many(ConfusionMatrix):
    """Many matrices at once: each cell is an array."""

    def ratio(self, part: Any, whole: Any) -> Any:  # Any: arrays, standing in for floats.
        return np.where(whole != 0, np.divide(part, whole), 0.0)


def apply_formula(formula: Formula, matrix: ConfusionMatrix) -> Outcome[Score]:
    """The formula's value, marked if any rate in it, however deep, was 0/0."""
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
    arrays: list[Any] = [widened(cell).copy() for cell in cells]  # Any: as in `_Many`.
    with np.errstate(all="ignore"):
        values: object = guarded("formula", lambda: formula(_Many(*arrays))).value_or(None)
    values = values.value_or(None) if isinstance(values, Result) else values
    if isinstance(values, np.ndarray) and values.shape == cells[0].shape and values.dtype == float:
        return values if np.isfinite(values).all() else None
    return None
