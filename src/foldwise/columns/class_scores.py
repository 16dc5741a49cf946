"""A model's predicted labels, together with its score for every class."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_order
from foldwise.columns.column import Column
from foldwise.columns.labels import Labels, join_labels, place_in, recoded
from foldwise.columns.matrices import keyed_by, read_matrix
from foldwise.columns.read_labels import read_classes, read_labels
from foldwise.columns.sameness import distinct, places_of
from foldwise.problems import BadLabel, BadValue, LengthMismatch, listed
from foldwise.results import OK, Outcome, collect
from foldwise.support.arrays import Indices, Numbers, first_true, joined, read_only
from foldwise.support.precision import epsilon_of
from foldwise.support.records import ArrayRecord, OnDemand

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True, eq=False)
class ClassScores(ArrayRecord, OnDemand[T_co]):
    """A column of predicted labels that also holds `matrix`: a score a row for each of `classes`.

    Being a column, it goes to any metric of labels, so one fit serves both F1 and AUC. Make one
    with `class_scores`.
    """

    _labels: Labels[T_co]
    classes: tuple[T_co, ...]
    matrix: Numbers

    @cached_property
    def _places(self) -> dict[object, int]:
        return places_of(self.classes)

    def __len__(self) -> int:
        return len(self._labels)

    def __iter__(self) -> Iterator[T_co]:
        return iter(self._labels)

    def _item(self, position: int) -> T_co:
        return self._labels[position]

    def take(self, rows: Indices, /) -> Self:
        """The rows at these positions."""
        matrix = read_only(self.matrix.take(rows, axis=0))
        return replace(self, _labels=self._labels.take(rows), matrix=matrix)

    def scores_for(self, label: object) -> Outcome[Numbers]:
        """The column of one class. It fails for a class that the model gave no score."""
        place = place_in(self._places, label)
        if place is not None:
            return Success(self.matrix[:, place])
        reason = (
            f"has no scores: the model knows only {listed(self.classes)}; "
            "name one of those, or stratify the folds so that it trains on every class"
        )
        return Failure(BadLabel("predicted", label, reason))


class Probabilities(ClassScores[T_co]):
    """`ClassScores` in which each row is a probability distribution. See `probabilities`."""

    def scores_for(self, label: object) -> Outcome[Numbers]:
        """The column of one class. A class that the model never saw has probability 0."""
        return super().scores_for(label).lash(lambda _: Success(np.zeros(len(self))))


def class_scores(
    matrix: object, *, classes: Column[T], predicted: Column[T] | None = None
) -> Outcome[ClassScores[T]]:
    """Key a matrix of scores, one column a class, by label. A higher score means more likely.

    A data frame whose columns are named after the classes is read by name. The labels are
    `predicted`, or else each row's top score, the first class on a tie. It fails on a missing or
    infinite score, on the wrong number of columns, and on a predicted label that is no class.

    >>> list(fw.class_scores([[2.0, -1.0], [0.0, 3.0]], classes=["cat", "dog"]).unwrap())
    ['cat', 'dog']
    """
    return Result.do(
        ClassScores(labels, known, read_only(scores.copy(order="K")))
        for known in read_classes(classes)
        for table in read_matrix("matrix", matrix)
        for scores in keyed_by("matrix", table, known)
        for labels in _predicted_labels(scores, known, predicted)
        for _ in same_order(matrix=matrix, predicted=predicted)
    )


def probabilities(
    matrix: object, *, classes: Column[T], predicted: Column[T] | None = None
) -> Outcome[Probabilities[T]]:
    """As `class_scores`, for probabilities: each from 0 to 1, and each row adding up to 1.

    A row may be off by 0.001, as rounded figures are, and in bfloat16 by 0.008, which is the
    precision of that type. It is used as given, not rescaled.

    >>> made = fw.probabilities([[0.9, 0.1], [0.3, 0.7]], classes=["no", "yes"]).unwrap()
    >>> made.scores_for("yes").unwrap()
    array([0.1, 0.7])
    """
    return Result.do(
        Probabilities(scored._labels, scored.classes, scored.matrix)
        for scored in class_scores(matrix, classes=classes, predicted=predicted)
        for _ in _distributions(scored.matrix)
    )


def join_class_scores(parts: Sequence[ClassScores[T]]) -> Outcome[ClassScores[T]]:
    """The parts end to end, matched by label, since two models need not know the same classes."""
    classes = distinct(label for part in parts for label in part.classes)
    kind = Probabilities if all(isinstance(part, Probabilities) for part in parts) else ClassScores
    labels = join_labels([part._labels for part in parts])
    columns = collect(part.scores_for(label) for label in classes for part in parts)
    return columns.map(
        lambda all: kind(labels, classes, read_only(joined(list(all)).reshape(len(classes), -1).T))
    )


def _predicted_labels(
    scores: Numbers, classes: tuple[T, ...], predicted: Column[T] | None
) -> Outcome[Labels[T]]:
    if predicted is None:
        return Success(Labels(scores.argmax(axis=1), classes))
    return read_labels("predicted", predicted).bind(
        lambda labels: (
            among(classes, "predicted", labels)
            if len(labels) == len(scores)
            else Failure(LengthMismatch("predicted", len(labels), "matrix", len(scores)))
        )
    )


def among(classes: tuple[T, ...], argument: str, labels: Labels[T]) -> Outcome[Labels[T]]:
    """The labels coded by their place in `classes`, or a failure at the first that has none."""
    codes = recoded(*labels.coded(), classes)
    row = first_true(codes < 0)
    if row is None:
        return Success(Labels(codes.astype(np.intp), classes))
    return Failure(undeclared(argument, labels[row], classes))


def undeclared(argument: str, label: object, classes: Sequence[object]) -> BadLabel:
    """The problem of a label that is not one of the declared classes."""
    return BadLabel(argument, label, f"is not among the classes {listed(classes)}; declare it too")


def _distributions(matrix: Numbers) -> Outcome[None]:
    advice = "pass raw scores to class_scores() instead"
    cell = first_true((matrix < 0) | (matrix > 1))
    if cell is not None:
        row = cell // matrix.shape[1]
        return Failure(BadValue("matrix", row, f"holds a number outside 0 to 1; {advice}"))
    sums = matrix.sum(axis=1, dtype=np.float64)
    stray = first_true(np.abs(sums - 1) > max(1.001e-3, epsilon_of(matrix)))
    if stray is not None:
        reason = f"adds up to {sums[stray]:.6g}, not 1; rescale the rows, or {advice}"
        return Failure(BadValue("matrix", stray, reason))
    return OK
