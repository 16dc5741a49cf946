"""Wording for methods that take two predictions."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from foldwise.problems import BadColumn, BadLabel, BadValue, LengthMismatch, Problem


def renamed(argument: str) -> Callable[[Problem], Problem]:
    """A metric blames "predicted" or "scores"; say which of the two predictions that was."""

    def rename(problem: Problem) -> Problem:
        if isinstance(
            problem, BadColumn | BadLabel | BadValue | LengthMismatch
        ) and problem.argument in ("predicted", "scores"):
            return replace(problem, argument=argument)
        return problem

    return rename
