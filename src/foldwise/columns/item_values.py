"""A long table of queries and items, cut into one row a query."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column, Number
from foldwise.columns.labels import Labels
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.columns.runs import starts_of, take_runs
from foldwise.problems import BadValue, counted, shown
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Indices, Numbers, read_only
from foldwise.support.records import ArrayRecord, OnDemand


@dataclass(frozen=True, eq=False, repr=False)
class ItemValues(ArrayRecord, OnDemand[dict[object, float]]):
    """A column of mappings from item to number. Row `i` belongs to `queries[i]`.

    Its items and their values run from `starts[i]` to `starts[i + 1]`.
    """

    starts: Indices
    items: Labels[object]
    values: Numbers
    queries: Labels[object]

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
        return ItemValues(starts, self.items.take(kept), values, self.queries.take(rows))


def by_query(
    queries: Column[object],
    relevance: Column[Number],
    scores: Column[Number],
    *,
    items: Column[object] | None = None,
) -> Outcome[tuple[ItemValues, ItemValues]]:
    """A long table, with a row for each query and item, as `(actual, predicted)` for ranking.

    Both have a row for each query, in sorted order, and list them in `.queries`. An item is known
    by its place within its query unless you name the `items`, which you must to mix the results
    of two tables. It fails on a missing value, or an item that is named twice in one query.

    >>> actual, predicted = fw.by_query(["b", "a", "b"], [0, 1, 1], [0.9, 0.4, 0.2]).unwrap()
    >>> list(actual.queries), list(predicted)
    (['a', 'b'], [{0: 0.4}, {0: 0.9, 1: 0.2}])
    >>> fw.mean_reciprocal_rank()(actual, predicted)
    <Success: 0.75>
    """
    return Result.do(
        _grouped(owners, grades, numbers, named)
        for owners in read_labels("queries", queries)
        for grades in read_numbers("relevance", relevance)
        for numbers in read_numbers("scores", scores)
        for named in (OK if items is None else read_labels("items", items))
        for _ in same_length(
            queries=len(owners),
            relevance=len(grades),
            scores=len(numbers),
            items=None if named is None else len(named),
        )
        for _ in same_order(queries=queries, relevance=relevance, scores=scores, items=items)
        for _ in (OK if named is None else _each_once(owners, named))
    )


def _places(sizes: Indices) -> Indices:
    """Each member's place within its own run."""
    starts = starts_of(sizes)
    return np.arange(starts[-1]) - np.repeat(starts[:-1], sizes)


def _grouped(
    owners: Labels[object], grades: Numbers, scores: Numbers, items: Labels[object] | None
) -> tuple[ItemValues, ItemValues]:
    codes, names = owners.observed()
    # NumPy's stable sort is linear for integers of up to 16 bits.
    order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
    sizes = np.bincount(codes, minlength=len(names))
    starts = starts_of(sizes)
    named = Labels[object](_places(sizes)) if items is None else items.take(order)
    actual, predicted = (
        ItemValues(starts, named, read_only(values.take(order)), owners.take(order[starts[:-1]]))
        for values in (grades, scores)
    )
    return actual, predicted


def _each_once(owners: Labels[object], items: Labels[object]) -> Outcome[None]:
    codes, names = items.coded()
    pairs = owners.coded()[0].astype(np.intp) * len(names) + codes
    if np.diff(np.sort(pairs)).all():
        return Success(None)
    order = np.argsort(pairs, kind="stable")
    row = int(order[1:][np.diff(pairs[order]) == 0].min())
    reason = f"is {shown(items[row])}, which the query {shown(owners[row])} has already; drop one"
    return Failure(BadValue("items", row, reason))
