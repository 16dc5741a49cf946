"""Scoring data that does not fit in memory, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import count, islice
from operator import add
from typing import Protocol, TypeAlias, TypeVar, overload

from returns.result import Failure, Success

from foldwise.columns.column import Column
from foldwise.metrics.core.protocols import Summarise
from foldwise.metrics.core.scoring import same_step
from foldwise.metrics.core.tallies import S
from foldwise.problems import BadArgument, EmptyInput, PartFailed, shown
from foldwise.results import Outcome, attempt, collect, guarded, problem_in
from foldwise.support.progress import tracked

T = TypeVar("T")
P = TypeVar("P")
T_contra = TypeVar("T_contra", contravariant=True)
P_contra = TypeVar("P_contra", contravariant=True)
S_co = TypeVar("S_co", covariant=True)

Batch: TypeAlias = tuple[Column[T], P] | tuple[Column[T], P, Column[float] | None]


class Summarising(Protocol[T_contra, P_contra, S_co]):
    """A `SummaryMetric`, or `confusion_table`."""

    @property
    def summarise(self) -> Summarise[T_contra, P_contra, S_co]: ...


@overload
def summarise_batches(
    metric: Summarising[T, P, S], batches: Iterable[Batch[T, P]], *, progress: bool = False
) -> Outcome[S]: ...
@overload
def summarise_batches(
    metric: Mapping[str, Summarising[T, P, S]],
    batches: Iterable[Batch[T, P]],
    *,
    progress: bool = False,
) -> Outcome[Mapping[str, S]]: ...
def summarise_batches(
    metric: Summarising[T, P, S] | Mapping[str, Summarising[T, P, S]],
    batches: Iterable[Batch[T, P]],
    *,
    progress: bool = False,
) -> Outcome[S | Mapping[str, S]]:
    """Merge the summaries of (actual, predicted) or (actual, predicted, weights) batches.

    Give a mapping of metrics to get a summary for each from one pass. The first batch that
    fails ends the stream, and is named by its position from 0.

    >>> batches = [([1, 0], [1, 1]), ([], []), ([0, 0], [0, 0])]
    >>> fw.summarise_batches(fw.accuracy, batches).bind(fw.accuracy.finish)
    <Success: 0.75>
    """
    if not isinstance(metric, Mapping):
        return summarise_batches({"": metric}, batches, progress=progress).map(lambda all: all[""])
    if not metric or not all(hasattr(each, "summarise") for each in metric.values()):
        reason = "must have a `summarise` step; wrap roc_auc and its kin in plain_score_metric()"
        return Failure(BadArgument("metric", reason))
    steps = [each.summarise for each in metric.values()]
    firsts = [[same_step(step, other) for other in steps].index(True) for step in steps]
    distinct = sorted(set(firsts))
    stream = tracked(batches, total=None, unit="batch", show=progress)
    summaries = _summaries([steps[first] for first in distinct], stream)
    return attempt("Merging the summaries", lambda: _merged(summaries)).map(
        lambda all: {name: all[distinct.index(at)] for name, at in zip(metric, firsts, strict=True)}
    )


def _summaries(
    steps: list[Summarise[T, P, S]], stream: Iterator[Batch[T, P]]
) -> Iterator[Outcome[tuple[S, ...]]]:
    for position in count():
        drawn = guarded("The source of batches", lambda: list(islice(stream, 1)))
        if not drawn.value_or(True):
            return
        summaries = drawn.bind(lambda one: collect(_summarise(step, one[0]) for step in steps))
        problem = problem_in(summaries)
        del drawn  # Or two batches would be in memory while the next is made.
        yield summaries if problem is None else Failure(PartFailed("batch", position, problem))


def _summarise(step: Summarise[T, P, S], batch: Batch[T, P]) -> Outcome[S]:
    if not isinstance(batch, tuple | list) or len(batch) not in (2, 3):
        reason = f"must be (actual, predicted) or (actual, predicted, weights), not {shown(batch)}"
        return Failure(BadArgument("A batch", reason))
    keywords = {"weights": batch[2]} if len(batch) == 3 else {}
    return attempt("The metric", lambda: step(batch[0], batch[1], **keywords))


def _merged(results: Iterator[Outcome[tuple[S, ...]]]) -> Outcome[tuple[S, ...]]:
    """Merge equal numbers of batches, as a binary counter carries.

    A summary that grows with its rows is then copied O(log n) times, not once for every batch.
    """
    stack: list[tuple[S, ...]] = []
    for number, result in enumerate(results, start=1):
        if problem_in(result):
            return result
        stack.append(result.unwrap())
        for _ in range((number & -number).bit_length() - 1):
            stack[-2:] = [_pairwise(*stack[-2:])]
    return Success(reduce(_pairwise, stack)) if stack else Failure(EmptyInput("batches"))


def _pairwise(first: tuple[S, ...], second: tuple[S, ...]) -> tuple[S, ...]:
    return tuple(map(add, first, second))
