"""What a model's predictions can be read as: classes, scores or amounts.

A loaded evaluation holds no code, so this goes by the data and by what the metrics declare.
"""

from __future__ import annotations

import math
from collections.abc import Sequence, Sized
from dataclasses import dataclass

import numpy as np

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.classes_or_amounts import are_classes
from foldwise.columns.labels import Labels
from foldwise.columns.matrices import Matrix, read_matrix
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.evidence.held_out import Predictions
from foldwise.html.models import Model
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.labels_seen import NamedLabel, labels_seen
from foldwise.metrics.core.scoring import columns_read_by
from foldwise.metrics.core.traits import Traits
from foldwise.metrics.scores.readers import Scores
from foldwise.problems import BadArgument
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, widened


@dataclass(frozen=True, eq=False)
class Classes:
    """The true classes, and predicted `labels`, `scores` or both. Plain scores are `positive`'s."""

    truth: Labels[object]
    weights: Floats | None
    labels: Labels[object] | None
    scores: Scores | None
    positive: object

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


def usable(model: Model, positive: object) -> Outcome[None]:
    """Fail on a `positive` that is mistyped, as a metric would."""
    if positive is None:
        return OK
    label = NamedLabel(positive)
    truth = read_labels("actual", model.evidence.truth.y)
    classless = BadArgument("positive", "names a class, but the truth holds none; leave it out")
    return (
        label.usable()
        .bind(lambda _: truth.alt(lambda _: classless))
        .bind(lambda it: labels_seen([it], (label,)).judge())
    )


def reading_of(model: Model, positive: object) -> Reading:
    """The predictions of the model, with one for each row."""
    names = list(model.metrics)
    held = [model.predictions(name).value_or(None) for name in names]
    if (first := held[0]) is None or model.evidence.of_marks:
        return None
    pairs = [columns_read_by(model.metrics[name].metric) for name in names]
    if positive is None:
        named = (label for pair in pairs if pair for label in pair.named)
        positive = next((each.label for each in named if each.argument == "positive"), None)
    # A report may hold labels for some of its metrics, and scores for others.
    columns = [(each.predicted, pair) for each, pair in zip(held, pairs, strict=True) if each]
    weights = None if first.weights is None else widened(first.weights)
    truth = read_labels("actual", first.actual).value_or(None)
    labels = _labels(columns)
    scores = _scores(columns, labelled=labels is not None, named=positive is not None)
    if scores is None and positive is None:
        if all(pair and not pair.alike for pair in pairs):
            return None  # Clusters, whose names say nothing of the classes.
        amounts = _amounts(first, weights)
        if amounts and _are_amounts(
            truth, labels, amounts, [it.traits for it in model.metrics.values()]
        ):
            return amounts
    return None if truth is None else Classes(truth, weights, labels, scores, positive)


_Columns = Sequence[tuple[object, ColumnPair[Sized, Sized] | None]]


def _labels(columns: _Columns) -> Labels[object] | None:
    labelled = (column for column, pair in columns if not pair or pair.second != "scores")
    return next((read_labels("predicted", each).value_or(None) for each in labelled), None)


def _scores(columns: _Columns, *, labelled: bool, named: bool) -> Scores | None:
    """Numbers are scores if a metric says so, or if a class is `named` and they are no labels."""
    for column, pair in columns:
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
