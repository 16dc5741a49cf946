"""Decorators that turn a formula on a summary into a metric on columns."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column, Number
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.finite import Verdict
from foldwise.metrics.core.names import named_after
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.metrics.core.summary import Summariser, Tally

T = TypeVar("T")
P = TypeVar("P")

LabelMetric = SummaryMetric[object, Column[object]]
NumberMetric = SummaryMetric[Number, Column[Number]]
ScoresMetric = SummaryMetric[object, ClassScores[object]]
ProbabilitiesMetric = SummaryMetric[object, Probabilities[object]]


class Definer(Generic[T, P]):
    """Defines metrics whose truth is a column of `T` and whose prediction is a `P`."""

    def __call__(
        self, summariser: Summariser[Tally]
    ) -> Callable[[Callable[[Tally], Verdict]], SummaryMetric[T, P]]:
        def define(formula: Callable[[Tally], Verdict]) -> SummaryMetric[T, P]:
            return named_after(formula, Measure(formula.__name__, summariser, formula))

        return define


label_metric = Definer[object, Column[object]]()
number_metric = Definer[Number, Column[Number]]()
scores_metric = Definer[object, ClassScores[object]]()
probabilities_metric = Definer[object, Probabilities[object]]()
