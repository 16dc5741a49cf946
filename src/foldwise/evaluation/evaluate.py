"""Cross-validation that keeps its evidence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypedDict, TypeVar, Unpack, overload

from returns.result import Result

from foldwise.columns.column import Column
from foldwise.evaluation.evaluation import Evaluation
from foldwise.evaluation.experiment import prepare
from foldwise.evaluation.job import Job
from foldwise.evaluation.resuming import Checkpoint
from foldwise.evaluation.running import run
from foldwise.evidence.judged import evidence_in, holding
from foldwise.inference.sampling import Facts
from foldwise.metrics.core.protocols import Metric, WeightedMetric
from foldwise.metrics.core.scoring import all_usable
from foldwise.results import Outcome
from foldwise.splits.folds import Fold
from foldwise.support.records import FrozenMapping
from foldwise.training.types import ContextTrainer, RowContext, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


class Options(TypedDict, total=False):
    """The keywords that every form of `evaluate` takes."""

    ids: Column[object] | None
    strata: Column[object] | None
    n_jobs: int
    progress: bool
    training_scores: bool
    keep_predictors: bool
    checkpoint: Checkpoint | None


# The overloads say that `weights` needs metrics that take them, and `context` such a trainer.
@overload
def evaluate(
    trainer: Trainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, Metric[T, P]],
    **options: Unpack[Options],
) -> Outcome[Evaluation[T, P]]: ...
@overload
def evaluate(
    trainer: Trainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, WeightedMetric[T, P]],
    *,
    weights: Column[float] | None,
    **options: Unpack[Options],
) -> Outcome[Evaluation[T, P]]: ...
@overload
def evaluate(
    trainer: ContextTrainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, Metric[T, P]],
    *,
    context: RowContext | None,
    **options: Unpack[Options],
) -> Outcome[Evaluation[T, P]]: ...
@overload
def evaluate(
    trainer: ContextTrainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, WeightedMetric[T, P]],
    *,
    weights: Column[float] | None,
    context: RowContext | None,
    **options: Unpack[Options],
) -> Outcome[Evaluation[T, P]]: ...
def evaluate(
    trainer: Trainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metrics: Mapping[str, Metric[T, P]],
    *,
    weights: Column[float] | None = None,
    context: RowContext | None = None,
    ids: Column[object] | None = None,
    strata: Column[object] | None = None,
    n_jobs: int = 1,
    progress: bool = False,
    training_scores: bool = False,
    keep_predictors: bool = False,
    checkpoint: Checkpoint | None = None,
) -> Outcome[Evaluation[T, P]]:
    """Train once on each fold, and score its held-out predictions with every metric.

    `weights` weigh the scoring and `context.weights` the fit; pass both for both. `ids` name the
    rows, and `strata` are as in `confidence_interval`. `n_jobs` runs folds on joblib's workers.
    With a `checkpoint`, each fold is stored as it finishes, and the same call again trains only the
    missing ones. It fails on bad input, or with the first fold whose model fails. A metric's
    failure is kept inside the `Evaluation`.

    >>> folds = fw.k_fold_sequential(4, 2).unwrap()
    >>> metrics = {"MAE": fw.mean_absolute_error, "worst": fw.max_error}
    >>> print(fw.evaluate(fw.predict_mean, [[0]] * 4, [1, 1, 3, 5], folds, metrics).unwrap())
    2 folds of 4 rows
    metric    mean  spread  minimum  maximum
    MAE     3.0000  0.0000   3.0000   3.0000
    worst   3.5000  0.7071   3.0000   4.0000
    """
    facts = Facts(strata=strata, ids=ids)
    return Result.do(
        holding(evaluation, evidence)
        for _ in all_usable(metrics, weighted=weights is not None)
        for data, sound in prepare(x, y, folds, metrics.values(), weights, context)
        for _ in facts.sampling(data.n_rows, {"y": y})
        for evaluation in run(
            Job(trainer, FrozenMapping(metrics), training_scores, keep_predictors, checkpoint),
            data,
            sound,
            n_jobs=n_jobs,
            progress=progress,
        )
        for evidence in evidence_in(evaluation).telling(facts)
    )
