"""Matrices, tables and the formulas on them, worked by hand on counts that all differ."""

import math

import numpy as np
import pytest
from returns.result import Failure, Success

import foldwise as fw
from tests.metrics.helpers import close, refusal

# TP 3, FP 1, FN 2, TN 5. The negatives have two labels, which may be mistaken for each other.
ACTUAL = list("yyynyynnnmm")
PREDICTED = list("yyyynmnnmnm")

BY_HAND = [
    (fw.precision, 3 / 4),
    (fw.recall, 3 / 5),
    (fw.specificity, 5 / 6),
    (fw.negative_predictive_value, 5 / 7),
    (fw.false_positive_rate, 1 / 6),
    (fw.false_negative_rate, 2 / 5),
    (fw.error_rate, 3 / 11),
    (fw.f1_score, 6 / 9),
    (fw.f_beta(2), 15 / 24),
    (fw.f_beta(0), 3 / 4),
    (fw.jaccard_index, 3 / 6),
    (fw.balanced_accuracy, 43 / 60),
    (fw.youden_j, 13 / 30),
    (fw.matthews_correlation, 13 / math.sqrt(4 * 5 * 6 * 7)),
    (fw.cohen_kappa, (88 - 62) / (121 - 62)),
    (fw.positive_likelihood_ratio, 18 / 5),
    (fw.negative_likelihood_ratio, 12 / 25),
    (fw.expected_cost(false_positive=2, false_negative=10), 22 / 11),
]


def test_every_other_label_is_negative():
    matrix = fw.confusion_matrix(ACTUAL, PREDICTED, positive="y").unwrap()
    assert matrix == fw.ConfusionMatrix(
        true_positive=3, false_positive=1, false_negative=2, true_negative=5
    )
    assert {type(cell) for cell in matrix.cells} == {int}
    assert fw.accuracy(ACTUAL, PREDICTED).unwrap() == close(6 / 11)


@pytest.mark.parametrize(("formula", "expected"), BY_HAND)
def test_formulas(formula, expected):
    assert fw.classification_metric(formula, positive="y")(ACTUAL, PREDICTED).unwrap() == close(
        expected
    )


@pytest.mark.parametrize(
    "formula", [formula for formula, _ in BY_HAND if "likelihood" not in repr(formula)]
)
def test_a_zero_denominator_gives_zero(formula):
    assert formula(fw.ConfusionMatrix(0, 0, 0, 0)) in (0.0, Success(0.0))


def test_a_likelihood_ratio_that_would_be_infinite_fails():
    refusal(
        fw.positive_likelihood_ratio(fw.ConfusionMatrix(1, 0, 1, 1)), fw.Undefined, "false positive"
    )
    refusal(
        fw.negative_likelihood_ratio(fw.ConfusionMatrix(1, 1, 1, 0)), fw.Undefined, "true negative"
    )
    refusal(fw.positive_likelihood_ratio(fw.ConfusionMatrix(1, 5e-324, 1, 9)), fw.Undefined)


@pytest.mark.parametrize(
    ("formula", "case"),
    [
        (lambda matrix: 1 / 0, fw.Raised),
        (lambda matrix: math.nan, fw.Undefined),
        (lambda matrix: 10**400, fw.Undefined),
        (lambda matrix: "high", fw.BadArgument),
        (lambda matrix: Failure(fw.Custom("No.")), fw.Custom),
    ],
)
def test_a_users_formula_gives_a_number_or_a_failure(formula, case):
    refusal(fw.classification_metric(formula, positive="y")(ACTUAL, PREDICTED), case)
    refusal(fw.macro_average(formula)(ACTUAL, PREDICTED), case)
    refusal(fw.threshold_curve(formula, [0, 1], [0, 1], positive=1), case)


def test_a_table_is_keyed_by_label():
    table = fw.confusion_table(ACTUAL, PREDICTED).unwrap()
    assert table.classes == ("m", "n", "y")
    assert table.to_array().unwrap().tolist() == [[1, 1, 0], [1, 2, 1], [1, 1, 3]]
    assert (table.count("y", "m"), table.count("m", "y")) == (Success(1), Success(0))
    assert table.per_class()["y"] == fw.ConfusionMatrix(3, 1, 2, 5)
    refusal(table.count("y", "x"), fw.BadLabel, "'x' in predicted")


def test_declared_classes_keep_their_order_and_count_when_unused():
    table = fw.confusion_table(["b", "a"], ["a", "a"], classes=["c", "b", "a"]).unwrap()
    assert table.to_array().unwrap().tolist() == [[0, 0, 0], [0, 0, 1], [0, 0, 1]]
    assert (table + table).classes == ("c", "b", "a")
    assert fw.macro_average(fw.recall, classes=["c", "b", "a"])(["b", "a"], ["a", "a"]) == Success(
        1 / 3
    )
    refusal(fw.confusion_table(["a"], ["a"], classes=["a", "a"]), fw.BadLabel, "twice")


def test_tables_of_different_classes_merge_by_label():
    first, second = (fw.confusion_table(*part).unwrap() for part in (([3], [1]), ([2, 3], [2, 1])))
    assert (first + second).to_array().unwrap().tolist() == [[0, 0, 0], [0, 1, 0], [2, 0, 0]]


def test_rounded_weights_invent_no_true_negative():
    weights = np.random.default_rng(0).random(99)
    table = fw.confusion_table(["a"] * 99, ["a", "b", "c"] * 33, weights=weights).unwrap()
    assert table.per_class()["a"].true_negative == 0


def test_multiclass_scores_that_need_two_classes_fail_on_one():
    refusal(fw.multiclass_matthews_correlation([1, 2], [1, 1]), fw.Undefined, "predicted")
    refusal(fw.multiclass_matthews_correlation([1, 1], [1, 2]), fw.Undefined, "actual")
    refusal(fw.multiclass_cohen_kappa([1, 1], [1, 1]), fw.Undefined, "one class")
