"""Ranks: places in a query's results, of which the lowest is best.

`codes` number each row's query from 0. An item that was not returned has minus infinity.
"""

from __future__ import annotations

import re

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.runs import places_within, starts_of
from foldwise.problems import BadValue
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices, Numbers, first_true, widened

_RANK_WORD = re.compile(r"rank(?!er)|rnk|position|(?<![a-z])(pos|place)(?![a-z])")
_FEWEST = 6  # Fewer scores than this may count 1, 2, 3 by chance.
_DEEPEST = 1_000_000
_UNCLEAR = (
    "is a rank whose place is unclear, as the ranks both tie and skip places; break the ties, or "
    "give every item that was returned a row, and tied items their first place"
)


def resembles_ranks(name: str, codes: Indices, numbers: Numbers) -> bool:
    """Whether a column that was given as scores is named like ranks, or counts as they do.

    Results are listed best first, so a count that falls down the rows, as 3, 2, 1, is a score.
    """
    if "score" in name.lower() or not _are_counts(numbers[:_FEWEST]):
        return False
    if _RANK_WORD.search(name.lower()):
        return bool(numbers.max(initial=0) > 0) and _are_counts(numbers)
    if not (returned := numbers > -np.inf).all():
        codes, numbers = codes[returned], numbers[returned]
    if len(numbers) < _FEWEST or numbers.min() not in (0, 1):
        return False
    sizes = np.bincount(codes)
    if sizes.max() < 3 or numbers.max() - numbers.min() != sizes.max() - 1:
        return False
    counted = widened(numbers) - numbers.min()
    places, in_rows = places_within(starts_of(sizes)), counted[np.argsort(codes, kind="stable")]
    is_falling = np.array_equal(in_rows, np.repeat(sizes - 1, sizes) - places)
    return not is_falling and np.array_equal(counted[np.lexsort((counted, codes))], places)


def _are_counts(numbers: Numbers) -> bool:
    """Whole numbers, or the halves that tied ranks are given."""
    returned = widened(numbers[numbers > -np.inf])
    return bool((returned % 0.5 == 0).all())


def checked_ranks(argument: str, codes: Indices, numbers: Numbers) -> Outcome[Floats]:
    """Ranks from 1. They may be given from 0, if every query that has results has one 0."""
    ranks, returned = widened(numbers), numbers > -np.inf
    zeros = np.bincount(codes, ranks == 0)[codes]
    ranks = ranks + 1 if (zeros[returned] == 1).all() else ranks
    row = first_true(returned & ((ranks < 1) | (ranks > _DEEPEST)))
    if row is None:
        return Success(ranks)
    advice = "leave it blank if the item was not returned, or add 1 to ranks that count from 0"
    return Failure(BadValue(argument, row, f"is not a rank from 1 to {_DEEPEST:,}; {advice}"))


def scores_of(argument: str, codes: Indices, ranks: Floats) -> Outcome[tuple[Floats, int]]:
    """Minus the first place of each row's tie, and how many places belong to no row.

    In a whole ranking a tie may have any rank up to its mean place, as in 1, 2.5, 2.5, 4. Once a
    place is skipped, a rank is a place, and a tie must follow the row before it: 1, 4, 4 could be
    a tie for places 3 and 4, or for 4 and 5.
    """
    rows = np.flatnonzero(ranks > -np.inf)
    rows = rows[np.lexsort((ranks[rows], codes[rows]))]
    keys = codes[rows] * (_DEEPEST + 1.0) + ranks[rows]  # Each query lies above the one before it.
    listed = places_within(starts_of(np.bincount(codes[rows]))) + 1
    first = listed[np.searchsorted(keys, keys)]
    last = listed[np.searchsorted(keys, keys, side="right") - 1]
    places = first if (ranks[rows] <= (first + last) / 2).all() else ranks[rows]
    above = places - first
    skipped = np.where(listed == 1, above, np.diff(above, prepend=0))
    unclear = (skipped < 0) | (skipped % 1 > 0) | ((skipped > 0) & (first < last))
    if unclear.any():
        return Failure(BadValue(argument, int(rows[unclear].min()), _UNCLEAR))
    scores = np.full(len(ranks), -np.inf)
    scores[rows] = -places
    return Success((scores, int(skipped.sum())))
