"""Counting the pairs (actual label, predicted label) that occur."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from foldwise.columns.encoding import encode, in_order
from foldwise.columns.labels import coded_alike, recoded
from foldwise.metrics.core.readers import LabelRows
from foldwise.support.arrays import Array, Indices, Numbers, read_only, totals_by
from foldwise.support.records import ArrayRecord

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


_DENSE_CELLS = 2**16


@dataclass(frozen=True, eq=False)
class Pairs(ArrayRecord, Generic[T_co]):
    """The cells of a confusion table that are not zero, in reading order."""

    classes: tuple[T_co, ...]
    actual: Indices
    predicted: Indices
    counts: Numbers


def count_pairs(declared: tuple[object, ...], rows: LabelRows) -> Pairs[object]:
    """The pairs, over the `declared` classes if there are any, or else over those that occur."""
    (actual, predicted), names = coded_alike(rows.actual, rows.predicted)
    found = pairs_of(names, actual, predicted, rows.weights)
    used = np.flatnonzero(np.bincount(np.append(found.actual, found.predicted))).tolist()
    return over(declared or in_order(names[code] for code in used), [found])


def pairs_of(
    classes: tuple[T, ...], actual: Array, predicted: Array, weights: Numbers | None
) -> Pairs[T]:
    """The pairs in two arrays of codes."""
    size = len(classes)
    joint = np.multiply(actual, size, dtype=np.intp)
    joint += predicted
    cells, counts = count_distinct(joint, size**2, weights)
    rows, columns = np.divmod(cells, max(size, 1))
    return Pairs(classes, read_only(rows), read_only(columns), read_only(counts))


def count_distinct(codes: Array, possible: int, weights: Numbers | None) -> tuple[Array, Numbers]:
    """Those of the `possible` codes that occur, in ascending order, and the weight of each."""
    if possible <= _DENSE_CELLS:
        totals = totals_by(codes, possible, weights)
        return np.flatnonzero(totals), totals[totals != 0]
    places, distinct = encode(codes)
    return distinct, totals_by(places, len(distinct), weights)


def over(classes: tuple[T, ...], parts: Sequence[Pairs[T]]) -> Pairs[T]:
    """The sum of some pairs, under one list of classes that covers them all."""
    if len(parts) == 1 and parts[0].classes == classes:
        return parts[0]
    actual = np.concatenate([recoded(part.actual, part.classes, classes) for part in parts])
    predicted = np.concatenate([recoded(part.predicted, part.classes, classes) for part in parts])
    return pairs_of(classes, actual, predicted, np.concatenate([part.counts for part in parts]))


def merged_classes(first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
    """The classes of two batches. A declared order, which both share, is kept."""
    return first if first == second else in_order((*first, *second))
