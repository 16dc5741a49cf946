"""Running any metrics, ours or a user's, on the same rows. Only here is their class asked."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Sized
from typing import TypeVar

from returns.result import Failure

from foldwise.columns.column import Column
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.finite import Score, finite_score
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.shapes import Opaque
from foldwise.metrics.core.summary import Sealed, Summary, as_part, opened
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, shown
from foldwise.results import OK, Outcome, attempt, collect, guarded, is_success
from foldwise.support.options import takes_keyword

T = TypeVar("T")
P = TypeVar("P")
V = TypeVar("V")


def score_all(
    metrics: Mapping[str, Metric[T, P]],
    actual: Column[T],
    predicted: P,
    weights: object,
    *,
    is_part: bool = False,
) -> dict[str, Outcome[Score]]:
    """Each metric's own result, summarising once for all that share a summary.

    Rows that are only a part, such as a fold, may lack the positive label: `accepts_truth` has
    looked for that in the whole.
    """
    made: list[tuple[Sealed, Outcome[Summary]]] = []

    def summary_for(step: Sealed) -> Outcome[Summary]:
        for earlier, summary in made:
            if same_step(earlier, step):
                return summary
        summary = _call(step, actual, predicted, weights)
        made.append((step, summary.map(as_part) if is_part else summary))
        return made[-1][1]

    def score(metric: Metric[T, P]) -> Outcome[Score]:
        if isinstance(metric, Definition):
            tally = summary_for(metric.summarise).bind(lambda it: opened(it, metric.summarise))
            return tally.bind(metric.apply)
        name, value = name_of(metric), _call(metric, actual, predicted, weights)
        finite = value.bind(lambda number: finite_score(name, number))
        return finite.bind(lambda score: traits_of(metric).admitting(name, score))

    return {name: score(metric) for name, metric in metrics.items()}


def score_one(
    metric: Metric[T, P], actual: Column[T], predicted: P, weights: object, *, is_part: bool = False
) -> Outcome[Score]:
    """As `score_all`, for one metric."""
    return score_all({"": metric}, actual, predicted, weights, is_part=is_part)[""]


def same_step(first: object, second: object) -> bool:
    """Whether two metrics can share a summary. An unchecked setting may refuse to be compared."""
    return first is second or guarded("==", lambda: bool(first == second)).value_or(False)


def same_metric(first: object, second: object) -> bool:
    """As far as can be told: two plain functions may well compute the same thing."""
    both_defined = isinstance(first, Definition) and isinstance(second, Definition)
    return same_step(first, second) or not both_defined


def formula_of(metric: object) -> str | None:
    """The name that a metric goes by. That of a plain function says nothing of what it computes."""
    return metric.name if isinstance(metric, Definition) else None


def is_opaque(metric: object) -> bool:
    """Whether it declares no shape, so that an interval must call it again for each resample."""
    return not isinstance(metric, Definition) or isinstance(metric.shape, Opaque)


def usable(metric: object, *, weighted: bool) -> Outcome[None]:
    """Fail if this is no metric, or would ignore the weights."""
    if isinstance(metric, Definition):
        return OK
    if not callable(metric):
        return Failure(BadArgument("metric", f"must be a function, not {shown(metric)}"))
    if not _takes_two_columns(metric):
        reason = (
            f"must take (actual, predicted), which {name_of(metric)} does not; wrap a rate in "
            "classification_metric() and roc_auc and its kin in score_metric(), or call it with "
            "its settings first, as in ndcg(k=10)"
        )
        return Failure(BadArgument("metric", reason))
    if weighted and not takes_keyword(metric, "weights"):
        return Failure(cannot_take_weights(name_of(metric)))
    return OK


def all_usable(metrics: Mapping[str, object], *, weighted: bool) -> Outcome[None]:
    """As `usable`, for a mapping of one or more names to metrics."""
    if not (isinstance(metrics, Mapping) and metrics and all(isinstance(n, str) for n in metrics)):
        reason = 'must map one or more names to metrics, as in {"accuracy": accuracy}'
        return Failure(BadArgument("metrics", reason))
    return collect(usable(each, weighted=weighted) for each in metrics.values()).map(lambda _: None)


def accepts_truth(metric: object, argument: str, truth: object) -> Outcome[None]:
    """Check the whole truth against a metric that can say what it takes."""
    return metric.summarise.read.accepts(argument, truth) if isinstance(metric, Definition) else OK


def cannot_take_weights(name: str) -> BadArgument:
    """The problem of weights that would otherwise be ignored."""
    return BadArgument("weights", f"cannot be used: {name} has no `weights` keyword; give it one")


def _takes_two_columns(metric: Callable[..., object]) -> bool:
    """True too if its signature cannot be read, as some compiled functions' cannot."""
    signature = guarded("signature", lambda: inspect.signature(metric)).value_or(None)
    if signature is None:
        return True
    keywords = {"weights": None} if "weights" in signature.parameters else {}
    return is_success(guarded("call", lambda: signature.bind((), (), **keywords)))


def _call(
    function: Callable[..., Outcome[V]], actual: object, predicted: object, weights: object
) -> Outcome[V]:
    keywords = {} if weights is None else {"weights": weights}
    return attempt(name_of(function), lambda: function(actual, predicted, **keywords))


def columns_read_by(metric: object) -> ColumnPair[Sized, Sized] | None:
    """How a metric reads its columns, which says what they hold and which label is positive."""
    source = metric.summarise.read.source if isinstance(metric, Definition) else None
    return source if isinstance(source, ColumnPair) else None
