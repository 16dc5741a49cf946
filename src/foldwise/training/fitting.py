"""Calling a trainer and its predictor, which may be anyone's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, Generic, TypeAlias, TypeVar

from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.rows import count_rows, take_rows
from foldwise.columns.weights import ALL_ZERO, read_weights
from foldwise.problems import BadArgument, BadColumn, BadValue, EmptyInput, Problem, shown
from foldwise.results import OK, Outcome, attempt, collect, ensure
from foldwise.support.arrays import Floats, Indices
from foldwise.support.options import takes_keyword
from foldwise.training.types import Predictor, RowContext

X = TypeVar("X")
P = TypeVar("P")

# Any: the public signatures tie a trainer to its data; from here on only run-time checks do.
AnyTrainer: TypeAlias = Any
AnyPredictor: TypeAlias = Predictor[Any, Any]

_NO_WEIGHTS = BadArgument(
    "context.weights", "cannot be used: the trainer has no `context` keyword; give it one"
)


@dataclass(frozen=True)
class Choice:
    """What a trainer chose on its inner folds: a candidate's name or a threshold, and its score."""

    chosen: str | float | None
    score: float


@dataclass(frozen=True)
class Fitted(Generic[X, P]):
    """A predictor that remembers the choices behind it, outermost first."""

    predict: Callable[[X], Outcome[P]]
    choices: tuple[Choice, ...]

    def __call__(self, x: X, /) -> Outcome[P]:
        return self.predict(x)


def choices_of(predictor: object) -> tuple[Choice, ...]:
    """The choices that went into a predictor."""
    return predictor.choices if isinstance(predictor, Fitted) else ()


def fit(
    trainer: AnyTrainer, x: object, y: object, context: RowContext | None
) -> Outcome[AnyPredictor]:
    """Train, passing the context on. A trainer may ignore groups and times, but never weights."""
    if not callable(trainer):
        reason = f"must be a function, not {shown(trainer)}; wrap an estimator in from_estimator()"
        return Failure(BadArgument("trainer", reason))
    wanted = context is not None and takes_keyword(trainer, "context")
    if not wanted and context is not None and context.weights is not None:
        return Failure(_NO_WEIGHTS)
    keywords = {"context": context} if wanted else {}
    return attempt("The trainer", lambda: trainer(x, y, **keywords)).bind(_callable)


def predict(predictor: Predictor[X, P], x: X) -> Outcome[P]:
    """Predict, turning whatever goes wrong into a failure."""
    return attempt("The predictor", lambda: predictor(x))


def context_columns(context: RowContext | None) -> dict[str, Any]:
    """The columns that a context has, by name."""
    named = {each.name: getattr(context, each.name, None) for each in fields(RowContext)}
    return {name: column for name, column in named.items() if column is not None}


def context_rows(context: RowContext | None, rows: Indices) -> RowContext | None:
    """The context of some of the rows."""
    taken = {name: take_rows(column, rows) for name, column in context_columns(context).items()}
    return None if context is None else RowContext(**taken)


def training_rows(x: object, y: object, context: RowContext | None, **more: object) -> Outcome[int]:
    """The number of rows, if all the columns that are given agree on them and there are some."""
    if not isinstance(context, RowContext | None):
        return Failure(BadArgument("context", f"must be a RowContext, not {shown(context)}"))
    columns = {"y": y, "x": x} | {name: each for name, each in more.items() if each is not None}
    columns |= {f"context.{name}": each for name, each in context_columns(context).items()}
    return Result.do(
        lengths[0]
        for lengths in collect(count_rows(name, column) for name, column in columns.items())
        for _ in same_length(**dict(zip(columns, lengths, strict=True)))
        for _ in same_order(**columns)
        for _ in ensure(lengths[0], EmptyInput("y"))
    )


def fit_weights(x: object, y: object, context: RowContext | None) -> Outcome[Floats | None]:
    """Check a trainer's arguments against one another, and give the weights if there are any."""
    return training_rows(x, y, context).bind(lambda _: context_weights(context))


def context_weights(context: RowContext | None) -> Outcome[Floats | None]:
    """The weights of the fit, named so that a fault is not blamed on those of the scoring."""

    def renamed(problem: Problem) -> Problem:
        if isinstance(problem, BadColumn | BadValue):
            return replace(problem, argument="context.weights")
        return problem

    return some_weights(context and context.weights).alt(renamed)


def some_weights(weights: object) -> Outcome[Floats | None]:
    """Weights of which at least one is positive, or `None`."""
    return read_weights(weights).bind(
        lambda read: OK if read is None else ensure(read.any(), ALL_ZERO).map(lambda _: read)
    )


def _callable(predictor: AnyPredictor) -> Outcome[AnyPredictor]:
    if callable(predictor):
        return Success(predictor)
    reason = f"must give a predictor, a function of the features, but gave {shown(predictor)}"
    return Failure(BadArgument("The trainer", reason))
