"""The few tools for working with `Result` that `returns` lacks."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterable
from copy import copy
from typing import Final, TypeAlias, TypeVar, cast

from returns.primitives.exceptions import UnwrapFailedError
from returns.result import Failure, Result, Success

from foldwise.problems import BadArgument, Custom, Problem, Raised, shown

A = TypeVar("A")
B = TypeVar("B")
E = TypeVar("E")

Outcome: TypeAlias = Result[A, Problem]
"""A value, or the problem that prevented it. `bind` never widens an error type, so there is one."""

OK: Final[Outcome[None]] = Success(None)


def cases(result: Result[A, E]) -> Success[A] | Failure[E]:
    """The same result, typed so that a `match` on it is checked for exhaustiveness.

    >>> match fw.cases(fw.accuracy([1, 0], [1, 1])):
    ...     case Success(value):
    ...         print(value)
    ...     case Failure(problem):
    ...         print(problem)
    0.5
    """
    # Result has just these two subclasses, but Python has no way to declare a class sealed.
    return cast("Success[A] | Failure[E]", result)


def or_raise(result: Outcome[A]) -> A:
    """The value, for a script that should stop on a failure. It raises the problem itself.

    The last line of the traceback is then the problem's sentence, where that of `unwrap` is empty.

    >>> fw.or_raise(fw.accuracy([1, 0], [1, 1]))
    0.5
    >>> fw.or_raise(fw.accuracy([], []))  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    foldwise.problems.EmptyInput: actual ...
    """
    if problem := problem_in(result):
        raise copy(problem)  # The traceback must not cling to a value that others may hold.
    return result.unwrap()


def traverse(step: Callable[[A], Result[B, E]], items: Iterable[A]) -> Result[tuple[B, ...], E]:
    """Apply `step` to each item and collect the values, stopping at the first failure.

    Nothing after the failure is drawn from `items`, so work that is lazy is never done.

    >>> fw.traverse(lambda guess: fw.accuracy([1, 0], guess), [[1, 0], [1, 1]])
    <Success: (1.0, 0.5)>
    """
    return collect(map(step, items))


def collect(results: Iterable[Result[A, E]]) -> Result[tuple[A, ...], E]:
    """All of the values, or the first failure."""
    values: list[A] = []
    for result in results:
        if not is_success(result):
            return Failure(result.failure())
        values.append(result.unwrap())
    return Success(tuple(values))


def is_success(result: Result[object, object]) -> bool:
    """As `isinstance`, which is slow on an abstract class. `bool(Failure(...))` is true."""
    return type(result) is Success


def ensure(condition: object, problem: Problem) -> Outcome[None]:
    """A check, as a step in a chain of results."""
    return OK if condition else Failure(problem)


def problem_in(result: Outcome[object]) -> Problem | None:
    """The problem of a failure, and `None` for a success."""
    return None if is_success(result) else result.failure()


def guarded(source: str, action: Callable[[], A]) -> Outcome[A]:
    """Run foreign code, turning an `Exception` into a failure. `KeyboardInterrupt` passes."""
    try:
        return Success(action())
    except Exception as error:
        return Failure(_problem_from(source, error))


def attempt(source: str, action: Callable[[], Outcome[A]]) -> Outcome[A]:
    """Run foreign code that should return a `Result`, and hold it to that."""
    return guarded(source, action).bind(lambda returned: _as_promised(source, returned))


def _as_promised(source: str, returned: Outcome[A]) -> Outcome[A]:
    if is_success(returned):
        return returned
    if not isinstance(returned, Result):
        reason = f"must return Success(...) or Failure(...), but returned {shown(returned)}"
        return Failure(BadArgument(source, reason))
    return returned.alt(lambda error: _problem_from(source, error))


def _problem_from(source: str, error: object) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, UnwrapFailedError) and isinstance(error.__cause__, Problem):
        return error.__cause__
    if not isinstance(error, Exception):
        return Custom(str(error))
    text = "".join(traceback.format_exception(error))
    return Raised(source, type(error).__name__, _message(error), text, error)


def _message(error: Exception) -> str:
    try:
        return str(error)
    except Exception:
        return "(its message cannot be printed)"
