"""Truth, prediction and weights, checked against one another: the input of every summary."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Generic, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from returns.result import Failure, Result

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.class_scores import ClassScores
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import same_kind
from foldwise.columns.rows import take_rows
from foldwise.columns.weights import read_weights
from foldwise.problems import BadColumn, BadValue
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Indices, Mask, Numbers, first_true
from foldwise.support.records import ArrayRecord


class Checked(Protocol):
    """A column that has been parsed."""

    def __len__(self) -> int: ...
    def take(self, rows: Indices, /) -> Checked: ...


A = TypeVar("A", bound=Checked)
B = TypeVar("B", bound=Checked)
A_co = TypeVar("A_co", bound=Checked, covariant=True)
B_co = TypeVar("B_co", bound=Checked, covariant=True)

Reader: TypeAlias = Callable[[str, object], Outcome[A]]
"""Parses a column, given the argument's name for its messages."""


@dataclass(frozen=True, eq=False)
class Sample(ArrayRecord, Generic[A_co, B_co]):
    """Columns of one length, possibly 0. Every weight is positive.

    A row of zero weight is as good as absent, so it is left out here, once for all metrics.
    `positions` then says where the others stood, so that a message can name the caller's row.
    """

    actual: A_co
    predicted: B_co
    weights: Numbers | None = None
    positions: Indices | None = None

    def __len__(self) -> int:
        return len(self.actual)

    def take(self, rows: Indices, /) -> Self:
        return replace(
            self,
            actual=take_rows(self.actual, rows),
            predicted=take_rows(self.predicted, rows),
            weights=None if self.weights is None else self.weights.take(rows),
            positions=rows if self.positions is None else self.positions.take(rows),
        )

    def holding(self, actual: A, predicted: B) -> Sample[A, B]:
        """The same rows, with other columns."""
        return Sample(actual, predicted, self.weights, self.positions)

    def copy(self) -> Self:
        """A sample that shares no memory with the caller's arrays."""
        return replace(self.take(np.arange(len(self))), positions=self.positions)

    def total_weight(self, where: Mask | None = None) -> float:
        """The number of rows, or their weight; of all of them, or of those that are marked."""
        if self.weights is None:
            return len(self) if where is None else int(np.count_nonzero(where))
        total: float = (
            (self.weights if where is None else self.weights.compress(where)).sum().item()
        )
        return total

    def forbid(self, argument: str, faulty: Mask, reason: str) -> Outcome[None]:
        """Fail at the first faulty row, if there is one."""
        row = first_true(faulty)
        if row is None:
            return OK
        position = row if self.positions is None else int(self.positions[row])
        return Failure(BadValue(argument, position, reason))


@dataclass(frozen=True)
class Parser(Generic[A, B]):
    """How to read the two columns of a kind of metric, and what messages call the second."""

    read_actual: Reader[A]
    read_predicted: Reader[B]
    second: str = "predicted"

    def __call__(self, actual: object, predicted: object, weights: object) -> Outcome[Sample[A, B]]:
        return Result.do(
            _without_weightless(Sample(truth, guess, checked))
            for truth in self.read_actual("actual", actual)
            for guess in self.read_predicted(self.second, predicted)
            for checked in read_weights(weights)
            for _ in same_length(
                actual=len(truth),
                **{self.second: len(guess)},
                weights=None if checked is None else len(checked),
            )
            for _ in same_order(actual=actual, **{self.second: predicted}, weights=weights)
            for _ in _comparable(truth, guess)
        )


def labels_in(column: object) -> Labels[Hashable] | None:
    """The labels that a checked column mentions, if it is that kind of column."""
    if isinstance(column, ClassScores):
        return Labels(np.arange(len(column.classes)), column.classes)
    if isinstance(column, LabelSets):
        return column.members
    return column if isinstance(column, Labels) else None


def _comparable(actual: Checked, predicted: Checked) -> Outcome[None]:
    if isinstance(actual, LabelSets) != isinstance(predicted, LabelSets) and len(actual):
        return Failure(
            BadColumn("predicted", "and actual must both hold sets of labels, or neither")
        )
    truth, guess = labels_in(actual), labels_in(predicted)
    return same_kind("predicted", guess[0], "actual", truth[0]) if truth and guess else OK


def _without_weightless(sample: Sample[A, B]) -> Sample[A, B]:
    if sample.weights is None or sample.weights.all():
        return sample
    return sample.take(np.flatnonzero(sample.weights))
