"""The threshold that does best, and what to expect of it on rows that it was not chosen on."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import reduce
from operator import add
from typing import TypeVar

import numpy as np
from returns.result import Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column, Number
from foldwise.columns.encoding import encode
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows
from foldwise.metrics.core.summary import read_whole
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import Formula, apply_formula, apply_to_each
from foldwise.metrics.scores.counts import cells_by_threshold, count_scores
from foldwise.metrics.scores.readers import Marked, marked_for
from foldwise.metrics.scores.thresholds import count_at
from foldwise.results import OK, Outcome, traverse
from foldwise.support.arrays import Floats, Indices
from foldwise.support.options import Goal

T = TypeVar("T")

_FOLDS = 5
# With so many rows of each class, half of them choose as well as all, and two folds cost less.
_PLENTY = 5_000


@dataclass(frozen=True)
class OperatingPoint:
    """A threshold, with a formula's value and the matrix there. `None` flags nothing.

    The `value` flatters a threshold that was chosen on these rows, and `held_out` does not.
    """

    threshold: float | None
    value: float
    matrix: ConfusionMatrix
    held_out: float | None = field(default=None, compare=False)


def best_threshold(
    formula: Formula,
    actual: Column[T],
    scores: Column[Number],
    *,
    positive: T,
    goal: Goal | None = None,
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
) -> Outcome[OperatingPoint]:
    """The threshold at which a formula is best; the highest, if several are.

    `goal` may be left out if the formula declares one, as the built-in ones do. Expect `held_out`
    on new rows, and not `value`. It counts each of five folds at the threshold that the others
    chose, and keeps any `groups` whole. It is `None` with under five rows of a class or five
    groups, and if the formula fails on some folds.

    >>> scores = [0.9, 0.7, 0.6, 0.2]
    >>> best = fw.best_threshold(fw.f1_score, [1, 0, 1, 0], scores, positive=1)
    >>> best.unwrap().threshold, best.unwrap().value
    (0.6, 0.8)
    """
    return Result.do(
        replace(best, held_out=_held_out(formula, sign, rows, codes))
        for sign in traits_of(formula).sign(goal)
        for rows in read_whole(marked_for(positive), actual, scores, weights)
        for codes in (OK if groups is None else _groups_of(rows, actual, groups))
        for best in _best(formula, sign, rows)
    )


@np.errstate(all="ignore")
def _best(formula: Formula, sign: int, rows: Marked) -> Outcome[OperatingPoint]:
    counts = count_scores(rows)
    cells = cells_by_threshold(counts)

    def best(values: Floats) -> OperatingPoint:
        place = int(np.argmax(sign * values))
        matrix = ConfusionMatrix(*(each.item(place) for each in cells))
        threshold = counts.thresholds.item(place - 1) if place else None
        return OperatingPoint(threshold, values.item(place), matrix)

    return apply_to_each(formula, cells).map(best)


def _held_out(formula: Formula, sign: int, rows: Marked, groups: Indices | None) -> float | None:
    """The formula on the sum of the folds' matrices, each at the threshold that the rest chose."""
    rarer = min(np.count_nonzero(rows.actual), np.count_nonzero(~rows.actual))
    if rarer < _FOLDS or (groups is not None and groups.max() + 1 < _FOLDS):
        return None
    count = 2 if rarer >= _PLENTY and groups is None else _FOLDS
    folds = _shuffled(rows, groups) % count

    def tested(fold: int) -> Outcome[ConfusionMatrix]:
        train, test = (rows.take(np.flatnonzero(each)) for each in (folds != fold, folds == fold))
        return _best(formula, sign, train).map(lambda best: count_at(best.threshold, test))

    return Result.do(
        score.value
        for matrices in traverse(tested, range(count))
        for score in apply_formula(formula, reduce(add, matrices))
    ).value_or(None)


def _shuffled(rows: Marked, groups: Indices | None) -> Indices:
    """Each row's place in a fixed shuffle of its class, or its group's in one of the groups.

    The rows are first sorted, so that their order does not matter. Dealing them in that order
    would make each fold a copy of the rest, which flatters as much as before.
    """
    generator = np.random.RandomState(0)
    if groups is not None:
        return generator.permutation(int(groups.max()) + 1).take(groups)
    # Complex numbers sort by their real part, and then by their imaginary one.
    keys = rows.predicted if rows.weights is None else rows.predicted + 1j * rows.weights
    places = np.empty(len(rows), np.intp)
    for members in map(np.flatnonzero, (rows.actual, ~rows.actual)):
        places[members.take(keys.take(members).argsort())] = generator.permutation(len(members))
    return places


def _groups_of(rows: Marked, actual: object, groups: object) -> Outcome[Indices]:
    """The group of each row that has some weight, numbered in the order of their labels."""
    return Result.do(
        encode(codes if rows._positions is None else codes.take(rows._positions))[0]
        for labels in read_labels("groups", groups)
        for length in count_rows("actual", actual)
        for _ in same_length(actual=length, groups=len(labels))
        for _ in same_order(actual=actual, groups=groups)
        for codes in Success(labels.observed()[0])
    )
