"""An average over classes, restated as sums. Its interval can then leave out a row at no cost."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from returns.result import Success

from foldwise.columns.labels import recoded
from foldwise.metrics.core.shapes import ClassSums, OfClasses
from foldwise.metrics.labels.formulas import Formula, apply_to_rows, scores_of
from foldwise.metrics.labels.readers import Classes
from foldwise.results import Outcome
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
        sizes = 1.0 if self.how == "macro" else cells[:, 0] + cells[:, 2]
        weights = _chosen(self.only, classes) * sizes
        counted = np.flatnonzero(weights)

        def terms(scores: tuple[Floats, Mask]) -> Floats:
            (values, marked), each = scores, np.zeros((len(classes), 2))
            kept = weights[counted] * ~(marked & self.skip)
            each[counted] = np.column_stack([values * kept, kept])
            return each

        return scores_of(self.formula, cells[counted]).map(terms)


def _quotient(sums: Floats) -> Outcome[Floats]:
    return Success(sums[:, 0] / sums[:, 1])
