"""The usual metrics for each kind of prediction, in one call."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TypeVar, overload

from returns.result import Result, Success

from foldwise.columns.alignment import order_of, same_length, same_order
from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.column import Column, Number
from foldwise.columns.rows import copy_rows, count_rows
from foldwise.columns.weights import read_weights
from foldwise.metrics.core.column_pair import ColumnPair, ReadColumn
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import Metric, WeightedMetric
from foldwise.metrics.core.readers import LABELS, NUMBERS, Source, any_labels
from foldwise.metrics.core.sample import A, B, Sample, copied
from foldwise.metrics.core.scoring import all_usable, score_all
from foldwise.metrics.labels import multiclass, rates
from foldwise.metrics.labels.averages import macro_average, weighted_average
from foldwise.metrics.labels.classification import accuracy, classification_metric
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.metrics.labels.formulas import apply_formula
from foldwise.metrics.labels.table import confusion_table
from foldwise.metrics.regression import errors, skill
from foldwise.metrics.regression.relative_errors import mean_absolute_percentage_error
from foldwise.metrics.scores.areas import average_precision, roc_auc
from foldwise.metrics.scores.as_metrics import with_positive
from foldwise.metrics.scores.class_losses import multiclass_brier_score, multiclass_log_loss
from foldwise.metrics.scores.class_pairs import one_vs_rest
from foldwise.metrics.scores.log_loss import log_loss
from foldwise.metrics.scores.losses import brier_score
from foldwise.metrics.scores.readers import (
    CLASS_SCORES,
    Scores,
    read_class_scores,
    read_plain_scores,
)
from foldwise.problems import EmptyInput
from foldwise.reports.report import Evidence, Line, Report
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats
from foldwise.support.records import FrozenMapping
from foldwise.support.tables import label_text

T = TypeVar("T")
P = TypeVar("P")

_PER_CLASS = (rates.precision, rates.recall, rates.f1_score)
_BINARY = (
    *_PER_CLASS,
    rates.specificity,
    rates.negative_predictive_value,
    rates.balanced_accuracy,
    rates.matthews_correlation,
    rates.cohen_kappa,
)
_MULTICLASS = (
    multiclass.multiclass_balanced_accuracy,
    multiclass.multiclass_matthews_correlation,
    multiclass.multiclass_cohen_kappa,
)
_REGRESSION = (
    errors.mean_absolute_error,
    errors.root_mean_squared_error,
    errors.mean_squared_error,
    errors.median_absolute_error,
    errors.max_error,
    errors.mean_signed_error,
    mean_absolute_percentage_error,
    skill.r2_score,
    skill.explained_variance,
)


@overload
def metric_report(
    metrics: Mapping[str, Metric[T, P]], actual: Column[T], predicted: P
) -> Outcome[Report]: ...
@overload
def metric_report(
    metrics: Mapping[str, WeightedMetric[T, P]],
    actual: Column[T],
    predicted: P,
    *,
    weights: Column[float] | None,
) -> Outcome[Report]: ...
def metric_report(
    metrics: Mapping[str, Metric[T, P]],
    actual: Column[T],
    predicted: P,
    *,
    weights: Column[float] | None = None,
) -> Outcome[Report]:
    """A report of the metrics that you name.

    >>> print(fw.metric_report({"MAE": fw.mean_absolute_error}, [1, 2], [2, 5]).unwrap())
    Scores, 2 rows
    metric   value
    MAE     2.0000
    """
    return Result.do(
        Report(
            "Scores",
            rows,
            _lines(metrics, copy_rows(actual, rows), copy_rows(predicted, rows), kept),
            order_of(actual),
        )
        for _ in all_usable(metrics, weighted=weights is not None)
        for rows in count_rows("actual", actual)
        for predictions in count_rows("predicted", predicted)
        for _ in same_length(actual=rows, predicted=predictions)
        for _ in ensure(rows, EmptyInput("actual"))
        for kept in _kept_weights(rows, actual, predicted, weights)
    )


def binary_report(
    actual: Column[T],
    predicted: Column[T],
    *,
    positive: T,
    scores: Column[Number] | None = None,
    weights: Column[float] | None = None,
) -> Outcome[Report]:
    """Accuracy and the usual rates for one positive label.

    With `scores`, or if `predicted` is `ClassScores`, it adds ROC AUC and average precision. With
    `Probabilities` it also adds log loss and the Brier score.

    >>> fw.binary_report([1, 1, 0], [1, 0, 0], positive=1).unwrap().value("recall")
    <Success: 0.5>
    """
    ranking = predicted if scores is None and isinstance(predicted, ClassScores) else scores
    label: object = positive
    rated = {name_of(rate): classification_metric(rate, positive=label) for rate in _BINARY}
    return Result.do(
        Report(
            f"Positive label {label_text(positive)}", len(data[0]), lines + ranked, order_of(actual)
        )
        for data in _checked(LABELS, actual, predicted, weights)
        for lines in Success(_lines({"accuracy": accuracy} | rated, *data))
        for _ in lines[1].score
        for _ in same_order(predicted=predicted, scores=scores)
        for ranked in _score_lines(actual, ranking, positive, weights)
    )


def multiclass_report(
    actual: Column[T],
    predicted: Column[T],
    *,
    classes: Column[T] | None = None,
    weights: Column[float] | None = None,
) -> Outcome[Report]:
    """Overall metrics, and precision, recall and F1 for each class, up to 5,000 classes.

    If `predicted` is `ClassScores` it adds one-vs-rest AUC, and if `Probabilities` the losses too.

    >>> fw.multiclass_report([1, 2, 3], [1, 2, 2]).unwrap().value("precision", label=2)
    <Success: 0.5>
    """
    averaged = {
        f"{kind}_{name_of(rate)}": average(rate, classes=classes)
        for kind, average in (("macro", macro_average), ("weighted", weighted_average))
        for rate in _PER_CLASS
    }
    overall = {"accuracy": accuracy} | _named(*_MULTICLASS) | averaged
    return Result.do(
        _with_classes(actual, _lines(overall, truth, guess, kept) + ranked, table.per_class())
        for truth, guess, kept in _checked(LABELS, actual, predicted, weights)
        for table in confusion_table(truth, guess, classes=classes, weights=kept)
        for ranked in _class_score_lines(actual, predicted, weights)
    )


def regression_report(
    actual: Column[Number], predicted: Column[Number], *, weights: Column[float] | None = None
) -> Outcome[Report]:
    """The usual errors, the bias, R² and explained variance.

    >>> fw.regression_report([1, 2, 3], [1, 2, 4]).unwrap().value("r2_score")
    <Success: 0.5>
    """
    return Result.do(
        Report("Regression", len(data[0]), lines, order_of(actual))
        for data in _checked(NUMBERS, actual, predicted, weights)
        for lines in Success(_lines(_named(*_REGRESSION), *data))
        for _ in lines[0].score
    )


def _named(*metrics: Metric[T, P]) -> dict[str, Metric[T, P]]:
    return {name_of(metric): metric for metric in metrics}


def _lines(
    metrics: Mapping[str, Metric[T, P]], actual: Column[T], predicted: P, weights: Floats | None
) -> tuple[Line, ...]:
    scores = score_all(metrics, actual, predicted, weights)
    return tuple(
        Line(name, scores[name], Evidence(metric, actual, predicted, weights))
        for name, metric in metrics.items()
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


def _checked(
    read: Source[Sample[A, B]], actual: object, predicted: object, weights: object
) -> Outcome[tuple[A, B, Floats | None]]:
    """Read once for all metrics. Bad input fails the whole report, not each line of it."""
    return Result.do(
        (rows.actual, rows.predicted, kept)
        for rows in read(actual, predicted, None).map(copied)
        for kept in _kept_weights(len(rows), actual, predicted, weights)
    )


def _score_lines(
    actual: Column[object], scores: object, positive: Hashable, weights: object
) -> Outcome[tuple[Line, ...]]:
    if scores is None:
        return Success(())
    losses = (log_loss, brier_score) if isinstance(scores, Probabilities) else ()
    by_class = isinstance(scores, ClassScores)
    read: ReadColumn[Scores] = read_class_scores if by_class else read_plain_scores
    both = ColumnPair(any_labels, read, "predicted" if by_class else "scores")
    metrics = (
        with_positive(each, positive, read) for each in (roc_auc, average_precision, *losses)
    )
    return _checked(both, actual, scores, weights).map(lambda data: _lines(_named(*metrics), *data))


def _class_score_lines(
    actual: Column[object], predicted: object, weights: object
) -> Outcome[tuple[Line, ...]]:
    if not isinstance(predicted, ClassScores):
        return Success(())
    losses = (
        (multiclass_log_loss, multiclass_brier_score)
        if isinstance(predicted, Probabilities)
        else ()
    )
    metrics = {"one_vs_rest_roc_auc": one_vs_rest(roc_auc)} | _named(*losses)
    return _checked(CLASS_SCORES, actual, predicted, weights).map(
        lambda data: _lines(metrics, *data)
    )


def _with_classes(
    actual: Column[object], lines: tuple[Line, ...], matrices: Mapping[object, ConfusionMatrix]
) -> Report:
    data = lines[0].evidence
    by_class = tuple(
        Line(
            name_of(rate),
            apply_formula(rate, matrix),
            replace(data, metric=classification_metric(rate, positive=label)),
            label,
        )
        for label, matrix in matrices.items()
        for rate in _PER_CLASS
    )
    support = FrozenMapping((label, matrix.positives) for label, matrix in matrices.items())
    title = "1 class" if len(matrices) == 1 else f"{len(matrices)} classes"
    return Report(title, len(data.actual), lines + by_class, order_of(actual), support)
