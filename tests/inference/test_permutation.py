import numpy as np
import pandas as pd
import pytest
from scipy import stats

import foldwise as fw

SETTINGS = {"goal": "maximise", "permutations": 3000, "seed": 0}


def test_shuffled_accuracy_is_fishers_exact_test():
    actual = pd.Series([1] * 9 + [0] * 4 + [1] * 6 + [0] * 11)
    predicted = pd.Series([1] * 13 + [0] * 17)
    exact = stats.fisher_exact([[9, 4], [6, 11]], alternative="greater").pvalue
    made = fw.permutation_test(fw.accuracy, actual, predicted, **SETTINGS).unwrap()
    assert made.p_value == pytest.approx(exact, abs=0.015)
    assert made.statistic == pytest.approx(20 / 30)
    assert made.difference.estimate == pytest.approx(20 / 30 - 0.5, abs=0.01)


def test_shuffled_auc_is_the_mann_whitney_test_and_the_goal_sets_the_side():
    actual, scores = [0] * 10 + [1] * 10, np.r_[np.arange(10), np.arange(10) + 1.5]
    for goal, side in (("maximise", "greater"), ("minimise", "less")):
        exact = stats.mannwhitneyu(scores[10:], scores[:10], alternative=side, method="exact")
        made = fw.permutation_test(
            fw.roc_auc, actual, scores, positive=1, **SETTINGS | {"goal": goal}
        )
        assert made.unwrap().p_value == pytest.approx(exact.pvalue, abs=0.025)


def test_shuffling_within_groups_discounts_what_the_group_explains():
    generator = np.random.default_rng(0)
    groups = np.tile([0, 1], 40)
    actual, predicted = (10 * groups + generator.normal(size=80) for _ in range(2))
    settings = {"goal": "minimise", "permutations": 200, "seed": 0}
    free = fw.permutation_test(fw.mean_squared_error, actual, predicted, **settings)
    held = fw.permutation_test(fw.mean_squared_error, actual, predicted, groups=groups, **settings)
    assert free.unwrap().p_value == pytest.approx(1 / 201)
    assert held.unwrap().p_value > 0.05


def test_a_constant_prediction_and_bad_settings_fail():
    few = SETTINGS | {"permutations": 50}
    assert "never changes" in str(
        fw.permutation_test(fw.accuracy, [0, 1] * 5, [1] * 10, **few).failure()
    )
    for name, value in (("permutations", 3), ("goal", "up"), ("level", 0), ("seed", None)):
        result = fw.permutation_test(fw.accuracy, [0, 1], [0, 1], **few | {name: value})
        assert result.failure().argument == name


def test_refitting_tells_signal_from_noise():
    generator = np.random.default_rng(0)
    x = pd.DataFrame({"a": generator.normal(size=40)})
    folds, tree = fw.k_fold(40, 3, seed=0).unwrap(), fw.decision_tree(max_depth=1)
    signal, noise = (
        fw.refit_permutation_test(tree, x, y, folds, fw.accuracy, **SETTINGS | {"permutations": 39})
        for y in (x.a > 0, pd.Series(generator.integers(2, size=40)))
    )
    assert signal.unwrap().p_value == pytest.approx(1 / 40)
    assert not noise.unwrap().significant
