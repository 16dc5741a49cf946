"""Scores that go with a matrix of grades, and how such a pair is told from two lists of ids."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.containers import is_table, native
from foldwise.columns.matching import read_matching
from foldwise.columns.matrices import Matrix, as_grid, read_matrix
from foldwise.columns.numbers import read_numbers
from foldwise.columns.ranks import resembles_ranks
from foldwise.columns.rows import take_rows
from foldwise.problems import BadColumn, BadValue, Problem
from foldwise.results import Outcome
from foldwise.support.arrays import Numbers

_TOP_GRADE = 5  # The usual scales of relevance, and of stars, end here or before.
_IDS_OR_GRADES = BadColumn(
    "actual",
    "and predicted are rows of whole numbers, which could be the ids of items, or grades and "
    "scores; for ids put each row of actual in a set, without any padding, and for grades and "
    "scores pass predicted as floats",
)
_ORDER_OR_SCORES = BadColumn(
    "predicted",
    "has rows that count the columns, so it could hold ranks, columns in order or scores; negate "
    "ranks, pass columns in order with a set of relevant ones for each row of actual, or pass "
    "scores as floats",
)


def read_scores(truth: Matrix, predicted: object) -> Outcome[Numbers]:
    """A score for each grade. Integers that could mean something else fail."""
    scores = read_matching(truth, predicted, _with_masks).alt(with_advice)
    return scores.bind(lambda read: _surely_scores(truth.values, read))


def with_advice(problem: Problem) -> Problem:
    """Rows that make no matrix, or no matching one, were most likely meant as numbered items."""
    if isinstance(problem, BadColumn) or (
        isinstance(problem, BadValue) and "one length" in problem.reason
    ):
        advice = (
            "rows of numbers in the truth are a matrix of grades, so put relevant items in a set"
        )
        return replace(problem, reason=f"{problem.reason}; {advice}")
    return problem


def _with_masks(argument: str, table: object) -> Outcome[Matrix]:
    """As `read_matrix`, but a score may be minus infinity."""

    def masked(problem: Problem) -> Outcome[Matrix]:
        return Result.do(
            Matrix(cells.reshape(grid.shape), header.names)
            for grid in as_grid(argument, table)
            for cells in read_numbers(argument, grid.ravel(), masked=True)
            for header in read_matrix(argument, _no_rows(native(table)))
        ).alt(lambda _: problem)

    return read_matrix(argument, table).lash(masked)


def _no_rows(table: object) -> object:
    return take_rows(table, np.arange(0)) if is_table(table) else []


def _surely_scores(grades: Numbers, scores: Numbers) -> Outcome[Numbers]:
    if scores.dtype.kind == "f" or not scores.size:
        return Success(scores)
    rows, width = scores.shape
    are_marks = width > 1 and grades.min() >= 0 and grades.max() <= 1
    if not (are_marks or _is_a_scale(grades, _TOP_GRADE) or _is_a_scale(scores, 1)):
        return Success(scores) if (grades % 1).any() else Failure(_IDS_OR_GRADES)
    if scores.max() <= width and resembles_ranks("", np.arange(rows).repeat(width), scores.ravel()):
        return Failure(_ORDER_OR_SCORES)
    return Success(scores)


def _is_a_scale(matrix: Numbers, top: int) -> bool:
    """Whether the numbers are small, and one recurs in a row. A negative one may be padding."""
    return bool(matrix.max() <= top) and any(
        (np.count_nonzero(matrix == level, axis=1) > 1).any() for level in range(top + 1)
    )
