"""An average over classes, restated as sums. Its interval can then leave out a row at no cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from returns.result import Success

from foldwise.columns.labels import recoded
from foldwise.metrics.core.shapes import ClassSums, OfClasses
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula, apply_formula, apply_to_rows
from foldwise.metrics.labels.readers import Classes
from foldwise.results import Outcome, traverse
from foldwise.support.arrays import Floats, Mask
from foldwise.support.records import Applied

How: TypeAlias = Literal["macro", "micro", "by support"]


def average_shape(
    how: How, formula: Formula, only: Classes = (), *, skip: bool = False
) -> OfClasses:
    """The shape of the average that has these settings."""
    if how == "micro":
        return OfClasses(ClassSums(Applied(_cells, only), Applied(apply_to_rows, formula), how))
    return OfClasses(ClassSums(_Terms(how, formula, only, skip), _quotient, how))


def _cells(only: Classes, classes: Classes, cells: Floats) -> Outcome[Floats]:
    return Success(cells * _chosen(only, classes)[:, np.newaxis])


def _chosen(only: Classes, classes: Classes) -> Mask:
    return recoded(np.arange(len(classes)), classes, only or classes) >= 0


@dataclass(frozen=True)
class _Terms:
    """For each class, its value times its weight in the average, and that weight."""

    how: How
    formula: Formula
    only: Classes
    skip: bool

    def __call__(self, classes: Classes, cells: Floats) -> Outcome[Floats]:
        weights = _chosen(self.only, classes) * (
            1.0 if self.how == "macro" else cells[:, 0] + cells[:, 2]
        )
        counted = np.flatnonzero(weights)

        def terms(values: Floats) -> Floats:
            each = np.zeros((len(classes), 2))
            each[counted] = np.column_stack([np.nan_to_num(values), ~np.isnan(values)])
            return each * weights[:, np.newaxis]

        return (
            self._values(cells[counted]).map(terms) if len(counted) else Success(cells[:, :2] * 0)
        )

    def _values(self, cells: Floats) -> Outcome[Floats]:
        """NaN stands for a class that is skipped."""
        if not self.skip:
            return apply_to_rows(self.formula, cells)
        scores = traverse(
            lambda row: apply_formula(self.formula, ConfusionMatrix(*row)), cells.tolist()
        )
        return scores.map(
            lambda each: np.array([np.nan if s.zero_over_zero else s.value for s in each])
        )


def _quotient(sums: Floats) -> Outcome[Floats]:
    return Success(sums[:, 0] / sums[:, 1])
