"""Intervals for a count of successes among trials."""

from __future__ import annotations

import math
from itertools import product
from typing import Any, Literal, TypeAlias, TypeVar, get_args

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.estimates import Interval
from foldwise.inference.checks import unweighted, valid_level
from foldwise.inference.distributions import beta_quantile, normal_reach
from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.tallies import Proportion
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.problems import BadArgument, Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.options import bounded_count, one_of, whole_number

T = TypeVar("T")
P = TypeVar("P")

Method: TypeAlias = Literal["wilson", "clopper-pearson"]

# No two sums of these cells are in the same ratio as any other two.
_PROBES = (ConfusionMatrix(1009, 307, 53, 7919), ConfusionMatrix(13, 4999, 1709, 211))


def proportion_interval(
    successes: int, trials: int, *, level: float = 0.95, method: Method = "wilson"
) -> Outcome[Interval]:
    """The interval for a share, from its counts. It stays honest at 0 and at 1.

    Wilson's covers the truth about as often as `level` says, and Clopper and Pearson's at least
    that often. It fails with no trials.

    >>> print(fw.proportion_interval(20, 20, method="clopper-pearson").unwrap())
    1.0000 (95% interval 0.8316 to 1.0000, Clopper-Pearson)
    """
    return Result.do(
        (_wilson if method == "wilson" else _clopper_pearson)(hits, total, confidence)
        for _ in one_of("method", method, get_args(Method))
        for confidence in valid_level(level)
        for total in bounded_count("trials", trials, least=1, limit=2**53)
        for hits in whole_number("successes", successes, least=0)
        for _ in ensure(hits <= total, BadArgument("successes", "must not be more than trials"))
    )


def rate_interval(
    metric: Metric[T, P],
    actual: Column[T],
    predicted: P,
    *,
    level: float = 0.95,
    method: Method = "wilson",
    weights: None = None,
) -> Outcome[Interval]:
    """`proportion_interval` for a metric that is a share of rows: accuracy, precision, recall.

    It fails for any other metric, such as F1, for a rate that is 0/0, and with weights.

    >>> recall = fw.classification_metric(fw.recall, positive=1)
    >>> print(fw.rate_interval(recall, [1, 1, 1, 1, 0], [1, 1, 1, 0, 0]).unwrap())
    0.7500 (95% interval 0.3006 to 0.9544, Wilson)
    """
    return Result.do(
        interval
        for _ in unweighted("a binomial interval", weights)
        for counts in counts_behind(metric, actual, predicted)
        for interval in interval_of_counts(metric, counts, level, method)
    )


def interval_of_counts(
    metric: object, counts: Proportion, level: float, method: Method
) -> Outcome[Interval]:
    """The interval for the counts behind a metric, unless they are 0/0."""
    if not counts.weight:
        reason = f"{name_of(metric)} is 0/0 here, a share of no rows"
        return Failure(Undefined("The interval", reason))
    return proportion_interval(int(counts.total), int(counts.weight), level=level, method=method)


def counts_behind(metric: object, actual: object, predicted: object) -> Outcome[Proportion]:
    """The successes and trials of a metric that is a proportion."""
    problem = BadArgument(
        "metric",
        "must be accuracy, or one share of rows of a confusion matrix; use bootstrap()",
    )
    if not isinstance(metric, Measure):
        return Failure(problem)

    def counts(tally: object) -> Outcome[Proportion]:
        found = _as_proportion(metric, tally) if isinstance(tally, ConfusionMatrix) else tally
        return Success(found) if isinstance(found, Proportion) else Failure(problem)

    return metric.summarise.tally(actual, predicted, None).bind(counts)


def _as_proportion(metric: Measure[Any], matrix: ConfusionMatrix) -> Proportion | None:
    """Tell a proportion by how it behaves, so that a user's own formula is recognised too.

    In a proportion each of the four cells is left out, a failure, or a success.
    """
    matrices = (*_PROBES, matrix)
    values = [
        metric.apply(each).map(lambda score: score.value).value_or(np.nan) for each in matrices
    ]
    cells = np.array([each.cells for each in matrices])
    for roles in map(np.array, product(range(3), repeat=4)):
        successes, trials = cells @ (roles == 2), cells @ (roles > 0)
        if {1, 2} <= set(roles) and np.allclose(
            successes / np.maximum(trials, 1), values, 1e-12, 1e-15
        ):
            return Proportion(successes[-1], trials[-1])
    return None


def _wilson(successes: int, trials: int, level: float) -> Interval:
    z = normal_reach(level)
    centre = (successes + z * z / 2) / (trials + z * z)
    reach = z * math.sqrt(successes * (trials - successes) / trials + z * z / 4) / (trials + z * z)
    low = centre - reach if successes else 0.0
    high = centre + reach if successes < trials else 1.0
    return Interval(successes / trials, low, high, level, "Wilson")


def _clopper_pearson(successes: int, trials: int, level: float) -> Interval:
    tail, failures = (1 - level) / 2, trials - successes
    low = beta_quantile(successes, failures + 1, tail) if successes else 0.0
    high = beta_quantile(successes + 1, failures, 1 - tail) if failures else 1.0
    return Interval(successes / trials, low, high, level, "Clopper-Pearson")
