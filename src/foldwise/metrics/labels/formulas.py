"""Running a formula on a confusion matrix, whether the formula is ours or the user's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.finite import Score, judged
from foldwise.metrics.core.names import name_of
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.many_at_once import at_once
from foldwise.problems import BadArgument
from foldwise.results import Outcome, traverse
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


def apply_formula(formula: Formula, matrix: ConfusionMatrix) -> Outcome[Score]:
    """The formula's value, marked if any rate in it, however deep, was 0/0."""
    if hasattr(formula, "summarise"):
        return Failure(_NOT_A_FORMULA)
    score = judged(name_of(formula), lambda: formula(matrix))
    if all(matrix.cells):
        return score
    watched = _Watched(*matrix.cells)
    judged(name_of(formula), lambda: formula(watched))
    return score.map(lambda plain: Score(plain.value, 0 in watched.denominators))


def apply_to_each(formula: Formula, cells: tuple[Numbers, ...]) -> Outcome[Floats]:
    """The formula's value on many matrices, given as four arrays of cells."""
    if hasattr(formula, "summarise"):
        return Failure(_NOT_A_FORMULA)

    def one(position: int) -> Outcome[float]:
        matrix = ConfusionMatrix(*(cell[position].item() for cell in cells))
        return judged(name_of(formula), lambda: formula(matrix)).map(lambda score: score.value)

    hasty = at_once(formula, cells, one)
    return traverse(one, range(len(cells[0]))).map(np.array) if hasty is None else Success(hasty)


def apply_to_rows(formula: Formula, matrices: Numbers) -> Outcome[Floats]:
    """As `apply_to_each`, with a row of four cells for each matrix."""
    return apply_to_each(formula, tuple(matrices.T))
