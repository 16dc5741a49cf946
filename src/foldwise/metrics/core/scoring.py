"""Running any metrics, built-in or not, on the same rows."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any, TypeAlias

from returns.result import Failure

from foldwise.metrics.core.definition import Measure
from foldwise.metrics.core.finite import Score, finite_score
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import SummaryMetric
from foldwise.problems import BadArgument, shown
from foldwise.results import OK, Outcome, attempt, collect, guarded, is_success
from foldwise.support.options import takes_keyword

# Any: the public signatures tie a metric to its data; from here on only run-time checks do.
AnyMetric: TypeAlias = Any


def score_all(
    metrics: Mapping[str, AnyMetric],
    actual: object,
    predicted: object,
    weights: object,
    *,
    within: object = None,
) -> dict[str, Outcome[Score]]:
    """Each metric's own result, summarising once for all that share a summary.

    If these rows are only a part, such as a fold, `within` is the truth of the whole data.
    """
    made: list[tuple[object, Outcome[Any]]] = []

    def summary_for(metric: SummaryMetric[Any, Any, Any]) -> Outcome[Any]:
        for summarise, summary in made:
            if same_step(summarise, metric.summarise):
                return summary
        made.append((metric.summarise, _call(metric.summarise, actual, predicted, weights)))
        return made[-1][1]

    def score(metric: AnyMetric) -> Outcome[Score]:
        if isinstance(metric, Measure):
            return summary_for(metric).bind(
                lambda summary: metric.score(summary, whole=within is None)
            )
        if isinstance(metric, SummaryMetric):
            value = attempt(name_of(metric), lambda: summary_for(metric).bind(metric.finish))
        else:
            value = _call(metric, actual, predicted, weights)
        return value.bind(lambda number: finite_score(name_of(metric), number))

    return {name: score(metric) for name, metric in metrics.items()}


def score_one(
    metric: AnyMetric, actual: object, predicted: object, weights: object, *, within: object = None
) -> Outcome[Score]:
    """As `score_all`, for one metric."""
    return score_all({"": metric}, actual, predicted, weights, within=within)[""]


def same_step(first: object, second: object) -> bool:
    """Whether two metrics can share a summary. An unchecked setting may refuse to be compared."""
    return guarded("==", lambda: bool(first == second)).value_or(False) or first is second


def same_metric(first: object, second: object) -> bool:
    """As far as can be told: two plain functions may well compute the same thing."""
    return first == second if isinstance(first, Measure) and isinstance(second, Measure) else True


def usable(metric: AnyMetric, *, weighted: bool) -> Outcome[None]:
    """Fail if this is no metric, or would ignore the weights."""
    if not callable(metric):
        return Failure(BadArgument("metric", f"must be a function, not {shown(metric)}"))
    if not _takes_two_columns(metric):
        reason = (
            f"must take (actual, predicted), which {name_of(metric)} does not; wrap a rate in "
            "classification_metric(), and roc_auc and its kin in score_metric()"
        )
        return Failure(BadArgument("metric", reason))
    if weighted and not takes_keyword(metric, "weights"):
        return Failure(cannot_take_weights(name_of(metric)))
    return OK


def all_usable(metrics: Mapping[str, AnyMetric], *, weighted: bool) -> Outcome[None]:
    """As `usable`, for a mapping of one or more names to metrics."""
    if not (isinstance(metrics, Mapping) and metrics and all(isinstance(n, str) for n in metrics)):
        reason = 'must map one or more names to metrics, as in {"accuracy": accuracy}'
        return Failure(BadArgument("metrics", reason))
    return collect(usable(each, weighted=weighted) for each in metrics.values()).map(lambda _: None)


def accepts_truth(metric: AnyMetric, argument: str, truth: object) -> Outcome[None]:
    """Check the whole truth against a metric that can say what it takes."""
    return metric.summarise.accepts(argument, truth) if isinstance(metric, Measure) else OK


def cannot_take_weights(name: str) -> BadArgument:
    """The problem of weights that would otherwise be ignored."""
    return BadArgument("weights", f"cannot be used: {name} has no `weights` keyword; give it one")


def _takes_two_columns(metric: AnyMetric) -> bool:
    """True too if its signature cannot be read, as some compiled functions' cannot."""
    signature = guarded("signature", lambda: inspect.signature(metric)).value_or(None)
    if signature is None:
        return True
    keywords = {"weights": None} if "weights" in signature.parameters else {}
    return is_success(guarded("call", lambda: signature.bind((), (), **keywords)))


def _call(function: AnyMetric, actual: object, predicted: object, weights: object) -> Outcome[Any]:
    keywords = {} if weights is None else {"weights": weights}
    return attempt(name_of(function), lambda: function(actual, predicted, **keywords))
