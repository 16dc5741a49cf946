"""The methods that count rows: binomial intervals and McNemar's test."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar

import foldwise as fw

# TP 6, FP 2, FN 4, TN 9
ACTUAL = [1] * 6 + [0] * 2 + [1] * 4 + [0] * 9
PREDICTED = [1] * 8 + [0] * 13
COUNT = st.integers(0, 60)


@given(COUNT, COUNT, st.sampled_from([0.8, 0.95, 0.999]))
def test_agrees_with_binomtest(successes, failures, level):
    trials = max(successes + failures, 1)
    for ours, theirs in (("wilson", "wilson"), ("clopper-pearson", "exact")):
        made = fw.proportion_interval(successes, trials, level=level, method=ours).unwrap()
        expected = stats.binomtest(successes, trials).proportion_ci(level, theirs)
        assert (made.low, made.high) == pytest.approx(tuple(expected), abs=1e-10)


@pytest.mark.parametrize(
    ("formula", "successes", "trials"),
    [
        (fw.precision, 6, 8),
        (fw.recall, 6, 10),
        (fw.specificity, 9, 11),
        (fw.negative_predictive_value, 9, 13),
        (fw.error_rate, 6, 21),
        (lambda m: m.false_positive / (m.false_positive + m.true_positive), 2, 8),
    ],
)
def test_a_rate_is_recognised_by_its_counts(formula, successes, trials):
    metric = fw.classification_metric(formula, positive=1)
    assert fw.rate_interval(metric, ACTUAL, PREDICTED) == fw.proportion_interval(successes, trials)


def test_accuracy_is_a_proportion():
    assert fw.rate_interval(fw.accuracy, ACTUAL, PREDICTED) == fw.proportion_interval(15, 21)


@pytest.mark.parametrize(
    "metric",
    [
        fw.classification_metric(fw.f1_score, positive=1),
        fw.classification_metric(fw.balanced_accuracy, positive=1),
        fw.macro_average(fw.recall),
        fw.mean_absolute_error,
        lambda actual, predicted: fw.accuracy(actual, predicted),
    ],
)
def test_other_metrics_are_sent_to_the_bootstrap(metric):
    assert "bootstrap" in str(fw.rate_interval(metric, ACTUAL, PREDICTED).failure())


def test_refusals():
    precision = fw.classification_metric(fw.precision, positive=1)
    assert "0/0" in str(fw.rate_interval(precision, [1, 0], [0, 0]).failure())
    assert "weights" in str(fw.rate_interval(fw.accuracy, [1], [1], weights=[2]).failure())
    assert "weights" in str(fw.compare_accuracy([1], [1], [0], weights=[2]).failure())
    assert isinstance(fw.compare_accuracy([], [], []).failure(), fw.EmptyInput)
    for counts in ((3, 2), (-1, 2), (0, 0), (0.5, 2)):
        assert isinstance(fw.proportion_interval(*counts).failure(), fw.BadArgument)


@given(st.integers(1, 20), COUNT, COUNT, COUNT)
def test_mcnemar_agrees_with_statsmodels(both, only_first, only_second, neither):
    first = [1] * (both + only_first) + [0] * (only_second + neither)
    second = [1] * both + [0] * only_first + [1] * only_second + [0] * neither
    made = fw.compare_accuracy([1] * len(first), first, second).unwrap()
    expected = mcnemar([[both, only_first], [only_second, neither]], exact=True)
    assert (made.statistic, made.p_value) == pytest.approx((expected.statistic, expected.pvalue))
    gap = made.difference
    assert gap.estimate == pytest.approx((only_first - only_second) / len(first))
    assert -1 <= gap.low <= gap.estimate <= gap.high <= 1


def test_the_interval_of_a_difference_in_accuracy_by_hand():
    # 98 rows, 14 wins and 4 losses: shares 0.15 and 0.05, variance (0.2 - 0.01) / 100.
    first, second = [1] * 14 + [0] * 4 + [1] * 80, [0] * 14 + [1] * 84
    gap = fw.compare_accuracy([1] * 98, first, second).unwrap().difference
    reach = 1.959964 * 0.0019**0.5
    assert (gap.low, gap.high) == pytest.approx((0.1 - reach, 0.1 + reach))


def test_a_difference_that_is_not_significant_is_not_called_equal():
    made = fw.compare_accuracy([1] * 10, [1] * 10, [1] * 9 + [0]).unwrap()
    assert not made.significant
    assert "cannot tell" in str(made)
    assert "equal" not in str(made)
