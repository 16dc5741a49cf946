"""Comparing two columns of label sets, class by class or row by row."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from returns.result import Result

from foldwise.columns.class_scores import among
from foldwise.columns.encoding import in_order
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import recoded
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.tallies import weights_of
from foldwise.metrics.labels.class_totals import ClassTotals, class_totals
from foldwise.results import Outcome
from foldwise.support.arrays import Indices, Numbers, totals_by
from foldwise.support.records import FrozenMapping

SetSample: TypeAlias = Sample[LabelSets[object], LabelSets[object]]


@dataclass(frozen=True)
class RowTotals:
    """The weight of the rows that have each (hits, false alarms, misses), and the classes met."""

    weights: FrozenMapping[tuple[int, int, int], float]
    classes: frozenset[object]

    def __add__(self, other: RowTotals) -> RowTotals:
        keys = sorted({*self.weights, *other.weights})
        weights = {key: self.weights.get(key, 0) + other.weights.get(key, 0) for key in keys}
        return RowTotals(FrozenMapping(weights), self.classes | other.classes)


def totals_by_class(declared: tuple[object, ...], sample: SetSample) -> ClassTotals[object]:
    """Each class as a yes-or-no question about every row."""
    classes, cases = _cases(declared, sample)
    size, weights = len(classes), weights_of(sample)
    totals = [totals_by(codes, size, weights[rows]) for rows, codes in cases]
    touched = np.sum([totals_by(codes, size) for _, codes in cases], axis=0)
    return class_totals(classes, totals, sample.total_weight(), touched < len(sample))


def totals_by_row(declared: tuple[object, ...], sample: SetSample) -> RowTotals:
    """Each row as a yes-or-no question about every class."""
    classes, cases = _cases(declared, sample)
    per_row: Numbers = np.column_stack([totals_by(rows, len(sample)) for rows, _ in cases])
    distinct, codes = np.unique(per_row, axis=0, return_inverse=True)
    weights = totals_by(codes.ravel(), len(distinct), sample.weights).tolist()
    keyed = zip(map(tuple, distinct.tolist()), weights, strict=True)
    return RowTotals(FrozenMapping(keyed), frozenset(classes))


def only_declared_members(declared: tuple[object, ...], sample: SetSample) -> Outcome[SetSample]:
    """Fail on a member outside the declared classes, if any were declared."""
    if not declared:
        return Result.from_value(sample)
    return Result.do(
        sample
        for _ in among(declared, "actual", sample.actual.members)
        for _ in among(declared, "predicted", sample.predicted.members)
    )


def _cases(
    declared: tuple[object, ...], sample: SetSample
) -> tuple[tuple[object, ...], list[tuple[Indices, Indices]]]:
    """The classes, and the rows and class codes of the hits, the false alarms and the misses."""
    columns = (sample.actual, sample.predicted)
    classes = declared or in_order(
        label for column in columns for label in (*column.declared, *column.members.observed()[1])
    )
    size = max(len(classes), 1)
    truth, guess = (
        column.owners() * size + recoded(*column.members.coded(), classes) for column in columns
    )
    found, justified = np.isin(truth, guess), np.isin(guess, truth)
    marks = (truth[found], guess[~justified], truth[~found])
    return classes, [(mark // size, mark % size) for mark in marks]
