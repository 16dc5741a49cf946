"""The caller's choice of what a rate of 0/0 counts as."""

from __future__ import annotations

from dataclasses import dataclass

from foldwise.metrics.core.ratios import IfZeroOverZero
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula
from foldwise.results import Outcome
from foldwise.support.records import Applied


def counting_as(choice: IfZeroOverZero, formula: Formula) -> Formula:
    """The formula, with each 0/0 in it counted as 1 if that is the choice. It is then unmarked."""
    return Applied(_with_ones, formula) if choice == 1 else formula


@dataclass(frozen=True)
class _Forgiving(ConfusionMatrix):
    """Divides as `inner` does, which may be many matrices at once, but never by 0."""

    inner: ConfusionMatrix

    def ratio(self, part: float, whole: float) -> float:
        return self.inner.ratio(part * (whole != 0) + (whole == 0), whole + (whole == 0))


def _with_ones(formula: Formula, matrix: ConfusionMatrix) -> float | Outcome[float]:
    return formula(_Forgiving(*matrix.cells, matrix))
