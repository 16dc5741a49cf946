"""How well a model that scores every label puts the true labels first."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, TypeAlias, get_args

import numpy as np

from foldwise.metrics.core.definition import or_refusing
from foldwise.metrics.core.recipes import recorded
from foldwise.metrics.core.traits import NOT_NEGATIVE, UNIT, Traits
from foldwise.metrics.ranking.formulas import Worth, precisions, returned, summed
from foldwise.metrics.ranking.lists import Queries
from foldwise.metrics.ranking.query_mean import (
    HIGHER_TO_ONE,
    IfNoneRelevant,
    RankingMetric,
    query_mean,
    relevant_in,
)
from foldwise.metrics.ranking.ties import Ranking
from foldwise.support.arrays import Floats, Numbers
from foldwise.support.options import one_of
from foldwise.support.records import Applied

Ties: TypeAlias = Literal["mean", "last"]

_UNSCORED = "has a relevant item that predicted leaves out or masks; give every item a score"


@recorded
def label_ranking_average_precision(
    *,
    ties: Ties = "mean",
    if_none_relevant: IfNoneRelevant | Literal["one"] = "fail",
    min_grade: float | None = None,
) -> RankingMetric:
    """The mean, over a row's true labels, of the share of true ones among those ranked as high.

    By default this is `mean_average_precision()`. With `ties="last"` every tied label has the last
    rank of its tie; that and `if_none_relevant="one"` give scikit-learn's value.

    >>> fw.label_ranking_average_precision(ties="last")([[1, 0]], [[0.5, 0.5]])
    <Success: 0.5>
    """
    name, choices = "label_ranking_average_precision", (*get_args(IfNoneRelevant), "one")
    return _metric(
        name, _average_precision, ties, if_none_relevant, min_grade, HIGHER_TO_ONE, choices
    )


@recorded
def label_ranking_loss(
    *,
    ties: Ties = "mean",
    if_none_relevant: IfNoneRelevant = "fail",
    min_grade: float | None = None,
) -> RankingMetric:
    """The share of the pairs of a true and a false label in which the false one ranks higher.

    A tie counts as half, or in full with `ties="last"`; that and `if_none_relevant="zero"` give
    scikit-learn's value. A row with no false label has 0. It reads and fails as `ndcg`, and also
    fails if a true label has no score.

    >>> fw.label_ranking_loss()([[1, 0, 0]], [[0.5, 0.9, 0.1]])
    <Success: 0.5>
    """
    return _metric(
        "label_ranking_loss", _loss, ties, if_none_relevant, min_grade, Traits("minimise", UNIT)
    )


@recorded
def coverage_error(
    *,
    ties: Ties = "mean",
    if_none_relevant: IfNoneRelevant = "fail",
    min_grade: float | None = None,
) -> RankingMetric:
    """The rank of the last true label: how far down the ranking one must go to cover them all.

    It takes its settings, and fails, as `label_ranking_loss` does.

    >>> fw.coverage_error()([[1, 0, 1, 0]], [[0.9, 0.8, 0.7, 0.1]])
    <Success: 3.0>
    """
    traits = Traits("minimise", NOT_NEGATIVE)
    return _metric("coverage_error", _coverage, ties, if_none_relevant, min_grade, traits)


def _metric(
    name: str,
    formula: Callable[[Ties, Queries, Floats], Floats],
    ties: Ties,
    if_none_relevant: str,
    min_grade: float | None,
    traits: Traits,
    choices: tuple[str, ...] = get_args(IfNoneRelevant),
) -> RankingMetric:
    of_queries = Applied(formula, ties)
    return or_refusing(
        one_of("ties", ties, get_args(Ties)).bind(
            lambda _: query_mean(
                name, of_queries, if_none_relevant, min_grade, traits, choices, _UNSCORED
            )
        )
    )


def _average_precision(ties: Ties, queries: Queries, relevant: Floats) -> Floats:
    return summed(precisions if ties == "mean" else _precisions_last, None, queries) / relevant


def _precisions_last(ranking: Ranking) -> Floats:
    found = ranking.above_relevant + ranking.tied_relevant
    precision: Floats = found / (ranking.above + ranking.tied)
    return ranking.chance * precision


def _loss(ties: Ties, queries: Queries, relevant: Floats) -> Floats:
    pairs = relevant * (returned(queries) - relevant)
    return _over_all(Applied(_outranking, ties), queries, relevant) / np.maximum(pairs, 1)


def _outranking(ties: Ties, ranking: Ranking) -> Floats:
    """For a relevant item, how many that are not come before it."""
    tied = (ranking.tied - ranking.tied_relevant) * (0.5 if ties == "mean" else 1)
    before: Floats = ranking.above - ranking.above_relevant + tied
    return ranking.chance * before


def _coverage(ties: Ties, queries: Queries, relevant: Floats) -> Floats:
    return _over_all(Applied(_last_rank, ties), queries, relevant)


def _last_rank(ties: Ties, ranking: Ranking) -> Numbers:
    """The rank of the last relevant item, set down at the first place of its tie."""
    here, tied = ranking.tied_relevant, ranking.tied
    reached = ranking.above_relevant + here
    is_last = (here > 0) & (reached == reached[:, -1:]) & (ranking.earlier == 0)
    # The greatest of r places drawn from n is r (n + 1) / (r + 1) on average.
    within = here * (tied + 1) / (here + 1) if ties == "mean" else tied
    return np.where(is_last, ranking.above + within, 0)


def _over_all(worth: Worth, queries: Queries, relevant: Floats) -> Floats:
    """Each query's total, which it has only if all of its relevant items have a place."""
    return np.where(relevant_in(queries.grades) == relevant, summed(worth, None, queries), np.nan)
