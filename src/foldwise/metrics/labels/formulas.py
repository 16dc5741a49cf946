"""Running a formula on a confusion matrix, whether the formula is ours or the user's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import TypeAlias

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.finite import Score, judged
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.ratios import IfZeroOverZero
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.many_at_once import at_once
from foldwise.problems import BadArgument
from foldwise.results import Outcome, collect, traverse
from foldwise.support.arrays import Floats, Mask, Numbers
from foldwise.support.records import Applied

Formula: TypeAlias = Callable[[ConfusionMatrix], float | Outcome[float]]
"""A number from a confusion matrix. One that may be undefined returns a `Result`."""

_WORTH_ARRAYS = 30

_NOT_A_FORMULA = BadArgument(
    "formula", "must take a ConfusionMatrix, as f1_score and error_rate do, not two columns"
)


@dataclass(frozen=True)
class _Watched(ConfusionMatrix):
    """A matrix that records each denominator, to show whether a rate was 0/0."""

    denominators: list[float] = field(default_factory=list)

    def ratio(self, part: float, whole: float) -> float:
        self.denominators.append(whole)
        return super().ratio(part, whole)


def apply_formula(formula: Formula, matrix: ConfusionMatrix) -> Outcome[Score]:
    """The formula's value, marked if any rate in it, however deep, was 0/0."""
    if isinstance(formula, Definition):
        return Failure(_NOT_A_FORMULA)
    score = judged(name_of(formula), lambda: formula(matrix))
    if all(matrix.cells):
        return score
    watched = _Watched(*matrix.cells)
    judged(name_of(formula), lambda: formula(watched))
    return score.map(lambda plain: Score(plain.value, 0 in watched.denominators))


def scores_of(formula: Formula, matrices: Numbers) -> Outcome[tuple[Floats, Mask]]:
    """For each row of four cells, the formula's value and whether a rate in it was 0/0."""

    @cache  # Very many classes share a few matrices.
    def score(*cells: float) -> Outcome[Score]:
        return apply_formula(formula, ConfusionMatrix(*cells))

    def one(position: int) -> Outcome[float]:
        return score(*matrices[position].tolist()).map(lambda found: found.value)

    def columns(scores: tuple[Score, ...]) -> tuple[Floats, Mask]:
        marks = np.array([each.zero_over_zero for each in scores], bool)
        return np.array([each.value for each in scores]), marks

    if len(matrices) >= _WORTH_ARRAYS and (hasty := at_once(formula, tuple(matrices.T), one)):
        return Success(hasty)
    return collect(score(*cells) for cells in matrices.tolist()).map(columns)


def apply_to_each(formula: Formula, cells: tuple[Numbers, ...]) -> Outcome[Floats]:
    """The formula's value on many matrices, given as four arrays of cells."""
    if isinstance(formula, Definition):
        return Failure(_NOT_A_FORMULA)

    def one(position: int) -> Outcome[float]:
        matrix = ConfusionMatrix(*(cell[position].item() for cell in cells))
        return judged(name_of(formula), lambda: formula(matrix)).map(lambda score: score.value)

    hasty = at_once(formula, cells, one)
    return traverse(one, range(len(cells[0]))).map(np.array) if hasty is None else Success(hasty[0])


def apply_to_rows(formula: Formula, matrices: Numbers) -> Outcome[Floats]:
    """As `apply_to_each`, with a row of four cells for each matrix."""
    return apply_to_each(formula, tuple(matrices.T))


def counting_as(choice: IfZeroOverZero, formula: Formula) -> Formula:
    """The formula, with each 0/0 in it counted as 1 if that is the choice. It is then unmarked."""
    return Applied(_with_ones, formula) if choice == 1 else formula


@dataclass(frozen=True)
class _Forgiving(ConfusionMatrix):
    """A matrix whose 0/0 is 1. `inner` does the division, as it may be many matrices at once."""

    inner: ConfusionMatrix

    def ratio(self, part: float, whole: float) -> float:
        return self.inner.ratio(part * (whole != 0) + (whole == 0), whole + (whole == 0))


def _with_ones(formula: Formula, matrix: ConfusionMatrix) -> float | Outcome[float]:
    return formula(_Forgiving(*matrix.cells, matrix))
