"""Metrics of predicted labels that need no more than one positive label."""

from __future__ import annotations

from typing import Literal, TypeVar, overload

from foldwise.columns.column import Number
from foldwise.columns.labels import agreement
from foldwise.metrics.core.definition import define_metric, definition, or_refusing
from foldwise.metrics.core.means import mean_of_rows
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.ratios import read_choice
from foldwise.metrics.core.readers import LABELS
from foldwise.metrics.core.recipes import built_in, recorded
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.core.traits import UNIT, traits_of
from foldwise.metrics.labels.cell_influence import cell_influence, cell_kinds
from foldwise.metrics.labels.confusion import binary_counts
from foldwise.metrics.labels.formulas import Formula, apply_formula, counting_as
from foldwise.support.records import Applied

T = TypeVar("T")


@built_in
@define_metric(
    mean_of_rows(LABELS, agreement, UNIT),
    goal="maximise",
    bounds=UNIT,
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
def classification_metric(  # type: ignore[overload-overlap]
    formula: Formula, *, positive: str, if_zero_over_zero: Literal[0, 1] = 0
) -> SummaryMetric[str]: ...
@overload
def classification_metric(  # type: ignore[overload-overlap]
    formula: Formula, *, positive: int, if_zero_over_zero: Literal[0, 1] = 0
) -> SummaryMetric[Number]: ...
@overload
def classification_metric(
    formula: Formula, *, positive: T, if_zero_over_zero: Literal[0, 1] = 0
) -> SummaryMetric[T]: ...
@recorded
def classification_metric(
    formula: Formula, *, positive: object, if_zero_over_zero: Literal[0, 1] = 0
) -> SummaryMetric[object]:
    """A formula on the confusion matrix, ours or yours, as a metric on columns of labels.

    A rate of 0/0 counts as 0 and is marked, unless you choose 1.

    >>> fw.classification_metric(fw.recall, positive="y")(["y", "y", "n"], ["y", "n", "n"])
    <Success: 0.5>
    """

    def made(_: None) -> SummaryMetric[object]:
        chosen = counting_as(if_zero_over_zero, formula)
        shape, kinds = (
            Smooth(Applied(cell_influence, (formula, chosen))),
            Applied(cell_kinds, chosen),
        )
        last_step, traits = Applied(apply_formula, chosen), traits_of(formula)
        return definition(
            name_of(formula), binary_counts(positive), last_step, traits, shape, kinds
        )

    return or_refusing(read_choice(if_zero_over_zero, may_skip=False).map(made))
