"""Cross-validation at its plainest: one metric, and one number for each fold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TypeVar

from returns.pipeline import flow
from returns.pointfree import bind
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.evaluation.experiment import Data, fold_by_fold, prepare
from foldwise.metrics.core.protocols import Metric
from foldwise.results import Outcome, cases, collect
from foldwise.splits.folds import Fold
from foldwise.training.types import Predictor, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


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
    """Train, predict, score: each step runs only if the one before it succeeded."""

    def train(trainer: Trainer[X, T, P]) -> Outcome[Predictor[X, P]]:
        return data.train(trainer, lambda: fold.train)

    def predict(predictor: Predictor[X, P]) -> Outcome[P]:
        return data.predict(predictor, fold.test)

    def score(predicted: P) -> Outcome[float]:
        return Result.do(
            scored.value
            for actual in data.actual(metric, fold.test, lambda: fold.train)
            for scored in data.score(metric, fold.test, actual, predicted)
        )

    return flow(trainer, train, bind(predict), bind(score))
