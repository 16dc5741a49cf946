"""Lists of numbers, one a query, and the matrices that formulas see them as."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldwise.metrics.core.ragged import of_like_size
from foldwise.support.arrays import Floats, Indices, Mask, Numbers, widened


@dataclass(frozen=True, eq=False)
class Lists:
    """Query `i` has `values[starts[i] : starts[i + 1]]`."""

    starts: Indices
    values: Numbers

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Indices:
        return np.diff(self.starts)

    def where(self, kept: Mask) -> Lists:
        """The same queries, with only some of their values."""
        positions = np.flatnonzero(kept)
        return Lists(np.searchsorted(positions, self.starts), self.values.take(positions))

    def matrix(self, queries: Indices, filler: float) -> Floats:
        """A row for each of some ascending queries. The shorter lists end in `filler`."""
        firsts, ends = self.starts[queries], self.starts[queries + 1]
        width = (ends - firsts).max()
        if ends[-1] - firsts[0] == width * len(queries) == (ends - firsts).sum():
            return widened(self.values[firsts[0] : ends[-1]]).reshape(len(queries), width)
        positions = firsts[:, np.newaxis] + np.arange(width)
        listed = positions < ends[:, np.newaxis]
        return np.where(listed, widened(self.values.take(positions, mode="clip")), filler)


@dataclass(frozen=True, eq=False)
class Queries:
    """The grades of all that was `judged`, and the `scores` and `grades` of what was returned.

    If the run `skips` items that are not relevant, a score is minus the first place of its tie.
    """

    judged: Lists
    scores: Lists
    grades: Lists
    skips: bool


def lists_of(matrix: Numbers) -> Lists:
    """The rows of a matrix."""
    return Lists(np.arange(len(matrix) + 1) * matrix.shape[1], matrix.ravel())


def for_each(lists: Lists, formula: Callable[[Indices], Numbers]) -> Floats:
    """A value for each query, from a formula that takes several at a time. An empty list has 0."""
    values = np.zeros(len(lists))
    for queries in of_like_size(lists.sizes):
        values[queries] = formula(queries)
    return values
