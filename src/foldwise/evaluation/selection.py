"""Trainers that choose, on inner folds of their training rows. Evaluating one is nested CV."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
from returns.result import Result

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column
from foldwise.columns.rows import join_rows
from foldwise.evaluation.cross_validate import score_fold
from foldwise.evaluation.experiment import Data, fits_truth, in_fold
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import AnyMetric
from foldwise.metrics.labels.formulas import Formula
from foldwise.metrics.scores.thresholds import OperatingPoint, best_threshold
from foldwise.problems import BadArgument, EmptyInput, PartFailed, Problem
from foldwise.results import Outcome, attempt, collect, ensure
from foldwise.splits.checks import checked_folds
from foldwise.splits.folds import Fold, Folds
from foldwise.support.options import Goal, goal_sign
from foldwise.training.combinators import cut_at, relabelled
from foldwise.training.fitting import (
    AnyPredictor,
    AnyTrainer,
    Choice,
    Fitted,
    choices_of,
    fit,
    fit_weights,
)
from foldwise.training.types import (
    ColumnTrainer,
    ContextTrainer,
    ProbabilityTrainer,
    RowContext,
    Trainer,
)

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")
Scores = TypeVar("Scores", bound=ClassScores[object])


@dataclass(frozen=True, eq=False)
class TrainingRows:
    """What an inner splitter is shown. `groups` and `times` are empty if the context has none."""

    y: Column[object]
    groups: Column[object]
    times: Column[object]

    def __len__(self) -> int:
        return len(self.y)


Split: TypeAlias = Callable[[TrainingRows], Outcome[Sequence[Fold]]]


# The first two keep trainers for any type of label so, when the metric is for any type too.
@overload
def best_of(
    candidates: Mapping[str, ProbabilityTrainer],
    metric: Metric[object, Probabilities[object]],
    *,
    goal: Goal,
    split: Split,
) -> ProbabilityTrainer: ...
@overload
def best_of(
    candidates: Mapping[str, ColumnTrainer], metric: Metric[object], *, goal: Goal, split: Split
) -> ColumnTrainer: ...
@overload
def best_of(
    candidates: Mapping[str, Trainer[X, T, P]], metric: Metric[T, P], *, goal: Goal, split: Split
) -> ContextTrainer[X, T, P]: ...
def best_of(
    candidates: Mapping[str, AnyTrainer], metric: AnyMetric, *, goal: Goal, split: Split
) -> AnyTrainer:
    """A trainer that cross-validates the candidates, and refits the one with the best mean score.

    The first wins a tie, and a candidate that fails makes the whole fail. The context's weights
    weigh the inner fits and scores. The winner is recorded in `FoldResult.choices`.

    >>> search = fw.best_of(
    ...     {"mean": fw.predict_mean, "line": fw.linear_regression},
    ...     fw.mean_absolute_error,
    ...     goal="minimise",
    ...     split=lambda rows: fw.k_fold(len(rows), 3, seed=0),
    ... )
    >>> folds = fw.k_fold(12, 2, seed=0).unwrap()
    >>> nested = fw.evaluate(search, range(12), range(12), folds, {"worst": fw.max_error}).unwrap()
    >>> [result.choices[0].chosen for result in nested.results]
    ['line', 'line']
    """
    none = BadArgument("candidates", "must map one or more names to trainers")

    def train(
        x: object, y: Column[object], *, context: RowContext | None = None
    ) -> Outcome[AnyPredictor]:
        return Result.do(
            _chosen(Choice(name, score), predictor)
            for _ in ensure(isinstance(candidates, Mapping) and candidates, none)
            for sign in goal_sign(goal)
            for data, folds in _inner_folds(split, x, y, context)
            for _ in fits_truth(metric, y, weighted=data.weights is not None)
            for name, score in _winner(candidates, metric, sign, data, folds)
            for predictor in fit(candidates[name], x, y, context)
        )

    return train


def tune_threshold(
    trainer: Trainer[X, T, Scores], formula: Formula, *, positive: T, goal: Goal, split: Split
) -> ContextTrainer[X, T, Scores]:
    """A trainer that is `cut_at` the threshold where `formula` is best on pooled inner folds.

    The threshold is recorded in `FoldResult.choices`.

    >>> scorer = lambda x, y: Success(lambda rows: fw.class_scores(rows, classes=[0, 1]))
    >>> halves = lambda rows: fw.stratified_k_fold(rows.y, 2, seed=0)
    >>> tuned = fw.tune_threshold(scorer, fw.f1_score, positive=1, goal="maximise", split=halves)
    >>> predictor = tuned([[9, 1], [9, 2], [9, 3], [9, 4]], [0, 0, 1, 1]).unwrap()
    >>> list(predictor([[9, 2.5], [9, 3.5]]).unwrap())
    [0, 1]
    """

    def train(x: X, y: Column[T], *, context: RowContext | None = None) -> Outcome[AnyPredictor]:
        return Result.do(
            _chosen(Choice(best.threshold, best.value), predictor)
            for _ in goal_sign(goal)
            for data, folds in _inner_folds(split, x, y, context)
            for best in _best_cut(trainer, formula, positive, goal, data, folds)
            for predictor in fit(
                cut_at(trainer, positive=positive, threshold=best.threshold), x, y, context
            )
        )

    return train


def _inner_folds(
    split: Split, x: object, y: Column[object], context: RowContext | None
) -> Outcome[tuple[Data, Folds]]:
    def folds_for(known: RowContext) -> Outcome[Folds]:
        groups, times = (() if each is None else each for each in (known.groups, known.times))
        folds = attempt("split", lambda: split(TrainingRows(y, groups, times))).alt(_with_hint)
        return folds.bind(lambda made: checked_folds(made, len(y)))

    return Result.do(
        (Data(x, y, weights, context), folds)
        for weights in fit_weights(x, y, context)
        for folds in folds_for(context or RowContext())
    )


def _with_hint(problem: Problem) -> Problem:
    if not isinstance(problem, EmptyInput):
        return problem
    reason = "lacks what the inner split needs; pass context=RowContext(groups=..., times=...)"
    return BadArgument("context", reason)


def _winner(
    candidates: Mapping[str, AnyTrainer],
    metric: Metric[Any, Any],
    sign: int,
    data: Data,
    folds: Folds,
) -> Outcome[tuple[str, float]]:
    def mean_score(name: str) -> Outcome[tuple[str, float]]:
        scores = collect(
            score_fold(candidates[name], metric, data, fold).alt(in_fold(number, len(folds)))
            for number, fold in enumerate(folds)
        )
        named = scores.map(lambda each: (name, statistics.mean(each)))
        return named.alt(lambda problem: PartFailed("the inner folds of candidate", name, problem))

    return collect(map(mean_score, candidates)).map(
        lambda all: max(all, key=lambda each: sign * each[1])
    )


def _best_cut(
    trainer: AnyTrainer, formula: Formula, positive: object, goal: Goal, data: Data, folds: Folds
) -> Outcome[OperatingPoint]:
    def held_out(fold: Fold) -> Outcome[Any]:
        return Result.do(
            scores
            for predictor in data.train(trainer, fold.train)
            for predicted in data.predict(predictor, fold.test)
            for checked in relabelled(predicted, positive, None)
            for scores in checked.scores_for(positive)
        )

    actual, weights = data.truth(np.concatenate([fold.test for fold in folds]))
    parts = collect(held_out(fold).alt(in_fold(n, len(folds))) for n, fold in enumerate(folds))
    return (
        parts.bind(join_rows)
        .bind(
            lambda scores: best_threshold(
                formula, actual, scores, positive=positive, goal=goal, weights=weights
            )
        )
        .alt(lambda problem: PartFailed("the inner folds of", "tune_threshold", problem))
    )


def _chosen(choice: Choice, predictor: AnyPredictor) -> AnyPredictor:
    return Fitted(predictor, (choice, *choices_of(predictor)))
