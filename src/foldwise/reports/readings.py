"""What a model's predictions can be read as: classes, scores or amounts.

A loaded evaluation holds no code, so this goes by the data and by what the metrics declare.
"""

from __future__ import annotations

import math
from collections.abc import Sequence, Sized
from dataclasses import dataclass, replace

import numpy as np

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.classes_or_amounts import are_classes
from foldwise.columns.item_values import ItemValues
from foldwise.columns.labels import Labels
from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.held_out import Predictions
from foldwise.metrics.core.column_pair import ColumnPair, TruthFirst
from foldwise.metrics.core.definition import Definition
from foldwise.metrics.core.labels_seen import NamedLabel, labels_seen
from foldwise.metrics.core.scoring import columns_read_by
from foldwise.metrics.core.traits import Traits
from foldwise.metrics.labels.classification import accuracy
from foldwise.metrics.ranking.readers import read_truth
from foldwise.metrics.scores.readers import Scores
from foldwise.problems import BadArgument
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, Indices, widened

# These rank the labels of a row, as if that were a query.
_OF_LABELS = ("label_ranking_average_precision", "label_ranking_loss", "coverage_error")


@dataclass(frozen=True, eq=False)
class Classes:
    """The true classes, and predicted `labels`, `scores` or both. Plain scores are `positive`'s.

    They are of these `rows`, and the labels are those that the entry `labelled` was given.
    """

    rows: Indices
    truth: Labels[object]
    weights: Floats | None
    labels: Labels[object] | None
    scores: Scores | None
    positive: object
    labelled: Entry | None

    def by_size(self) -> list[object]:
        """The true classes, commonest first."""
        codes, names = self.truth.observed()
        return [
            names[code] for code in np.argsort(-np.bincount(codes, self.weights), kind="stable")
        ]


@dataclass(frozen=True, eq=False)
class Amounts:
    """Numbers, with a column for each output."""

    actual: Matrix
    predicted: Matrix
    weights: Floats | None


Reading = Classes | Amounts | None
"""`None` is anything else: rankings, sets of labels, clusters, intervals, draws, or records."""


def usable(evidence: Evidence, positive: object) -> Outcome[None]:
    """Fail on a `positive` that is mistyped, as a metric would."""
    if positive is None:
        return OK
    label = NamedLabel(positive)
    truth = read_labels("actual", evidence.truth.y)
    classless = BadArgument("positive", "names a class, but the truth holds none; leave it out")
    return (
        label.usable()
        .bind(lambda _: truth.alt(lambda _: classless))
        .bind(lambda it: labels_seen([it], (label,)).judge())
    )


def is_of_queries(evidence: Evidence) -> bool:
    """Whether a row is a query, with its items."""
    metrics = (each.metric for each in evidence.entries if isinstance(each.metric, Definition))
    sources = (each.summarise.read.source for each in metrics if each.name not in _OF_LABELS)
    return isinstance(evidence.truth.y, ItemValues) or any(
        isinstance(each, TruthFirst) and each.read_truth is read_truth for each in sources
    )


def beside_truth(evidence: Evidence, entry: Entry) -> Outcome[Predictions]:
    """What the entry's metric was given, beside the plain truth and not a view of it."""
    return evidence.held_out(replace(entry, metric=accuracy))


def reading_of(evidence: Evidence, positive: object = None) -> Reading:
    """The predictions, with one for each row."""
    entries = [each for each in evidence.entries if each.label is None]
    # A report may hold labels for some of its metrics, and scores for others.
    alike = {id(each.predicted[0]): each for each in entries}
    once = {
        key: beside_truth(evidence, each).map(Predictions.once_each).value_or(None)
        for key, each in alike.items()
    }
    held = [once[id(each.predicted[0])] for each in entries]
    if (first := held[0]) is None or evidence.of_marks or is_of_queries(evidence):
        return None
    pairs = [columns_read_by(each.metric) for each in entries]
    if positive is None:
        named = (label for pair in pairs if pair for label in pair.named)
        positive = next((each.label for each in named if each.argument == "positive"), None)
    read = zip(entries, held, pairs, strict=True)
    columns = [(entry, each.predicted, pair) for entry, each, pair in read if each]
    weights = None if first.weights is None else widened(first.weights)
    truth = read_labels("actual", first.actual).value_or(None)
    labelled, labels = _labels(columns)
    scores = _scores(columns, labelled=labels is not None, named=positive is not None)
    if scores is None and positive is None:
        if all(pair and not pair.alike for pair in pairs):
            return None  # Clusters, whose names say nothing of the classes.
        amounts = _amounts(first, weights)
        if amounts and _are_amounts(truth, labels, amounts, [it.traits for it in entries]):
            return amounts
    if truth is None:
        return None
    return Classes(first.rows, truth, weights, labels, scores, positive, labelled)


_Columns = Sequence[tuple[Entry, object, ColumnPair[Sized, Sized] | None]]


def _labels(columns: _Columns) -> tuple[Entry | None, Labels[object] | None]:
    for entry, column, pair in columns:
        if not pair or pair.second != "scores":
            labels = read_labels("predicted", column).value_or(None)
            return (None if labels is None else entry), labels
    return None, None


def _scores(columns: _Columns, *, labelled: bool, named: bool) -> Scores | None:
    """Numbers are scores if a metric says so, or if a class is `named` and they are no labels."""
    for _, column, pair in columns:
        if isinstance(column, ClassScores):
            return column
        if (pair and pair.second == "scores") or (named and not labelled):
            return read_numbers("scores", column).value_or(None)
    return None


def _amounts(held: Predictions, weights: Floats | None) -> Amounts | None:
    actual = read_matrix("actual", held.actual).value_or(None)
    predicted = actual and read_matrix("predicted", held.predicted).value_or(None)
    alike = actual and predicted and actual.values.shape == predicted.values.shape
    return Amounts(actual, predicted, weights) if actual and predicted and alike else None


def _are_amounts(
    truth: Labels[object] | None,
    labels: Labels[object] | None,
    amounts: Amounts,
    traits: Sequence[Traits],
) -> bool:
    """Errors in amounts have no bound, whereas rates of classes and of rankings have."""
    bounded = [all(map(math.isfinite, each.bounds)) for each in traits]
    if (values := amounts.actual.values).shape[1] > 1:
        errors = any(map(_is_an_error, traits))  # A ranking's gain is unbounded the other way.
        return errors and not np.isin(values, (0, 1)).all()
    if truth is None:
        return True
    classes = truth.observed()[1]
    if labels is None:
        return len(classes) > 2 or not any(bounded)
    likely = any(each.goal for each in traits) or not are_classes(classes, len(truth))
    return len(classes) > 2 and not any(bounded) and likely


def _is_an_error(traits: Traits) -> bool:
    least, most = traits.bounds
    return math.isinf(least if traits.sign().value_or(0) > 0 else most)
