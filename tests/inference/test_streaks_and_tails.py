"""What a sample did not see: whole streaks in time, and the rest of a long tail."""

import numpy as np
import pytest
from returns.result import Success
from scipy import fft, stats
from scipy.signal import lfilter

import foldwise as fw
from foldwise.inference.streaks import streak_error
from foldwise.metrics.core.means import hill_indices

MAE, TIMES = fw.mean_absolute_error, np.arange(120)


def streaky(seed, *shape):
    return lfilter([0.4], [1, -0.9], np.random.default_rng(seed).normal(size=shape))


def width(made):
    interval = getattr(made.unwrap(), "difference", made.unwrap())
    return interval.high - interval.low


def test_without_persistence_it_is_the_mean_square_of_three_cosine_terms():
    series = (-1.0) ** np.arange(12) + np.arange(12) / 20  # Neighbours are opposed.
    terms = fft.dct(series, norm="ortho")[1:4]
    assert streak_error(series) == pytest.approx((12 * np.mean(terms**2)) ** 0.5)


def test_equal_forecasters_with_streaks_seldom_differ():
    def alarms(**options):
        pairs = (streaky(seed, 2, 120) for seed in range(100))
        return sum(fw.compare(MAE, 0 * TIMES, *it, **options).unwrap().significant for it in pairs)

    assert alarms(times=TIMES) <= 9
    assert alarms() >= 30


def test_the_order_of_the_rows_and_the_spelling_of_the_times_do_not_matter():
    errors, order = streaky(0, 120), np.random.default_rng(0).permutation(120)
    days = np.datetime64("2026-01-01") + TIMES
    plain = fw.confidence_interval(MAE, 0 * TIMES, errors, times=TIMES).unwrap()
    mixed = fw.confidence_interval(MAE, 0 * TIMES, errors[order], times=days[order]).unwrap()
    assert (mixed.low, mixed.high) == pytest.approx((plain.low, plain.high))


@pytest.mark.parametrize("metric", [MAE, lambda a, p: MAE(a, p), fw.mean_signed_error])
def test_times_never_narrow_an_interval_and_streaks_widen_it(metric):
    def ratio(errors):
        plain, timed = (
            fw.confidence_interval(metric, 0 * TIMES, errors, times=it, resamples=100)
            for it in (None, TIMES)
        )
        return width(timed) / width(plain)

    assert ratio(2 + (-1.0) ** TIMES) == 1
    assert ratio(2 + np.sin(TIMES / 30)) > 3


def test_too_few_times_fail_everywhere():
    few, errors = TIMES // 20, streaky(0, 120)
    folds = fw.timestamp_split(few, 2).unwrap()
    run = fw.evaluate(fw.predict_mean, errors, errors, folds, {"MAE": MAE}).unwrap()
    for made in (
        fw.confidence_interval(MAE, 0 * few, errors, times=few),
        fw.compare(MAE, 0 * few, errors, errors / 2, times=few),
        fw.mean_of(errors > 0, times=few),
        fw.mean_interval(run, "MAE"),
    ):
        assert "test on 12 or more" in str(made.failure())
    named = fw.confidence_interval(MAE, 0 * few, errors, times=TIMES, method="bca")
    assert "cannot allow for times" in str(named.failure())


def test_folds_in_time_get_the_interval_of_their_rows_in_time_whoever_made_them():
    errors, folds = streaky(1, 120), fw.time_series_split(120, 4).unwrap()
    expected = fw.confidence_interval(MAE, 0 * TIMES[24:], errors[24:], times=TIMES[24:]).unwrap()
    for each in (folds, [fw.Fold(it.train, it.test) for it in folds]):
        run = fw.evaluate(lambda *_: Success(Success), errors, 0 * TIMES, each, {"MAE": MAE})
        made = fw.mean_interval(run.unwrap(), "MAE").unwrap()
        assert (made.low, made.high) == pytest.approx((expected.low, expected.high))
        assert not made.notes


def test_hills_index_of_a_pareto_tail():
    sizes = stats.pareto.rvs(2, size=250_000, random_state=0)
    assert hill_indices(sizes)[0] == pytest.approx(1 / 2, abs=0.05)


def test_a_long_tail_is_allowed_for():
    draws = np.random.default_rng(0).lognormal(size=(200, 200))
    made = (fw.confidence_interval(fw.mean_squared_error, 0 * it, it).unwrap() for it in draws)
    assert sum(it.low <= np.exp(2) <= it.high for it in made) >= 180


def test_marks_that_never_fell_to_zero_still_might():
    old = np.linspace(0.8, 0.9, 30)
    verdict = fw.compare_means(old + 0.02, old).unwrap().verdict(goal="maximise")
    assert verdict.unwrap() is fw.Verdict.UNDECIDED
    # If 8% of all items scored 0, then 30 would show none of those 8% of the time.
    assert fw.mean_of(old).unwrap().low < 0.92 * old.mean()


def test_a_recall_with_no_discordant_row_is_undecided_unless_nothing_differs():
    recall, actual = fw.classification_metric(fw.recall, positive=1), [1] * 9 + [0] * 291
    other = [1] * 10 + [0] * 290
    assert fw.compare(recall, actual, actual, other).unwrap().verdict().unwrap().name == "UNDECIDED"
    assert fw.compare(recall, actual, other, other).unwrap().verdict().unwrap().name == "NO_WORSE"


def test_a_small_class_with_no_hit_might_still_score_well():
    actual, predicted = [0] * 24 + [1] * 25 + [2], [0] * 24 + [1] * 26
    made = fw.confidence_interval(fw.macro_average(fw.f1_score), actual, predicted).unwrap()
    # One miss says little against a recall of 1/2 for that class, which would give an F1 of 2/3.
    assert made.high > (1 + 1 + 2 / 3) / 3
