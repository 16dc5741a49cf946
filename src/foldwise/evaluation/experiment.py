"""The data and the folds, checked once, and the steps that every fold goes through."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeAlias, cast

from returns.result import Result, Success
from typing_extensions import TypeVar

from foldwise.columns.alignment import same_length
from foldwise.columns.column import Column
from foldwise.columns.ownership import owned
from foldwise.columns.rows import copy_rows, count_rows, has_rows, take_rows
from foldwise.metrics.core.definition import view_of
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.history import Known
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import accepts_truth, score_all, score_one, usable
from foldwise.problems import BadValue, FoldFailed, PartFailed, Problem
from foldwise.results import Outcome, attempt, collect, guarded
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Folds
from foldwise.splits.rolling import TimedFolds
from foldwise.support.arrays import Floats, Indices
from foldwise.training.fitting import (
    context_rows,
    context_weights,
    fit,
    some_weights,
    training_rows,
)
from foldwise.training.pairwise import within_fold
from foldwise.training.predictors import predict
from foldwise.training.types import Predictor, RowContext, Trainer

A = TypeVar("A")
B = TypeVar("B")
X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")
X_co = TypeVar("X_co", covariant=True, default=object)
T_co = TypeVar("T_co", covariant=True, default=object)

Rows: TypeAlias = Callable[[], Indices]
"""Positions that are found only while they are needed, since they are as large as a column."""

_ROW_ARGUMENTS = ("x", "y", "actual", "predicted", "scores", "matrix", "labels", "groups", "times")
_TAKING = "Taking rows"


@dataclass(frozen=True, eq=False)
class Data(Generic[X_co, T_co]):
    """Columns that describe the same rows. `weights` weigh the scoring."""

    x: X_co
    y: Column[T_co]
    weights: Floats | None
    context: RowContext | None

    @property
    def n_rows(self) -> int:
        return count_rows("y", self.y).value_or(0)  # A sparse matrix has no len().

    def train(self, trainer: Trainer[X_co, T_co, P], find: Rows) -> Outcome[Predictor[X_co, P]]:
        def taken(rows: Indices) -> Callable[[], Outcome[Predictor[X_co, P]]]:
            x, y = take_rows(self.x, rows), unshared(take_rows(self.y, rows))
            context = context_rows(self.context, rows)
            return partial(fit, within_fold(trainer, rows, self.n_rows), x, y, context)

        fitted = guarded(_TAKING, lambda: taken(find())).bind(lambda start: start())
        return fitted.alt(lambda problem: _renumbered(find(), problem))

    def predict(self, predictor: Predictor[X_co, P], rows: Indices) -> Outcome[P]:
        return (
            guarded(_TAKING, lambda: take_rows(self.x, rows))
            .bind(lambda x: predict(predictor, x))
            .bind(lambda made: _one_each(made, len(rows)))
            .alt(among_all(rows))
        )

    def truth(self, rows: Indices) -> tuple[Column[T_co], Floats | None]:
        return take_rows(self.y, rows), self.weights_at(rows)

    def weights_at(self, rows: Indices) -> Floats | None:
        return None if self.weights is None else self.weights.take(rows)

    def actual(self, metric: object, rows: Indices, trained: Rows) -> Outcome[Column[T_co]]:
        """The truth that a metric is handed. One such as MASE adds what the fold trained on."""
        view = view_of(metric)
        if view is None:
            return Success(take_rows(self.y, rows))
        viewed = attempt(_TAKING, lambda: view(self._known(trained()), self._known(rows)))
        return cast("Outcome[Column[T_co]]", viewed)  # Only that metric's own reader sees it.

    def score(
        self, metric: Metric[T_co, P], rows: Indices, actual: Column[T_co], predicted: P
    ) -> Outcome[Score]:
        scored = score_one(metric, actual, predicted, self.weights_at(rows), is_part=True)
        return scored.alt(among_all(rows))

    def scores(
        self, metrics: Mapping[str, Metric[T_co, P]], rows: Indices, predicted: P, trained: Rows
    ) -> dict[str, Outcome[Score]]:
        """Each metric's own result. Those that take the plain truth share their summaries."""
        plain = {name: metric for name, metric in metrics.items() if view_of(metric) is None}
        truth, weights = self.truth(rows)
        shared = score_all(plain, truth, predicted, weights, is_part=True)

        def score(name: str, metric: Metric[T_co, P]) -> Outcome[Score]:
            if name in shared:
                return shared[name].alt(among_all(rows))
            viewed = self.actual(metric, rows, trained)
            return viewed.bind(lambda actual: self.score(metric, rows, actual, predicted))

        return {name: score(name, metric) for name, metric in metrics.items()}

    def owned(self) -> Outcome[Data[X_co, T_co]]:
        """With a truth that the caller can no longer change."""
        return _copied(self.y, self.n_rows).map(lambda y: replace(self, y=y))

    def kept(self) -> Outcome[Data[None, T_co]]:
        """What an evaluation keeps: copies of all but the features, which may be large."""
        context = self.context or RowContext()
        return Result.do(
            Data(None, y, self.weights, RowContext(groups=groups, times=times))
            for y in _copied(self.y, self.n_rows)
            for groups in _copied(context.groups, self.n_rows)
            for times in _copied(context.times, self.n_rows)
        )

    def _known(self, rows: Indices) -> Known:
        context = context_rows(self.context, rows) or RowContext()
        return Known(take_rows(self.y, rows), context.groups, context.times)


def prepare(
    x: X,
    y: Column[T],
    folds: object,
    metrics: Iterable[Metric[T, P]],
    weights: object = None,
    context: RowContext | None = None,
) -> Outcome[tuple[Data[X, T], Folds]]:
    """Find all that can be found wrong before anything is trained."""
    return Result.do(
        (Data(x, y, None if scoring is None else scoring.copy(), _told(context, sound)), sound)
        for rows in training_rows(x, y, context, weights=weights)
        for sound in checked_folds(folds, rows)
        for scoring in some_weights(weights)
        for _ in context_weights(context)
        for _ in collect(fits_truth(metric, y, weighted=weights is not None) for metric in metrics)
    )


def fits_truth(metric: Metric[T, P], y: Column[T], *, weighted: bool) -> Outcome[None]:
    """Check a metric, and its positive label, against all of the truth."""
    return usable(metric, weighted=weighted).bind(lambda _: accepts_truth(metric, "y", y))


def unshared(taken: P) -> P:
    """Rows that were taken from a column, with copies of any cells that could be changed."""
    holds_objects = isinstance(taken, list | tuple) or str(getattr(taken, "dtype", "")) == "object"
    return copy_rows(taken, count_rows("rows", taken).value_or(0)) if holds_objects else taken


def fold_by_fold(step: Callable[[A], Outcome[B]], folds: Sequence[A]) -> Iterator[Outcome[B]]:
    """Take a step for each fold as it is asked for. A problem names the fold in which it arose."""
    for number, fold in enumerate(folds):
        yield step(fold).alt(partial(FoldFailed, number, len(folds)))


def among_all(rows: Indices) -> Callable[[Problem], Problem]:
    """A problem counts rows within the fold; give it the row that the caller can look up."""
    # A closure that called itself would be a cycle, and keep these rows until a collection.
    return partial(_renumbered, rows)


def _told(context: RowContext | None, folds: Folds) -> RowContext | None:
    """With the times and the series that the folds remember, where the caller gave none."""
    if not isinstance(folds, TimedFolds):
        return context
    given = context or RowContext()
    times = folds.times if given.times is None else given.times
    return replace(
        given, times=times, groups=folds.groups if given.groups is None else given.groups
    )


def _renumbered(rows: Indices, problem: Problem) -> Problem:
    if isinstance(problem, FoldFailed | PartFailed):
        return replace(problem, cause=_renumbered(rows, problem.cause))
    if (
        isinstance(problem, BadValue)
        and problem.argument.split(",")[0] in _ROW_ARGUMENTS
        and 0 <= problem.row < len(rows)
    ):
        return replace(problem, row=int(rows[problem.row]))
    return problem


def _one_each(predicted: P, rows: int) -> Outcome[P]:
    """A copy, in case the predictor reuses its buffer. A record of the user's own has no length."""
    if not has_rows(predicted):
        return guarded(_TAKING, lambda: owned(predicted))
    return Result.do(
        copy
        for length in count_rows("predicted", predicted)
        for _ in same_length(**{"the fold": rows, "predicted": length})
        for copy in _copied(predicted, rows)
    )


def _copied(column: P, rows: int) -> Outcome[P]:
    return guarded(_TAKING, lambda: column if column is None else copy_rows(column, rows))
