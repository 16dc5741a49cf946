"""Reading the truth, the prediction and the weights, and checking that they go together."""

from __future__ import annotations

from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.read_labels import same_kind
from foldwise.columns.weights import read_weights
from foldwise.metrics.core.labels_seen import NamedLabel, labels_in, labels_seen
from foldwise.metrics.core.sample import A, B, Sample
from foldwise.problems import BadColumn
from foldwise.results import OK, Outcome, traverse
from foldwise.support.arrays import Floats

ReadColumn: TypeAlias = Callable[[str, object], Outcome[A]]
"""Checks one column, given the argument's name for its messages."""


@dataclass(frozen=True)
class ColumnPair(Generic[A, B]):
    """How to read each column. Messages call the prediction `second`.

    If they are `alike`, labels in the two columns must be of one kind.
    """

    read_actual: ReadColumn[A]
    read_predicted: ReadColumn[B]
    second: str = "predicted"
    named: tuple[NamedLabel, ...] = ()
    alike: bool = True

    def __call__(self, actual: object, predicted: object, weights: object) -> Outcome[Sample[A, B]]:
        return Result.do(
            self._sample(truth, guess, checked)
            for _ in (traverse(NamedLabel.usable, self.named) if self.named else OK)
            for truth in self.read_actual("actual", actual)
            for guess in self.read_predicted(self.second, predicted)
            for checked in (OK if weights is None else read_weights(weights))
            for _ in same_length(
                actual=len(truth),
                **{self.second: len(guess)},
                weights=None if checked is None else len(checked),
            )
            for _ in same_order(actual=actual, **{self.second: predicted}, weights=weights)
            for _ in (_of_one_kind(truth, guess) if self.alike else OK)
        )

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        """Check all of the truth, and the named labels against it, before it is cut in folds."""
        return Result.do(
            None
            for _ in traverse(NamedLabel.usable, self.named)
            for column in self.read_actual(argument, truth)
            for _ in labels_seen([column], self.named).judge()
        )

    def _sample(self, actual: A, predicted: B, weights: Floats | None) -> Sample[A, B]:
        positions = None
        if weights is not None and not weights.all():
            positions = np.flatnonzero(weights)
            kept = Sample(actual, predicted, weights).take(positions)
            actual, predicted, weights = kept.actual, kept.predicted, kept.weights
        seen = labels_seen((actual, predicted), self.named)
        return Sample(actual, predicted, weights, positions, seen)


def _of_one_kind(actual: Sized, predicted: Sized) -> Outcome[None]:
    truth, guess = labels_in(actual), labels_in(predicted)
    if truth is None or guess is None:
        return OK
    if isinstance(actual, LabelSets) != isinstance(predicted, LabelSets) and len(actual):
        reason = "and actual must both hold sets of labels, or neither"
        return Failure(BadColumn("predicted", reason))
    return same_kind("predicted", guess[0], "actual", truth[0]) if truth and guess else OK


Truth = TypeVar("Truth")


@dataclass(frozen=True)
class TruthFirst(Generic[Truth, A, B]):
    """A `Source` that reads the truth alone, and then both columns with that in hand."""

    read_truth: Callable[[str, object], Outcome[Truth]]
    read_both: Callable[[Truth, object], Outcome[tuple[A, B]]]

    def __call__(self, actual: object, predicted: object, weights: object) -> Outcome[Sample[A, B]]:
        def checked(both: tuple[A, B]) -> Outcome[Sample[A, B]]:
            pair = ColumnPair(lambda *_: Success(both[0]), lambda *_: Success(both[1]), alike=False)
            return pair(actual, predicted, weights)

        truth = self.read_truth("actual", actual)
        return truth.bind(lambda read: self.read_both(read, predicted)).bind(checked)

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        return self.read_truth(argument, truth).map(lambda _: None)
