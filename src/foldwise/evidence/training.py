"""How the models were trained, and what their folds show of the rows."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from foldwise.columns.times import read_times, time_ranks
from foldwise.splits.folds import Folds, Memory
from foldwise.support.arrays import Array, Indices
from foldwise.support.records import Caching
from foldwise.training.types import RowContext


@dataclass(frozen=True, eq=False)
class Training(Caching):
    """The folds, with the rows that each `tests` and the `sizes` of their training sets."""

    folds: Folds
    tests: tuple[Indices, ...]
    sizes: tuple[int, ...]

    @cached_property
    def tested(self) -> Indices:
        return self.tests[0] if len(self.tests) == 1 else np.concatenate(self.tests)

    def train(self, number: int) -> Indices:
        return self.folds[number].train

    def memory(self, context: RowContext | None) -> Memory:
        """What the folds remember, or else what their rows and the context show, whoever made them.

        In folds that follow time, the groups are the very series to forecast, and no sample of
        others.
        """
        known, given = self.folds.memory, context or RowContext()
        times = read_times("times", given.times).value_or(None)
        if times is not None and self._looks_ahead(times):
            return Memory(None, time_ranks(times), times, given.groups)
        if known.order is not None:
            return known
        order = np.arange(self.folds.n_samples) if times is None else time_ranks(times)
        if self._walks_forward() or self._is_purged(order):
            return Memory(order=order)
        return known if given.groups is None else Memory(given.groups)

    def is_same_as(self, other: Training) -> bool:
        """A fold that trains on all but its test rows is not built, so leave-one-out is linear."""
        rows = self.folds.n_samples
        return self.sizes == other.sizes and all(
            np.array_equal(test, other.tests[number])
            and (len(test) + size == rows or self.folds[number] == other.folds[number])
            for number, (test, size) in enumerate(zip(self.tests, self.sizes, strict=True))
        )

    def _looks_ahead(self, times: Array) -> bool:
        ends = self.folds[0], self.folds[-1]
        return all(times[fold.train].max() < times[fold.test].min() for fold in ends)

    def _walks_forward(self) -> bool:
        """The training and test rows move on, and the earliest training rows are never tested."""
        first, last = self.folds[0], self.folds[-1]
        stays = np.array_equal(first.train, last.train) or np.array_equal(first.test, last.test)
        is_tested = np.bincount(self.tested, minlength=self.folds.n_samples) > 0
        return not stays and any(not is_tested[fold.train].any() for fold in (first, last))

    def _is_purged(self, order: Indices) -> bool:
        """Blocks of time are each tested once, and some rows are left out of their training."""
        rows = self.folds.n_samples
        if len(self.tested) != rows or sum(self.sizes) == rows * (len(self.sizes) - 1):
            return False
        spans = sorted((order[test].min(), order[test].max()) for test in self.tests)
        return all(earlier[1] < later[0] for earlier, later in pairwise(spans))
