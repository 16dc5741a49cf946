"""Metrics of predicted labels that need no more than one positive label."""

from __future__ import annotations

from typing import TypeVar, overload

from foldwise.columns.column import Number
from foldwise.columns.labels import agreement
from foldwise.metrics.core.definition import define_metric, definition
from foldwise.metrics.core.means import mean_of_rows, values_of
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import LABELS
from foldwise.metrics.core.shapes import OfCells, Shape, Share
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import UNIT, traits_of
from foldwise.metrics.labels.confusion import Flags, binary_counts, cell_of_each
from foldwise.metrics.labels.formulas import Formula, apply_formula, apply_to_rows
from foldwise.support.records import Applied

T = TypeVar("T")


@define_metric(
    mean_of_rows(LABELS, agreement, UNIT),
    goal="maximise",
    bounds=UNIT,
    shape=Share(Applied(values_of, agreement)),
)
def accuracy(right: Mean) -> float:
    """The share of rows whose label was predicted exactly.

    >>> fw.accuracy(["a", "b", "c", "c"], ["a", "b", "c", "a"])
    <Success: 0.75>
    """
    return min(right.total / right.weight, 1.0)  # Weights that are summed twice may round apart.


# Without the first two, pyright widens T to `int | str` and misses positive="1" on int labels.
# They overlap the third on purpose, hence the ignores.
@overload
def classification_metric(formula: Formula, *, positive: str) -> SummaryMetric[str]: ...  # type: ignore[overload-overlap]
@overload
def classification_metric(formula: Formula, *, positive: int) -> SummaryMetric[Number]: ...  # type: ignore[overload-overlap]
@overload
def classification_metric(formula: Formula, *, positive: T) -> SummaryMetric[T]: ...
def classification_metric(formula: Formula, *, positive: object) -> SummaryMetric[object]:
    """A formula on the confusion matrix, ours or yours, as a metric on columns of labels.

    >>> fw.classification_metric(fw.recall, positive="y")(["y", "y", "n"], ["y", "n", "n"])
    <Success: 0.5>
    """
    shape: Shape[Flags] = OfCells(cell_of_each, Applied(apply_to_rows, formula))
    last_step, traits = Applied(apply_formula, formula), traits_of(formula)
    return definition(name_of(formula), binary_counts(positive), last_step, traits, shape)
