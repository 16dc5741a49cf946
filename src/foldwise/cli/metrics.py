"""The metrics that the commands measure, by name. `compare` has to find those of `cv` again.

`Any`: the task, and so the type of the labels and predictions, is known only at run time.
"""

from __future__ import annotations

from typing import Any, Final, Literal, TypeAlias

import foldwise as fw
from foldwise.metrics.core.names import name_of

Metrics: TypeAlias = dict[str, fw.WeightedMetric[Any, Any]]

_RATES: Final = (fw.precision, fw.recall, fw.f1_score)
_AREAS: Final = (fw.roc_auc, fw.average_precision)
_LOSSES: Final = (fw.log_loss, fw.brier_score)


def of_numbers() -> Metrics:
    """For a regression."""
    return _named(
        fw.mean_absolute_error, fw.root_mean_squared_error, fw.mean_squared_error, fw.r2_score
    )


def of_labels(positive: object) -> Metrics:
    """For one positive label, or with `None` for all classes alike."""
    if positive is None:
        averages: Metrics = {f"macro_{name_of(rate)}": fw.macro_average(rate) for rate in _RATES}
        overall = _named(fw.multiclass_balanced_accuracy, fw.multiclass_matthews_correlation)
        return _named(fw.accuracy) | averages | overall
    rates = (*_RATES, fw.specificity, fw.balanced_accuracy, fw.matthews_correlation)
    return _named(fw.accuracy) | {
        name_of(rate): fw.classification_metric(rate, positive=positive) for rate in rates
    }


def of_probabilities(positive: object) -> Metrics:
    """Those of the labels, and those that only probabilities allow."""
    if positive is None:
        ranking: Metrics = {"one_vs_rest_roc_auc": fw.one_vs_rest(fw.roc_auc)}
        return of_labels(None) | ranking | _named(fw.multiclass_log_loss, fw.multiclass_brier_score)
    return of_labels(positive) | {
        name_of(function): fw.probability_metric(function, positive=positive)
        for function in (*_AREAS, *_LOSSES)
    }


def of_scores(positive: object, are_probabilities: bool) -> Metrics:
    """For one column of scores."""
    functions = (*_AREAS, *(_LOSSES if are_probabilities else ()))
    return {name_of(each): fw.plain_score_metric(each, positive=positive) for each in functions}


def of_rankings(top: int, rule: Literal["fail", "skip", "zero"], least: float | None) -> Metrics:
    """For whole rankings and their `top` results. `rule` is for a query with nothing relevant.

    As in trec_eval, nDCG takes every grade, whatever the `least` that is relevant to the others.
    """
    return {
        "ndcg": fw.ndcg(if_none_relevant=rule),
        "mean_average_precision": fw.mean_average_precision(if_none_relevant=rule, min_grade=least),
        "mean_reciprocal_rank": fw.mean_reciprocal_rank(if_none_relevant=rule, min_grade=least),
        f"ndcg_at_{top}": fw.ndcg(k=top, if_none_relevant=rule),
        f"mean_average_precision_at_{top}": fw.mean_average_precision(
            k=top, if_none_relevant=rule, min_grade=least
        ),
        f"precision_at_{top}": fw.precision_at(top, if_none_relevant=rule, min_grade=least),
        f"recall_at_{top}": fw.recall_at(top, if_none_relevant=rule, min_grade=least),
        f"hit_rate_at_{top}": fw.hit_rate_at(top, if_none_relevant=rule, min_grade=least),
    }


def _named(*metrics: fw.WeightedMetric[Any, Any]) -> Metrics:
    return {name_of(metric): metric for metric in metrics}
