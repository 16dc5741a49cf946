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


@pytest.mark.parametrize("function", [fw.roc_auc, fw.average_precision])
@pytest.mark.parametrize("scale", [1, 30, 3000])
def test_logits_rank_as_they_stand_however_large(function, scale):
    random = np.random.default_rng(0)
    actual = random.integers(2, size=300)
    logits = (random.normal(size=300) + actual) * scale
    predicted = fw.from_logits(logits, classes=[0, 1]).unwrap()
    own, other = (
        function(actual, sign * logits, positive=label).unwrap()
        for sign, label in [(1, 1), (-1, 0)]
    )
    assert fw.score_metric(function, positive=1)(actual, predicted).unwrap() == close(own)
    assert fw.probability_metric(function, positive=0)(actual, predicted).unwrap() == close(other)
    assert fw.one_vs_rest(function)(actual, predicted).unwrap() == close((own + other) / 2)
    confidence = function((logits > 0) == actual, np.abs(logits), positive=True).unwrap()
    assert fw.top_label(function)(actual, predicted).unwrap() == close(confidence)


def test_the_second_of_three_logits_is_second_though_its_probability_rounds_to_zero():
    predicted = fw.from_logits([[5000, 2000, 0]], classes=["a", "b", "c"]).unwrap()
    assert fw.top_k_accuracy(2)(["b"], predicted) == Success(1)
