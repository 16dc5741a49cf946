"""Metrics of predicted labels that need no more than one positive label."""

from __future__ import annotations

from typing import TypeVar, overload

from foldwise.columns.column import Number
from foldwise.columns.labels import Labels, agreement
from foldwise.metrics.core.define import label_metric
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.readers import LABELS
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.tallies import Proportion
from foldwise.metrics.labels.confusion import binary_counts
from foldwise.metrics.labels.formulas import Formula, OfMatrix

T = TypeVar("T")


def _count_agreement(sample: Sample[Labels[object], Labels[object]]) -> Proportion:
    right = sample.total_weight(agreement(sample.actual, sample.predicted))
    return Proportion(right, sample.total_weight())


@label_metric(Summariser(LABELS, _count_agreement))
def accuracy(right: Proportion) -> float:
    """The share of rows whose label was predicted exactly.

    >>> fw.accuracy(["a", "b", "c", "c"], ["a", "b", "c", "a"])
    <Success: 0.75>
    """
    return min(right.value, 1.0)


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
    return Measure(name_of(formula), binary_counts(positive), OfMatrix(formula))
