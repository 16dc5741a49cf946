"""Predictors made of predictors, and what can be asked of them. They are values, so they pickle."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from returns.result import Failure

from foldwise.problems import BadArgument, shown
from foldwise.results import Outcome, attempt
from foldwise.training.types import Predictor

X = TypeVar("X")
Z = TypeVar("Z")
P = TypeVar("P")


@dataclass(frozen=True)
class Choice:
    """What a trainer chose on its inner folds, such as a name or a threshold, and its score.

    `notes` are sentences to read with it, such as that the goal went against the metric's own. The
    `score` flatters the choice, and a threshold has a `held_out` one that does not.
    """

    chosen: str | float | None
    score: float
    notes: tuple[str, ...] = field(default=(), compare=False)
    held_out: float | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        notes = f", notes={self.notes!r}" if self.notes else ""
        held_out = "" if self.held_out is None else f", held_out={self.held_out!r}"
        return f"Choice(chosen={self.chosen!r}, score={self.score!r}{held_out}{notes})"


@dataclass(frozen=True)
class Chained(Generic[X, Z, P]):
    """One predictor feeding another."""

    first: Predictor[X, Z]
    second: Predictor[Z, P]

    def __call__(self, x: X, /) -> Outcome[P]:
        return predict(self.first, x).bind(lambda between: predict(self.second, between))


@dataclass(frozen=True)
class Chosen(Generic[X, P]):
    """A predictor, and the choice that led to it."""

    predictor: Predictor[X, P]
    choice: Choice

    def __call__(self, x: X, /) -> Outcome[P]:
        if not isinstance(self.choice, Choice):
            return Failure(BadArgument("choice", f"must be a Choice, not {shown(self.choice)}"))
        return predict(self.predictor, x)


def predict(predictor: Predictor[X, P], x: X) -> Outcome[P]:
    """Predict, turning whatever goes wrong into a failure."""
    return attempt("The predictor", lambda: predictor(x))


def with_choice(predictor: Predictor[X, P], choice: Choice) -> Predictor[X, P]:
    """The same predictor, remembering a choice that your own tuning trainer made.

    The choice then appears in `FoldResult.choices`, before any that the predictor already has.

    >>> line = fw.linear_regression([0, 1], [0, 1]).unwrap()
    >>> fw.choices_of(fw.with_choice(line, fw.Choice("line", 0.25)))
    (Choice(chosen='line', score=0.25),)
    """
    return Chosen(predictor, choice)


def choices_of(predictor: object) -> tuple[Choice, ...]:
    """The choices that went into a predictor, outermost first, through any combinators.

    >>> halves = lambda rows: fw.k_fold_sequential(len(rows), 2)
    >>> constants = {"low": fw.predict_constant(0), "high": fw.predict_constant(9)}
    >>> search = fw.best_of(constants, fw.max_error, goal="minimise", split=halves)
    >>> fw.choices_of(search([[0], [0]], [8, 8]).unwrap())
    (Choice(chosen='high', score=1.0),)
    """
    return tuple(part.choice for part in parts_of(predictor) if isinstance(part, Chosen))


def parts_of(predictor: object) -> Iterator[object]:
    """A predictor and all those within it, in the order in which the features meet them."""
    yield predictor
    if isinstance(predictor, Chained):
        yield from parts_of(predictor.first)
        yield from parts_of(predictor.second)
    elif isinstance(predictor, Chosen):
        yield from parts_of(predictor.predictor)
