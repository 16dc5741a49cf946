"""Truth and scores by class, one label a row or several, as a yes-or-no question a class."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TypeAlias

import numpy as np
from returns.result import Success

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.encoding import in_order
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.label_sets import LabelSets, read_labels_or_sets
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import same_kind
from foldwise.columns.sameness import distinct
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.labels_seen import labels_in
from foldwise.metrics.core.parts import Part
from foldwise.metrics.core.readers import Reader
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.scores.as_metrics import OfScores, with_positive
from foldwise.metrics.scores.readers import (
    Marked,
    read_class_scores,
    read_plain_scores,
    read_probabilities,
)
from foldwise.problems import BadColumn
from foldwise.results import OK, Outcome, ensure, traverse
from foldwise.support.arrays import Indices, Mask, joined, totals_by

Truth: TypeAlias = Labels[object] | LabelSets[object]
ByClass: TypeAlias = ClassScores[object] | LabelScores[object]
ClassRows: TypeAlias = Sample[Truth, ByClass]


def by_class(*, probabilities: bool) -> Reader[object, object, ClassRows]:
    """Reads labels or sets of labels, and a score or else a probability for each class."""
    pair = ColumnPair(read_labels_or_sets, _read_by_class, alike=False)
    read: Reader[object, object, ClassRows] = Reader(pair)
    return read.requiring(_of_one_kind, *([_are_probabilities] if probabilities else []))


def classes_in(truth: Truth) -> tuple[object, ...]:
    """The classes that occur, and those that `label_sets` was told of."""
    if isinstance(truth, Labels):
        return truth.observed()[1]
    return in_order((*truth.declared, *truth.members.observed()[1]))


def has_class(truth: Truth, label: object) -> Mask:
    """Which rows have this label, or have it in their set."""
    if isinstance(truth, Labels):
        return truth.matches(label)
    found = np.flatnonzero(truth.members.matches(label))
    owners = np.searchsorted(truth.starts, found, side="right") - 1
    return totals_by(owners, len(truth)).astype(bool)


def all_pairs(rows: ClassRows) -> Outcome[Marked]:
    """Every pair of a row and a class, as a row of its own."""
    classes = distinct((*rows.predicted.classes, *classes_in(rows.actual)))
    marks = np.concatenate([has_class(rows.actual, label) for label in classes])
    weights = None if rows.weights is None else np.tile(rows.weights, len(classes))
    positions = np.tile(np.arange(len(rows)), len(classes))
    return traverse(rows.predicted.scores_for, classes).map(
        lambda columns: Sample(marks, joined(list(columns)), weights, positions)
    )


def _read_by_class(argument: str, values: object) -> Outcome[ByClass]:
    return (
        Success(values) if isinstance(values, LabelScores) else read_class_scores(argument, values)
    )


def _of_one_kind(rows: ClassRows) -> Outcome[None]:
    truth, classes = labels_in(rows.actual), rows.predicted.classes
    return same_kind("predicted", classes[0], "actual", truth[0]) if truth and classes else OK


def _are_probabilities(rows: ClassRows) -> Outcome[None]:
    """A set's probabilities need not add up to 1, so any scores from 0 to 1 are taken for them."""
    predicted = rows.predicted
    if isinstance(predicted, LabelScores):
        reason = "holds raw scores; train with from_probabilistic_estimator()"
        return ensure(predicted.are_probabilities, BadColumn("predicted", reason))
    if isinstance(rows.actual, LabelSets):
        return OK
    return read_probabilities("predicted", predicted).map(lambda _: None)


# The parts below give an average its influence.
# They are asked for only once the metric has a value, so every class is known to have scores.


def against_the_rest(settings: tuple[OfScores, bool], rows: ClassRows) -> Iterator[Part]:
    """A part for each class."""
    function, by_support = settings
    classes = classes_in(rows.actual)
    sizes = [rows.total(has_class(rows.actual, each)) if by_support else 1 for each in classes]
    for label, share in zip(classes, np.divide(sizes, sum(sizes)).tolist(), strict=True):
        marked = _marked(rows, label)
        yield _part(function, marked, share, support=marked.actual if by_support else None)


def against_each(function: OfScores, rows: ClassRows) -> Iterator[Part]:
    """A part for each ordered pair of classes."""
    classes = classes_in(rows.actual)
    members = [np.flatnonzero(has_class(rows.actual, label)) for label in classes]
    share = 1 / (len(classes) * (len(classes) - 1))
    for label, own in zip(classes, members, strict=True):
        marked = _marked(rows, label)
        for among in (np.concatenate([own, other]) for other in members if other is not own):
            yield _part(function, marked.take(among), share, among)


def pooled(function: OfScores, rows: ClassRows) -> Iterator[Part]:
    """One part, in which each row stands once for each class."""
    marked = all_pairs(rows).unwrap()
    yield _part(function, marked, 1.0, marked._positions)


def _marked(rows: ClassRows, label: Hashable) -> Marked:
    return rows.holding(has_class(rows.actual, label), rows.predicted.scores_for(label).unwrap())


def _part(
    function: OfScores,
    rows: Marked,
    share: float,
    positions: Indices | None = None,
    support: Mask | None = None,
) -> Part:
    metric = with_positive(function, True, read_plain_scores)
    return Part(metric, rows, share, positions, support)
