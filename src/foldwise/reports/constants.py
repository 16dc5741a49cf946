"""The constant that a metric scores best, found by asking the metric itself.

No one constant will do. Squared error wants the mean, the pinball loss a quantile, accuracy the
commonest class, and F1 the positive one.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

import numpy as np

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.labels import Labels, recoded
from foldwise.columns.rows import take_rows
from foldwise.support.arrays import Floats, widened
from foldwise.support.tables import figure, label_text
from foldwise.training.baselines import centre

_MOST_LABELS, _MOST_SEARCHED = 20, 10
_DECILES = np.linspace(0, 1, 11)


@dataclass(frozen=True)
class Constant:
    """`column` makes so many rows of it, and `words` complete "predicting ... for every row"."""

    words: str
    column: Callable[[int], object]
    is_label: bool = False


Loss: TypeAlias = Callable[[Constant], float]
"""Lower is better, and it is infinite for a constant that the metric refuses."""


def labels_of(
    given: object, truth: Labels[object], weights: Floats | None, positive: object
) -> list[Constant]:
    """The commonest classes and the positive one, in the container of the `given` truth."""
    codes, names = truth.observed()
    commonest = np.argsort(-np.bincount(codes, weights), kind="stable")[:_MOST_LABELS]
    named = () if positive is None else codes[truth.matches(positive)][:1]

    def always(code: int) -> Constant:
        one = take_rows(given, np.array([np.argmax(codes == code)]))
        words = f"“{label_text(names[code])}”"
        return Constant(words, lambda rows: take_rows(one, np.zeros(rows, np.intp)), is_label=True)

    return list(map(always, dict.fromkeys([*commonest, *named])))


def shares_of(truth: Labels[object], weights: Floats | None, like: ClassScores[object]) -> Constant:
    """Each class's share as its score, and the commonest class as the label."""
    kind = Probabilities if isinstance(like, Probabilities) else ClassScores
    codes = recoded(*truth.coded(), like.classes) + 1  # 0 is for a class with no scores.
    sizes = np.bincount(codes, weights, len(like.classes) + 1)[1:]

    def column(rows: int) -> object:
        shares = np.broadcast_to(sizes / (sizes.sum() or 1), (rows, len(sizes)))
        return kind(Labels(np.full(rows, sizes.argmax()), like.classes), like.classes, shares)

    return Constant("the shares of the classes", column)


def chances_of(is_positive: Floats, weights: Floats | None) -> list[Constant]:
    """The share of positives, which every proper scoring rule wants, and the two certainties."""
    share = number(float(np.average(is_positive, weights=weights)))
    return [replace(share, words="the share of positives"), number(0.0), number(1.0)]


def best_of(candidates: Sequence[Constant], loss: Loss) -> Constant:
    """The first of those that only rounding keeps from being the best."""
    return candidates[_least(list(map(loss, candidates)))]


def number(value: float | Floats) -> Constant:
    """One number, or a row of them."""
    words = figure(float(value)) if np.ndim(value) == 0 else "the same numbers"
    return Constant(words, lambda rows: np.full((rows, *np.shape(value)), value))


def best_numbers(values: Floats, weights: Floats | None, width: int | None, loss: Loss) -> Constant:
    """For `values` with a column for each output. `width` is that of a matrix of predictions.

    A matrix for one output holds an interval, quantiles or draws, and starts as even quantiles.
    """
    if width is None:
        return number(_best_number(values[:, 0], weights, lambda it: loss(number(it))))
    is_spread = values.shape[1] == 1
    levels = (np.arange(width) + 0.5) / width
    row = widened(np.quantile(values, levels) if is_spread else centre(values, weights))

    def with_one(place: int, value: float) -> float:
        return loss(number(np.where(np.arange(width) == place, value, row)))

    for place in range(width if width <= _MOST_SEARCHED else 0):
        own = values[:, 0 if is_spread else place]
        row[place] = _best_number(own, weights, partial(with_one, place))
    return number(row)


@np.errstate(all="ignore")
def _best_number(values: Floats, weights: Floats | None, loss: Callable[[float], float]) -> float:
    """The mean, unless Brent's search about the best decile finds better, or a value beside it."""
    from scipy.optimize import minimize_scalar  # It is slow to import.

    deciles = np.unique(np.quantile(values, _DECILES, method="inverted_cdf"))
    place = _least(list(map(loss, deciles)))
    low, high = deciles[max(place - 1, 0)], deciles[min(place + 1, len(deciles) - 1)]

    def candidates() -> Iterator[float]:
        yield from (float(centre(values, weights)), deciles[place])
        if 0 < high - low < math.inf:
            search = minimize_scalar(lambda at: loss(low + at * (high - low)), bounds=(0, 1))
            found = low + search.x * (high - low)
            yield from (values[np.abs(values - found).argmin()], found)

    tried = list(candidates())
    return float(tried[_least(list(map(loss, tried)))])


def _least(losses: Sequence[float]) -> int:
    least = min(losses)
    return next(at for at, each in enumerate(losses) if math.isclose(each, least, rel_tol=1e-12))
