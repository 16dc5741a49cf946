"""The reports of one test set: of the metrics that you name, or of the usual ones."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TypedDict, TypeVar, Unpack, overload

from returns.result import Result, Success

from foldwise.columns.alignment import order_of, same_length, same_order
from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column, Number
from foldwise.columns.rows import copy_rows, count_rows
from foldwise.columns.weights import read_weights
from foldwise.evidence.evidence import Entry, Evidence, facts_in
from foldwise.evidence.truth import Truth
from foldwise.inference.sampling import Facts
from foldwise.metrics.core.column_pair import ColumnPair, ReadColumn
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric, WeightedMetric
from foldwise.metrics.core.readers import LABELS, NUMBERS, Source, any_labels
from foldwise.metrics.core.sample import B, Sample, copied
from foldwise.metrics.core.scoring import all_usable, score_all
from foldwise.metrics.labels.classification import classification_metric
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import apply_formula
from foldwise.metrics.labels.table import confusion_table
from foldwise.metrics.scores.readers import (
    CLASS_SCORES,
    Scores,
    read_class_scores,
    read_plain_scores,
)
from foldwise.problems import EmptyInput
from foldwise.reports.report import Report
from foldwise.reports.usual_metrics import (
    PER_CLASS,
    of_class_scores,
    of_classes,
    of_labels,
    of_numbers,
    of_scores,
)
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats
from foldwise.support.records import FrozenMapping
from foldwise.support.tables import label_text

T = TypeVar("T")
P = TypeVar("P")


class _About(TypedDict, total=False):
    groups: Column[object] | None
    strata: Column[object] | None
    times: Column[object] | None
    ids: Column[object] | None


@overload
def metric_report(
    metrics: Mapping[str, Metric[T, P]], actual: Column[T], predicted: P, **about: Unpack[_About]
) -> Outcome[Report]: ...
@overload
def metric_report(
    metrics: Mapping[str, WeightedMetric[T, P]],
    actual: Column[T],
    predicted: P,
    *,
    weights: Column[float] | None,
    **about: Unpack[_About],
) -> Outcome[Report]: ...
def metric_report(
    metrics: Mapping[str, Metric[T, P]],
    actual: Column[T],
    predicted: P,
    *,
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    ids: Column[object] | None = None,
) -> Outcome[Report]:
    """A report of the metrics that you name.

    `groups`, `strata` and `times` are as in `confidence_interval`, and hold for every interval,
    comparison and file that is made of the report. Two reports with `ids` are paired by those, in
    any order. A repeated id is several samples of one item: they form a group, and unlike in
    `item_report`, each keeps its own weight.

    >>> print(fw.metric_report({"MAE": fw.mean_absolute_error}, [1, 2], [2, 5]).unwrap())
    Scores, 2 rows
    metric   value
    MAE     2.0000
    """
    return Result.do(
        report
        for _ in all_usable(metrics, weighted=weights is not None)
        for rows in count_rows("actual", actual)
        for predictions in count_rows("predicted", predicted)
        for _ in same_length(actual=rows, predicted=predictions)
        for _ in ensure(rows, EmptyInput("actual"))
        for kept in _kept_weights(rows, actual, predicted, weights)
        for data in Success((Truth(copy_rows(actual, rows), kept), copy_rows(predicted, rows)))
        for report in _report(
            "Scores", actual, data[0], _entries(metrics, *data), Facts(groups, strata, times, ids)
        )
    )


def binary_report(
    actual: Column[T],
    predicted: Column[T],
    *,
    positive: T,
    scores: Column[Number] | None = None,
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    ids: Column[object] | None = None,
) -> Outcome[Report]:
    """Accuracy and the usual rates for one positive label.

    With `scores`, or if `predicted` is `ClassScores`, it adds ROC AUC and average precision. With
    `Probabilities` it also adds log loss and the Brier score.

    >>> fw.binary_report([1, 1, 0], [1, 0, 0], positive=1).unwrap().value("recall")
    <Success: 0.5>
    """
    ranking = predicted if scores is None and isinstance(predicted, ClassScores) else scores
    title = f"Positive label {label_text(positive)}"
    return Result.do(
        report
        for truth, labels in _checked(LABELS, actual, predicted, weights)
        for entries in Success(_entries(of_labels(positive), truth, labels))
        for _ in entries[1].scores[0]
        for _ in same_order(predicted=predicted, scores=scores)
        for ranked in _of_scores(actual, ranking, positive, weights)
        for report in _report(
            title, actual, truth, entries + ranked, Facts(groups, strata, times, ids)
        )
    )


def multiclass_report(
    actual: Column[T],
    predicted: Column[T],
    *,
    classes: Column[T] | None = None,
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    ids: Column[object] | None = None,
) -> Outcome[Report]:
    """Overall metrics, and precision, recall and F1 for each class, up to 5,000 classes.

    If `predicted` is `ClassScores` it adds one-vs-rest AUC, and if `Probabilities` the losses too.

    >>> fw.multiclass_report([1, 2, 3], [1, 2, 2]).unwrap().value("precision", label=2)
    <Success: 0.5>
    """
    return Result.do(
        replace(report, _support=FrozenMapping((k, it.positives) for k, it in matrices.items()))
        for truth, labels in _checked(LABELS, actual, predicted, weights)
        for table in confusion_table(truth.y, labels, classes=classes, weights=truth.weights)
        for matrices in Success(table.per_class())
        for ranked in _of_class_scores(actual, predicted, weights)
        for report in _report(
            "1 class" if len(matrices) == 1 else f"{len(matrices)} classes",
            actual,
            truth,
            _entries(of_classes(classes), truth, labels) + ranked + _by_class(matrices, labels),
            Facts(groups, strata, times, ids),
        )
    )


def regression_report(
    actual: Column[Number],
    predicted: Column[Number],
    *,
    weights: Column[float] | None = None,
    groups: Column[object] | None = None,
    strata: Column[object] | None = None,
    times: Column[object] | None = None,
    ids: Column[object] | None = None,
) -> Outcome[Report]:
    """The usual errors, the bias, R² and explained variance.

    >>> fw.regression_report([1, 2, 3], [1, 2, 4]).unwrap().value("r2_score")
    <Success: 0.5>
    """
    return Result.do(
        report
        for truth, numbers in _checked(NUMBERS, actual, predicted, weights)
        for entries in Success(_entries(of_numbers(), truth, numbers))
        for _ in entries[0].scores[0]
        for report in _report(
            "Regression", actual, truth, entries, Facts(groups, strata, times, ids)
        )
    )


def _kept_weights(
    rows: int, actual: object, predicted: object, weights: object
) -> Outcome[Floats | None]:
    return Result.do(
        None if checked is None else checked.copy()
        for checked in read_weights(weights)
        for _ in same_length(actual=rows, weights=None if checked is None else len(checked))
        for _ in same_order(actual=actual, predicted=predicted, weights=weights)
    )


def _report(
    title: str, given: object, truth: Truth[object], entries: tuple[Entry, ...], facts: Facts
) -> Outcome[Report]:
    evidence = Evidence(truth, entries, order_of(given), told=facts_in(truth.y))
    return evidence.telling(facts).map(lambda told: Report(title, truth.n_rows, told))


def _entries(
    metrics: Mapping[str, Metric[T, P]], truth: Truth[T], predicted: P
) -> tuple[Entry, ...]:
    scores = score_all(metrics, truth.y, predicted, truth.weights)
    return tuple(Entry(name, it, (predicted,), (scores[name],)) for name, it in metrics.items())


def _checked(
    read: Source[Sample[Column[T], B]], actual: object, predicted: object, weights: object
) -> Outcome[tuple[Truth[T], B]]:
    """Read once for all metrics. Bad input fails the whole report, not each line of it."""
    return Result.do(
        (Truth(rows.actual, kept), rows.predicted)
        for rows in read(actual, predicted, None).map(copied)
        for kept in _kept_weights(len(rows), actual, predicted, weights)
    )


def _of_scores(
    actual: Column[object], scores: object, positive: object, weights: object
) -> Outcome[tuple[Entry, ...]]:
    if scores is None:
        return Success(())
    by_class, are_probabilities = isinstance(scores, ClassScores), isinstance(scores, Probabilities)
    read: ReadColumn[Scores] = read_class_scores if by_class else read_plain_scores
    both = ColumnPair(any_labels, read, "predicted" if by_class else "scores")
    metrics = of_scores(positive, by_class=by_class, are_probabilities=are_probabilities)
    return _checked(both, actual, scores, weights).map(lambda data: _entries(metrics, *data))


def _of_class_scores(
    actual: Column[object], predicted: object, weights: object
) -> Outcome[tuple[Entry, ...]]:
    if not isinstance(predicted, ClassScores):
        return Success(())
    metrics = of_class_scores(are_probabilities=isinstance(predicted, Probabilities))
    return _checked(CLASS_SCORES, actual, predicted, weights).map(lambda it: _entries(metrics, *it))


def _by_class(matrices: Mapping[object, ConfusionMatrix], predicted: object) -> tuple[Entry, ...]:
    return tuple(
        Entry(
            name_of(rate),
            classification_metric(rate, positive=label),
            (predicted,),
            (apply_formula(rate, matrix),),
            label,
        )
        for label, matrix in matrices.items()
        for rate in PER_CLASS
    )
