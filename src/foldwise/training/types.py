"""What a trainer is. These are protocols, so a plain function meets them."""

from __future__ import annotations

from dataclasses import dataclass

from typing_extensions import Protocol, TypeVar

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column
from foldwise.results import Outcome

X_contra = TypeVar("X_contra", contravariant=True)
T_contra = TypeVar("T_contra", contravariant=True)
Q_co = TypeVar("Q_co", covariant=True)
P_co = TypeVar("P_co", covariant=True, default=Column[T_contra])
T = TypeVar("T")


@dataclass(frozen=True, eq=False, kw_only=True)
class RowContext:
    """What a trainer may know of each row besides its features. It is cut along with the folds.

    `weights` weigh the fit. `groups` and `times` are for the trainer's own inner splits.
    """

    weights: Column[float] | None = None
    groups: Column[object] | None = None
    times: Column[object] | None = None


class Predictor(Protocol[X_contra, Q_co]):
    """A fitted model: features to a prediction for all of those rows."""

    def __call__(self, x: X_contra, /) -> Outcome[Q_co]: ...


class Trainer(Protocol[X_contra, T_contra, P_co]):
    """Features and truth to a fresh `Predictor`."""

    def __call__(
        self, x: X_contra, y: Column[T_contra], /
    ) -> Outcome[Predictor[X_contra, P_co]]: ...


class ContextTrainer(Protocol[X_contra, T_contra, P_co]):
    """A `Trainer` that also takes a `RowContext`, and honours its weights."""

    def __call__(
        self, x: X_contra, y: Column[T_contra], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[X_contra, P_co]]: ...


class ColumnTrainer(Protocol):
    """A `ContextTrainer` for truth of any type, which predicts a column of that type."""

    def __call__(
        self, x: object, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[object, Column[T]]]: ...


class ProbabilityTrainer(Protocol):
    """A `ContextTrainer` for labels of any type, which predicts their `Probabilities`."""

    def __call__(
        self, x: object, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[object, Probabilities[T]]]: ...


class ScoreTrainer(Protocol):
    """A `ContextTrainer` for labels of any type, which predicts raw `ClassScores`."""

    def __call__(
        self, x: object, y: Column[T], /, *, context: RowContext | None = None
    ) -> Outcome[Predictor[object, ClassScores[T]]]: ...


Universal = TypeVar("Universal", ProbabilityTrainer, ScoreTrainer, ColumnTrainer)
"""A trainer for any type of label. A combinator's overload for it saves fixing that type early."""
