"""Rows of different lengths, laid end to end: row `i` runs from `starts[i]` to `starts[i + 1]`."""

from __future__ import annotations

from collections.abc import Collection, Sized

import numpy as np

from foldwise.problems import BadValue, Problem
from foldwise.support.arrays import Indices


def starts_of(sizes: Indices) -> Indices:
    """Where each of the rows of these sizes starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.intp, copy=False)


def laid_out(rows: Collection[Sized]) -> Indices:
    """As `starts_of`, given the rows themselves."""
    return starts_of(np.fromiter(map(len, rows), np.intp, len(rows)))


def take_runs(starts: Indices, rows: Indices) -> tuple[Indices, Indices]:
    """The starts of some rows on their own, and the positions at which their members were."""
    firsts = starts[:-1].take(rows)
    sizes = starts[1:].take(rows) - firsts
    taken = starts_of(sizes)
    return taken, np.repeat(firsts - taken[:-1], sizes) + np.arange(taken[-1])


def places_within(starts: Indices) -> Indices:
    """Each member's place within its own row, from 0."""
    return np.arange(starts[-1]) - np.repeat(starts[:-1], np.diff(starts))


def owner(starts: Indices, member: int) -> int:
    """The row that the member at this position belongs to."""
    return int(np.searchsorted(starts, member, side="right")) - 1


def by_owner(starts: Indices, what: str, problem: Problem) -> Problem:
    """A fault was found among the members end to end; name the row that it belongs to."""
    if not isinstance(problem, BadValue):
        return problem
    row = owner(starts, problem.row)
    return BadValue(problem.argument, row, f"has {what} that {problem.reason}")
