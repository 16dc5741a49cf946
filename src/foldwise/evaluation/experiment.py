"""The data and the folds, checked once, and the steps that every fold goes through."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Generic

from returns.result import Result
from typing_extensions import TypeVar

from foldwise.columns.alignment import same_length
from foldwise.columns.column import Column
from foldwise.columns.ownership import owned
from foldwise.columns.rows import copy_rows, count_rows, has_rows, take_rows
from foldwise.evidence.blame import among_all
from foldwise.evidence.truth import TAKING, Positions, Truth
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import accepts_truth, usable
from foldwise.results import Outcome, collect, guarded
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Folds, Memory
from foldwise.support.arrays import Indices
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

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")
X_co = TypeVar("X_co", covariant=True, default=object)
T_co = TypeVar("T_co", covariant=True, default=object)


@dataclass(frozen=True, eq=False)
class Data(Truth[T_co], Generic[X_co, T_co]):
    """The truth, and the features `x` of the same rows."""

    x: X_co = field(kw_only=True)

    def train(
        self, trainer: Trainer[X_co, T_co, P], find: Positions
    ) -> Outcome[Predictor[X_co, P]]:
        def taken(rows: Indices) -> Callable[[], Outcome[Predictor[X_co, P]]]:
            x, y = take_rows(self.x, rows), unshared(take_rows(self.y, rows))
            context = context_rows(self.context, rows)
            return partial(fit, within_fold(trainer, rows, self.n_rows), x, y, context)

        fitted = guarded(TAKING, lambda: taken(find())).bind(lambda start: start())
        return fitted.alt(lambda problem: among_all(find())(problem))

    def predict(self, predictor: Predictor[X_co, P], rows: Indices) -> Outcome[P]:
        return (
            guarded(TAKING, lambda: take_rows(self.x, rows))
            .bind(lambda x: predict(predictor, x))
            .bind(lambda made: _one_each(made, len(rows)))
            .alt(among_all(rows))
        )

    def owned(self) -> Outcome[Data[X_co, T_co]]:
        """With a truth that the caller can no longer change."""
        return _copied(self.y, self.n_rows).map(lambda y: replace(self, y=y))

    def kept(self) -> Outcome[Truth[T_co]]:
        """What an evaluation keeps: copies of all but the features, which may be large."""
        context = self.context or RowContext()
        return Result.do(
            Truth(y, self.weights, RowContext(groups=groups, times=times))
            for y in _copied(self.y, self.n_rows)
            for groups in _copied(context.groups, self.n_rows)
            for times in _copied(context.times, self.n_rows)
        )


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
        (
            Data(y, None if scoring is None else scoring.copy(), _told(context, sound.memory), x=x),
            sound,
        )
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


def _told(context: RowContext | None, memory: Memory) -> RowContext | None:
    """With the times and the series that the folds remember, where the caller gave none."""
    if memory.times is None:
        return context
    given = context or RowContext()
    times = memory.times if given.times is None else given.times
    return replace(
        given, times=times, groups=memory.series if given.groups is None else given.groups
    )


def _one_each(predicted: P, rows: int) -> Outcome[P]:
    """A copy, in case the predictor reuses its buffer. A record of the user's own has no length."""
    if not has_rows(predicted):
        return guarded(TAKING, lambda: owned(predicted))
    return Result.do(
        copy
        for length in count_rows("predicted", predicted)
        for _ in same_length(**{"the fold": rows, "predicted": length})
        for copy in _copied(predicted, rows)
    )


def _copied(column: P, rows: int) -> Outcome[P]:
    return guarded(TAKING, lambda: column if column is None else copy_rows(column, rows))
