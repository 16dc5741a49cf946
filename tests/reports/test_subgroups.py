import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success
from scipy import stats

import foldwise as fw
from tests.reports.test_worst_rows import echoing

RIGHT = np.repeat([1, 0, 1, 0, 1, 0], [90, 10, 88, 12, 30, 20])
SITE = np.repeat(["a", "b", "c"], [100, 100, 50])
ONES = np.ones(250, int)


def on_test_set(metric, actual, predicted, by, **options):
    report = fw.metric_report({"m": metric}, actual, predicted).unwrap()
    return fw.subgroup_report(report, "m", by, **options)


def sizes(by, rows=4):
    made = on_test_set(fw.accuracy, [1] * rows, [1] * rows, by).unwrap()
    return [(each.label, each.rows) for each in made.subgroups]


def flagged(result):
    return [each.label for each in result.unwrap().flagged]


def test_on_one_test_set_each_subgroup_has_the_exact_interval_and_the_poor_one_is_flagged():
    made = on_test_set(fw.accuracy, ONES, RIGHT, SITE).unwrap()
    frame = pl.DataFrame(made.to_dict())
    assert frame["subgroup", "rows", "value", "flagged"].rows() == [
        ("a", 100, 0.9, False),
        ("b", 100, 0.88, False),
        ("c", 50, 0.6, True),
    ]
    exact = stats.binomtest(30, 50).proportion_ci()
    assert (frame["low"][2], frame["high"][2]) == pytest.approx((exact.low, exact.high))
    assert made.overall == Success(208 / 250)
    assert str(made).splitlines()[4].endswith("worse")


def test_a_p_value_is_no_bolder_than_fishers_and_grows_with_the_subgroups_looked_at():
    right, ones = np.repeat([1, 0, 1, 0], [76, 24, 810, 90]), np.ones(1000, int)
    fisher = stats.fisher_exact([[76, 24], [810, 90]], "less").pvalue
    for others in (1, 9):
        by = np.concatenate([np.zeros(100, int), 1 + np.arange(900) % others])
        p_value = on_test_set(fw.accuracy, ones, right, by).unwrap().subgroups[0].p_value
        assert 1 <= p_value / (fisher * (1 + others)) < 5


@pytest.mark.parametrize(("level", "expected"), [(5e-324, "abc"), (0.999, "c"), (1 - 1e-16, "")])
def test_the_level_sets_how_readily_it_flags(level, expected):
    assert flagged(on_test_set(fw.accuracy, ONES, RIGHT, SITE, level=level)) == list(expected)


def test_worse_follows_the_goal():
    assert flagged(on_test_set(fw.mean_absolute_error, ONES, RIGHT, SITE)) == ["c"]
    contrary = on_test_set(fw.accuracy, ONES, RIGHT, SITE == "c", goal="minimise")
    assert flagged(contrary) == [False]
    assert "A higher m is better" in str(contrary.unwrap())
    aimless = on_test_set(fw.row_metric(np.subtract, goal=None), ONES, RIGHT, SITE)
    assert not flagged(aimless)
    assert "declares no goal" in str(aimless.unwrap())


def test_a_plain_function_is_resampled():
    def error(actual, predicted):
        return Success(float(np.mean(actual != predicted)))

    assert flagged(on_test_set(error, ONES, RIGHT, SITE == "c", goal="minimise")) == [True]


@pytest.mark.parametrize(
    "by",
    [
        ["b", None, "a", "b"],
        np.array(["b", np.nan, "a", "b"], object),
        pd.Series(["b", None, "a", "b"], dtype="string"),
        pd.Series(["b", None, "a", "b"], dtype="category"),
        pd.Categorical(["b", None, "a", "b"]),
        pd.DataFrame({"site": ["b", None, "a", "b"]}),
        pl.Series(["b", None, "a", "b"]),
        pl.Series(["b", None, "a", "b"], dtype=pl.Categorical),
        pa.array(["b", None, "a", "b"]),
        np.ma.array(["b", "z", "a", "b"], mask=[0, 1, 0, 0]),
    ],
    ids=lambda by: type(by).__name__,
)
def test_gaps_are_a_subgroup_in_any_container(by):
    assert sizes(by) == [("a", 1), ("b", 2), (None, 1)]


def test_labels_may_be_fractions_dates_or_bands():
    assert sizes(np.array([0.5, np.nan, 2, 0.5])) == [(0.5, 2), (2, 1), (None, 1)]
    assert sizes(list(map(np.array, [3, 1, 3, 3]))) == [(1, 1), (3, 3)]
    days = np.array(["2020-01-02", "NaT", "2020-01-02", "NaT"], "M8[D]")
    assert sizes(days) == [(datetime.date(2020, 1, 2), 2), (None, 2)]
    bands = pd.cut(pd.Series([5, 50, 7, None]), [0, 9, 99])
    assert sizes(bands) == [(pd.Interval(0, 9), 2), (pd.Interval(9, 99), 1), (None, 1)]


CROSSED = {"sex": ["f", "m", "f", "f"], "deck": [1, 1, None, 1]}


@pytest.mark.parametrize(
    "by", [CROSSED, list(CROSSED.values()), pd.DataFrame(CROSSED), pl.DataFrame(CROSSED)], ids=type
)
def test_several_columns_are_crossed(by):
    assert sizes(by) == [(("f", 1), 2), (("f", None), 1), (("m", 1), 1)]


def test_a_subgroup_keeps_its_own_failure_or_mark_and_is_not_tested():
    actual, by = [0, 1] * 10 + [0] * 10, ["mixed"] * 20 + ["negative"] * 10
    auc = on_test_set(fw.plain_score_metric(fw.roc_auc, positive=1), actual, range(30), by).unwrap()
    assert auc.to_dict()["value"] == [0.55, None]
    assert f"negative: {auc.subgroups[1].value.failure()}" in str(auc)
    recall = fw.classification_metric(fw.recall, positive=1)
    marked = on_test_set(recall, actual, actual, by).unwrap()
    assert (marked.subgroups[1].zero_over_zero, marked.subgroups[1].p_value) == (True, None)
    assert "0.0000*" in str(marked)


def test_one_unlucky_positive_does_not_flag_an_auc():
    actual, by = np.tile([0, 1], 100), np.repeat(["large", "small"], [180, 20])
    actual[180:], scores = [1] + [0] * 19, np.r_[actual[:180], -1, np.zeros(19)]
    made = on_test_set(fw.plain_score_metric(fw.roc_auc, positive=1), actual, scores, by).unwrap()
    assert (made.subgroups[1].value, made.subgroups[1].p_value) == (Success(0), None)


def test_repeated_folds_add_no_evidence():
    repeated = fw.repeated(lambda seed: fw.k_fold(250, 5, seed=seed), seeds=range(4)).unwrap()
    once, again = (
        fw.subgroup_report(echoing(fw.accuracy, ONES, RIGHT, folds), "m", SITE).unwrap().to_dict()
        for folds in (None, repeated)
    )
    assert again["rows"] == [100, 100, 50]
    for column in ("value", "low", "high", "p_value"):
        assert again[column] == pytest.approx(once[column])


def test_the_value_pools_every_prediction_as_by_subgroup_does():
    y, by = np.arange(30.0) ** 2, np.arange(30) % 3
    metrics, folds = {"m": fw.mean_absolute_error}, fw.k_fold(30, 3, seed=0).unwrap()
    run = fw.evaluate(fw.predict_mean, y, y, folds, metrics, weights=1 + y).unwrap()
    expected = [each.unwrap() for each in run.by_subgroup("m", by).unwrap().values()]
    assert fw.subgroup_report(run, "m", by).unwrap().to_dict()["value"] == pytest.approx(expected)
    by_fold = fw.subgroup_report(run, "m", "fold").unwrap().to_dict()["value"]
    assert by_fold == pytest.approx(run.scores("m").unwrap())


def test_copies_within_groups_are_no_evidence():
    right, site = (
        np.repeat([1] * 18 + [0] * 2 + [1] * 7 + [0] * 3, 20),
        np.repeat([0, 1], [400, 200]),
    )
    ones, groups = np.ones(600, int), np.arange(600) // 20
    assert flagged(on_test_set(fw.accuracy, ones, right, site)) == [1]
    assert not flagged(on_test_set(fw.accuracy, ones, right, site, groups=groups))
    run = echoing(fw.accuracy, ones, right, context=fw.RowContext(groups=groups))
    assert not flagged(fw.subgroup_report(run, "m", site))
    assert flagged(fw.subgroup_report(run, "m", groups)) == [18, 19, 27, 28, 29]


def test_a_long_table_shows_the_flagged_first_and_says_what_it_left_out():
    by = np.arange(1800) // 30
    made = on_test_set(fw.accuracy, np.ones(1800, int), 1 * (by != 57), by).unwrap()
    assert str(made).splitlines()[2].startswith("57 ")
    assert "50 of 60 subgroups" in str(made)
    assert len(made.to_dict()["subgroup"]) == 60


@pytest.mark.parametrize(
    ("by", "words"),
    [
        (SITE[:9], "9"),
        ("site", "the column itself"),
        ("series", "RowContext(groups="),
        ({}, "one or more columns"),
        (None, "by"),
        ([{}] * 250, "by"),
        (pd.Series(SITE)[::-1], "another order"),
    ],
    ids=lambda each: type(each).__name__,
)
def test_a_bad_column_fails_with_the_cause(by, words):
    run = echoing(fw.accuracy, pd.Series(ONES), RIGHT)
    assert words in str(fw.subgroup_report(run, "m", by).failure())


def test_a_measurement_is_refused_with_the_way_out():
    rows = np.arange(10_001)
    assert "bands" in str(on_test_set(fw.accuracy, rows, rows, rows / 3).failure())
    plain = on_test_set(lambda actual, predicted: Success(0.5), rows, rows, rows % 201)
    assert "by_subgroup()" in str(plain.failure())


def test_labels_stay_text():
    made = on_test_set(fw.accuracy, [1, 1], [1, 0], {"<i>": ["<b>", "\x1b[31m"]}).unwrap()
    assert "<b>" not in made._repr_html_()
    assert "<i>" not in made._repr_html_()
    assert "\x1b" not in str(made)


def test_a_loaded_evaluation_needs_a_metric_of_ones_own(tmp_path):
    own = fw.row_metric(np.equal, goal="maximise", bounds=(0, 1))
    run, path = echoing(own, ONES, RIGHT), tmp_path / "run"
    fw.save_evaluation(run, path).unwrap()
    loaded = fw.load_evaluation(path, metrics={"m": own}).unwrap()
    assert fw.subgroup_report(loaded, "m", SITE) == fw.subgroup_report(run, "m", SITE)
    bare = fw.load_evaluation(path).unwrap()
    assert "metrics=" in str(fw.subgroup_report(bare, "m", SITE).failure())


def test_forecasts_go_by_horizon_and_by_series_though_their_windows_overlap():
    times, series = np.repeat(np.arange(8), 2), np.tile(["flat", "rising"], 8)
    y = np.where(series == "rising", times, 0)
    folds = [fw.Fold(np.arange(2 * end), np.arange(2 * end, 2 * end + 4)) for end in (4, 5, 6)]
    context, metrics = fw.RowContext(groups=series, times=times), {"m": fw.mean_absolute_error}
    run = fw.evaluate(fw.predict_constant(0), y, y, folds, metrics, context=context).unwrap()
    by_horizon, by_series = (
        pl.DataFrame(fw.subgroup_report(run, "m", by).unwrap().to_dict())[
            "subgroup", "rows", "value"
        ]
        for by in ("horizon", "series")
    )
    assert by_horizon.rows() == [(1, 6, 2.5), (2, 6, 3)]
    assert by_series.rows() == [("flat", 4, 0), ("rising", 4, 5.5)]
    crossed = fw.subgroup_report(run, "m", ["series", "horizon"]).unwrap()
    assert crossed.to_dict()["value"] == [0, 0, 5, 6]
    assert "3 times cannot show" in str(crossed)
    assert "4 times cannot show" in str(fw.mean_interval(run, "m").failure())
