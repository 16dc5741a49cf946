"""One row a query, as `by_query` cuts them from a long table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from foldwise.columns.labels import Labels
from foldwise.columns.runs import take_runs
from foldwise.problems import counted
from foldwise.support.arrays import Indices, Numbers, read_only
from foldwise.support.records import ArrayRecord, OnDemand


@dataclass(frozen=True, eq=False, repr=False)
class ItemValues(ArrayRecord, OnDemand[dict[object, float]]):
    """A column of mappings from item to number. Row `i` belongs to `queries[i]`.

    Its items and their values run from `starts[i]` to `starts[i + 1]`. Items that have no names
    are known by their places, and the `grades` of their own table show whether another table has
    them in the same order.
    """

    starts: Indices
    items: Labels[object]
    values: Numbers
    queries: Labels[object]
    grades: Numbers | None = None

    def __len__(self) -> int:
        return len(self.queries)

    def _item(self, position: int) -> dict[object, float]:
        return next(iter(self.take(np.array([position]))))

    def __iter__(self) -> Iterator[dict[object, float]]:
        pairs = zip(self.items, self.values.tolist(), strict=True)
        return (dict(islice(pairs, size)) for size in np.diff(self.starts).tolist())

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'row')} with {counted(len(self.values), 'item')} in all>"

    def take(self, rows: Indices, /) -> ItemValues:
        starts, kept = take_runs(self.starts, rows)
        values = read_only(self.values.take(kept))
        grades = None if self.grades is None else read_only(self.grades.take(kept))
        return ItemValues(starts, self.items.take(kept), values, self.queries.take(rows), grades)
