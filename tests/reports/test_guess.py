"""The guess to beat, against constants and last values that are worked out here."""

import numpy as np
import pytest
from returns.result import Success
from scipy import stats

import foldwise as fw
from foldwise.evidence.judged import evidence_in
from foldwise.reports.guess import against_guess, guess_for
from foldwise.reports.readings import reading_of

RANDOM = np.random.default_rng(0)
Y = np.repeat([1, 0], [300, 700])
COIN = RANDOM.integers(2, size=1000)
SKEWED, WEIGHTS = RANDOM.lognormal(size=(2, 1001))
NOISE = RANDOM.normal(size=(1001, 20))


def guess(judged):
    evidence = evidence_in(judged.unwrap())
    return guess_for(evidence, "m", evidence.entries[0].traits.goal, reading_of(evidence))


def on_a_test_set(metric, actual, predicted, **keywords):
    return guess(fw.metric_report({"m": metric}, actual, predicted, **keywords))


def in_folds(metric, actual, predicted, folds, **keywords):
    echo = lambda x, y: Success(Success)  # noqa: E731
    return guess(fw.evaluate(echo, predicted, actual, folds, {"m": metric}, **keywords))


@fw.declare(goal="minimise")
def cost(matrix):
    return (5 * matrix.false_negative + matrix.false_positive) / sum(matrix.cells)


def pinball(quantile, forecast):
    error = SKEWED - forecast
    return np.maximum(quantile * error, (quantile - 1) * error).mean()


@pytest.mark.parametrize(
    ("metric", "label", "score"),
    [
        (fw.accuracy, 0, 0.7),
        (fw.classification_metric(fw.f1_score, positive=1), 1, 600 / 1300),
        (fw.classification_metric(cost, positive=1), 1, 0.7),
        (fw.row_metric(lambda a, p: 5 * (a > p) + (a < p), goal="minimise"), 1, 0.7),
        (fw.classification_metric(fw.matthews_correlation, positive=1), 0, 0),
    ],
)
def test_the_label_is_the_best_for_the_metric(metric, label, score):
    made = on_a_test_set(metric, Y, COIN)
    assert (made.words, made.score) == (f"“{label}” for every row", pytest.approx(score))


@pytest.mark.parametrize(
    ("metric", "score"),
    [
        (fw.mean_squared_error, SKEWED.var()),
        (fw.r2_score, 0),
        (fw.mean_absolute_error, np.abs(SKEWED - np.median(SKEWED)).mean()),
        (fw.pinball_loss(quantile=0.9), pinball(0.9, np.sort(SKEWED)[900])),
        (fw.pinball_loss(quantile=0.97), pinball(0.97, np.sort(SKEWED)[970])),
        (fw.max_error, np.ptp(SKEWED) / 2),
        (fw.mean_squared_log_error, np.log1p(SKEWED).var()),
    ],
)
def test_the_number_is_the_best_for_the_metric(metric, score):
    assert on_a_test_set(metric, SKEWED, WEIGHTS).score == pytest.approx(score, rel=1e-4, abs=1e-12)


def test_weights_move_the_constant():
    mean = np.average(SKEWED, weights=WEIGHTS)
    made = on_a_test_set(fw.mean_squared_error, SKEWED, NOISE[:, 0], weights=WEIGHTS)
    assert made.words == f"{mean:.4f} for every row"


def test_scores_are_held_to_the_share_of_positives():
    brier, auc = (fw.plain_score_metric(it, positive=1) for it in (fw.brier_score, fw.roc_auc))
    assert on_a_test_set(brier, Y, COIN / 2).score == pytest.approx(0.3 * 0.7)
    assert on_a_test_set(auc, Y, NOISE[:1000, 0]).score == 0.5


def test_quantiles_and_draws_are_held_to_those_of_the_truth():
    both = on_a_test_set(fw.pinball_loss(quantile=[0.1, 0.9]), SKEWED, NOISE[:, :2])
    low, high = np.sort(SKEWED)[[100, 900]]
    assert both.score == pytest.approx((pinball(0.1, low) + pinball(0.9, high)) / 2, rel=1e-4)
    # A distribution's mean CRPS on itself is half its mean absolute difference.
    half = np.abs(SKEWED[:, None] - SKEWED).mean() / 2
    assert on_a_test_set(fw.crps(), SKEWED, NOISE).score == pytest.approx(half, rel=0.01)


def test_across_folds_the_constant_is_chosen_on_the_training_rows():
    folds, y = fw.k_fold_sequential(6, 2).unwrap(), [0.5, 1.5, 7.5, 10.5, 20.5, 90.5]
    # The medians 20.5 and 1.5 miss by 20 + 19 + 13, and by 9 + 19 + 89.
    assert in_folds(fw.mean_absolute_error, y, y, folds).score == pytest.approx(169 / 6)


@pytest.mark.parametrize("count", [2, 40])
def test_even_classes_do_not_make_the_guess_worse_than_chance(count):
    y = np.repeat([0, 1], 20)
    assert in_folds(fw.accuracy, y, y, fw.k_fold_sequential(40, count).unwrap()).score == 0.5


def test_in_time_it_is_the_last_value_of_each_series_in_any_order_of_rows():
    series, time = np.tile(["a", "b"], 6), np.repeat(np.arange(6), 2)
    y, order = time * np.tile([1.5, 10.5], 6), RANDOM.permutation(12)
    folds = fw.rolling_origin(time[order], horizon=2, step=2, series=series[order]).unwrap()
    made = in_folds(fw.mean_absolute_error, y[order], y, folds)
    assert made.words == "the last known value of each series"
    assert made.score == pytest.approx((1.5 + 3 + 10.5 + 21) / 4)


def test_in_time_a_constant_stands_if_it_does_better_than_the_last_value():
    y = NOISE[:300, 0]
    folds = fw.rolling_origin(range(300), horizon=20, step=20, initial=100).unwrap()
    assert "constant" in in_folds(fw.mean_squared_error, y, y, folds).words


def test_a_forecast_with_no_last_value_has_no_guess():
    assert on_a_test_set(fw.mean_absolute_error, SKEWED, WEIGHTS, times=range(1001)) is None
    assert on_a_test_set(fw.mean_absolute_scaled_error(NOISE[:, 0]), SKEWED, WEIGHTS) is None
    folds = fw.rolling_origin(range(1001), horizon=300, step=300).unwrap()
    assert in_folds(fw.crps(), SKEWED, NOISE, folds) is None


def test_a_metric_that_no_constant_can_score_has_no_guess():
    per_spread = fw.declare(goal="minimise")(lambda _, it: Success(1 / float(np.ptp(it))))
    assert on_a_test_set(per_spread, SKEWED, WEIGHTS) is None


def test_a_constant_may_be_perfect():
    assert on_a_test_set(fw.classification_metric(fw.recall, positive=1), Y, COIN).is_perfect
    assert not on_a_test_set(fw.accuracy, Y, COIN).is_perfect
    assert not on_a_test_set(fw.mean_squared_error, SKEWED / 1e9, WEIGHTS).is_perfect


def test_the_test_is_mcnemars_times_the_number_of_models():
    predicted = np.repeat([1, 0, 1, 0], [30, 270, 10, 690])  # It gains 30 rows, and loses 10.
    report = fw.metric_report({"m": fw.accuracy}, Y, predicted)
    alone = fw.compare(fw.accuracy, Y, predicted, np.zeros(1000, int)).unwrap().p_value
    assert alone == pytest.approx(stats.binomtest(10, 40).pvalue, rel=0.5)
    for among, shown in ((1, True), (100, False)):
        made = against_guess(
            evidence_in(report.unwrap()), guess(report), 0.95, among=among
        ).unwrap()
        assert made.p_value == pytest.approx(among * alone)
        assert made.significant == (made.difference.low > 0) == shown
