"""The data and the folds, checked once, and the steps that every fold goes through."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from returns.result import Result, Success

from foldwise.arrays import Floats, Indices
from foldwise.columns.alignment import same_length
from foldwise.columns.containers import is_sequence, is_sparse
from foldwise.columns.rows import copy_rows, count_rows, take_rows
from foldwise.metrics.scoring import AnyMetric, accepts_truth, usable
from foldwise.problems import BadValue, FoldFailed, PartFailed, Problem
from foldwise.results import Outcome, collect
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Folds
from foldwise.training.fitting import (
    AnyPredictor,
    AnyTrainer,
    context_rows,
    fit,
    predict,
    some_weights,
    training_rows,
)
from foldwise.training.types import RowContext

_ROW_ARGUMENTS = ("x", "y", "actual", "predicted", "scores", "matrix")


@dataclass(frozen=True, eq=False)
class Data:
    """Columns that describe the same rows. `weights` weigh the scoring."""

    x: Any  # Any: the public signatures have tied these to the trainer and the metrics.
    y: Any
    weights: Floats | None
    context: RowContext | None

    def train(self, trainer: AnyTrainer, rows: Indices) -> Outcome[AnyPredictor]:
        x, y = take_rows(self.x, rows), take_rows(self.y, rows)
        return fit(trainer, x, y, context_rows(self.context, rows)).alt(among_all(rows))

    def predict(self, predictor: AnyPredictor, rows: Indices) -> Outcome[Any]:
        predicted = predict(predictor, take_rows(self.x, rows))
        return predicted.bind(lambda made: _one_each(made, len(rows))).alt(among_all(rows))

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
        (Data(x, copy_rows(y, rows), None if scoring is None else scoring.copy(), context), sound)
        for rows in training_rows(x, y, context, weights=weights)
        for sound in checked_folds(folds, rows)
        for scoring in some_weights(weights)
        for _ in some_weights(context and context.weights)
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

    def renumbered(problem: Problem) -> Problem:
        if isinstance(problem, FoldFailed | PartFailed):
            return replace(problem, cause=renumbered(problem.cause))
        ours = isinstance(problem, BadValue) and problem.argument.split(",")[0] in _ROW_ARGUMENTS
        if ours and isinstance(problem, BadValue) and 0 <= problem.row < len(rows):
            return replace(problem, row=int(rows[problem.row]))
        return problem

    return renumbered


def _one_each(predicted: object, rows: int) -> Outcome[object]:
    """A copy, in case the predictor reuses its buffer. A record of the user's own is left be."""
    is_record = isinstance(predicted, tuple) and hasattr(predicted, "_fields")
    if is_record or not (
        is_sequence(predicted) or is_sparse(predicted) or isinstance(predicted, np.ndarray)
    ):
        return Success(predicted)
    return Result.do(
        copy_rows(predicted, rows)
        for length in count_rows("predicted", predicted)
        for _ in same_length(**{"the fold": rows, "predicted": length})
    )
