"""`mean_of` and `compare_means`, against SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import foldwise as fw

RANDOM = np.random.default_rng(0)
NOISE, OTHER = RANDOM.normal(size=(2, 200))
GROUPS = np.repeat(np.arange(40), 5)


def ends(interval):
    return interval.low, interval.high


@pytest.mark.parametrize("hits", [0, 1, 17, 50])
@pytest.mark.parametrize("kind", [int, bool, float])
def test_zeros_and_ones_are_a_share(hits, kind):
    made = fw.mean_of([kind(row < hits) for row in range(50)], level=0.9).unwrap()
    assert ends(made) == pytest.approx(stats.binomtest(hits, 50).proportion_ci(0.9))
    assert made.notes == ()


def test_scores_without_skew_get_students_interval():
    values = np.concatenate([NOISE, -NOISE]) + 7
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert ends(fw.mean_of(values).unwrap()) == pytest.approx(expected)


def test_skew_lengthens_its_own_side_alone():
    values = np.exp(NOISE)
    made, plain = fw.mean_of(values).unwrap(), stats.ttest_1samp(values, 0).confidence_interval()
    assert made.low == pytest.approx(plain.low)
    assert made.high > plain.high


def test_scores_from_0_to_1_get_an_interval_within_that():
    assert 0.99 < fw.mean_of([1] * 49 + [0.5]).unwrap().high <= 1


def test_groups_give_the_cluster_robust_interval():
    half = NOISE + OTHER[GROUPS]
    values, groups = np.concatenate([half, -half]), np.concatenate([GROUPS, GROUPS + 40])
    fitted = sm.OLS(values, np.ones(400)).fit(
        cov_type="cluster", cov_kwds={"groups": groups}, use_t=True
    )
    made = fw.mean_of(values, groups=groups).unwrap()
    assert ends(made) == pytest.approx(fitted.conf_int()[0], rel=0.005)


@pytest.mark.parametrize("values", [NOISE, NOISE > -1, np.ones(200)])
def test_copies_of_a_row_add_nothing_once_they_are_grouped(values):
    copied = fw.mean_of(np.repeat(values, 6), groups=np.repeat(np.arange(200), 6)).unwrap()
    assert ends(copied) == pytest.approx(ends(fw.mean_of(values).unwrap()), abs=0.002)


@pytest.mark.parametrize("values", [NOISE, NOISE > 0])
def test_equal_weights_and_groups_of_one_change_nothing(values):
    plain = ends(fw.mean_of(values).unwrap())
    assert ends(fw.mean_of(values, weights=[7] * 200).unwrap()) == pytest.approx(plain)
    assert ends(fw.mean_of(values, groups=range(200)).unwrap()) == pytest.approx(plain)


def test_a_row_of_no_weight_is_absent():
    padded = fw.mean_of([1, 0, 1, 9], weights=[1, 2, 1, 0], groups=[*"abcd"])
    assert padded == fw.mean_of([1, 0, 1], weights=[1, 2, 1], groups=[*"abc"])


def test_few_groups_are_noted():
    assert "only 4 groups" in str(fw.mean_of(NOISE, groups=GROUPS % 4).unwrap())
    assert "count as about 1" in str(fw.mean_of(NOISE, groups=np.arange(200).clip(max=12)).unwrap())
    assert fw.mean_of(NOISE, groups=GROUPS).unwrap().notes == ()


def test_marks_that_never_vary_have_an_interval_only_within_bounds():
    assert "does not vary" in str(fw.mean_of([5] * 9).failure())
    made = fw.mean_of([5] * 9, bounds=(1, 5)).unwrap()
    assert ends(made) == pytest.approx((1 + 4 * 0.025 ** (1 / 9), 5))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_scale_of_the_scores_does_not_matter(scale):
    scaled = np.array(ends(fw.mean_of(NOISE * scale, groups=GROUPS).unwrap())) / scale
    assert scaled == pytest.approx(ends(fw.mean_of(NOISE, groups=GROUPS).unwrap()))


def test_the_comparison_is_the_paired_t_test():
    first = OTHER + RANDOM.uniform(-1, 1.2, size=200)
    made, expected = fw.compare_means(first, OTHER).unwrap(), stats.ttest_rel(first, OTHER)
    assert (made.statistic, made.p_value) == pytest.approx((expected.statistic, expected.pvalue))
    assert ends(made.difference) == pytest.approx(expected.confidence_interval())


def test_with_groups_it_is_the_t_test_of_their_means():
    groups = np.repeat([0, 1], 100)
    made = fw.compare_means(NOISE + 1, OTHER, groups=groups).unwrap()
    means = (NOISE + 1 - OTHER).reshape(2, 100).mean(axis=1)
    assert made.p_value == pytest.approx(stats.ttest_1samp(means, 0).pvalue)
    assert "only 2 groups" in str(made)


@pytest.mark.parametrize(("wins", "significant"), [(1, False), (4, False), (6, True)])
def test_a_few_wins_count_as_they_do_for_mcnemar(wins, significant):
    made = fw.compare_means([1] * wins + [0] * (500 - wins), [0] * 500).unwrap()
    assert made.significant == significant == (stats.binomtest(wins, wins).pvalue < 0.05)


def test_identical_scores_are_no_worse():
    made = fw.compare_means(NOISE, NOISE, groups=GROUPS).unwrap()
    assert (*ends(made.difference), made.p_value) == (0, 0, 1)
    assert made.verdict(goal="maximise").unwrap() is fw.Verdict.NO_WORSE


@pytest.mark.parametrize(("rows", "verdict"), [(5, "UNDECIDED"), (6, "WORSE"), (200, "WORSE")])
def test_a_constant_loss_gets_the_sign_test(rows, verdict):
    made = fw.compare_means(NOISE[:rows] - 0.1, NOISE[:rows]).unwrap()
    assert made.p_value == pytest.approx(stats.binomtest(0, rows).pvalue)
    assert made.verdict(goal="maximise").unwrap().name == verdict


def test_the_p_value_and_the_interval_agree_on_the_very_edge():
    made = fw.compare_means([1] * 5, [0] * 5, level=1 - 2 * 0.5**5).unwrap()
    assert made.significant == (made.difference.low > 0)


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (fw.mean_of([]), "values is empty"),
        (fw.mean_of([1, np.nan]), "row 1"),
        (fw.mean_of([2.5]), "one row"),
        (fw.mean_of([1, 0], groups=["a", "a"]), "one group"),
        (fw.mean_of([1, 0], groups=["a"]), "groups"),
        (fw.mean_of([1, 0], weights=[0, 0]), "all zero"),
        (fw.mean_of([1, 0], level=95), "level"),
        (fw.mean_of([1.7e308, -1.7e308]), "rescale"),
        (fw.compare_means([1, 0], [1]), "second"),
        (fw.compare_means(pd.Series([1, 0]), pd.Series([1, 0])[::-1]), "another order"),
    ],
)
def test_bad_input_fails_in_words(result, words):
    assert words in str(result.failure())
