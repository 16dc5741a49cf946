"""Growing a decision tree by Gini impurity."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np
from returns.result import Result

from foldwise.columns.column import Column
from foldwise.columns.labels import Labels
from foldwise.columns.matrices import read_matrix
from foldwise.columns.read_labels import read_labels
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, Indices, widened
from foldwise.support.options import whole_number
from foldwise.training.features import Layout, layout_of
from foldwise.training.fitting import fit_weights
from foldwise.training.quick_one_hot import category_purities
from foldwise.training.tree import Branch, Leaf, Question, Tree, choices_for
from foldwise.training.types import ColumnTrainer, Predictor, RowContext

T = TypeVar("T")

# Splits whose purity differs by rounding alone are tied, and the first of them wins.
_TIED = 1e-12


@dataclass(frozen=True)
class _FittedTree(Generic[T]):
    tree: Tree
    classes: tuple[T, ...]
    layout: Layout

    def __call__(self, x: object, /) -> Outcome[Column[T]]:
        return self.layout.read(x).map(
            lambda rows: Labels(choices_for(self.tree, rows), self.classes)
        )


@dataclass(frozen=True)
class TreeTrainer:
    """The columns at the `categorical` positions count as one-hot tables: see `quick_one_hot`."""

    max_depth: int | None
    categorical: frozenset[int] = frozenset()

    def __call__(
        self, x: object, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[object, Column[T]]]:
        limit = self.max_depth
        return Result.do(
            _FittedTree(
                tuple(_grow(widened(features.values), codes, weights, depth, self.categorical)),
                classes,
                layout_of(features),
            )
            for depth in (OK if limit is None else whole_number("max_depth", limit, least=0))
            for weights in fit_weights(x, y, context)
            for features in read_matrix("x", x)
            for codes, classes in read_labels("y", y).map(lambda labels: labels.observed())
        )


def decision_tree(*, max_depth: int | None) -> ColumnTrainer:
    """A trainer of labels: a Gini tree, with thresholds midway between neighbouring values.

    `None` grows it until its leaves are pure. Ties go to the first feature, the lowest threshold
    and the lowest label. It fails on a gap or a word in the features.

    >>> predictor = fw.decision_tree(max_depth=1)([[1], [2], [8]], ["low", "low", "high"]).unwrap()
    >>> list(predictor([[4], [6]]).unwrap())
    ['low', 'high']
    """
    return TreeTrainer(max_depth)


def _grow(
    features: Floats,
    codes: Indices,
    weights: Floats | None,
    max_depth: int | None,
    categorical: frozenset[int],
) -> Iterator[Leaf | Branch]:
    """The nodes, level by level."""
    features = np.asfortranarray(features)  # They are read a column at a time.
    mass = np.ones(len(codes)) if weights is None else weights / weights.max()
    pending, nodes = deque([(np.flatnonzero(mass), 0)]), 1
    while pending:
        rows, depth = pending.popleft()
        present, local = np.unique(codes[rows], return_inverse=True)
        settled = depth == max_depth or len(present) == 1
        columns = (column.take(rows) for column in features.T)
        question = None if settled else _best_question(columns, local, mass[rows], categorical)
        if question is None:
            yield Leaf(int(present[np.bincount(local, mass[rows]).argmax()]))
        else:
            yield Branch(question, (nodes, nodes + 1))
            pending += [(side, depth + 1) for side in question.divide(features, rows)]
            nodes += 2


def _best_question(
    columns: Iterable[Floats], codes: Indices, mass: Floats, categorical: frozenset[int]
) -> Question | None:
    """The question that leaves the two sides purest, if any separates the rows."""
    best, purest = None, 0.0
    for feature, values in enumerate(columns):
        if feature in categorical:
            purity, category = _first_best(category_purities(values, codes, mass))
            question = Question(feature, np.not_equal, category)
        else:
            purity, threshold = _best_threshold(values, codes, mass)
            question = Question(feature, np.less_equal, threshold)
        if purity > purest * (1 + _TIED):
            best, purest = question, purity
    return best


def _best_threshold(values: Floats, codes: Indices, mass: Floats) -> tuple[float, float]:
    order = np.argsort(values)
    ranked, codes, mass = values[order], codes[order], mass[order]
    left, right = _purity(codes, mass), _purity(codes[::-1], mass[::-1])[::-1]
    purity, cut = _first_best(np.where(ranked[1:] > ranked[:-1], left[:-1] + right[1:], 0))
    return purity, _between(float(ranked[cut]), float(ranked[cut + 1]))


def _first_best(purities: Floats) -> tuple[float, int]:
    purest = float(purities.max())
    return purest, int(np.argmax(purities >= purest * (1 - _TIED)))


def _purity(codes: Indices, mass: Floats) -> Floats:
    """For each prefix, its mass times (1 - Gini), in time that does not grow with the classes.

    A row of mass m, whose class already had c, adds m (2c + m) to the sum of squared masses.
    """
    by_class = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    totals = np.bincount(codes, mass)
    before = np.empty_like(mass)
    before[by_class] = np.cumsum(mass[by_class]) - mass[by_class]
    before -= (np.cumsum(totals) - totals)[codes]
    return np.cumsum(mass * (2 * before + mass)) / np.cumsum(mass)


def _between(low: float, high: float) -> float:
    """The midpoint of adjacent floats may round up, and would then separate nothing."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low
