"""The confusion table of any number of classes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final, Generic, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.class_scores import undeclared
from foldwise.columns.column import Column
from foldwise.columns.labels import place_of
from foldwise.metrics.core.readers import LABELS, LabelRows
from foldwise.metrics.core.summary import Summariser, Summary
from foldwise.metrics.labels.class_totals import totals_of_pairs
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.pairs import Pairs, count_pairs, merged_classes, over
from foldwise.metrics.labels.readers import Classes, declared_classes, only_declared
from foldwise.problems import TooLarge
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Numbers
from foldwise.support.records import Applied, FrozenMapping
from foldwise.support.tables import Table, Tabular, amount, label_text

T = TypeVar("T")

MOST_CLASSES: Final = 5_000
_MOST_PRINTED = 30


@dataclass(frozen=True)
class ConfusionTable(Tabular, Generic[T]):
    """How often each class was predicted as each class. Tables merge with `+`, by label."""

    _pairs: Pairs[T]

    @property
    def classes(self) -> tuple[T, ...]:
        return self._pairs.classes

    def __add__(self, other: ConfusionTable[T]) -> ConfusionTable[T]:
        classes = merged_classes(self.classes, other.classes)
        return ConfusionTable(over(classes, [self._pairs, other._pairs]))

    def count(self, actual: T, predicted: T) -> Outcome[float]:
        """One cell. It fails for a label that is not among the classes."""
        pairs = self._pairs
        return Result.do(
            pairs.counts[(pairs.actual == row) & (pairs.predicted == column)].sum().item()
            for row in self._place("actual", actual)
            for column in self._place("predicted", predicted)
        )

    def per_class(self) -> Mapping[T, ConfusionMatrix]:
        """Each class's matrix against all the others."""
        matrices = totals_of_pairs(self._pairs).matrices()
        return FrozenMapping(zip(self.classes, matrices, strict=True))

    def to_array(self) -> Outcome[Numbers]:
        """A row for each actual class and a column for each predicted one, up to 5,000."""
        return within_limit(len(self.classes)).map(lambda _: self._dense())

    def _dense(self) -> Numbers:
        dense = np.zeros((len(self.classes),) * 2, self._pairs.counts.dtype)
        dense[self._pairs.actual, self._pairs.predicted] = self._pairs.counts
        return dense

    def _place(self, argument: str, label: T) -> Outcome[int]:
        place = place_of(label, self.classes)
        if place is None:
            return Failure(undeclared(argument, label, self.classes))
        return Success(place)

    def _tables(self) -> tuple[Table, ...]:
        names, pairs = [label_text(label) for label in self.classes], self._pairs
        if len(names) <= _MOST_PRINTED:
            rows = [(n, *map(amount, row)) for n, row in zip(names, self._dense(), strict=True)]
            return (Table("Confusion table", ("actual \\ predicted", *names), tuple(rows)),)
        wrong = np.flatnonzero(pairs.actual != pairs.predicted)
        worst = wrong[np.argsort(-pairs.counts[wrong], kind="stable")[:_MOST_PRINTED]]
        rows = [
            (names[pairs.actual[cell]], names[pairs.predicted[cell]], amount(pairs.counts[cell]))
            for cell in worst
        ]
        title = f"The commonest confusions among {len(names)} classes"
        return (Table(title, ("actual", "predicted", "count"), tuple(rows)),)


def within_limit(classes: int) -> Outcome[None]:
    """Refuse a table too large to hold densely."""
    advice = "check that these are labels, or use macro_average() and its kin, which need no table"
    return ensure(classes <= MOST_CLASSES, TooLarge("classes", classes, MOST_CLASSES, advice))


def table_counts(
    declared: Classes,
) -> Summariser[object, Column[object], LabelRows, ConfusionTable[object]]:
    """The summariser of a confusion table."""
    read = LABELS.then(Applied(only_declared, declared))
    return Summariser(read, Applied(_count, declared))


def _count(declared: Classes, rows: LabelRows) -> ConfusionTable[object]:
    return ConfusionTable(count_pairs(declared, rows))


class _TableMaker:
    """Count every pair of actual and predicted label.

    The classes are those that occur, sorted, unless you declare `classes`; then a label outside
    them fails. More than 5,000 classes fail. For a stream, see `summarise_batches`.

    >>> print(fw.confusion_table(["cat", "cat", "dog"], ["cat", "dog", "dog"]).unwrap())
    Confusion table
    actual \\ predicted  cat  dog
    cat                   1    1
    dog                   0    1
    """

    def __call__(
        self,
        actual: Column[T],
        predicted: Column[T],
        *,
        classes: Column[T] | None = None,
        weights: Column[float] | None = None,
    ) -> Outcome[ConfusionTable[T]]:
        return Result.do(
            table
            for declared in declared_classes(classes)
            for summary in table_counts(declared)(actual, predicted, weights=weights)
            for table in summary.counts(ConfusionTable)
            for _ in within_limit(len(table.classes))
        )

    def summarise(
        self, actual: Column[T], predicted: Column[T], /, *, weights: Column[float] | None = None
    ) -> Outcome[Summary]:
        """The table of one batch, which may be empty."""
        return table_counts(())(actual, predicted, weights=weights)


confusion_table = _TableMaker()
