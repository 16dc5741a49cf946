"""How near the top a search or a recommender puts the items that are relevant."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeVar

import numpy as np
from returns.pipeline import is_successful
from returns.result import Result

from foldwise.metrics.core.definition import or_refusing
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.traits import NOT_NEGATIVE, UNIT, Traits
from foldwise.metrics.ranking.formulas import (
    GAINS,
    Gain,
    discounted_gain,
    first_hits,
    hits,
    ideal_gain,
    precisions,
    reciprocal_ranks,
    summed,
)
from foldwise.metrics.ranking.lists import Queries
from foldwise.metrics.ranking.query_mean import IfNoneRelevant, RankingMetric, query_mean
from foldwise.results import OK, Outcome
from foldwise.support.arrays import EXACT_INTEGERS, Floats
from foldwise.support.options import bounded_count, flag, one_of
from foldwise.support.records import Applied

K = TypeVar("K", bound=int | None)


@recorded
def ndcg(
    *,
    k: int | None = None,
    gain: Literal["linear", "exponential"] = "linear",
    normalise: bool = True,
    if_none_relevant: IfNoneRelevant = "fail",
    min_grade: float | None = None,
) -> RankingMetric:
    """nDCG: the sum of gain / log2(1 + rank) down to rank `k`, over that of the ideal ranking.

    The gain is the grade, or 2^grade - 1 if "exponential". `normalise=False` gives plain DCG.

    As for every ranking metric, one row is one query, and the result is the mean over the rows.
    A row of the truth is a set of relevant items or a mapping to grades, and a row of the
    prediction is a list in order or a mapping to scores; or both are matrices. Tied scores give
    the mean over their orders. A repeat keeps its place and earns nothing, and an item whose score
    is minus infinity was not returned. A grade below 0, or below `min_grade`, counts as 0. It
    fails on rows of integers that could be either ids or grades and scores, and on a query with no
    relevant item unless `if_none_relevant` is "skip" or "zero".

    >>> round(fw.ndcg(k=5)([{"a": 2, "b": 1}], [["a"]]).unwrap(), 4)
    0.7602
    """

    def made(depth: int | None) -> Outcome[RankingMetric]:
        name, formula = ("ndcg", _ndcg) if normalise else ("dcg", _dcg)
        traits = Traits("maximise", UNIT if normalise else NOT_NEGATIVE)
        of_queries = Applied(formula, (GAINS[gain], depth))
        return query_mean(name, of_queries, if_none_relevant, min_grade, traits)

    return or_refusing(
        Result.do(
            metric
            for depth in _depth_or_all(k)
            for _ in one_of("gain", gain, tuple(GAINS))
            for _ in flag("normalise", normalise)
            for metric in made(depth)
        )
    )


@recorded
def mean_average_precision(
    *,
    k: int | None = None,
    cap_at_k: bool = False,
    if_none_relevant: IfNoneRelevant = "fail",
    min_grade: float | None = None,
) -> RankingMetric:
    """MAP: the mean, over a query's relevant items, of the precision down to each.

    One that is not among the first `k` counts as 0, as in trec_eval. With `cap_at_k` the sum is
    divided by min(k, relevant items), as in Spark and in papers on recommenders, so that a perfect
    list of `k` has 1. It reads and fails as `ndcg`.

    >>> fw.mean_average_precision()([{"a", "b"}], [["x", "a"]])
    <Success: 0.25>
    """
    depth = flag("cap_at_k", cap_at_k).bind(lambda _: _depth_or_all(k))
    formula = _capped_average_precision if is_successful(depth) and cap_at_k else _average_precision
    return _down_to(depth, "mean_average_precision", formula, if_none_relevant, min_grade)


@recorded
def mean_reciprocal_rank(
    *,
    k: int | None = None,
    if_none_relevant: IfNoneRelevant = "fail",
    min_grade: float | None = None,
) -> RankingMetric:
    """MRR: 1 / the rank of the first relevant item, or 0 if there is none among the first `k`.

    It reads and fails as `ndcg`.

    >>> fw.mean_reciprocal_rank()([{"a"}, {"b"}, {"c"}], [["x", "a"], ["b"], []])
    <Success: 0.5>
    """
    return _down_to(
        _depth_or_all(k), "mean_reciprocal_rank", _reciprocal_rank, if_none_relevant, min_grade
    )


@recorded
def precision_at(
    k: int, *, if_none_relevant: IfNoneRelevant = "fail", min_grade: float | None = None
) -> RankingMetric:
    """The relevant items among the first `k`, over `k`, even if fewer were returned.

    It reads and fails as `ndcg`.

    >>> fw.precision_at(4)([{"a", "b"}], [["a", "x"]])
    <Success: 0.25>
    """
    return _down_to(_depth(k), "precision_at", _precision, if_none_relevant, min_grade)


@recorded
def recall_at(
    k: int, *, if_none_relevant: IfNoneRelevant = "fail", min_grade: float | None = None
) -> RankingMetric:
    """The relevant items among the first `k`, over all that are relevant.

    It reads and fails as `ndcg`.

    >>> fw.recall_at(2)([{"a", "b"}], [["a", "x", "b"]])
    <Success: 0.5>
    """
    return _down_to(_depth(k), "recall_at", _recall, if_none_relevant, min_grade)


@recorded
def hit_rate_at(
    k: int, *, if_none_relevant: IfNoneRelevant = "fail", min_grade: float | None = None
) -> RankingMetric:
    """The share of the queries that have a relevant item among their first `k`.

    It reads and fails as `ndcg`.

    >>> fw.hit_rate_at(1)([{"a"}, {"b"}], [["a", "b"], ["a", "b"]])
    <Success: 0.5>
    """
    return _down_to(_depth(k), "hit_rate_at", _hit, if_none_relevant, min_grade)


def _depth(k: int) -> Outcome[int]:
    return bounded_count("k", k, least=1, limit=EXACT_INTEGERS)


def _depth_or_all(k: int | None) -> Outcome[int | None]:
    return OK if k is None else _depth(k)


def _down_to(
    depth: Outcome[K],
    name: str,
    formula: Callable[[K, Queries, Floats], Floats],
    if_none_relevant: IfNoneRelevant,
    min_grade: float | None,
) -> RankingMetric:
    made = depth.bind(lambda k: query_mean(name, Applied(formula, k), if_none_relevant, min_grade))
    return or_refusing(made)


def _dcg(settings: tuple[Gain, int | None], queries: Queries, _: Floats) -> Floats:
    gain, k = settings
    return summed(Applied(discounted_gain, gain), k, queries)


def _ndcg(settings: tuple[Gain, int | None], queries: Queries, relevant: Floats) -> Floats:
    ideal = ideal_gain(*settings, queries)
    return np.where(np.isinf(ideal), ideal, _dcg(settings, queries, relevant) / ideal)


def _average_precision(k: int | None, queries: Queries, relevant: Floats) -> Floats:
    return summed(precisions, k, queries) / relevant


def _capped_average_precision(k: int | None, queries: Queries, relevant: Floats) -> Floats:
    return _average_precision(k, queries, np.minimum(relevant, k or np.inf))


def _reciprocal_rank(k: int | None, queries: Queries, _: Floats) -> Floats:
    return summed(reciprocal_ranks, k, queries)


def _precision(k: int, queries: Queries, _: Floats) -> Floats:
    return summed(hits, k, queries) / k


def _recall(k: int, queries: Queries, relevant: Floats) -> Floats:
    return summed(hits, k, queries) / relevant


def _hit(k: int, queries: Queries, _: Floats) -> Floats:
    return summed(first_hits, k, queries)
