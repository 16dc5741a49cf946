"""Checks of what a caller passed to be drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from returns.result import Failure, Result, Success

from foldwise.evidence.blame import fold_by_fold
from foldwise.plots.styles import MOST_SERIES
from foldwise.problems import BadArgument, PartFailed, Problem, TooLarge
from foldwise.results import Outcome, ensure, problem_in
from foldwise.support.records import OnDemand

A = TypeVar("A")

# Matplotlib multiplies the limits of an axis, and overflows well short of the largest float.
_LARGEST_DRAWN = 1e300


def opened(argument: str, value: object, kind: type[A], wanted: str = "") -> Outcome[A]:
    """The value, if it is of this kind. A failure that was passed unopened speaks for itself."""
    if isinstance(value, kind):
        return Success(value)
    if isinstance(value, Failure) and isinstance(problem := value.failure(), Problem):
        return Failure(problem)
    if isinstance(value, Result):
        reason = "is a Result; pass the value inside it, with .map() or .unwrap()"
    else:
        reason = f"must be of type {wanted or kind.__name__}, not {type(value).__name__}"
    return Failure(BadArgument(argument, reason))


def by_name(argument: str, given: object) -> Outcome[Mapping[object, object]]:
    """The entries of a mapping. Anything else is one entry, whose name is `None`."""
    if not isinstance(given, Mapping):
        return Success({None: given})
    many = TooLarge("series", len(given), MOST_SERIES, "draw a shortlist")
    return Result.do(
        given
        for _ in ensure(given, BadArgument(argument, "is an empty mapping, with nothing to draw"))
        for _ in ensure(len(given) <= MOST_SERIES, many)
    )


def by_fold(argument: str, given: object, kind: type[A]) -> list[Outcome[A]]:
    """One curve, or each of a sequence of them."""
    # A curve is a sequence too, of points, and may have millions.
    folds = given if isinstance(given, Sequence) and not isinstance(given, OnDemand) else ()
    if not any(isinstance(each, kind | Result) for each in folds):
        return [opened(argument, given, kind)]
    return list(fold_by_fold(lambda each: opened(argument, each, kind), folds))


def problems_of(name: object, results: Sequence[Outcome[object]]) -> list[Problem]:
    """The problems among one entry's results, each saying which entry it was."""
    problems = filter(None, map(problem_in, results))
    return [each if name is None else PartFailed("entry", name, each) for each in problems]


def drawable(argument: str, *columns: ArrayLike) -> Outcome[None]:
    """Refuse numbers that no axis can hold."""
    reason = f"has numbers beyond ±{_LARGEST_DRAWN:g}, which cannot be drawn; rescale them"
    beyond = any((np.abs(np.asarray(each, float)) > _LARGEST_DRAWN).any() for each in columns)
    return ensure(not beyond, BadArgument(argument, reason))
