"""The work of one fold: the slow part, which fits and predicts, and then the scoring."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Generic, TypeVar

from returns.result import Result

from foldwise.evaluation.experiment import Data
from foldwise.evaluation.fold_result import FoldResult, scores_on
from foldwise.metrics.core.protocols import Metric
from foldwise.results import OK, Outcome
from foldwise.splits.folds import Fold
from foldwise.support.records import FrozenMapping
from foldwise.training.fitting import choices_of
from foldwise.training.types import Predictor, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


@dataclass(frozen=True)
class Job(Generic[X, T, P]):
    """What to do with each fold."""

    trainer: Trainer[X, T, P]
    metrics: Mapping[str, Metric[T, P]]
    training_scores: bool = False
    keep_predictors: bool = False

    def run(self, data: Data[X, T], fold: Fold) -> Outcome[FoldResult[P]]:
        started = perf_counter()
        fitted = data.train(self.trainer, fold.train)
        seconds = perf_counter() - started
        return fitted.bind(lambda predictor: self._judge(predictor, seconds, data, fold))

    def _judge(
        self, predictor: Predictor[X, P], fit_seconds: float, data: Data[X, T], fold: Fold
    ) -> Outcome[FoldResult[P]]:
        started = perf_counter()
        held_out = data.predict(predictor, fold.test)
        predict_seconds = perf_counter() - started
        return Result.do(
            FoldResult(
                fold.test,
                predicted,
                choices_of(predictor),
                fit_seconds,
                predict_seconds,
                predictor if self.keep_predictors else None,
                scores_on(self.metrics, data, fold.test, predicted),
                FrozenMapping()
                if seen is None
                else scores_on(self.metrics, data, fold.train, seen),
                len(fold.train),
            )
            for predicted in held_out
            for seen in (data.predict(predictor, fold.train) if self.training_scores else OK)
        )
