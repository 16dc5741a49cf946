import threading
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd
import pytest
from returns.result import Failure, Success
from scipy import stats

import foldwise as fw

F1 = fw.classification_metric(fw.f1_score, positive=1)
bootstrap = partial(fw.confidence_interval, method="percentile")
paired_bootstrap = partial(fw.compare, method="percentile")


def generated(rows=300, seed=0):
    generator = np.random.default_rng(seed)
    actual = (generator.random(rows) < 0.35).astype(int)
    scores = np.round(generator.normal(size=rows) + 1.2 * actual, 1)
    return actual, scores, (scores > 0.6).astype(int)


def hidden(metric):
    """The same metric as a plain function, which leaves the bootstrap no shortcut."""
    return lambda actual, predicted: metric(actual, predicted)


def ends(result):
    return result.unwrap().low, result.unwrap().high


@pytest.mark.parametrize("method", ["percentile", "bca"])
@pytest.mark.parametrize("rows", [60, 1500], ids=["few", "many"])
def test_agrees_with_scipy_on_a_skewed_mean(method, rows):
    errors = np.random.default_rng(1).lognormal(sigma=1.3, size=rows)
    theirs = stats.bootstrap(
        (errors,), np.mean, method=method, confidence_level=0.8, n_resamples=6000, random_state=1
    ).confidence_interval
    ours = bootstrap(
        fw.mean_absolute_error,
        np.zeros(rows),
        errors,
        resamples=6000,
        seed=1,
        level=0.8,
        method=method,
    )
    assert ends(ours) == pytest.approx(tuple(theirs), abs=0.05 * (theirs.high - theirs.low))
    assert ours.unwrap().estimate == pytest.approx(errors.mean())


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_equals_scipy_when_given_the_same_resamples(method):
    """With no sampling noise left, the bias and acceleration must match to rounding."""
    errors = np.random.default_rng(2).exponential(size=40)
    seen = []

    def mean(actual, predicted):
        seen.append((len(predicted), float(np.mean(predicted))))
        return Success(seen[-1][1])

    ours = bootstrap(mean, errors, errors, resamples=500, seed=0, method=method)
    earlier = stats.bootstrap((errors,), np.mean, n_resamples=20, method="percentile")
    earlier.bootstrap_distribution = np.array([value for _, value in seen[1:501]])
    theirs = stats.bootstrap(
        (errors,), np.mean, n_resamples=0, bootstrap_result=earlier, method=method
    )
    assert ends(ours) == pytest.approx(tuple(theirs.confidence_interval), rel=1e-9)


SHORTCUTS = {
    "f1": (F1, 2),
    "accuracy": (fw.accuracy, 2),
    "macro f1": (fw.macro_average(fw.f1_score), 2),
    "auc": (fw.plain_score_metric(fw.roc_auc, positive=1), 1),
    "average precision": (fw.plain_score_metric(fw.average_precision, positive=1), 1),
    "partial auc": (
        fw.plain_score_metric(fw.partial_auc(max_false_positive_rate=0.3), positive=1),
        1,
    ),
    "recall at specificity": (fw.plain_score_metric(fw.recall_at_specificity(0.7), positive=1), 1),
}


@pytest.mark.parametrize("name", SHORTCUTS)
@pytest.mark.parametrize(("method", "stratified"), [("percentile", False), ("bca", True)])
def test_the_shortcut_has_the_distribution_of_the_general_path(name, method, stratified):
    metric, column = SHORTCUTS[name]
    data = generated()
    settings = {"resamples": 1500, "seed": 3, "level": 0.8, "method": method}
    strata = data[0] if stratified else None
    fast, slow = (
        ends(bootstrap(each, data[0], data[column], strata=strata, **settings))
        for each in (metric, hidden(metric))
    )
    assert fast == pytest.approx(slow, abs=0.09 * (slow[1] - slow[0]))


@pytest.mark.parametrize("stratified", [False, True])
def test_scoring_all_resamples_at_once_changes_nothing(stratified):
    actual, _, predicted = generated()
    branching = fw.classification_metric(lambda m: fw.f1_score(m) if m.total else 0.0, positive=1)
    settings = {"resamples": 300, "seed": 0, "strata": actual if stratified else None}
    at_once, in_turn = (bootstrap(each, actual, predicted, **settings) for each in (F1, branching))
    assert ends(at_once) == pytest.approx(ends(in_turn), abs=1e-12)


def test_resampled_counts_follow_the_binomial():
    interval = bootstrap(fw.accuracy, [1] * 400, [1] * 300 + [0] * 100, resamples=5000, seed=0)
    exact = stats.binom.ppf([0.025, 0.975], 400, 0.75) / 400
    assert ends(interval) == pytest.approx(tuple(exact), abs=1.01 / 400)


def test_a_seed_fixes_the_interval_whatever_the_container():
    actual, scores, _ = generated()
    run = lambda a, s, seed: bootstrap(fw.roc_auc, a, s, positive=1, resamples=200, seed=seed)  # noqa: E731
    assert run(actual, scores, 1) == run(pd.Series(actual), scores.tolist(), 1)
    assert run(actual, scores, 1) != run(actual, scores, 2)


def test_stratified_resamples_keep_each_class_count():
    counts = set()

    def spy(actual, predicted):
        counts.add((list(actual).count("a"), len(actual)))
        return fw.accuracy(actual, predicted)

    actual = ["a"] * 5 + ["b"] * 15
    made = bootstrap(spy, actual, ["a", "b"] * 10, resamples=50, seed=0, strata=actual)
    assert {rare for rare, rows in counts if rows == 20} == {5}
    assert made.unwrap().method == "percentile stratified bootstrap"


def test_copies_of_a_row_in_one_group_add_no_certainty():
    errors = np.random.default_rng(0).exponential(size=40)
    zeros, copies, groups = np.zeros(400), np.repeat(errors, 10), np.repeat(np.arange(40), 10)
    settings = {"resamples": 500, "seed": 0, "method": "bca"}
    once = bootstrap(fw.mean_absolute_error, zeros[:40], errors, **settings)
    grouped = bootstrap(fw.mean_absolute_error, zeros, copies, groups=groups, **settings)
    assert ends(grouped) == pytest.approx(ends(once))


def test_weights_travel_with_their_rows_and_are_not_repeat_counts():
    def spy(actual, predicted, *, weights=None):
        assert list(weights) == [value + 1 for value in actual]
        return fw.mean_absolute_error(actual, predicted, weights=weights)

    rows = list(range(20))
    assert bootstrap(spy, rows, [0] * 20, weights=range(1, 21), resamples=50, seed=0).unwrap()
    actual, _, predicted = generated()
    light, heavy = (
        bootstrap(F1, actual, predicted, weights=[w] * 300, resamples=300, seed=0)
        for w in (1, 1000)
    )
    assert ends(heavy) == pytest.approx(ends(light))


@pytest.mark.parametrize(
    "wrap", [lambda m: m, lambda m: lambda a, p, weights: m(a, p, weights=weights)]
)
def test_rows_of_zero_weight_are_absent(wrap):
    errors, metric = np.arange(30.0), wrap(fw.mean_absolute_error)
    settings = {"resamples": 100, "seed": 0}
    padded = bootstrap(metric, np.zeros(30), errors, weights=[0] * 10 + [1] * 20, **settings)
    assert padded == bootstrap(metric, np.zeros(20), errors[10:], weights=[1] * 20, **settings)


def test_undefined_resamples_are_counted_and_too_many_fail():
    scores = [30.5, 10.5, 20.5, *range(37)]
    actual = [1] * 3 + [0] * 37
    made = bootstrap(fw.roc_auc, actual, scores, positive=1, resamples=4000, seed=0).unwrap()
    assert made.undefined / 4000 == pytest.approx((37 / 40) ** 40, abs=0.012)
    assert f"{made.undefined} of 4000 resamples were undefined" in str(made)
    lone = bootstrap(fw.roc_auc, actual[2:], scores[2:], positive=1, resamples=400, seed=0)
    assert "strata=" in str(lone.failure())


def test_zero_over_zero_resamples_are_counted():
    precision = fw.classification_metric(fw.precision, positive=1)
    actual, predicted = [1, 0] + [0] * 28, [1, 1] + [0] * 28
    made = bootstrap(precision, actual, predicted, resamples=4000, seed=0).unwrap()
    assert made.zero_over_zero / 4000 == pytest.approx((28 / 30) ** 30, abs=0.02)
    assert "0/0" in str(made)


@pytest.mark.parametrize("method", ["percentile", "bca"])
def test_a_perfect_classifier_claims_no_certainty(method):
    actual = [0, 1] * 20
    settings = {"resamples": 200, "seed": 0, "method": method}
    for result in (
        bootstrap(fw.accuracy, actual, actual, **settings),
        bootstrap(fw.roc_auc, actual, actual, positive=1, **settings),
        bootstrap(fw.mean_absolute_error, [0.1] * 40, [0.4] * 40, **settings),
    ):
        assert "certainty" in str(result.failure())


@pytest.mark.parametrize("metric", [fw.max_error, hidden(fw.max_error)])
def test_an_extreme_is_refused(metric):
    zeros, errors = np.zeros(50), np.arange(50.0)
    assert "extreme" in str(bootstrap(metric, zeros, errors, resamples=200, seed=0).failure())
    paired = paired_bootstrap(metric, zeros, errors, errors[::-1], resamples=200, seed=0)
    assert "extreme" in str(paired.failure())


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"level": 95}, "level"),
        ({"level": float("nan")}, "level"),
        ({"resamples": 0}, "resamples"),
        ({"resamples": 100.5}, "resamples"),
        ({"resamples": 10**12}, "resamples"),
        ({"seed": -1}, "seed"),
        ({"method": "basic"}, "method"),
        ({"groups": [1, 2]}, "groups"),
        ({"groups": [1] * 300}, "two or more"),
        ({"strata": range(300)}, "strata"),
        ({"strata": [1, 2]}, "strata"),
        ({"groups": np.arange(300) % 9}, "10 or more groups"),
        ({"seed": None}, "seed"),
        ({"progress": 1}, "progress"),
        ({"positive": 1}, "positive"),
        ({"weights": [0] * 300}, "weights"),
    ],
)
def test_bad_settings_fail_by_name(change, named):
    actual, _, predicted = generated()
    result = bootstrap(F1, actual, predicted, **{"resamples": 100, "seed": 0} | change)
    assert named in str(result.failure())


def test_miswiring_fails_at_run_time_too():
    actual, scores, predicted = generated()
    settings = {"resamples": 100, "seed": 0}
    assert "positive" in str(bootstrap(fw.roc_auc, actual, scores, **settings).failure())
    weighted = bootstrap(hidden(F1), actual, predicted, weights=[1] * 300, **settings)
    assert "weights" in str(weighted.failure())
    mistyped = fw.classification_metric(fw.f1_score, positive=7)
    assert isinstance(bootstrap(mistyped, actual, predicted, **settings).failure(), fw.BadLabel)


def test_a_metric_that_raises_is_a_failure_not_an_undefined_resample():
    calls = iter(range(1000))

    def flaky(actual, predicted):
        return Success(sum(actual) / (next(calls) - 5))

    problem = bootstrap(flaky, range(9), range(9), resamples=200, seed=0).failure()
    assert isinstance(problem.cause.exception, ZeroDivisionError)


def test_memory_does_not_grow_with_resamples():
    actual, scores, _ = generated(20_000)
    tracemalloc.start()
    result = bootstrap(fw.mean_absolute_error, actual, scores, resamples=500, seed=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not isinstance(result, Failure)
    assert peak < 20_000 * 8 * 30


def test_large_data_drawn_on_a_thread_agrees_with_delong_and_leaves_no_thread():
    actual, scores = generated(40_000)[0], np.random.default_rng(1).normal(size=40_000)
    threads, settings = threading.active_count(), {"positive": 1, "level": 0.8}
    drawn = bootstrap(fw.roc_auc, actual, scores, resamples=400, seed=0, **settings)
    exact = fw.confidence_interval(fw.roc_auc, actual, scores, method="delong", **settings)
    assert ends(drawn) == pytest.approx(ends(exact), abs=1e-3)
    assert threading.active_count() <= threads


def test_progress_is_shown_only_on_request(capsys):
    actual, _, predicted = generated()
    bootstrap(F1, actual, predicted, resamples=50, seed=0)
    assert capsys.readouterr().err == ""
    bootstrap(F1, actual, predicted, resamples=50, seed=0, progress=True)
    assert "50/50" in capsys.readouterr().err


def test_the_paired_bootstrap_is_near_delong():
    actual, first, _ = generated(400)
    second = first + np.random.default_rng(5).normal(scale=0.5, size=400)
    exact = fw.compare(fw.roc_auc, actual, first, second, positive=1, method="delong").unwrap()
    drawn = paired_bootstrap(
        fw.roc_auc, actual, first, second, positive=1, resamples=3000, seed=0
    ).unwrap()
    assert drawn.difference.estimate == pytest.approx(exact.difference.estimate)
    assert drawn.statistic == pytest.approx(exact.statistic, rel=0.06)
    assert drawn.p_value == pytest.approx(exact.p_value, abs=0.02)
    assert drawn.difference.low == pytest.approx(exact.difference.low, abs=0.004)


def test_the_paired_shortcut_keeps_the_pairing():
    actual, scores, first = generated(600)
    second = (scores > 0.8).astype(int)
    fast, slow = (
        paired_bootstrap(metric, actual, first, second, resamples=1500, seed=0).unwrap()
        for metric in (F1, hidden(F1))
    )
    assert fast.statistic == pytest.approx(slow.statistic, rel=0.08)
    same = paired_bootstrap(F1, actual, first, first, resamples=100, seed=0)
    assert same.unwrap().verdict().unwrap() is fw.Verdict.NO_WORSE
    short = paired_bootstrap(F1, actual, first, second[1:], resamples=100, seed=0)
    assert short.failure().argument == "second"
