"""A long table of queries and items, cut into one row a query."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.cells import is_missing, missing_at
from foldwise.columns.column import Column, Number
from foldwise.columns.containers import is_pandas, is_polars, native
from foldwise.columns.item_values import ItemValues
from foldwise.columns.labels import Labels, kind_of
from foldwise.columns.listing import cells_of
from foldwise.columns.numbers import read_numbers
from foldwise.columns.ranks import checked_ranks, resembles_ranks, scores_of
from foldwise.columns.read_labels import read_labels
from foldwise.columns.runs import places_within, starts_of
from foldwise.problems import BadColumn, BadValue, Problem, TooLarge, shown
from foldwise.results import OK, Outcome, attempt, ensure
from foldwise.support.arrays import Indices, Numbers, read_only
from foldwise.support.options import flag

_RANKS_OR_SCORES = BadColumn(
    "scores",
    "look like ranks; pass ranks=True if the lowest is best, or ranks=False if the highest is",
)
_MOST_SKIPPED = 20_000_000
_PLAIN = ("text", "a number")
_NO_STAND_INS = BadColumn("items", "must be text or numbers if the ranks skip places; convert them")
_BLANK = "leave a rank blank if the item was not returned"


def by_query(
    queries: Column[object],
    relevance: Column[Number | None],
    scores: Column[Number | None],
    *,
    items: Column[object] | None = None,
    ranks: bool | None = None,
) -> Outcome[tuple[ItemValues, ItemValues]]:
    """A long table, with a row for each query and item, as `(actual, predicted)` for ranking.

    Both have a row for each query, in sorted order, and list them in `.queries`. An item with no
    score was not returned, and one with no relevance was not judged. An item is known by its place
    within its query unless you name the `items`. With `ranks=True` the scores are places in the
    results, 1 first. A skipped place counts as an item that is not relevant, and a row of
    `predicted` shows a stand-in there. It fails on scores that look like ranks until `ranks` says
    which they are, on a missing query or item, on an item that is named twice in one query, on
    ties whose place is unclear, and if more than 20,000,000 places are skipped.

    >>> actual, predicted = fw.by_query(["b", "a", "b"], [0, 1, 1], [0.9, 0.4, 0.2]).unwrap()
    >>> list(actual.queries), list(predicted)
    (['a', 'b'], [{0: 0.4}, {0: 0.9, 1: 0.2}])
    >>> fw.mean_reciprocal_rank()(actual, predicted)
    <Success: 0.75>
    """
    name = getattr(scores, "name", "") if is_pandas(scores) or is_polars(scores) else ""
    return Result.do(
        (actual, replace(actual, values=read_only(best_highest.take(order)), skips=skips))
        for _ in (OK if ranks is None else flag("ranks", ranks))
        for owners in read_labels("queries", queries)
        for grades in _filled("relevance", relevance, 0)
        for numbers in _filled("scores", scores, -np.inf)
        for named in (OK if items is None else read_labels("items", items))
        for _ in same_length(
            queries=len(owners),
            relevance=len(grades),
            scores=len(numbers),
            items=None if named is None else len(named),
        )
        for _ in same_order(queries=queries, relevance=relevance, scores=scores, items=items)
        for _ in (OK if named is None else _each_once(owners, named))
        for codes, order, starts in Success(_sorted(owners))
        for best_highest, skips in _as_scores(str(name), codes, numbers, ranks)
        for _ in ensure(not (skips and named) or kind_of(named[0]) in _PLAIN, _NO_STAND_INS)
        for actual in Success(_grouped(owners, order, starts, grades, named))
    )


def _filled(argument: str, column: object, filler: float) -> Outcome[Numbers]:
    """Numbers, with `filler` for a gap."""

    def read(values: object) -> Outcome[Numbers]:
        return read_numbers(argument, values, masked=filler == -np.inf)

    def again(problem: Problem) -> Outcome[Numbers]:
        if not isinstance(problem, BadValue) or problem != missing_at(argument, problem.row):
            return Failure(problem)
        return attempt(f"Reading {argument}", lambda: read(_without_gaps(native(column), filler)))

    return read(column).lash(again)


def _without_gaps(column: Any, filler: float) -> object:  # Any: outside data.
    if not isinstance(column, list | tuple) and (array := np.asanyarray(column)).dtype.kind == "f":
        return np.where(np.isnan(np.ma.filled(array, np.nan)), filler, array)
    return [filler if is_missing(cell) else cell for cell in cells_of(column)]


def _as_scores(
    name: str, codes: Indices, numbers: Numbers, ranks: bool | None
) -> Outcome[tuple[Numbers, bool]]:
    """Numbers of which the highest is best, and whether they are ranks that skip places."""
    if not ranks:
        is_plain = ranks is not None or not resembles_ranks(name, codes, numbers)
        return ensure(is_plain, _RANKS_OR_SCORES).map(lambda _: (numbers, False))
    return Result.do(
        (scores, skipped > 0)
        for places in checked_ranks("scores", codes, numbers)
        for scores, skipped in scores_of("scores", codes, places)
        for too_many in Success(TooLarge("skipped places", skipped, _MOST_SKIPPED, _BLANK))
        for _ in ensure(skipped <= _MOST_SKIPPED, too_many)
    )


def _sorted(owners: Labels[object]) -> tuple[Indices, Indices, Indices]:
    """Each row's query as a code, the rows in order of query, and where each query starts."""
    codes, names = owners.observed()
    # NumPy's stable sort is linear for integers of up to 16 bits.
    order = np.argsort(codes.astype(np.min_scalar_type(len(names))), kind="stable")
    return codes, order, starts_of(np.bincount(codes, minlength=len(names)))


def _grouped(
    owners: Labels[object],
    order: Indices,
    starts: Indices,
    grades: Numbers,
    items: Labels[object] | None,
) -> ItemValues:
    named = Labels[object](places_within(starts)) if items is None else items.take(order)
    judged, queries = read_only(grades.take(order)), owners.take(order[starts[:-1]])
    return ItemValues(starts, named, judged, queries, judged if items is None else None)


def _each_once(owners: Labels[object], items: Labels[object]) -> Outcome[None]:
    codes, names = items.coded()
    pairs = owners.coded()[0].astype(np.intp) * len(names) + codes
    if np.diff(np.sort(pairs)).all():
        return Success(None)
    order = np.argsort(pairs, kind="stable")
    row = int(order[1:][np.diff(pairs[order]) == 0].min())
    reason = (
        f"is {shown(items[row])}, which the query {shown(owners[row])} has already; drop the copy, "
        "or if it was returned twice, pass the metric a list of items in order for each query"
    )
    return Failure(BadValue("items", row, reason))
