"""Items in order of score, with their ties.

Each order of tied items is as likely as any other. So a place in the ranking holds no one item,
but any of those that tie there, and formulas ask what a place holds on average.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldwise.support.arrays import Floats, Indices, Numbers


@dataclass(frozen=True, eq=False)
class Ranking:
    """Matrices with a row for each query and a column for each place, down to `depth`.

    `grades` goes on past that to the end of a tie. `firsts` are the flat positions in it at which
    ties begin; an item that ties with no other is a tie of one. A run may leave out items that
    are not relevant, and then `skipped` says how many of those stand above each place.
    """

    grades: Floats
    firsts: Indices
    depth: int
    skipped: Numbers | int = 0

    @cached_property
    def ranks(self) -> Numbers:
        """The rank of each place, from 1."""
        return np.arange(1, self.depth + 1) + self.skipped

    @cached_property
    def tied(self) -> Numbers:
        """How many items are in the tie at each place."""
        return self._at_each_place(self._sizes)

    @cached_property
    def tied_relevant(self) -> Numbers:
        """How many of those are relevant."""
        return self.tied_total(self.grades > 0)

    @cached_property
    def above(self) -> Numbers:
        """How many items score higher than the tie."""
        return self._at_each_place(self.firsts % self.grades.shape[1]) + self.skipped

    @cached_property
    def above_relevant(self) -> Numbers:
        """How many of those are relevant."""
        relevant = self.grades > 0
        return self._at_each_place((relevant.cumsum(axis=1) - relevant).take(self.firsts))

    @property
    def chance(self) -> Floats:
        """The chance that each place holds a relevant item."""
        return np.divide(self.tied_relevant, self.tied)

    @property
    def earlier(self) -> Numbers:
        """How many places of its own tie come before each place."""
        before: Numbers = self.ranks - 1 - self.above
        return before

    def tied_total(self, values: Numbers) -> Numbers:
        """The sum over each place's tie of values that go with `grades`."""
        return self._at_each_place(np.add.reduceat(values.ravel(), self.firsts, dtype=np.float64))

    @cached_property
    def _sizes(self) -> Indices:
        return np.diff(self.firsts, append=self.grades.size)

    def _at_each_place(self, of_ties: Numbers) -> Numbers:
        return np.repeat(of_ties, self._sizes).reshape(self.grades.shape)[:, : self.depth]


def ranked(scores: Floats, grades: Floats, k: int | None, *, skips: bool) -> Ranking:
    """The first `k` places, or all, of each row of `scores`."""
    order = np.argsort(-scores, axis=1)
    order += np.arange(0, scores.size, scores.shape[1])[:, np.newaxis]
    depth = min(k or scores.shape[1], scores.shape[1])
    width = np.count_nonzero(scores >= scores.take(order[:, depth - 1 : depth]), axis=1).max()
    falling = scores.take(order[:, :width])
    begins = np.ones(falling.shape, bool)
    begins[:, 1:] = falling[:, 1:] != falling[:, :-1]
    listed = Ranking(grades.take(order[:, :width]), np.flatnonzero(begins), depth)
    if not skips:
        return listed
    skipped = -falling[:, :depth] - 1 - listed.above
    return replace(listed, skipped=np.where(np.isfinite(skipped), skipped, 0))
