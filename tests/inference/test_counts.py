"""The methods that count rows: binomial intervals and McNemar's test."""

from functools import partial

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
wilson = partial(fw.confidence_interval, method="wilson")


@given(COUNT, COUNT, st.sampled_from([0.8, 0.95, 0.999]))
def test_agrees_with_binomtest(successes, failures, level):
    trials = max(successes + failures, 1)
    for ours, theirs in (("wilson", "wilson"), ("clopper-pearson", "exact")):
        made = fw.proportion_interval(successes, trials, level=level, method=ours).unwrap()
        expected = stats.binomtest(successes, trials).proportion_ci(level, theirs)
        assert (made.low, made.high) == pytest.approx(tuple(expected), abs=1e-10)


def test_the_default_is_clopper_and_pearsons():
    assert fw.proportion_interval(19, 20) == fw.proportion_interval(
        19, 20, method="clopper-pearson"
    )


@pytest.mark.parametrize("successes", [999, 1000, 1001])
def test_a_rare_event_among_a_billion_has_the_poisson_interval(successes):
    """SciPy 1.17's beta quantile is wrong at a shape of exactly 1000."""
    made = fw.proportion_interval(successes, 10**9).unwrap()
    poisson = stats.chi2.ppf([0.025, 0.975], [2 * successes, 2 * successes + 2]) / 2 / 10**9
    assert (made.low, made.high) == pytest.approx(tuple(poisson), rel=1e-6, abs=0)


@pytest.mark.parametrize(
    ("formula", "successes", "trials"),
    [
        (fw.precision, 6, 8),
        (fw.recall, 6, 10),
        (fw.specificity, 9, 11),
        (fw.negative_predictive_value, 9, 13),
        (fw.error_rate, 6, 21),
        (fw.false_positive_rate, 2, 11),
        (fw.false_negative_rate, 4, 10),
        (fw.jaccard_index, 6, 12),
    ],
)
@pytest.mark.parametrize("method", ["wilson", "clopper-pearson"])
def test_a_rate_has_the_interval_of_its_counts(formula, successes, trials, method):
    metric = fw.classification_metric(formula, positive=1)
    made = fw.confidence_interval(metric, ACTUAL, PREDICTED, method=method)
    assert made.unwrap() == fw.proportion_interval(successes, trials, method=method).unwrap()


def test_accuracy_is_a_proportion():
    assert wilson(fw.accuracy, ACTUAL, PREDICTED) == fw.proportion_interval(15, 21, method="wilson")


@pytest.mark.parametrize(
    "metric",
    [
        fw.classification_metric(fw.f1_score, positive=1),
        fw.classification_metric(fw.balanced_accuracy, positive=1),
        fw.classification_metric(lambda matrix: fw.recall(matrix), positive=1),
        fw.macro_average(fw.recall),
        fw.mean_absolute_error,
        lambda actual, predicted: fw.accuracy(actual, predicted),
    ],
)
def test_other_metrics_are_no_share_of_rows(metric):
    assert "'wilson' is only for" in str(wilson(metric, ACTUAL, PREDICTED).failure())


def test_refusals():
    precision = fw.classification_metric(fw.precision, positive=1)
    assert "0/0" in str(wilson(precision, [1, 0], [0, 0]).failure())
    assert "weights" in str(wilson(fw.accuracy, [1], [1], weights=[2]).failure())
    assert isinstance(fw.compare(fw.accuracy, [], [], []).failure(), fw.EmptyInput)
    for counts in ((3, 2), (-1, 2), (0, 0), (0.5, 2)):
        assert isinstance(fw.proportion_interval(*counts).failure(), fw.BadArgument)


@given(st.integers(1, 20), COUNT, COUNT, COUNT)
def test_mcnemar_agrees_with_statsmodels(both, only_first, only_second, neither):
    first = [1] * (both + only_first) + [0] * (only_second + neither)
    second = [1] * both + [0] * only_first + [1] * only_second + [0] * neither
    made = fw.compare(fw.accuracy, [1] * len(first), first, second).unwrap()
    expected = mcnemar([[both, only_first], [only_second, neither]], exact=True)
    assert (made.statistic, made.p_value) == pytest.approx((expected.statistic, expected.pvalue))
    gap = made.difference
    assert gap.estimate == pytest.approx((only_first - only_second) / len(first))
    assert -1 <= gap.low <= gap.estimate <= gap.high <= 1


def test_a_difference_with_no_ties_has_the_binomial_interval_of_its_wins():
    """If every row is won or lost, the difference is twice the share of wins, less 1."""
    first, second = [1] * 14 + [0] * 4, [0] * 14 + [1] * 4
    gap = fw.compare(fw.accuracy, [1] * 18, first, second).unwrap().difference
    assert gap.high == pytest.approx(2 * stats.binomtest(14, 18).proportion_ci().high - 1)


def test_a_difference_that_is_not_significant_is_not_called_equal():
    made = fw.compare(fw.accuracy, [1] * 10, [1] * 10, [1] * 9 + [0]).unwrap()
    assert not made.significant
    assert "cannot tell" in str(made)
    assert "equal" not in str(made)
