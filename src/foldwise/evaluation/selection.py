"""Trainers that choose, on inner folds of their training rows. Evaluating one is nested CV."""

from __future__ import annotations

import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar, overload

import numpy as np
from returns.result import Result, Success

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column
from foldwise.columns.rows import join_rows
from foldwise.columns.with_gaps import read_with_gaps
from foldwise.evaluation.cross_validate import score_fold
from foldwise.evaluation.experiment import Data, fits_truth
from foldwise.evaluation.inner_folds import Split, inner_folds
from foldwise.evidence.blame import fold_by_fold
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.traits import traits_of
from foldwise.metrics.labels.formulas import Formula
from foldwise.metrics.scores.best_threshold import OperatingPoint, best_threshold
from foldwise.problems import BadArgument, PartFailed, shown
from foldwise.results import Outcome, collect, ensure
from foldwise.splits.folds import Fold, Folds
from foldwise.support.arrays import Indices, Numbers
from foldwise.support.options import Goal
from foldwise.training.combinators import cut_at, relabelled
from foldwise.training.fitting import fit, fit_weights, is_pairwise
from foldwise.training.predictors import Choice, with_choice
from foldwise.training.types import (
    ColumnTrainer,
    ContextTrainer,
    Predictor,
    ProbabilityTrainer,
    RowContext,
    Trainer,
)

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")
Scores = TypeVar("Scores", bound=ClassScores[object])

_NO_CANDIDATES = BadArgument("candidates", "must map one or more names to trainers")


# The first two keep trainers for any type of label so, when the metric is for any type too.
@overload
def best_of(
    candidates: Mapping[str, ProbabilityTrainer],
    metric: Metric[object, Probabilities[object]],
    *,
    goal: Goal | None = None,
    split: Split,
) -> ProbabilityTrainer: ...
@overload
def best_of(
    candidates: Mapping[str, ColumnTrainer],
    metric: Metric[object],
    *,
    goal: Goal | None = None,
    split: Split,
) -> ColumnTrainer: ...
@overload
def best_of(
    candidates: Mapping[str, Trainer[X, T, P]],
    metric: Metric[T, P],
    *,
    goal: Goal | None = None,
    split: Split,
) -> ContextTrainer[X, T, P]: ...
def best_of(
    candidates: Mapping[str, Trainer[X, T, P]],
    metric: Metric[T, P],
    *,
    goal: Goal | None = None,
    split: Split,
) -> object:
    """A trainer that cross-validates the candidates, and refits the one with the best mean score.

    The first wins a tie, and a candidate that fails makes the whole fail. The context's weights
    weigh the inner fits and scores. The winner is recorded in `FoldResult.choices`. `goal` is
    needed only if the metric declares none.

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
    return _BestOf(dict(candidates) if isinstance(candidates, Mapping) else {}, metric, goal, split)


def tune_threshold(
    trainer: Trainer[X, T, Scores],
    formula: Formula,
    *,
    positive: T,
    goal: Goal | None = None,
    split: Split,
) -> ContextTrainer[X, T, Scores]:
    """A trainer that is `cut_at` the threshold where `formula` is best on pooled inner folds.

    The threshold is recorded in `FoldResult.choices`, with its score there and the `held_out` value
    of `best_threshold`. `goal` is needed only if the formula declares none. It fails if the trainer
    gives no scores for `positive`.

    >>> scorer = lambda x, y: Success(lambda rows: fw.class_scores(rows, classes=[0, 1]))
    >>> halves = lambda rows: fw.stratified_k_fold(rows.y, 2, seed=0)
    >>> tuned = fw.tune_threshold(scorer, fw.f1_score, positive=1, goal="maximise", split=halves)
    >>> predictor = tuned([[9, 1], [9, 2], [9, 3], [9, 4]], [0, 0, 1, 1]).unwrap()
    >>> list(predictor([[9, 2.5], [9, 3.5]]).unwrap())
    [0, 1]
    """
    return _TuneThreshold(trainer, formula, positive, goal, split)


@dataclass(frozen=True)
class _BestOf(Generic[X, T, P]):
    candidates: Mapping[str, Trainer[X, T, P]]
    metric: Metric[T, P]
    goal: Goal | None
    split: Split

    def __call__(
        self, x: X, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[X, P]]:
        return Result.do(
            with_choice(predictor, Choice(name, means[name], _notes(self.metric, self.goal)))
            for _ in ensure(self.candidates, _NO_CANDIDATES)
            for weights in fit_weights(x, y, context)
            for _ in fits_truth(self.metric, y, weighted=weights is not None)
            for sign in traits_of(self.metric).sign(self.goal)
            for folds in inner_folds("split", self.split, y, context)
            for means in self._means(Data(y, weights, context, x=x), folds)
            for name in Success(max(means, key=lambda name: sign * means[name]))
            for predictor in fit(self.candidates[name], x, y, context)
        )

    @property
    def pairwise(self) -> bool:
        return any(map(is_pairwise, self.candidates.values()))

    def _means(self, data: Data[X, T], folds: Folds) -> Outcome[dict[str, float]]:
        def mean_score(name: str, trainer: Trainer[X, T, P]) -> Outcome[tuple[str, float]]:
            scores = collect(fold_by_fold(partial(score_fold, trainer, self.metric, data), folds))
            named = scores.map(lambda each: (name, statistics.mean(each)))
            return named.alt(lambda cause: PartFailed("the inner folds of candidate", name, cause))

        return collect(mean_score(*each) for each in self.candidates.items()).map(dict)


@dataclass(frozen=True)
class _TuneThreshold(Generic[X, T, Scores]):
    trainer: Trainer[X, T, Scores]
    formula: Formula
    positive: T
    goal: Goal | None
    split: Split

    def __call__(
        self, x: X, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[X, Scores]]:
        no_formula = BadArgument("formula", f"must be a function, not {shown(self.formula)}")
        notes = _notes(self.formula, self.goal)
        return Result.do(
            with_choice(predictor, Choice(best.threshold, best.value, notes, best.held_out))
            for _ in ensure(callable(self.formula), no_formula)
            for _ in traits_of(self.formula).sign(self.goal)
            for weights in fit_weights(x, y, context)
            for folds in inner_folds("split", self.split, y, context)
            for best in self._best_cut(Data(y, weights, context, x=x), folds)
            for predictor in fit(
                cut_at(self.trainer, positive=self.positive, threshold=best.threshold),
                x,
                y,
                context,
            )
        )

    @property
    def pairwise(self) -> bool:
        return is_pairwise(self.trainer)

    def _best_cut(self, data: Data[X, T], folds: Folds) -> Outcome[OperatingPoint]:
        tested = np.concatenate([fold.test for fold in folds])
        actual, weights = data.at(tested)
        return Result.do(
            best
            for parts in collect(fold_by_fold(partial(self._held_out, data), folds))
            for scores in join_rows(parts)
            for groups in _kept_together(data.context, tested)
            for best in best_threshold(
                self.formula,
                actual,
                scores,
                positive=self.positive,
                goal=self.goal,
                weights=weights,
                groups=groups,
            )
        ).alt(lambda cause: PartFailed("the inner folds of", "tune_threshold", cause))

    def _held_out(self, data: Data[X, T], fold: Fold) -> Outcome[Numbers]:
        return (
            data.train(self.trainer, lambda: fold.train)
            .bind(lambda predictor: data.predict(predictor, fold.test))
            .bind(lambda predicted: relabelled(predicted, self.positive, None))
            .bind(lambda scores: scores.scores_for(self.positive))
        )


def _kept_together(context: RowContext | None, tested: Indices) -> Outcome[Indices | None]:
    """A group, or a row that was predicted again, must not both choose a threshold and test it."""
    if context is not None and context.groups is not None:
        return read_with_gaps("context.groups", context.groups).map(lambda it: it[0].take(tested))
    return Success(tested if len(np.unique(tested)) < len(tested) else None)


def _notes(judge: object, goal: Goal | None) -> tuple[str, ...]:
    return traits_of(judge).notes(name_of(judge), goal)
