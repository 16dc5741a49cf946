"""Trainers made from trainers. Each forwards the row context, and keeps its inner choices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar, overload

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.class_scores import ClassScores, undeclared
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels, place_of
from foldwise.columns.numbers import at_least, read_threshold
from foldwise.problems import BadColumn
from foldwise.results import Outcome, guarded
from foldwise.support.records import Applied
from foldwise.training.fitting import fit, is_pairwise, takes_context
from foldwise.training.predictors import Chained, predict
from foldwise.training.types import ContextTrainer, Predictor, RowContext, Trainer

X = TypeVar("X")
Z = TypeVar("Z")
T = TypeVar("T")
P = TypeVar("P")
Q = TypeVar("Q")
Scores = TypeVar("Scores", bound=ClassScores[object])

# Each pair of overloads says that the result takes a context only if the trainer within does.


@overload
def preprocess(
    step: Trainer[X, T, Z], trainer: ContextTrainer[Z, T, P]
) -> ContextTrainer[X, T, P]: ...
@overload
def preprocess(step: Trainer[X, T, Z], trainer: Trainer[Z, T, P]) -> Trainer[X, T, P]: ...
def preprocess(step: Trainer[X, T, Z], trainer: Trainer[Z, T, P]) -> Trainer[X, T, P]:
    """Fit `step` on each training fold alone, and give `trainer` the features that it makes.

    A step is itself a trainer, whose "prediction" is new features. It gets the context too, if
    it has that keyword.

    >>> def centre(x, y):
    ...     mean = sum(x) / len(x)
    ...     return Success(lambda rows: Success([row - mean for row in rows]))
    >>> model = fw.preprocess(centre, fw.linear_regression)([1, 2, 3], [2, 4, 6]).unwrap()
    >>> model([4]).unwrap().round(9)
    array([8.])
    """
    return _Preprocessed(step, trainer)


@overload
def map_inputs(
    trainer: ContextTrainer[Z, T, P], change: Callable[[X], Z]
) -> ContextTrainer[X, T, P]: ...
@overload
def map_inputs(trainer: Trainer[Z, T, P], change: Callable[[X], Z]) -> Trainer[X, T, P]: ...
def map_inputs(trainer: Trainer[Z, T, P], change: Callable[[X], Z]) -> Trainer[X, T, P]:
    """Pass the features through a function that learns nothing, to train and to predict.

    >>> squared = fw.map_inputs(fw.linear_regression, lambda x: [[row**2] for row in x])
    >>> squared([1, 2, 3], [1, 4, 9]).unwrap()([5]).unwrap().round(9)
    array([25.])
    """
    return after(_Change("map_inputs", change), trainer)


@overload
def map_predictions(
    trainer: ContextTrainer[X, T, P], change: Callable[[P], Q]
) -> ContextTrainer[X, T, Q]: ...
@overload
def map_predictions(trainer: Trainer[X, T, P], change: Callable[[P], Q]) -> Trainer[X, T, Q]: ...
def map_predictions(trainer: Trainer[X, T, P], change: Callable[[P], Q]) -> Trainer[X, T, Q]:
    """Pass each whole prediction through a function.

    >>> rounded = fw.map_predictions(fw.predict_mean, lambda numbers: [round(n) for n in numbers])
    >>> rounded([[0], [0], [0]], [1, 2, 2]).unwrap()([[0]])
    <Success: [2]>
    """
    return _Finished(trainer, _Change("map_predictions", change))


@overload
def cut_at(
    trainer: ContextTrainer[X, T, Scores], *, positive: T, threshold: float | None
) -> ContextTrainer[X, T, Scores]: ...
@overload
def cut_at(
    trainer: Trainer[X, T, Scores], *, positive: T, threshold: float | None
) -> Trainer[X, T, Scores]: ...
def cut_at(
    trainer: Trainer[X, T, Scores], *, positive: T, threshold: float | None
) -> Trainer[X, T, Scores]:
    """Predict `positive` where its score is `threshold` or more, and else the best other class.

    The scores are kept, so AUC is unchanged. It fails if the model has no such class.

    >>> scorer = lambda x, y: Success(lambda rows: fw.probabilities(rows, classes=["no", "yes"]))
    >>> wary = fw.cut_at(scorer, positive="yes", threshold=0.2)([], []).unwrap()
    >>> list(wary([[0.9, 0.1], [0.7, 0.3]]).unwrap())
    ['no', 'yes']
    """
    return _Finished(trainer, Applied(_cut, (positive, threshold)))


def relabelled(scores: Scores, positive: object, threshold: float | None) -> Outcome[Scores]:
    """The same scores, with the labels that a threshold gives."""
    if not isinstance(scores, ClassScores) or len(scores.classes) < 2:
        return Failure(BadColumn("predicted", "needs scores for two or more classes to be cut"))
    own = place_of(positive, scores.classes)
    if own is None:
        return Failure(undeclared("positive", positive, scores.classes))
    rival = np.delete(scores.matrix, own, axis=1).argmax(axis=1)
    return read_threshold(threshold).map(
        lambda cut: replace(
            scores,
            _labels=Labels(
                np.where(at_least(scores.matrix[:, own], cut), own, rival + (rival >= own)),
                scores.classes,
            ),
        )
    )


def after(transform: Predictor[X, Z], trainer: Trainer[Z, T, P]) -> Trainer[X, T, P]:
    """The trainer, behind a step that learns nothing."""
    return _Preprocessed[X, T, Z, P](Applied(_unlearned, transform), trainer)


# None of these is a closure, so that trainers pickle and compare.


@dataclass(frozen=True)
class _Preprocessed(Generic[X, T, Z, P]):
    """A step, and a trainer of the features that it makes."""

    step: Trainer[X, T, Z]
    trainer: Trainer[Z, T, P]

    @property
    def pairwise(self) -> bool:
        return is_pairwise(self.step)

    def __call__(
        self, x: X, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[X, P]]:
        return Result.do(
            Chained(transform, predictor)
            for transform in fit(self.step, x, y, context if takes_context(self.step) else None)
            for features in predict(transform, x)
            for predictor in fit(self.trainer, features, y, context)
        )


def _unlearned(transform: Predictor[X, Z], x: X, y: object) -> Outcome[Predictor[X, Z]]:
    return Success(transform)


@dataclass(frozen=True)
class _Finished(Generic[X, T, P, Q]):
    trainer: Trainer[X, T, P]
    finish: Predictor[P, Q]

    @property
    def pairwise(self) -> bool:
        return is_pairwise(self.trainer)

    def __call__(
        self, x: X, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[X, Q]]:
        return fit(self.trainer, x, y, context).map(lambda made: Chained(made, self.finish))


@dataclass(frozen=True)
class _Change(Generic[P, Q]):
    combinator: str
    change: Callable[[P], Q]

    def __call__(self, value: P, /) -> Outcome[Q]:
        return guarded(f"The function given to {self.combinator}", lambda: self.change(value))


def _cut(at: tuple[object, float | None], scores: Scores) -> Outcome[Scores]:
    return relabelled(scores, *at)
