"""A decision tree as a value: a tuple of nodes, with the root first.

A branch names its children by position, so nothing recurses, even to compare or to pickle, and a
tree may be deeper than Python's stack.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from foldwise.support.arrays import Floats, Indices, Mask


@dataclass(frozen=True)
class Question:
    """Is this feature at most a threshold, or other than a category? `compare` says which."""

    feature: int
    compare: Callable[[Floats, float], Mask]
    value: float

    def divide(self, features: Floats, rows: Indices) -> tuple[Indices, Indices]:
        """The rows that answer yes, and those that answer no."""
        yes = self.compare(features[rows, self.feature], self.value)
        return rows[yes], rows[~yes]


@dataclass(frozen=True)
class Leaf:
    """Predict the class with this number."""

    choice: int


@dataclass(frozen=True)
class Branch:
    """Ask a question, and go on to the first child for yes and the second for no."""

    question: Question
    children: tuple[int, int]


Tree: TypeAlias = tuple[Leaf | Branch, ...]


def choices_for(tree: Tree, features: Floats) -> Indices:
    """The class number of each row, sending the rows down the tree together."""
    choices = np.empty(len(features), np.intp)
    pending: list[tuple[int, Indices]] = [(0, np.arange(len(features)))]
    while pending:
        position, rows = pending.pop()
        match tree[position]:
            case Leaf(choice):
                choices[rows] = choice
            case Branch(question, children):
                sides = zip(children, question.divide(features, rows), strict=True)
                pending += [side for side in sides if len(side[1])]
    return choices
