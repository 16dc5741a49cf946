"""Cross-validation at its plainest: one metric, and one number for each fold."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import perf_counter
from typing import TypeVar

from returns.pipeline import flow
from returns.pointfree import bind
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.evaluation.experiment import Data, prepare
from foldwise.evaluation.resuming import Trial
from foldwise.evidence.blame import fold_by_fold
from foldwise.evidence.truth import value_of
from foldwise.metrics.core.protocols import Metric
from foldwise.results import Outcome, cases, collect
from foldwise.splits.folds import Fold
from foldwise.training.predictors import choices_of
from foldwise.training.types import Predictor, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")
S = TypeVar("S")


def cross_validate(
    trainer: Trainer[X, T, P], x: X, y: Column[T], folds: Sequence[Fold], metric: Metric[T, P]
) -> Outcome[tuple[float, ...]]:
    """Train afresh on each fold and score its test rows: all of the scores, or the first failure.

    Nothing is trained after a failure, which names its fold. For weights, several metrics or
    several cores, use `evaluate`.

    >>> folds = fw.k_fold_sequential(4, 2).unwrap()
    >>> fw.cross_validate(fw.predict_mean, [[0]] * 4, [1, 1, 3, 5], folds, fw.mean_absolute_error)
    <Success: (3.0, 3.0)>
    """
    return collect(iter_cross_validate(trainer, x, y, folds, metric))


def iter_cross_validate(
    trainer: Trainer[X, T, P], x: X, y: Column[T], folds: Sequence[Fold], metric: Metric[T, P]
) -> Iterator[Outcome[float]]:
    """Each fold's own result, training only when it is asked for. Bad input gives one failure.

    >>> folds = fw.leave_one_out(3).unwrap()
    >>> next(fw.iter_cross_validate(fw.predict_mean, [[0]] * 3, [1, 2, 4], folds, fw.max_error))
    <Success: 2.0>
    """
    prepared = Result.do(
        (owned, sound) for data, sound in prepare(x, y, folds, [metric]) for owned in data.owned()
    )
    match cases(prepared):
        case Failure(problem):
            yield Failure(problem)
        case Success((data, sound)):
            yield from fold_by_fold(partial(score_fold, trainer, metric, data), sound)


def score_fold(
    trainer: Trainer[X, T, P], metric: Metric[T, P], data: Data[X, T], fold: Fold
) -> Outcome[float]:
    """The score of one fold's model on its test rows."""

    def score(_: Predictor[X, P], trial: Trial[P]) -> Outcome[float]:
        scores = data.scores({"": metric}, fold.test, trial.predicted, lambda: fold.train)
        return value_of(scores[""])

    return run_fold(trainer, data, lambda: fold, score)


def run_fold(
    trainer: Trainer[X, T, P],
    data: Data[X, T],
    fold: Callable[[], Fold],
    score: Callable[[Predictor[X, P], Trial[P]], Outcome[S]],
) -> Outcome[S]:
    """Train, predict, score: each step runs only if the one before it succeeded.

    The `fold` is built anew when it is needed, so that its rows take no memory during the fit.
    """
    started = perf_counter()

    def train(trainer: Trainer[X, T, P]) -> Outcome[Predictor[X, P]]:
        return data.train(trainer, lambda: fold().train)

    def predict(predictor: Predictor[X, P]) -> Outcome[tuple[Predictor[X, P], Trial[P]]]:
        fitted = perf_counter()
        predicted = data.predict(predictor, fold().test)
        seconds = fitted - started, perf_counter() - fitted
        return predicted.map(
            lambda it: (predictor, Trial(it, None, choices_of(predictor), *seconds))
        )

    def scored(tried: tuple[Predictor[X, P], Trial[P]]) -> Outcome[S]:
        return score(*tried)

    return flow(trainer, train, bind(predict), bind(scored))
