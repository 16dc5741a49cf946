"""Metrics of scores and probabilities, worked by hand."""

import math

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.helpers import close, refusal

CHANCES = fw.probabilities([[0.4, 0.6], [0.3, 0.7], [0.9, 0.1]], classes=[0, 1]).unwrap()
RAW = fw.class_scores(CHANCES.matrix, classes=[0, 1]).unwrap()


def test_predicted_labels_are_never_mistaken_for_scores():
    refusal(fw.roc_auc([0, 1, 0], CHANCES, positive=1), fw.BadColumn, "scores_for", "score_metric")
    refusal(fw.roc_curve([0, 1, 0], RAW, positive=1), fw.BadColumn, "scores_for")
    assert fw.score_metric(fw.roc_auc, positive=1)([0, 1, 0], CHANCES) == Success(1.0)


@pytest.mark.parametrize(
    "metric",
    [
        fw.probability_metric(fw.brier_score, positive=1),
        fw.score_metric(fw.log_loss, positive=1),
        fw.one_vs_rest(fw.brier_score),
        fw.multiclass_log_loss,
    ],
)
def test_raw_scores_are_not_probabilities_even_within_the_range(metric):
    refusal(metric([0, 1, 0], RAW), fw.BadColumn, "predicted holds no probability")


def test_raw_scores_have_no_column_for_an_unseen_class():
    problem = refusal(fw.one_vs_rest(fw.roc_auc)([0, 1, 2], RAW), fw.PartFailed, "no scores")
    assert problem.name == 2


def test_a_tie_for_the_last_place_is_shared():
    predicted = fw.class_scores([[3, 1, 1, 1], [2, 2, 2, 2]], classes=list("abcd")).unwrap()
    assert fw.top_k_accuracy(2)(["d", "a"], predicted).unwrap() == close((1 / 3 + 2 / 4) / 2)
    assert fw.top_k_accuracy(9)(["d", "unseen"], predicted) == Success(0.5)


def test_a_clip_below_the_precision_of_one_still_bounds_both_sides():
    loss = fw.log_loss([0, 1], [1, 0], positive=1, clip=1e-30).unwrap()
    assert loss == close(30 * math.log(10))
    certain = fw.probabilities([[1, 0]], classes=[0, 1]).unwrap()
    assert fw.multiclass_log_loss([1], certain, clip=1e-30).unwrap() == close(loss)


def test_calibration_bins_include_their_upper_edge():
    actual, scores = [0, 1, 0, 1, 1], [0, 0.25, 0.5, 0.5, 1]
    curve = fw.calibration_curve(actual, scores, positive=1, bins=4).unwrap()
    assert curve.probabilities.tolist() == [0.125, 0.5, 1]
    assert curve.frequencies.tolist() == [0.5, 0.5, 1]
    assert curve.weights.tolist() == [2, 2, 1]
    error = fw.expected_calibration_error(bins=4)(actual, scores, positive=1)
    assert error.unwrap() == close(2 * 0.375 / 5)


def test_quantile_bins_hold_equal_numbers():
    scores = np.arange(30) ** 2 / 900
    curve = fw.calibration_curve(np.arange(30) % 2, scores, positive=1, spacing="quantile").unwrap()
    assert curve.weights.tolist() == [3] * 10


def test_weights_are_never_ignored_by_a_users_score_function():
    metric = fw.plain_score_metric(lambda actual, scores, *, positive: Success(0.5), positive=1)
    refusal(metric([0, 1], [0, 1], weights=[1, 2]), fw.BadArgument, "weights")
