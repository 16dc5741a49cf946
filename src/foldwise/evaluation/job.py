"""The work of one fold: the slow part, which fits and predicts, and then the scoring."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, TypeAlias, TypeVar

from returns.result import Result, Success

from foldwise.evaluation.cross_validate import run_fold
from foldwise.evaluation.experiment import Data
from foldwise.evaluation.fold_result import FoldResult, Scores, to_keep
from foldwise.evaluation.resuming import Checkpoint, Trial
from foldwise.metrics.core.protocols import Metric
from foldwise.results import OK, Outcome
from foldwise.splits.folds import Fold
from foldwise.support.arrays import Indices
from foldwise.support.records import FrozenMapping
from foldwise.training.types import Predictor, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")

Finished: TypeAlias = tuple[FoldResult[P], Trial[P] | None]
"""A fold's result, and its trial if there is a checkpoint to keep that."""


@dataclass(frozen=True)
class Job(Generic[X, T, P]):
    """What to do with each fold."""

    trainer: Trainer[X, T, P]
    metrics: Mapping[str, Metric[T, P]]
    training_scores: bool = False
    keep_predictors: bool = False
    checkpoint: Checkpoint | None = None

    def run(self, data: Data[X, T], build: Callable[[], Fold]) -> Outcome[Finished[P]]:
        def score(predictor: Predictor[X, P], tested: Trial[P]) -> Outcome[Finished[P]]:
            fold = build()
            return Result.do(
                (self.scored(trial, data, fold, predictor), trial if self.checkpoint else None)
                for seen in (data.predict(predictor, fold.train) if self.training_scores else OK)
                for trial in Success(replace(tested, seen=seen))
            )

        return run_fold(self.trainer, data, build, score)

    def scored(
        self, trial: Trial[P], data: Data[X, T], fold: Fold, predictor: Predictor[X, P] | None
    ) -> FoldResult[P]:
        """The trial with its scores. One that has no predictor came from a checkpoint."""

        def scores(rows: Indices, predicted: P) -> Scores:
            return to_keep(data.scores(self.metrics, rows, predicted, lambda: fold.train))

        seen = trial.seen if self.training_scores else None
        return FoldResult(
            fold.test,
            trial.predicted,
            trial.choices,
            trial.fit_seconds,
            trial.predict_seconds,
            predictor if self.keep_predictors else None,
            scores(fold.test, trial.predicted),
            FrozenMapping() if seen is None else scores(fold.train, seen),
            _training_rows=len(fold.train),
            _reused=predictor is None,
        )
