"""What each ranking metric gives one query, as the mean over all orders of its tied items."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, TypeAlias

import numpy as np

from foldwise.metrics.ranking.lists import Queries, for_each
from foldwise.metrics.ranking.shortlist import shortlisted
from foldwise.metrics.ranking.ties import Ranking, ranked
from foldwise.support.arrays import Floats, Indices, Numbers

Gain: TypeAlias = Callable[[Floats], Floats]
Worth: TypeAlias = Callable[[Ranking], Numbers]
"""What each place of a ranking adds to its query's value."""


def summed(worth: Worth, k: int | None, queries: Queries) -> Floats:
    """Each query's total over its first `k` places."""

    def of(some: Indices) -> Floats:
        ranking = _ranking(queries, some, k)
        worths = worth(ranking)
        return _total(np.where(ranking.ranks <= k, worths, 0) if k and queries.skips else worths)

    return for_each(queries.scores, of)


def returned(queries: Queries) -> Numbers:
    """How many places each query's ranking has, whether listed or skipped."""
    if not queries.skips:
        return queries.scores.sizes
    skipped = for_each(queries.scores, lambda it: np.max(_ranking(queries, it, None).skipped, 1))
    return queries.scores.sizes + skipped


def _ranking(queries: Queries, some: Indices, k: int | None) -> Ranking:
    scores, grades = queries.scores.matrix(some, -np.inf), queries.grades.matrix(some, 0)
    return ranked(*shortlisted(scores, grades, k), k, skips=queries.skips)


def _total(worths: Numbers) -> Floats:
    """Added in order, so that a perfect ranking has exactly the total of the ideal one."""
    return worths.cumsum(axis=1, dtype=np.float64)[:, -1]


def linear(grades: Floats) -> Floats:
    """The gain that is the grade itself."""
    return grades


def exponential(grades: Floats) -> Floats:
    """The gain 2^grade - 1."""
    return np.exp2(grades) - 1


GAINS: Final[dict[str, Gain]] = {"linear": linear, "exponential": exponential}


def discounted_gain(gain: Gain, ranking: Ranking) -> Floats:
    """The mean gain of the tie, over log2(1 + rank)."""
    return _discounted(ranking.tied_total(gain(ranking.grades)) / ranking.tied, ranking.ranks)


def ideal_gain(gain: Gain, k: int | None, queries: Queries) -> Floats:
    """Each query's discounted gain if the best of all that was judged came first."""

    def of(some: Indices) -> Floats:
        best = np.sort(queries.judged.matrix(some, 0))[:, ::-1][:, :k]
        return _total(_discounted(gain(best), np.arange(best.shape[1]) + 1))

    return for_each(queries.judged, of)


def _discounted(gains: Floats, ranks: Numbers) -> Floats:
    discounts: Floats = np.log2(ranks + 1)
    return gains / discounts


def hits(ranking: Ranking) -> Floats:
    """One for a relevant item."""
    return ranking.chance


def precisions(ranking: Ranking) -> Floats:
    """For a relevant item, the share of the places down to it that hold a relevant one."""
    # Given a relevant item here, this is the chance of one at each other place of the tie.
    others = (ranking.tied_relevant - 1) / np.maximum(ranking.tied - 1, 1)
    found = ranking.above_relevant + ranking.earlier * others + 1
    precision: Floats = found / ranking.ranks
    return ranking.chance * precision


def first_hits(ranking: Ranking) -> Floats:
    """The chance that the first relevant item is at each place."""
    if_none_yet: Floats = np.minimum(ranking.tied_relevant / (ranking.tied - ranking.earlier), 1)
    none_yet = np.ones(if_none_yet.shape)
    none_yet[:, 1:] = np.cumprod(1 - if_none_yet[:, :-1], axis=1)
    return none_yet * if_none_yet


def reciprocal_ranks(ranking: Ranking) -> Floats:
    """For the first relevant item, one over its rank."""
    return first_hits(ranking) / ranking.ranks
