"""Comparing two columns of label sets, class by class or row by row.

Each column becomes a sparse indicator matrix, so the hits are the product of the two.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from foldwise.columns.encoding import encode, in_order
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import recoded
from foldwise.columns.sameness import identities
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.labels.class_totals import ClassTotals, class_totals
from foldwise.metrics.labels.pairs import count_distinct
from foldwise.metrics.labels.readers import Classes, SetRows
from foldwise.support.arrays import Array, Indices, Mask, totals_by
from foldwise.support.records import FrozenMapping

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    Indicators: TypeAlias = csr_array[np.bool_, tuple[int, int]]


@dataclass(frozen=True)
class RowTotals:
    """The weight of the rows that have each (hits, false alarms, misses), and the classes met."""

    weights: FrozenMapping[tuple[int, int, int], float]
    classes: frozenset[object]

    def __add__(self, other: RowTotals) -> RowTotals:
        keys = sorted({*self.weights, *other.weights})
        weights = {key: self.weights.get(key, 0) + other.weights.get(key, 0) for key in keys}
        return RowTotals(FrozenMapping(weights), self.classes | other.classes)


def totals_by_class(declared: Classes, rows: SetRows) -> ClassTotals[object]:
    """Each class as a yes-or-no question about every row."""
    classes, truth, guess = _indicators(declared, rows)
    weights = rows.weights
    if weights is None:
        hits, flagged, present = (
            totals_by(each.indices, len(classes)) for each in (truth.multiply(guess), guess, truth)
        )
        totals = [hits, flagged - hits, present - hits]
    else:  # A difference of sums of weights would leave specks of rounding in empty cells.
        totals = [weights @ each for each in _cases(truth, guess)]

    def cleared(code: int) -> float:
        return rows.total(~(truth[:, [code]] + guess[:, [code]]).toarray().ravel())

    return class_totals(classes, totals, rows.total(), cleared)


def totals_by_row(declared: Classes, rows: SetRows) -> RowTotals:
    """Each row as a yes-or-no question about every class."""
    classes, kinds, base = _kind_of_each(declared, rows)
    distinct, weights = count_distinct(kinds, base**3, rows.weights)
    totals = FrozenMapping(zip(_cells_of(distinct, base), weights.tolist(), strict=True))
    return RowTotals(totals, frozenset(identities(classes)))


def kinds_of_row(
    declared: Classes, rows: SetRows
) -> tuple[Classes, list[tuple[int, int, int]], Indices]:
    """The classes, the distinct (hits, false alarms, misses) of the rows, and which each has."""
    classes, kinds, base = _kind_of_each(declared, rows)
    places, distinct = encode(kinds)
    return classes, _cells_of(distinct, base), places


def _kind_of_each(declared: Classes, rows: SetRows) -> tuple[Classes, Indices, int]:
    """A row's hits, predicted labels and true labels, as the digits of one number in some base."""
    classes, truth, guess = _indicators(declared, rows)
    hits, flagged, present = (
        np.diff(each.indptr) for each in (truth.multiply(guess), guess, truth)
    )
    base = int(max(flagged.max(initial=0), present.max(initial=0))) + 1
    return classes, (hits * np.intp(base) + flagged) * base + present, base


def _cells_of(kinds: Array, base: int) -> list[tuple[int, int, int]]:
    sizes = zip(*(each.tolist() for each in np.unravel_index(kinds, (base,) * 3)), strict=True)
    return [(hit, said - hit, true - hit) for hit, said, true in sizes]


def matches_exactly(actual: LabelSets[object], predicted: LabelSets[object]) -> Mask:
    """Which rows have the same set in both columns."""
    _, truth, guess = _indicators((), Sample(actual, predicted))
    return np.equal(np.diff(((truth > guess) + (guess > truth)).indptr), 0)


def memberships(classes: Classes, rows: SetRows) -> tuple[Indicators, Indicators, Indicators]:
    """For each row and class, whether it is in the truth, in the prediction, and in both."""
    _, truth, guess = _indicators(classes, rows)
    return truth, guess, truth.multiply(guess)


def _cases(truth: Indicators, guess: Indicators) -> tuple[Indicators, Indicators, Indicators]:
    return truth.multiply(guess), guess > truth, truth > guess


def _indicators(declared: Classes, rows: SetRows) -> tuple[Classes, Indicators, Indicators]:
    from scipy.sparse import csr_array  # It is slow to import, so that waits for first use.

    columns = (rows.actual, rows.predicted)
    classes = declared or in_order(label for column in columns for label in _classes_of(column))

    def indicators(column: LabelSets[object]) -> Indicators:
        codes = recoded(*column.members.coded(), classes)
        marks = np.ones(len(codes), bool)
        # SciPy copies both arrays to the wider of their types, so keep the short one narrow.
        starts = column.starts.astype(np.int32) if len(codes) < 2**31 else column.starts
        return csr_array((marks, codes, starts), shape=(len(rows), len(classes)))

    return classes, indicators(rows.actual), indicators(rows.predicted)


def _classes_of(column: LabelSets[object]) -> Classes:
    if column.declared and column.declared == column.members.names:
        return column.declared
    return (*column.declared, *column.members.observed()[1])
