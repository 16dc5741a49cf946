"""How the scores change as a model is given more rows to learn from."""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, overload

import numpy as np
from returns.result import Result
from typing_extensions import TypeVar

from foldwise.columns.column import Column
from foldwise.columns.numbers import read_numbers
from foldwise.evaluation.display import choice_notes
from foldwise.evaluation.evaluation import Evaluation, P_co, T_co
from foldwise.evaluation.experiment import Data, prepare
from foldwise.evaluation.job import Job
from foldwise.evaluation.running import run
from foldwise.metrics.core.protocols import Metric, WeightedMetric
from foldwise.metrics.core.scoring import all_usable
from foldwise.problems import BadArgument, PartFailed
from foldwise.results import Outcome, collect, ensure, problem_in
from foldwise.splits.folds import Fold, Folds, fold_of
from foldwise.support.options import valid_seed
from foldwise.support.records import Applied, FrozenMapping
from foldwise.support.tables import Table, Tabular, amount, figure
from foldwise.training.types import ContextTrainer, RowContext, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")

_SHARES = (0.1, 0.25, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class LearningCurve(Tabular, Generic[T_co, P_co]):
    """`evaluations[i]`, training scores included, had a mean of `sizes[i]` training rows."""

    sizes: tuple[float, ...]
    evaluations: tuple[Evaluation[T_co, P_co], ...]

    def _tables(self) -> tuple[Table, ...]:
        names, rows, notes = self.evaluations[0].names, [], []
        for size, evaluation in zip(map(amount, self.sizes), self.evaluations, strict=True):
            means = [mean for name in names for mean in _means(evaluation, name)]
            rows.append((size, *(mean.map(figure).value_or("failed") for mean in means)))
            notes += [f"At {size} rows: {problem}" for problem in map(problem_in, means) if problem]
        notes += choice_notes(result for each in self.evaluations for result in each.results)
        header = ("rows", *(f"{name} ({side})" for name in names for side in ("test", "training")))
        return (Table("Learning curve", header, tuple(rows), tuple(notes)),)


@overload
def learning_curve(
    trainer: Trainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, Metric[T, P]],
    *,
    seed: int,
    shares: Column[float] = _SHARES,
    n_jobs: int = 1,
    progress: bool = False,
) -> Outcome[LearningCurve[T, P]]: ...
@overload
def learning_curve(
    trainer: ContextTrainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, WeightedMetric[T, P]],
    *,
    weights: Column[float] | None = None,
    context: RowContext | None = None,
    seed: int,
    shares: Column[float] = _SHARES,
    n_jobs: int = 1,
    progress: bool = False,
) -> Outcome[LearningCurve[T, P]]: ...
def learning_curve(
    trainer: Trainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, Metric[T, P]],
    *,
    weights: Column[float] | None = None,
    context: RowContext | None = None,
    seed: int,
    shares: Column[float] = _SHARES,
    n_jobs: int = 1,
    progress: bool = False,
) -> Outcome[LearningCurve[T, P]]:
    """`evaluate`, with each fold's training rows thinned at random to each of `shares`.

    The test rows stay as they are, and a smaller sample is part of every larger one.

    >>> x, y, folds = [[0]] * 8, range(8), fw.k_fold(8, 2, seed=0).unwrap()
    >>> metrics = {"MAE": fw.mean_absolute_error}
    >>> curve = fw.learning_curve(fw.predict_mean, x, y, folds, metrics, shares=[0.5, 1], seed=0)
    >>> curve.unwrap().sizes
    (2, 4)
    """

    def at(share: float, data: Data[X, T], sound: Folds) -> Outcome[Evaluation[T, P]]:
        thinned = Folds(
            sound.n_samples, len(sound), Applied(_thinned, (sound, share, seed)), sound.memory
        )
        job = Job(trainer, FrozenMapping(metrics), training_scores=True)
        evaluation = run(job, data, thinned, n_jobs=n_jobs, progress=progress)
        return evaluation.alt(lambda problem: PartFailed("training share", share, problem))

    return Result.do(
        LearningCurve(tuple(map(_training_size, evaluations)), evaluations)
        for _ in valid_seed(seed)
        for parts in _ascending_shares(shares)
        for _ in all_usable(metrics, weighted=weights is not None)
        for data, sound in prepare(x, y, folds, metrics.values(), weights, context)
        for evaluations in collect(at(share, data, sound) for share in parts)
    )


def _ascending_shares(shares: Column[float]) -> Outcome[list[float]]:
    problem = BadArgument("shares", "must be ascending numbers above 0 and at most 1")
    return Result.do(
        parts
        for parts in read_numbers("shares", shares).map(lambda numbers: numbers.tolist())
        for _ in ensure(
            parts and parts == sorted(set(parts)) and 0 < parts[0] <= parts[-1] <= 1, problem
        )
    )


def _thinned(settings: tuple[Folds, float, int], number: int) -> Fold:
    folds, share, seed = settings
    fold = folds[number]
    kept = max(math.floor(round(share * len(fold.train), 9)), 1)
    sample = np.random.RandomState([seed, number]).permutation(fold.train)[:kept]
    return fold_of(np.sort(sample), fold.test, folds.n_samples)


def _training_size(evaluation: Evaluation[object, object]) -> float:
    return statistics.mean(result._training_rows for result in evaluation.results)


def _means(evaluation: Evaluation[object, object], name: str) -> tuple[Outcome[float], ...]:
    return evaluation.mean(name), evaluation.training_scores(name).map(statistics.mean)
