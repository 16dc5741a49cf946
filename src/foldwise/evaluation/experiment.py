"""The data and the folds, checked once, and the steps that every fold goes through."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from returns.result import Result, Success

from foldwise.columns.alignment import same_length
from foldwise.columns.rows import copy_rows, count_rows, has_rows, take_rows
from foldwise.metrics.core.scoring import AnyMetric, accepts_truth, usable
from foldwise.problems import BadValue, FoldFailed, PartFailed, Problem
from foldwise.results import Outcome, collect, guarded
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Folds
from foldwise.support.arrays import Floats, Indices
from foldwise.training.fitting import (
    AnyPredictor,
    AnyTrainer,
    context_rows,
    context_weights,
    fit,
    predict,
    some_weights,
    training_rows,
)
from foldwise.training.types import RowContext

_ROW_ARGUMENTS = ("x", "y", "actual", "predicted", "scores", "matrix", "labels", "groups", "times")
_TAKING = "Taking rows"


@dataclass(frozen=True, eq=False)
class Data:
    """Columns that describe the same rows. `weights` weigh the scoring."""

    x: Any  # Any: the public signatures have tied these to the trainer and the metrics.
    y: Any
    weights: Floats | None
    context: RowContext | None

    def train(self, trainer: AnyTrainer, rows: Indices) -> Outcome[AnyPredictor]:
        def taken() -> tuple[object, object, RowContext | None]:
            return (
                take_rows(self.x, rows),
                take_rows(self.y, rows),
                context_rows(self.context, rows),
            )

        return guarded(_TAKING, taken).bind(lambda part: fit(trainer, *part)).alt(among_all(rows))

    def predict(self, predictor: AnyPredictor, rows: Indices) -> Outcome[Any]:
        return (
            guarded(_TAKING, lambda: take_rows(self.x, rows))
            .bind(lambda x: predict(predictor, x))
            .bind(lambda made: _one_each(made, len(rows)))
            .alt(among_all(rows))
        )

    def truth(self, rows: Indices) -> tuple[Any, Floats | None]:
        return take_rows(self.y, rows), None if self.weights is None else self.weights.take(rows)


def prepare(
    x: object,
    y: object,
    folds: object,
    metrics: Iterable[AnyMetric],
    weights: object = None,
    context: RowContext | None = None,
) -> Outcome[tuple[Data, Folds]]:
    """Find all that can be found wrong before anything is trained."""
    return Result.do(
        (Data(x, truth, None if scoring is None else scoring.copy(), context), sound)
        for rows in training_rows(x, y, context, weights=weights)
        for truth in _copied(y, rows)
        for sound in checked_folds(folds, rows)
        for scoring in some_weights(weights)
        for _ in context_weights(context)
        for _ in collect(fits_truth(metric, y, weighted=weights is not None) for metric in metrics)
    )


def fits_truth(metric: AnyMetric, y: object, *, weighted: bool) -> Outcome[None]:
    """Check a metric, and its positive label, against all of the truth."""
    return usable(metric, weighted=weighted).bind(lambda _: accepts_truth(metric, "y", y))


def in_fold(number: int, n_folds: int) -> Callable[[Problem], Problem]:
    """Name the fold in which a problem arose."""
    return lambda problem: FoldFailed(number, n_folds, problem)


def among_all(rows: Indices) -> Callable[[Problem], Problem]:
    """A problem counts rows within the fold; give it the row that the caller can look up."""
    # A closure that called itself would be a cycle, and keep these rows until a collection.
    return partial(_renumbered, rows)


def _renumbered(rows: Indices, problem: Problem) -> Problem:
    if isinstance(problem, FoldFailed | PartFailed):
        return replace(problem, cause=_renumbered(rows, problem.cause))
    ours = isinstance(problem, BadValue) and problem.argument.split(",")[0] in _ROW_ARGUMENTS
    if ours and isinstance(problem, BadValue) and 0 <= problem.row < len(rows):
        return replace(problem, row=int(rows[problem.row]))
    return problem


def _one_each(predicted: object, rows: int) -> Outcome[object]:
    """A copy, in case the predictor reuses its buffer. A record of the user's own is left be."""
    if not has_rows(predicted):
        return Success(predicted)
    return Result.do(
        copy
        for length in count_rows("predicted", predicted)
        for _ in same_length(**{"the fold": rows, "predicted": length})
        for copy in _copied(predicted, rows)
    )


def _copied(column: object, rows: int) -> Outcome[object]:
    return guarded(_TAKING, lambda: copy_rows(column, rows))
