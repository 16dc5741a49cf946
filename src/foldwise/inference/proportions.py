"""Intervals for a count of successes among trials."""

from __future__ import annotations

from typing import Literal, TypeAlias, TypeVar, get_args

from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.estimates import Interval
from foldwise.inference.checks import unweighted, valid_level
from foldwise.inference.ends import clopper_pearson, wilson
from foldwise.inference.subject import Judge
from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import definition_of
from foldwise.metrics.core.shapes import Share
from foldwise.metrics.core.summary import tally_of
from foldwise.metrics.core.tallies import Mean, Tally
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.shares import share_in
from foldwise.problems import BadArgument, Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.options import bounded_count, one_of, whole_number
from foldwise.support.tensors import scalar_of

T = TypeVar("T")
P = TypeVar("P")

Method: TypeAlias = Literal["wilson", "clopper-pearson"]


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
        _interval(hits, total, confidence, method)
        for _ in one_of("method", method, get_args(Method))
        for confidence in valid_level(level)
        for total in bounded_count("trials", scalar_of(trials), least=1, limit=2**53)
        for hits in whole_number("successes", scalar_of(successes), least=0)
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
        for counts in _counts_behind(metric, actual, predicted)
        for interval in _of_counts(metric, counts, level, method)
    )


def _of_counts(metric: object, counts: Mean, level: float, method: Method) -> Outcome[Interval]:
    """The interval for the counts behind a metric, unless they are 0/0."""
    if not counts.weight:
        reason = f"{name_of(metric)} is 0/0 here, a share of no rows"
        return Failure(Undefined("The interval", reason))
    return proportion_interval(int(counts.total), int(counts.weight), level=level, method=method)


def _counts_behind(metric: Judge, actual: Column[object], predicted: object) -> Outcome[Mean]:
    """The successes and trials of a metric that is a share of rows."""
    problem = BadArgument(
        "metric",
        "must be accuracy, or one share of rows of a confusion matrix; "
        "use confidence_interval() or bootstrap()",
    )

    def counts(own: Definition) -> Outcome[Mean]:
        tally = tally_of(own.summarise, actual, predicted, None)
        found = tally.map(lambda made: _as_counts(own, made))
        return found.bind(lambda mean: Failure(problem) if mean is None else Success(mean))

    own = definition_of(metric, actual, predicted, None)
    return Failure(problem) if own is None else counts(own)


def _as_counts(metric: Definition, tally: Tally) -> Mean | None:
    if isinstance(tally, ConfusionMatrix) and (share := share_in(metric.apply, tally)):
        return share.of(tally)
    return tally if isinstance(metric.shape, Share) and isinstance(tally, Mean) else None


def _interval(successes: int, trials: int, level: float, method: Method) -> Interval:
    ends, name = (wilson, "Wilson") if method == "wilson" else (clopper_pearson, "Clopper-Pearson")
    return Interval(successes / trials, *ends(successes, trials, level), level, name)
