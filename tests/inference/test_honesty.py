"""Cases in which an interval or a sentence could mislead, or a fair question be refused."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from returns.result import Success
from sklearn.linear_model import LogisticRegression

import foldwise as fw

DRAWS = {"method": "percentile", "resamples": 200}
SHUFFLES = {"goal": "maximise", "permutations": 99, "seed": 0}
F1 = fw.classification_metric(fw.f1_score, positive=1)
FOLDS = fw.k_fold(20, 4, seed=0).unwrap()


@pytest.mark.parametrize("strata", [True, "no", np.arange(100) // 2])
def test_stratifying_by_a_target_of_many_values_is_refused(strata):
    actual = np.arange(100) // 2
    made = fw.confidence_interval(fw.mean_absolute_error, actual, actual**2, strata=strata, **DRAWS)
    assert made.failure().argument == "strata"


def test_a_median_of_ratings_is_not_taken_for_an_extreme():
    made = fw.confidence_interval(
        fw.median_absolute_error, [0] * 100, [1] * 55 + [2] * 45, **DRAWS
    ).unwrap()
    assert (made.low, made.high) == (1, 2)


def test_resamples_that_miss_every_positive_lend_a_perfect_score_no_width():
    actual = [1] * 2 + [0] * 198
    assert "certainty" in str(fw.confidence_interval(F1, actual, actual, **DRAWS).failure())


def test_a_perfect_model_of_a_rare_class_beats_chance():
    actual = np.repeat([1, 0], [5, 4995])
    assert fw.permutation_test(F1, actual, actual, **SHUFFLES).unwrap().p_value == 0.01


def test_a_model_worse_than_chance_is_not_said_to_be_like_it():
    actual = np.tile([0, 1], 50)
    sentence = str(fw.permutation_test(fw.accuracy, actual, 1 - actual, **SHUFFLES).unwrap())
    assert sentence.startswith("This data does not show that the model beats chance")


def test_a_paired_bootstrap_needs_enough_resamples_to_be_significant():
    columns = [1] * 100, [1] * 100, [1] * 20 + [0] * 80
    few = fw.compare(fw.accuracy, *columns, method="percentile", resamples=30)
    assert few.failure().argument == "resamples"
    assert fw.compare(fw.accuracy, *columns, method="percentile", resamples=40).unwrap().significant


def test_metrics_with_other_settings_are_not_compared():
    narrow, wide, again = (
        fw.evaluate(
            trainer, range(20), np.arange(20) ** 2, FOLDS, {"m": fw.huber_loss(delta=delta)}
        ).unwrap()
        for trainer, delta in (
            (fw.predict_mean, 1),
            (fw.predict_mean, 9),
            (fw.linear_regression, 1),
        )
    )
    assert "metric 'm'" in str(fw.compare_evaluations(narrow, wide, "m").failure())
    assert fw.compare_evaluations(narrow, again, "m").unwrap().difference.estimate > 0


def test_groups_in_another_order_than_the_reports_rows_are_refused():
    actual, groups = pd.Series([0, 1] * 10), pd.Series(range(20))
    report = fw.binary_report(actual, actual, positive=1).unwrap()
    assert "another order" in str(fw.with_intervals(report, groups=groups[::-1]).failure())
    assert ".unwrap()" in str(fw.with_intervals(Success(report), seed=0).failure())


def test_ends_that_differ_never_print_alike():
    assert "0.9999981 to 0.9999993" in str(fw.Interval(0.999999, 0.9999981, 0.9999993, 0.95, "any"))


@pytest.mark.parametrize("scale", [1, 1.7e308])
def test_odd_levels_and_huge_scores_neither_raise_nor_warn(scale):
    def metric(actual, predicted):
        return Success(scale * np.tanh(9 * np.mean(np.multiply(actual, predicted))).item())

    actual, first, second = np.random.default_rng(0).normal(size=(3, 30))
    level = Fraction(9, 10)
    results = [
        fw.confidence_interval(metric, actual, first, level=level, **DRAWS | {"method": "bca"}),
        fw.compare(metric, actual, first, second, level=level, **DRAWS),
        fw.confidence_interval(metric, actual, first, level=level, resamples=200),
        fw.compare(metric, actual, first, second, level=level, resamples=200),
        fw.permutation_test(metric, actual, first, level=level, **SHUFFLES),
    ]
    for result in results:
        assert isinstance(result, Success) or scale > 1
        assert "nan" not in str(result)
        assert " inf" not in str(result)


def test_natural_miswirings_name_the_wrapper_that_is_missing():
    x, y, tree = range(20), [0, 1] * 10, fw.decision_tree(max_depth=1)
    advice = {
        "from_estimator": fw.evaluate(LogisticRegression(), x, y, FOLDS, {"f1": F1}),
        "classification_metric": fw.evaluate(tree, x, y, FOLDS, {"f1": fw.f1_score}),
        "score_metric": fw.evaluate(tree, x, y, FOLDS, {"auc": fw.roc_auc}),
        "ConfusionMatrix": fw.best_threshold(fw.accuracy, y, x, positive=1, goal="maximise"),
        "f1_score": fw.macro_average(fw.accuracy)(y, y),
    }
    for word, result in advice.items():
        assert word in str(result.failure())
