"""Whether acting on a model's probabilities does more good than harm, after Vickers and Elkin."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.columns.numbers import at_least, read_numbers
from foldwise.metrics.core.influence import Influence
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.summary import read_whole
from foldwise.metrics.core.traits import Traits
from foldwise.metrics.labels.cell_influence import cell_influence
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.scores.readers import Marked, are_probabilities, marked_for
from foldwise.metrics.scores.score_function import (
    BuiltInScoreFunction,
    or_refusing_scores,
    score_function,
)
from foldwise.metrics.scores.thresholds import count_at
from foldwise.problems import EmptyInput, TooLarge
from foldwise.results import Outcome, ensure, traverse
from foldwise.support.arrays import Floats, read_only
from foldwise.support.options import real_number
from foldwise.support.records import Applied, ArrayRecord

T = TypeVar("T")

_PERCENTAGES = tuple(percent / 100 for percent in range(1, 100))
_MOST_THRESHOLDS = 10_000


@dataclass(frozen=True, eq=False)
class DecisionCurve(ArrayRecord):
    """The model's net benefit at each threshold, and that of treating all. Treating none has 0."""

    thresholds: Floats
    net_benefits: Floats
    treat_all: Floats


@recorded
def net_benefit(*, threshold: float) -> BuiltInScoreFunction:
    """The gain a row from treating those whose probability is `threshold` or more.

    It is (TP - FP * t / (1 - t)) / rows: the odds of the threshold t say how much a needless
    treatment costs against a needed one. It fails on a score outside 0 to 1.

    >>> fw.net_benefit(threshold=0.2)([1, 1, 0, 0], [0.9, 0.3, 0.4, 0.1], positive=1)
    <Success: 0.4375>
    """

    def at(cut: float) -> BuiltInScoreFunction:
        benefit = Applied(_benefit, cut)
        count, shape = Applied(count_at, cut), Smooth(Applied(_influence, cut))
        traits = Traits("maximise", (-cut / (1 - cut), 1.0))
        define = score_function(count, shape, traits, needs="probabilities", name="net_benefit")
        return define(benefit)

    return or_refusing_scores(_read_cut("threshold", threshold).map(at))


def decision_curve(
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    thresholds: Column[float] | None = None,
    weights: Column[float] | None = None,
) -> Outcome[DecisionCurve]:
    """`net_benefit` at each of `thresholds`, by default every whole percentage from 1 to 99.

    A model is worth using at the thresholds where it beats both treating all and treating none.

    >>> curve = fw.decision_curve([1, 0], [0.9, 0.1], positive=1, thresholds=[0.2, 0.5]).unwrap()
    >>> curve.net_benefits.tolist(), curve.treat_all.tolist()
    ([0.5, 0.5], [0.375, 0.0])
    """

    def curve(cuts: tuple[float, ...], rows: Marked) -> DecisionCurve:
        everyone = count_at(0, rows)
        points = [
            (cut, _benefit(cut, count_at(cut, rows)), _benefit(cut, everyone)) for cut in cuts
        ]
        return DecisionCurve(*map(read_only, np.array(points).T))

    read, advice = marked_for(positive).requiring(are_probabilities), "ask for fewer"
    return Result.do(
        curve(cuts, rows)
        for given in read_numbers("thresholds", _PERCENTAGES if thresholds is None else thresholds)
        for _ in ensure(len(given), EmptyInput("thresholds"))
        for _ in ensure(
            len(given) <= _MOST_THRESHOLDS,
            TooLarge("thresholds", len(given), _MOST_THRESHOLDS, advice),
        )
        for cuts in traverse(Applied(_read_cut, "thresholds"), given.tolist())
        for rows in read_whole(read, actual, scores, weights)
    )


def _benefit(cut: float, matrix: ConfusionMatrix) -> float:
    return (matrix.true_positive - matrix.false_positive * cut / (1 - cut)) / matrix.total


def _influence(cut: float, rows: Marked, matrix: ConfusionMatrix, value: float) -> Influence | None:
    flags, benefit = (
        rows.holding(rows.actual, at_least(rows.predicted, cut)),
        Applied(_benefit, cut),
    )
    return cell_influence((benefit, benefit), flags, matrix, value)


def _read_cut(argument: str, threshold: float) -> Outcome[float]:
    return real_number(argument, threshold, "0 or more and below 1", lambda cut: 0 <= cut < 1)
