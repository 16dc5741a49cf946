"""The pairs of columns that metrics take."""

from __future__ import annotations

from returns.result import Failure, Success

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.label_sets import read_label_sets, read_labels_or_sets
from foldwise.columns.labels import Labels
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.metrics.core.sample import Parser, Reader
from foldwise.problems import BadColumn
from foldwise.results import Outcome
from foldwise.support.arrays import Numbers


def _read_class_scores(argument: str, values: object) -> Outcome[ClassScores[object]]:
    if isinstance(values, ClassScores):
        return Success(values)
    advice = "train with from_probabilistic_estimator(), or wrap a matrix with class_scores()"
    return Failure(BadColumn(argument, f"holds no score for each class; {advice}"))


def _read_probabilities(argument: str, values: object) -> Outcome[ClassScores[object]]:
    if isinstance(values, Probabilities):
        return Success(values)
    advice = "train with from_probabilistic_estimator(), or wrap a matrix with probabilities()"
    return Failure(BadColumn(argument, f"holds no probability for each class; {advice}"))


def _read_plain_scores(argument: str, values: object) -> Outcome[Numbers]:
    """`ClassScores` is a column of labels, and labels of 0 and 1 would pass for scores."""
    if not isinstance(values, ClassScores):
        return read_numbers(argument, values)
    advice = "take one with .scores_for(positive), or use score_metric() or probability_metric()"
    return Failure(BadColumn(argument, f"holds a column of scores for each class; {advice}"))


_labels: Reader[Labels[object]] = read_labels

LABELS = Parser(_labels, _labels)
SETS = Parser(read_label_sets, read_label_sets)
LABELS_OR_SETS = Parser(read_labels_or_sets, read_labels_or_sets)
NUMBERS = Parser(read_numbers, read_numbers)
PLAIN_SCORES = Parser(_labels, _read_plain_scores, second="scores")
CLASS_SCORES = Parser(_labels, _read_class_scores)
PROBABILITIES = Parser(_labels, _read_probabilities)
