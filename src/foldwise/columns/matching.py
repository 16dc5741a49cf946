"""A matrix of predictions that goes, cell for cell, with a matrix of truth."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol, TypeAlias

from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length
from foldwise.columns.column import Column, Number
from foldwise.columns.matrices import Matrix, keyed_by, read_matrix
from foldwise.problems import BadColumn, counted, listed
from foldwise.results import Outcome
from foldwise.support.arrays import Numbers


class Frame(Protocol):
    """A data frame, which does not iterate over its rows."""

    @property
    def columns(self) -> object: ...


NumberTable: TypeAlias = Column[Column[Number]] | Frame
"""Several numbers for each row. A flat list of numbers is not one, so mypy rejects that."""


def read_matching(
    truth: Matrix, predicted: object, read: Callable[[str, object], Outcome[Matrix]] = read_matrix
) -> Outcome[Numbers]:
    """A matrix of the truth's shape. Columns that have the truth's names go by those names."""
    return Result.do(
        matched
        for guess in read("predicted", predicted)
        for _ in same_length(actual=len(truth.values), predicted=len(guess.values))
        for matched in _in_order_of(truth, guess)
    )


def _in_order_of(truth: Matrix, guess: Matrix) -> Outcome[Numbers]:
    width, wanted = guess.values.shape[1], truth.values.shape[1]
    if width != wanted and len(truth.values):
        reason = f"has {counted(width, 'column')}, but actual has {wanted}; give both the same"
        return Failure(BadColumn("predicted", reason))
    if truth.names is None or guess.names in (None, truth.names):
        return Success(guess.values)
    reason = (
        f"has the columns {listed(guess.names or ())}, but actual has {listed(truth.names)}; "
        "give both the same names"
    )
    if 0 < len(set(truth.names) & set(guess.names or ())) < wanted:
        return Failure(BadColumn("predicted", reason))
    return keyed_by("predicted", guess, truth.names).alt(lambda _: BadColumn("predicted", reason))
