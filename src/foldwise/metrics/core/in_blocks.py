"""For speed: count a block of rows at a time, so that the temporary arrays stay in cache."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Generic

import numpy as np

from foldwise.metrics.core.sample import R
from foldwise.metrics.core.tallies import S
from foldwise.support.arrays import BLOCK, blocks


@dataclass(frozen=True)
class InBlocks(Generic[R, S]):
    """The same tally as `count` gives, since tallies merge."""

    count: Callable[[R], S]
    size: int = BLOCK

    def __call__(self, rows: R) -> S:
        actual, predicted, weights = rows.actual, rows.predicted, rows.weights
        long = len(rows) > self.size
        if not (long and isinstance(actual, np.ndarray) and isinstance(predicted, np.ndarray)):
            return self.count(rows)
        parts = (
            replace(
                rows,
                actual=actual[part],
                predicted=predicted[part],
                weights=None if weights is None else weights[part],
            )
            for part in blocks(len(rows), self.size)
        )
        total: S = reduce(add, map(self.count, parts))
        return total
