"""One row a query, as `by_query` cuts them from a long table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from foldwise.columns.labels import Labels
from foldwise.columns.runs import take_runs
from foldwise.problems import counted
from foldwise.support.arrays import Indices, Numbers, read_only
from foldwise.support.records import ArrayRecord, OnDemand

STAND_INS = -(10**15)
"""Where items are numbers, those below this stand for skipped places."""


@dataclass(frozen=True, eq=False, repr=False)
class ItemValues(ArrayRecord, OnDemand[dict[object, float]]):
    """A column of mappings from item to number. Row `i` belongs to `queries[i]`.

    Its items and their values run from `starts[i]` to `starts[i + 1]`. Items that have no names
    are known by their places, and the `grades` of their own table show whether another table has
    them in the same order. In a run that `skips`, each value is minus the first place of its tie,
    and a skipped place counts as an item that is not relevant.
    """

    starts: Indices
    items: Labels[object]
    values: Numbers
    queries: Labels[object]
    grades: Numbers | None = None
    skips: bool = False

    def __len__(self) -> int:
        return len(self.queries)

    def _item(self, position: int) -> dict[object, float]:
        return next(iter(self.take(np.array([position]))))

    def __iter__(self) -> Iterator[dict[object, float]]:
        pairs = zip(self.items, self.values.tolist(), strict=True)
        rows = (dict(islice(pairs, size)) for size in np.diff(self.starts).tolist())
        return map(_filled, rows) if self.skips else rows

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'row')} with {counted(len(self.values), 'item')} in all>"

    def take(self, rows: Indices, /) -> ItemValues:
        starts, kept = take_runs(self.starts, rows)
        values = read_only(self.values.take(kept))
        grades = None if self.grades is None else read_only(self.grades.take(kept))
        items, queries = self.items.take(kept), self.queries.take(rows)
        return ItemValues(starts, items, values, queries, grades, self.skips)


def _filled(row: dict[object, float]) -> dict[object, float]:
    """With a stand-in at each skipped place, without which the items below it would move up."""
    ties = Counter(-int(score) for score in row.values() if score > -np.inf)
    held = {first + later for first, size in ties.items() for later in range(size)}
    is_text = isinstance(next(iter(row), None), str)
    skipped = (place for place in range(1, max(held, default=0)) if place not in held)
    return row | {f"(place {it})" if is_text else STAND_INS - it: -float(it) for it in skipped}
