"""Whether a way of training beats chance, judged by training again on a shuffled truth."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import mean
from typing import TypeVar

from returns.result import Result

from foldwise.columns.column import Column
from foldwise.columns.rows import count_rows
from foldwise.evaluation.cross_validate import cross_validate
from foldwise.inference.comparison import Comparison
from foldwise.inference.permutation import Shuffles, moved
from foldwise.inference.sampling import Facts
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.traits import traits_of
from foldwise.results import Outcome
from foldwise.splits.folds import Fold
from foldwise.support.options import Goal
from foldwise.training.types import Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")


def refit_permutation_test(
    trainer: Trainer[X, T, P],
    x: X,
    y: Column[T],
    folds: Sequence[Fold],
    metric: Metric[T, P],
    *,
    goal: Goal | None = None,
    permutations: int,
    seed: int,
    level: float = 0.95,
    groups: Column[object] | None = None,
    progress: bool = False,
) -> Outcome[Comparison]:
    """As `permutation_test`, for a cross-validated mean: it shuffles `y` and trains again.

    Use this for cross-validation, whose held-out predictions depend on one another's truth.

    >>> rows, folds = range(12), fw.k_fold(12, 3, seed=0).unwrap()
    >>> fw.refit_permutation_test(
    ...     fw.linear_regression, rows, rows, folds, fw.mean_absolute_error,
    ...     permutations=24, seed=0,
    ... ).unwrap().p_value
    0.04
    """

    def score(truth: Column[T]) -> Outcome[float]:
        return cross_validate(trainer, x, truth, folds, metric).map(mean)

    plan = Shuffles(name_of(metric), traits_of(metric), goal, permutations, seed, level, progress)
    return Result.do(
        comparison
        for _ in plan.check()
        for observed in score(y)
        for rows in count_rows("y", y)
        for blocks in Facts(groups=groups).sampling(rows, {"y": y}).map(lambda it: it.groups)
        for comparison in plan.run(observed, rows, blocks, lambda order: score(moved(y, order)))
    )
