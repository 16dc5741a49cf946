"""The net benefit of a model at each threshold, beside that of treating all."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column, Number
from foldwise.columns.encoding import encode
from foldwise.columns.numbers import read_numbers
from foldwise.inference.checks import valid_level
from foldwise.inference.sampling import Sampling
from foldwise.metrics.core.summary import read_whole
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.scores.net_benefit import benefit, benefit_bounds, read_cut
from foldwise.metrics.scores.readers import Marked, are_probabilities, marked_for
from foldwise.problems import EmptyInput, TooLarge
from foldwise.reports.curves.bands import Point, sampling_for, totals_in_bins
from foldwise.results import Outcome, ensure, traverse
from foldwise.support.arrays import Floats, read_only
from foldwise.support.precision import at_precision_of
from foldwise.support.records import Applied, ArrayRecord

T = TypeVar("T")


_PERCENTAGES = tuple(percent / 100 for percent in range(1, 100))
_MOST_THRESHOLDS = 10_000


@dataclass(frozen=True, eq=False)
class DecisionCurve(ArrayRecord):
    """The model's net benefit at each threshold, and that of treating all. Treating none has 0.

    `lows` and `highs` are the ends of the interval of each of the model's net benefits.
    """

    thresholds: Floats
    net_benefits: Floats
    treat_all: Floats
    lows: Floats | None = None
    highs: Floats | None = None


def decision_curve(
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    thresholds: Column[float] | None = None,
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
    level: float = 0.95,
) -> Outcome[DecisionCurve]:
    """`net_benefit` at each of `thresholds`, by default every whole percentage from 1 to 99.

    A model is worth using at the thresholds where it beats both treating all and treating none.
    Each point has the interval that `confidence_interval` gives it, at this `level` and with any
    `groups`.

    >>> curve = fw.decision_curve([1, 0], [0.9, 0.1], positive=1, thresholds=[0.2, 0.5]).unwrap()
    >>> curve.net_benefits.tolist(), curve.treat_all.tolist()
    ([0.5, 0.5], [0.375, 0.0])
    """
    read, advice = marked_for(positive).requiring(are_probabilities), "ask for fewer"
    return Result.do(
        _curve(np.array(cuts, np.float64), rows, sampling, confidence)
        for confidence in valid_level(level)
        for given in read_numbers("thresholds", _PERCENTAGES if thresholds is None else thresholds)
        for _ in ensure(len(given), EmptyInput("thresholds"))
        for _ in ensure(
            len(given) <= _MOST_THRESHOLDS,
            TooLarge("thresholds", len(given), _MOST_THRESHOLDS, advice),
        )
        for cuts in traverse(Applied(read_cut, "thresholds"), given.tolist())
        for rows in read_whole(read, actual, scores, weights)
        for sampling in sampling_for(rows, actual, groups)
    )


def _curve(cuts: Floats, rows: Marked, sampling: Sampling, level: float) -> DecisionCurve:
    """The thresholds cut the scores into bins, and each flags all the bins above it."""
    ranks, edges = encode(at_precision_of(rows.predicted, cuts))
    place = np.searchsorted(edges, rows.predicted, "right")
    totals = totals_in_bins(rows, place, len(edges) + 1)
    # Summing from both ends keeps an empty cell exactly 0.
    above, below = np.cumsum(totals[::-1], axis=0)[::-1], np.cumsum(totals, axis=0)
    is_negative, census = ~rows.actual, sampling.census((rows.actual, ~rows.actual))
    everyone = ConfusionMatrix(above.item(0, 0, 0), above.item(0, 0, 1), 0, 0)

    def at(cut: float, rank: int) -> tuple[float, ...]:
        cells = np.hstack([above[rank + 1], below[rank]])
        point = Point(Applied(benefit, cut), benefit_bounds(cut), cells)
        ends = point.ends(level, sampling, census, lambda: 2 * (place <= rank) + is_negative)
        return cut, point.value, benefit(cut, everyone), *ends

    return DecisionCurve(*map(read_only, np.array(list(map(at, cuts.tolist(), ranks))).T))
