"""The usual metrics for each kind of prediction, by name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from foldwise.columns.column import Column
from foldwise.metrics.core.names import name_of
from foldwise.metrics.core.protocols import WeightedMetric
from foldwise.metrics.labels import multiclass, rates
from foldwise.metrics.labels.averages import macro_average, weighted_average
from foldwise.metrics.labels.classification import accuracy, classification_metric
from foldwise.metrics.regression import errors, skill
from foldwise.metrics.regression.relative_errors import mean_absolute_percentage_error
from foldwise.metrics.scores.areas import average_precision, roc_auc
from foldwise.metrics.scores.as_metrics import (
    plain_score_metric,
    probability_metric,
    score_metric,
)
from foldwise.metrics.scores.class_losses import multiclass_brier_score, multiclass_log_loss
from foldwise.metrics.scores.class_pairs import one_vs_rest
from foldwise.metrics.scores.log_loss import log_loss
from foldwise.metrics.scores.losses import brier_score

Metrics: TypeAlias = dict[str, WeightedMetric[Any, Any]]  # Any: the labels are of any one type.

PER_CLASS = (rates.precision, rates.recall, rates.f1_score)
_BINARY = (
    *PER_CLASS,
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

# A model that never predicts one class, or whose probabilities are only in the right order, must
# not pass a gate.
_FOR_A_GATE = (
    *("accuracy", "recall", "specificity", "multiclass_balanced_accuracy"),
    *("mean_absolute_error", "root_mean_squared_error"),
    *("roc_auc", "brier_score", "one_vs_rest_roc_auc", "multiclass_brier_score", "ndcg"),
)


def for_a_gate(names: Sequence[str]) -> list[str]:
    """The few of these metrics that a broken model cannot pass, or all if none is a usual one."""
    return [name for name in _FOR_A_GATE if name in names] or list(names)


def of_numbers() -> Metrics:
    """For a regression."""
    return _named(*_REGRESSION)


def of_labels(positive: object) -> Metrics:
    """For one positive label."""
    rated = {name_of(rate): classification_metric(rate, positive=positive) for rate in _BINARY}
    return _named(accuracy) | rated


def of_classes(classes: Column[object] | None = None) -> Metrics:
    """For all classes alike."""
    averaged: Metrics = {
        f"{kind}_{name_of(rate)}": average(rate, classes=classes)
        for kind, average in (("macro", macro_average), ("weighted", weighted_average))
        for rate in PER_CLASS
    }
    return _named(accuracy, *_MULTICLASS) | averaged


def of_scores(positive: object, *, by_class: bool, are_probabilities: bool) -> Metrics:
    """For the scores of one positive label: a plain column, or that label's among class scores."""
    functions = (roc_auc, average_precision, *(log_loss, brier_score) * are_probabilities)
    by_classes = probability_metric if are_probabilities else score_metric
    adapt: Callable[..., WeightedMetric[Any, Any]] = by_classes if by_class else plain_score_metric
    return {name_of(each): adapt(each, positive=positive) for each in functions}


def of_class_scores(*, are_probabilities: bool) -> Metrics:
    """For a score for every class."""
    losses = (multiclass_log_loss, multiclass_brier_score) * are_probabilities
    ranking: Metrics = {"one_vs_rest_roc_auc": one_vs_rest(roc_auc)}
    return ranking | _named(*losses)


def _named(*metrics: WeightedMetric[Any, Any]) -> Metrics:
    return {name_of(metric): metric for metric in metrics}
