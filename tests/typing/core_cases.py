"""A metric's reader, tally and formula must fit. This file is checked, never run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import assert_type

import numpy as np
import numpy.typing as npt

import foldwise as fw

Floats = npt.NDArray[np.float64]


@dataclass(frozen=True)
class Total:
    value: float

    def __add__(self, other: "Total") -> "Total":
        return Total(self.value + other.value)


@dataclass(frozen=True)
class Unmergeable:
    value: float


def count_gaps(rows: fw.Sample[Floats, Floats]) -> Total:
    return Total(rows.total(rows.predicted - rows.actual))


def count_agreement(rows: fw.Sample[Sequence[object], Sequence[object]]) -> Total:
    return Total(sum(a == p for a, p in zip(rows.actual, rows.predicted, strict=True)))


def count_once(rows: fw.Sample[Floats, Floats]) -> Unmergeable:
    return Unmergeable(len(rows))


def of_total(total: Total) -> float:
    return total.value


def in_words(total: Total) -> str:
    return str(total.value)


gaps = fw.Summariser(fw.FLOATS, count_gaps)
agreement = fw.Summariser(fw.LABELS, count_agreement)
of_numbers = fw.define_metric(gaps, goal="minimize")(of_total)
of_labels = fw.define_metric(agreement, goal="maximise", bounds=(0, 9))(of_total)
within = fw.row_metric(lambda actual, predicted: abs(actual - predicted) < 1, goal="maximise")
assert_type(of_numbers([1.0], [2.0]), fw.Outcome[float])
of_labels(["a"], ["b"])
assert_type(
    fw.probability_metric(within, positive=b"a"), fw.SummaryMetric[bytes, fw.Probabilities[bytes]]
)

fw.Summariser(fw.LABELS, count_gaps)  # wrong
fw.Summariser(fw.FLOATS, count_agreement)  # wrong
fw.Summariser(fw.FLOATS, count_once)  # wrong
fw.define_metric(gaps, goal="minimise")(fw.recall)  # wrong
fw.define_metric(gaps, goal="minimise")(in_words)  # wrong
fw.define_metric(gaps, goal="less")  # wrong
of_numbers(["a"], ["b"])  # wrong


def only_a_dict_that_mixes_labels_and_scores_needs_an_annotation(
    x: list[list[float]], y: list[float], texts: list[str], folds: Sequence[fw.Fold]
) -> None:
    errors = {"MAE": fw.mean_absolute_error, "R²": fw.r2_score, "q": fw.pinball_loss(quantile=0.9)}
    own = {"MAE": fw.mean_absolute_error, "own": of_numbers, "within": within}
    rates = {
        "accuracy": fw.accuracy,
        "recall": fw.classification_metric(fw.recall, positive="a"),
        "macro": fw.macro_average(fw.f1_score),
    }
    mixed: fw.Metrics[str, fw.Probabilities[str]] = {
        "accuracy": fw.accuracy,
        "AUC": fw.score_metric(fw.roc_auc, positive="a"),
        "loss": fw.multiclass_log_loss,
        "ECE": fw.top_label(fw.expected_calibration_error()),
    }
    fw.evaluate(fw.linear_regression, x, y, folds, errors)
    fw.evaluate(fw.linear_regression, x, y, folds, own)
    fw.evaluate(fw.predict_majority, x, texts, folds, rates)
    fw.evaluate(fw.from_probabilistic_estimator(object()), x, texts, folds, mixed)

    fw.evaluate(fw.predict_majority, x, texts, folds, errors)  # wrong
    fw.evaluate(fw.predict_majority, x, texts, folds, mixed)  # wrong
