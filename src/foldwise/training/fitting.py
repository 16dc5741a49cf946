"""Calling a trainer, which may be anyone's, and checking what it is given."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import Any, TypeGuard, TypeVar

from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.rows import count_rows, take_rows
from foldwise.columns.weights import ALL_ZERO, read_weights
from foldwise.problems import BadArgument, BadColumn, BadValue, EmptyInput, Problem, shown
from foldwise.results import OK, Outcome, attempt, collect, ensure
from foldwise.support.arrays import Floats, Indices
from foldwise.support.options import takes_keyword
from foldwise.training.types import ContextTrainer, Predictor, RowContext, Trainer

X = TypeVar("X")
T = TypeVar("T")
P = TypeVar("P")

_NO_WEIGHTS = BadArgument(
    "context.weights", "cannot be used: the trainer has no `context` keyword; give it one"
)


def fit(
    trainer: Trainer[X, T, P], x: X, y: Column[T], context: RowContext | None
) -> Outcome[Predictor[X, P]]:
    """Train, passing the context on. A trainer may ignore groups and times, but never weights."""
    if not callable(trainer):
        reason = f"must be a function, not {shown(trainer)}; wrap an estimator in from_estimator()"
        return Failure(BadArgument("trainer", reason))
    if context is not None and takes_context(trainer):
        return attempt("The trainer", lambda: trainer(x, y, context=context)).bind(_callable)
    if context is not None and context.weights is not None:
        return Failure(_NO_WEIGHTS)
    return attempt("The trainer", lambda: trainer(x, y)).bind(_callable)


def takes_context(trainer: Trainer[X, T, P]) -> TypeGuard[ContextTrainer[X, T, P]]:
    """Whether a trainer has the `context` keyword."""
    return takes_keyword(trainer, "context")


def is_pairwise(trainer: object) -> bool:
    """Whether a trainer's features have a column for each row, as a precomputed kernel has."""
    return getattr(trainer, "pairwise", False) is True


def context_columns(context: RowContext | None) -> dict[str, Column[object]]:
    """The columns that a context has, by name."""
    named = {each.name: getattr(context, each.name, None) for each in fields(RowContext)}
    return {name: column for name, column in named.items() if column is not None}


def context_rows(context: RowContext | None, rows: Indices) -> RowContext | None:
    """The context of some of the rows."""
    taken: dict[str, Any] = {  # Any: each column keeps its own type.
        name: take_rows(column, rows) for name, column in context_columns(context).items()
    }
    return context and RowContext(**taken)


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


def _callable(predictor: Predictor[X, P]) -> Outcome[Predictor[X, P]]:
    if callable(predictor):
        return Success(predictor)
    reason = f"must give a predictor, a function of the features, but gave {shown(predictor)}"
    return Failure(BadArgument("The trainer", reason))
