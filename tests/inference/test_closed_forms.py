"""Each closed form against SciPy, statsmodels or hand working."""

import numpy as np
import pytest
from scipy import special, stats
from statsmodels.api import GLM, WLS, families
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

import foldwise as fw
from tests.metrics.helpers import influence

RANDOM = np.random.default_rng(7)
ROWS = 120
TRUTH = RANDOM.integers(2, size=ROWS)
RISKS, OTHER_RISKS = special.expit(TRUTH - 0.5 + RANDOM.normal(size=(2, ROWS)))
CLASSES = RANDOM.integers(3, size=ROWS)
GUESSES = np.where(RANDOM.random(ROWS) < 0.6, CLASSES, RANDOM.integers(3, size=ROWS))
VALUES = RANDOM.normal(size=ROWS)
FORECASTS = VALUES + RANDOM.normal(size=ROWS)


def ends(result):
    interval = getattr(result.unwrap(), "difference", result.unwrap())
    return interval.low, interval.high


def of_scores(function):
    return fw.plain_score_metric(function, positive=1)


@pytest.mark.parametrize("right", [0, 1, 33, 49, 50])
def test_a_share_is_clopper_and_pearsons(right):
    made = fw.confidence_interval(fw.accuracy, [1] * 50, [1] * right + [0] * (50 - right))
    assert ends(made) == pytest.approx(tuple(stats.binomtest(right, 50).proportion_ci()))


def test_a_weighted_share_is_the_same_on_the_effective_count():
    """Half of each weight is right, so the count is Kish's: 120² / 300 = 48.

    Allowing for the leverage of the heavy rows widens it a little.
    """
    made = fw.confidence_interval(fw.accuracy, [1] * 60, [1, 0] * 30, weights=[1] * 30 + [3] * 30)
    (low, high), (least, most) = ends(made), proportion_confint(24, 48, method="beta")
    assert least - 0.001 < low <= least < most <= high < most + 0.001


@pytest.mark.parametrize("events", [1, 7, 40])
def test_a_mean_of_rare_equal_losses_has_the_exact_poisson_interval(events):
    exact = stats.chi2.ppf(0.025, 2 * events) / 2, stats.chi2.ppf(0.975, 2 * events + 2) / 2
    losses = np.arange(100_000) < events
    made = fw.confidence_interval(fw.mean_absolute_error, np.zeros(len(losses)), losses * 2.5)
    assert np.multiply(ends(made), len(losses) / 2.5) == pytest.approx(exact, rel=1e-3)


def test_a_mean_loss_is_fay_and_feuers_with_one_more_row_on_each_side():
    """Above, it is a row like the worst. Below, it is a row of 0, which adds to the variance."""
    losses = np.abs(FORECASTS - VALUES)
    mean, variance = losses.mean(), stats.sem(losses) ** 2
    extra, nil = (losses.max() - mean) / ROWS, mean / (ROWS + 1)
    both = (mean, variance + nil**2, 0.025), (mean + extra, variance + extra**2, 0.975)
    expected = [stats.gamma.ppf(tail, m * m / v, scale=v / m) for m, v, tail in both]
    assert ends(fw.confidence_interval(fw.mean_absolute_error, VALUES, FORECASTS)) == pytest.approx(
        expected
    )
    squared = ends(fw.confidence_interval(fw.mean_squared_error, VALUES, FORECASTS))
    root = ends(fw.confidence_interval(fw.root_mean_squared_error, VALUES, FORECASTS))
    assert root == pytest.approx(np.sqrt(squared))


def test_auc_tends_to_delongs_interval():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=20_000)
    scores = np.round(truth + random.normal(size=len(truth)) * (1 + truth), 1)
    made = ends(fw.confidence_interval(fw.roc_auc, truth, scores, positive=1))
    assert made == pytest.approx(
        ends(fw.confidence_interval(fw.roc_auc, truth, scores, positive=1, method="delong")),
        abs=2e-4,
    )


def test_f1_covers_nearly_as_the_exact_interval_of_jaccards_index_does():
    """F1 is 2J / (1 + J), and among 40 rows that are not true negatives, TP is binomial in J."""
    f1, hits = fw.classification_metric(fw.f1_score, positive=1), np.arange(41)
    cells = ([hit, (40 - hit) // 2, (41 - hit) // 2, 20] for hit in hits)
    tables = (np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], each, axis=1) for each in cells)
    made = np.array([ends(fw.confidence_interval(f1, *table)) for table in tables])
    for jaccard in np.linspace(0.02, 0.98, 49):
        truth = 2 * jaccard / (1 + jaccard)
        covers = (made[:, 0] <= truth) & (truth <= made[:, 1])
        assert stats.binom.pmf(hits, 40, jaccard) @ covers >= 0.93
    exact = np.array([stats.beta.ppf(0.025, 30, 11), stats.beta.ppf(0.975, 31, 10)])
    assert tuple(made[30]) == pytest.approx(tuple(2 * exact / (1 + exact)), abs=0.01)


@pytest.mark.parametrize("rows", [20, 51, 100])
def test_a_median_lies_between_the_order_statistics_of_the_sign_test(rows):
    errors = np.abs(FORECASTS - VALUES)[:rows]
    made = fw.confidence_interval(fw.median_absolute_error, np.zeros(rows), errors)
    assert ends(made) == pytest.approx(tuple(stats.quantile_test(errors).confidence_interval()))


def test_calibration_has_the_robust_errors_of_a_logistic_regression():
    odds, ones = special.logit(RISKS), np.ones(ROWS)
    fits = {
        fw.calibration_slope: GLM(TRUTH, np.column_stack([ones, odds]), families.Binomial()),
        fw.calibration_intercept: GLM(TRUTH, ones, families.Binomial(), offset=odds),
    }
    for function, model in fits.items():
        error = np.linalg.norm(influence(of_scores(function), TRUTH, RISKS).by_row())
        assert error == pytest.approx(model.fit(cov_type="HC0").bse[-1], rel=1e-5)


@pytest.mark.parametrize("penalty", ["linear", "quadratic"])
def test_ordinal_kappa_has_the_error_of_fleiss_cohen_and_everitt(penalty):
    table = stats.contingency.crosstab(CLASSES, GUESSES).count
    pulls = influence(
        fw.ordinal_kappa(classes=range(3), penalty=penalty), CLASSES, GUESSES
    ).by_row()
    assert np.linalg.norm(pulls) == pytest.approx(cohens_kappa(table, wt=penalty).std_kappa)


def test_mean_losses_are_compared_by_the_paired_t_test():
    first, second = VALUES + np.linspace(0, 1, ROWS), VALUES + 0.45
    made = fw.compare(fw.mean_absolute_error, VALUES, first, second)
    peer = stats.ttest_rel(first, second)
    assert made.unwrap().p_value == pytest.approx(peer.pvalue)
    assert ends(made) == pytest.approx(tuple(peer.confidence_interval()))


def test_groups_are_compared_by_the_cluster_robust_error():
    groups, gaps = np.arange(ROWS) // 6, (RISKS - TRUTH) ** 2 - (OTHER_RISKS - TRUTH) ** 2
    made = fw.compare(fw.brier_score, TRUTH, RISKS, OTHER_RISKS, positive=1, groups=groups)
    peer = WLS(gaps, np.ones(ROWS)).fit(cov_type="cluster", cov_kwds={"groups": groups})
    assert made.unwrap().statistic == pytest.approx(peer.tvalues[0])


def test_the_comparison_of_aucs_is_near_delongs_test():
    made = fw.compare(fw.roc_auc, TRUTH, RISKS, OTHER_RISKS, positive=1)
    delong = fw.compare(fw.roc_auc, TRUTH, RISKS, OTHER_RISKS, positive=1, method="delong")
    assert made.unwrap().statistic == pytest.approx(delong.unwrap().statistic, rel=0.005)
    assert ends(made) == pytest.approx(ends(delong), abs=0.005)


@pytest.mark.parametrize(("wins", "losses"), [(6, 0), (5, 0), (1, 1), (4, 13), (20, 21)])
def test_shares_are_compared_by_mcnemars_exact_test(wins, losses):
    first, second = np.repeat([[1, 0, 1, 0], [0, 1, 1, 0]], [wins, losses, 30, 9], axis=1)
    expected = mcnemar([[30, wins], [losses, 9]]).pvalue
    assert fw.compare(fw.accuracy, first * 0 + 1, first, second).unwrap().p_value == pytest.approx(
        expected
    )
    assert fw.compare_means(first, second).unwrap().p_value == pytest.approx(expected)


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
def test_the_interval_of_two_shares_agrees_with_the_test_and_covers(level):
    """Coverage is summed exactly, over every outcome of 30 rows."""
    outcomes = [(w, k - w, 30 - k) for k in range(1, 31) for w in range(k + 1)]
    pairs = (np.repeat([[1, 0, 1], [0, 1, 1]], counts, axis=1) for counts in outcomes)
    tests = [fw.compare(fw.accuracy, [1] * 30, *pair, level=level).unwrap() for pair in pairs]
    low, high = np.array([(each.difference.low, each.difference.high) for each in tests]).T
    assert ((low > 0) | (high < 0)).tolist() == [each.significant for each in tests]
    for wins, losses in ((0.1, 0.1), (0.3, 0.02), (0.2, 0.5), (0.9, 0.05), (0.25, 0)):
        chances = stats.multinomial.pmf(outcomes, 30, [wins, losses, 1 - wins - losses])
        assert chances[(low <= wins - losses) & (wins - losses <= high)].sum() >= level
