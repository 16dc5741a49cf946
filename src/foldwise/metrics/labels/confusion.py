"""The four cases of a yes-or-no prediction, and how often each occurred."""

from __future__ import annotations

import math
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final, TypeAlias, TypeVar, assert_never

import numpy as np
from returns.result import Success

from foldwise.columns.column import Column
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.in_blocks import InBlocks
from foldwise.metrics.core.labels_seen import NamedLabel
from foldwise.metrics.core.readers import LabelRows, Reader, any_labels
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.summary import Summariser, tally_of
from foldwise.problems import BadArgument, listed
from foldwise.results import Outcome
from foldwise.support import tables
from foldwise.support.arrays import BLOCK, Mask
from foldwise.support.records import Applied
from foldwise.support.tables import Table, Tabular
from foldwise.support.tensors import scalar_of

T = TypeVar("T")

_CELLS: Final = ("true_positive", "false_positive", "false_negative", "true_negative")
_PLAIN: Final = frozenset({int, float})
_MOST_WEIGHT: Final = 1e200  # A formula may multiply a count by 1e100.

Flags: TypeAlias = Sample[Mask, Mask]
"""For each row, whether it is positive, and whether it was flagged as that."""


class Case(Enum):
    """An enum, because mypy cannot prove a `match` over a pair of bools exhaustive."""

    TRUE_POSITIVE = auto()
    FALSE_POSITIVE = auto()
    FALSE_NEGATIVE = auto()
    TRUE_NEGATIVE = auto()


def rows_in(case: Case, is_positive: Mask, flagged: Mask) -> Mask:
    """Which rows fall in one case. Leave a case out, and this no longer type-checks."""
    match case:
        case Case.TRUE_POSITIVE:
            return is_positive & flagged
        case Case.FALSE_POSITIVE:
            return ~is_positive & flagged
        case Case.FALSE_NEGATIVE:
            return is_positive & ~flagged
        case Case.TRUE_NEGATIVE:
            return ~is_positive & ~flagged
        case _:
            assert_never(case)


@dataclass(frozen=True)
class ConfusionMatrix(Tabular):
    """The rows in each case: integers, or sums of weights. Matrices merge with `+`.

    Making one by hand cannot fail. If a cell is negative or no finite number, a formula that
    returns a `Result` fails on it, and one that returns a bare number raises that `BadArgument`.

    >>> fw.ConfusionMatrix(1, 2, 3, 4) + fw.ConfusionMatrix(1, 0, 0, 1)
    ConfusionMatrix(true_positive=2, false_positive=2, false_negative=3, true_negative=5)
    """

    true_positive: float
    false_positive: float
    false_negative: float
    true_negative: float

    def __post_init__(self) -> None:
        if not _PLAIN.issuperset(map(type, self.cells)):
            for name, cell in zip(_CELLS, self.cells, strict=True):
                object.__setattr__(self, name, _as_count(cell))

    def __add__(self, other: ConfusionMatrix) -> ConfusionMatrix:
        if not isinstance(other, ConfusionMatrix):
            return NotImplemented
        return ConfusionMatrix(*(a + b for a, b in zip(self.cells, other.cells, strict=True)))

    @property
    def cells(self) -> tuple[float, float, float, float]:
        return self.true_positive, self.false_positive, self.false_negative, self.true_negative

    @property
    def positives(self) -> float:
        return self.true_positive + self.false_negative

    @property
    def negatives(self) -> float:
        return self.true_negative + self.false_positive

    @property
    def predicted_positives(self) -> float:
        return self.true_positive + self.false_positive

    @property
    def predicted_negatives(self) -> float:
        return self.true_negative + self.false_negative

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    def ratio(self, part: float, whole: float) -> float:
        """`part / whole`, or 0.0 if `whole` is 0. Divide with this, and reports mark your 0/0."""
        if problem := flaw_in(self):
            raise problem
        return float(part / whole) if whole else 0.0

    def _tables(self) -> tuple[Table, ...]:
        amount = repr if flaw_in(self) else tables.amount
        rows = (
            ("positive", amount(self.true_positive), amount(self.false_negative)),
            ("negative", amount(self.false_positive), amount(self.true_negative)),
        )
        return (Table("Confusion matrix", ("actual \\ predicted", "positive", "negative"), rows),)


def _as_count(cell: object) -> object:
    """NumPy's small integers wrap round when added. What is no number is left for `flaw_in`."""
    number = scalar_of(cell)
    if isinstance(number, np.generic):
        number = number.item()
    return number if hasattr(number, "__float__") else math.nan


def flaw_in(matrix: ConfusionMatrix) -> BadArgument | None:
    """The problem of a matrix that was made by hand from something other than counts."""
    cells = matrix.cells
    with suppress(TypeError):
        if all(cell >= 0 for cell in cells) and sum(cells) < _MOST_WEIGHT:
            return None
    return BadArgument("matrix", f"must hold four finite counts of 0 or more, not {listed(cells)}")


def confusion_matrix(
    actual: Column[T], predicted: Column[T], *, positive: T, weights: Column[float] | None = None
) -> Outcome[ConfusionMatrix]:
    """Count the four cases. Every label other than `positive` is negative.

    It fails if `positive` is of another kind than the labels, or is absent while two or more
    other labels are present.

    >>> fw.confusion_matrix(["y", "y", "n"], ["y", "n", "n"], positive="y").unwrap()
    ConfusionMatrix(true_positive=1, false_positive=0, false_negative=1, true_negative=1)
    """
    return tally_of(binary_counts(positive), actual, predicted, weights)


def binary_counts(positive: Hashable) -> Summariser[object, object, Flags, ConfusionMatrix]:
    """The summariser of all metrics of a confusion matrix."""
    labels: Reader[object, object, LabelRows]
    labels = Reader(ColumnPair(any_labels, any_labels, named=(NamedLabel(positive),)))
    return Summariser(labels.then(Applied(_flags, positive)), COUNT_CASES)


def count_cases(rows: Flags) -> ConfusionMatrix:
    """The weight of the rows in each case."""
    return ConfusionMatrix(
        *(rows.total(rows_in(case, rows.actual, rows.predicted)) for case in Case)
    )


# A mask is an eighth the size of a float, so more rows fit in cache.
COUNT_CASES: Final = InBlocks(count_cases, 8 * BLOCK)


def _flags(positive: Hashable, rows: LabelRows) -> Outcome[Flags]:
    return Success(rows.holding(rows.actual.matches(positive), rows.predicted.matches(positive)))
