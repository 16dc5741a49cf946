"""Problems that name the caller's own row, and the fold in which they arose."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from foldwise.problems import BadValue, FoldFailed, PartFailed, Problem
from foldwise.results import Outcome
from foldwise.support.arrays import Indices

A = TypeVar("A")
B = TypeVar("B")

_ROW_ARGUMENTS = ("x", "y", "actual", "predicted", "scores", "matrix", "labels", "groups", "times")


def fold_by_fold(step: Callable[[A], Outcome[B]], folds: Sequence[A]) -> Iterator[Outcome[B]]:
    """Take a step for each fold as it is asked for. A problem names the fold in which it arose."""
    for number, fold in enumerate(folds):
        yield step(fold).alt(partial(FoldFailed, number, len(folds)))


def among_all(rows: Indices) -> Callable[[Problem], Problem]:
    """A problem counts rows within the fold; give it the row that the caller can look up."""
    # A closure that called itself would be a cycle, and keep these rows until a collection.
    return partial(_renumbered, rows)


def _renumbered(rows: Indices, problem: Problem) -> Problem:
    if isinstance(problem, FoldFailed | PartFailed):
        return replace(problem, cause=_renumbered(rows, problem.cause))
    if (
        isinstance(problem, BadValue)
        and problem.argument.split(",")[0] in _ROW_ARGUMENTS
        and 0 <= problem.row < len(rows)
    ):
        return replace(problem, row=int(rows[problem.row]))
    return problem
