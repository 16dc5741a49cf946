"""The columns that metrics of labels take, and the classes that a caller may declare."""

from __future__ import annotations

from collections.abc import Set
from typing import TypeAlias

import numpy as np
from returns.result import Result, Success

from foldwise.columns.class_scores import among
from foldwise.columns.column import Column
from foldwise.columns.label_sets import LabelSets, read_label_sets, read_labels_or_sets
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import read_classes
from foldwise.columns.sameness import distinct
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.labels_seen import NamedLabel
from foldwise.metrics.core.readers import LabelRows, Reader, any_labels
from foldwise.metrics.core.sample import Sample
from foldwise.problems import BadArgument
from foldwise.results import Outcome, ensure
from foldwise.support.records import Applied

SetRows: TypeAlias = Sample[LabelSets[object], LabelSets[object]]
Classes: TypeAlias = tuple[object, ...]

SETS: Reader[Set[object], Column[Set[object]], SetRows] = Reader(
    ColumnPair(read_label_sets, read_label_sets)
)


def declared_classes(classes: Column[object] | None) -> Outcome[Classes]:
    """The classes, which are empty if none were declared."""
    return Success(()) if classes is None else read_classes(classes)


def chosen_classes(only: Column[object] | None, declared: Classes) -> Outcome[Classes]:
    """Some of the classes, each once, or none if the caller wants them all."""
    if only is None:
        return Success(())
    return Result.do(
        distinct(labels)
        for labels in any_labels("only", only)
        for _ in ensure(len(labels), BadArgument("only", "must name at least one class"))
        for _ in (among(declared, "only", labels) if declared else Success(labels))
    )


def only_declared(declared: Classes, rows: LabelRows) -> Outcome[LabelRows]:
    """Fail on a label outside the declared classes, if any were declared."""
    if not declared:
        return Success(rows)
    return Result.do(
        rows.holding(actual, predicted)
        for actual in among(declared, "actual", rows.actual)
        for predicted in among(declared, "predicted", rows.predicted)
    )


def only_declared_members(declared: Classes, rows: SetRows) -> Outcome[SetRows]:
    """As `only_declared`, for sets of labels."""
    members = Sample(rows.actual.members, rows.predicted.members)
    return only_declared(declared, members).map(lambda _: rows)


EitherRows: TypeAlias = Sample[
    Labels[object] | LabelSets[object], Labels[object] | LabelSets[object]
]


def labels_or_sets(
    declared: Classes, must_occur: Classes
) -> Reader[object, Column[object], EitherRows]:
    """Reads two columns of labels, or two of sets of labels."""
    named = tuple(NamedLabel(label, "only") for label in must_occur)
    either: Reader[object, Column[object], EitherRows]
    either = Reader(ColumnPair(read_labels_or_sets, read_labels_or_sets, named=named))
    return either.then(Applied(_either_declared, declared))


def as_labels(rows: EitherRows) -> LabelRows | None:
    """The rows, if they hold single labels."""
    actual, predicted = rows.actual, rows.predicted
    if isinstance(actual, Labels) and isinstance(predicted, Labels):
        return rows.holding(actual, predicted)
    return None


def as_sets(rows: EitherRows) -> SetRows:
    """Rows that do not hold single labels. An empty list reads as labels, but could be either."""
    actual, predicted = (
        column if isinstance(column, LabelSets) else LabelSets(np.zeros(1, np.intp), column)
        for column in (rows.actual, rows.predicted)
    )
    return rows.holding(actual, predicted)


def _either_declared(declared: Classes, rows: EitherRows) -> Outcome[EitherRows]:
    single = as_labels(rows)
    if single is None:
        return only_declared_members(declared, as_sets(rows))
    return only_declared(declared, single)
