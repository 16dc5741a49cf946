"""A log loss that is exact for any logit, wherever the prediction goes."""

import math

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.helpers import close, refusal

BINARY = fw.probability_metric(fw.log_loss, positive=1)


def softplus(value):
    return max(value, 0) + math.log1p(math.exp(-abs(value)))


@pytest.mark.parametrize("metric", [BINARY, fw.multiclass_log_loss])
@pytest.mark.parametrize("confident", [20, 800, 1e30])
def test_a_confident_mistake_costs_its_logit(metric, confident):
    logits = np.float32([confident, -3, 2])
    expected = (softplus(float(logits[0])) + softplus(-3) + softplus(-2)) / 3
    predicted = fw.from_logits(logits, classes=[0, 1]).unwrap()
    assert metric([0, 0, 1], predicted).unwrap() == close(expected)


@pytest.mark.parametrize("metric", [BINARY, fw.multiclass_log_loss])
def test_a_confident_success_keeps_its_digits(metric):
    value = metric([0, 1], fw.from_logits([-50, 50], classes=[0, 1]).unwrap())
    assert value.unwrap() == pytest.approx(math.exp(-50), rel=1e-12, abs=0)


def test_logits_stay_exact_through_folds_and_pooling():
    def train(x, y):
        return Success(lambda rows: fw.from_logits(np.full(len(rows), 1000.0), classes=[0, 1]))

    folds, y = fw.k_fold_sequential(4, 2).unwrap(), [0, 1, 0, 1]
    evaluation = fw.evaluate(train, y, y, folds, {"loss": BINARY}).unwrap()
    assert evaluation.pooled("loss").unwrap() == 500


def test_logits_must_be_finite_and_fit_the_classes():
    refusal(fw.from_logits([[0, math.nan]], classes=[0, 1]), fw.BadValue, "matrix")
    refusal(fw.from_logits([1.0, 2.0], classes=[0, 1, 2]), fw.BadColumn, "matrix")
