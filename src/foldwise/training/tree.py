"""A decision tree as a value: a leaf, or a branch and two trees.

Nothing here recurses, so a tree may be deeper than Python's stack.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from foldwise.support.arrays import Floats, Indices, Mask


@dataclass(frozen=True)
class Leaf:
    """Predict the class with this number."""

    choice: int


@dataclass(frozen=True)
class AtMost:
    """Is this feature at most this threshold?"""

    feature: int
    threshold: float

    def answers(self, values: Floats) -> Mask:
        return values <= self.threshold


@dataclass(frozen=True)
class OtherThan:
    """Is this feature any category but this one?"""

    feature: int
    category: int

    def answers(self, values: Floats) -> Mask:
        return np.not_equal(values, self.category)


Question: TypeAlias = AtMost | OtherThan


@dataclass(frozen=True, eq=False, repr=False)
class Branch:
    """Ask a question, and go on to one of two trees."""

    question: Question
    if_yes: Tree
    if_no: Tree

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Branch) and tuple(flattened(self)) == tuple(flattened(other))

    def __hash__(self) -> int:
        return hash(tuple(flattened(self)))

    def __repr__(self) -> str:
        return f"Branch({self.question}, ...)"

    def __reduce__(self) -> tuple[object, ...]:
        return assembled, (tuple(flattened(self)),)


Tree: TypeAlias = Leaf | Branch


def flattened(tree: Tree) -> Iterator[Leaf | Question]:
    """The nodes in pre-order: a question, its yes side, then its no side."""
    pending = [tree]
    while pending:
        match pending.pop():
            case Leaf() as leaf:
                yield leaf
            case Branch(question, if_yes, if_no):
                yield question
                pending += [if_no, if_yes]


def assembled(nodes: Iterable[Leaf | Question]) -> Tree:
    """The inverse of `flattened`."""
    built: list[Tree] = []
    for node in reversed(list(nodes)):
        built.append(node if isinstance(node, Leaf) else Branch(node, built.pop(), built.pop()))
    return built.pop()


def choices_for(tree: Tree, features: Floats) -> Indices:
    """The class number of each row, sending the rows down the tree together."""
    choices = np.empty(len(features), np.intp)
    pending: list[tuple[Tree, Indices]] = [(tree, np.arange(len(features)))]
    while pending:
        node, rows = pending.pop()
        match node:
            case Leaf(choice):
                choices[rows] = choice
            case Branch(question, if_yes, if_no):
                yes = question.answers(features[rows, question.feature])
                pending += [
                    side for side in ((if_yes, rows[yes]), (if_no, rows[~yes])) if len(side[1])
                ]
    return choices
