"""Which of the usual metrics `cv` measures, and those of `score` for rankings."""

from __future__ import annotations

from typing import Final, Literal

import foldwise as fw
from foldwise.reports import usual_metrics as usual
from foldwise.reports.usual_metrics import Metrics

# In every fold of every model, so only those that are most asked for.
_IN_FOLDS: Final = (
    *("mean_absolute_error", "root_mean_squared_error", "mean_squared_error", "r2_score"),
    *("accuracy", "precision", "recall", "f1_score", "specificity"),
    *("balanced_accuracy", "matthews_correlation"),
    *("macro_precision", "macro_recall", "macro_f1_score"),
    *("multiclass_balanced_accuracy", "multiclass_matthews_correlation"),
)


def of_numbers() -> Metrics:
    """For a regression."""
    return _in_folds(usual.of_numbers())


def of_labels(positive: object) -> Metrics:
    """For one positive label, or with `None` for all classes alike."""
    return _in_folds(usual.of_classes() if positive is None else usual.of_labels(positive))


def of_probabilities(positive: object) -> Metrics:
    """Those of the labels, and those that only probabilities allow."""
    if positive is None:
        return of_labels(None) | usual.of_class_scores(are_probabilities=True)
    return of_labels(positive) | usual.of_scores(positive, by_class=True, are_probabilities=True)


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


def _in_folds(metrics: Metrics) -> Metrics:
    return {name: metrics[name] for name in _IN_FOLDS if name in metrics}
