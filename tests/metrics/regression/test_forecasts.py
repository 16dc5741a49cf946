"""Forecast metrics on values worked by hand."""

from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest
from returns.result import Success

import foldwise as fw
from foldwise.splits.horizons import horizons
from tests.evaluation.helpers import echo
from tests.metrics.helpers import close, refusal

smape = fw.symmetric_mean_absolute_percentage_error
SCALED = {"MASE": fw.mean_absolute_scaled_error(), "RMSSE": fw.root_mean_squared_scaled_error()}

# Series a steps by 1, 3, 2, 2, and b by ten times that. The forecasts miss by 2 and by 10.
TIMES, SERIES = [0, 1, 2, 3, 4] * 2, [*"aaaaabbbbb"]
TRUTH = np.array([0, 1, 4, 6, 8, 0, 10, 40, 60, 80])
FORECAST = TRUTH + np.repeat([2, 10], 5)
FOLDS = fw.rolling_origin(TIMES, horizon=2, step=1, series=SERIES).unwrap()


def test_each_series_is_scaled_by_its_own_training_rows_in_each_fold(tmp_path):
    run = fw.evaluate(echo, FORECAST, TRUTH, FOLDS, SCALED).unwrap()
    assert run.scores("MASE") == Success(close((1.5, 0.75)))
    assert run.scores("RMSSE") == Success(close((2.5**0.5, 0.5**0.5)))
    assert fw.cross_validate(echo, FORECAST, TRUTH, FOLDS, SCALED["MASE"]) == run.scores("MASE")
    fw.save_evaluation(run, tmp_path / "run").unwrap()
    for each in (run, fw.load_evaluation(tmp_path / "run", metrics=SCALED).unwrap()):
        by_series = fw.subgroup_report(each, "MASE", "series").unwrap().to_dict()
        assert (by_series["subgroup"], by_series["value"]) == (["a", "b"], close([1.5, 0.75]))
        by_horizon = fw.subgroup_report(each, "MASE", "horizon").unwrap().to_dict()
        assert by_horizon["value"] == close([1.125, 1.125])
        worst = fw.worst_rows(each, "MASE", count=1).unwrap().to_dict()
        assert (worst["actual"], worst["value"]) == ([TRUTH[worst["row"][0]]], [2])
        assert "3 times" in str(fw.mean_interval(each, "MASE").failure())


def test_scaled_errors_take_weights():
    weights = np.repeat([3, 1], 5)
    run, nearer = (
        fw.evaluate(echo, forecast, TRUTH, FOLDS, SCALED, weights=weights).unwrap()
        for forecast in (FORECAST, (FORECAST + TRUTH) / 2)
    )
    assert run.scores("MASE") == Success(close((1.75, 0.875)))
    assert nearer.mean("MASE") == Success(close((1.75 + 0.875) / 4))


def test_a_scale_is_never_guessed():
    def mase(folds, truth=TRUTH, **options):
        return fw.evaluate(echo, FORECAST, truth, folds, SCALED, **options).unwrap().mean("MASE")

    refusal(SCALED["MASE"](TRUTH, FORECAST), fw.BadArgument, "history")
    bare = [fw.Fold(each.train, each.test) for each in FOLDS]
    assert mase(list(FOLDS)) == mase(FOLDS)
    refusal(mase(bare), fw.FoldFailed, "needs the time of each row")
    assert mase(bare, context=fw.RowContext(times=TIMES, groups=SERIES)) == mase(FOLDS)
    unnamed = fw.rolling_origin(TIMES, horizon=2, step=1).unwrap()
    refusal(mase(unnamed), fw.FoldFailed, "series=")
    flat = np.where(np.arange(10) < 5, TRUTH, 7)
    refusal(mase(FOLDS, flat), fw.FoldFailed, "row 7", "no scale")
    assert mase(FOLDS, flat, weights=np.repeat([1, 0], 5)) == Success(close(1.5))
    late = fw.rolling_origin(TIMES, horizon=2, step=1, series=[*"aaaaabbbcc"]).unwrap()
    refusal(mase(late), fw.FoldFailed, "row 8", "no scale")


@pytest.mark.parametrize(
    ("metric", "actual", "predicted", "expected"),
    [
        (fw.crps(), [3], [[6, 1, 2]], 8 / 9),
        (fw.crps(fair=True), [3], [[6, 1, 2]], 1 / 3),
        (fw.crps(), [1e15 + 3], [[1e15 + 6, 1e15 + 1, 1e15 + 2]], 8 / 9),
        (fw.crps(), [3, 3], [1, 7], 3),
        (fw.crps(), np.array([3], "u1"), np.array([[6, 1, 2]], "u1"), 8 / 9),
        (fw.interval_coverage, [0, 2, 3], [[0, 2]] * 3, 2 / 3),
        (fw.interval_score(level=0.8), [-1, 1, 4], [[0, 2]] * 3, (12 + 2 + 22) / 3),
        (fw.pinball_loss(quantile=[0.9, 0.1]), [0], [[1, -3]], 0.2),
        (fw.weighted_absolute_percentage_error, [-4, 0, 4], [-3, 1, 4], 0.25),
        (fw.root_mean_squared_scaled_error([0, 9, 1, 2], season=2), [0], [10], 2),
        (smape.if_zero_over_zero(0), [0, 1], [0, 3], 0.5),
        (smape.if_zero_over_zero(1), [0, 1], [0, 0], 1.5),
        (smape.if_zero_over_zero("skip"), [0, 1], [0, 3], 1),
    ],
)
def test_worked_values(metric, actual, predicted, expected):
    assert metric(actual, predicted) == Success(close(expected))


def test_faults_are_named():
    refusal(fw.crps(fair=True)([3], [[1]]), fw.BadColumn, "1 column", "2 or more draws")
    refusal(fw.interval_coverage([3], [[1, 2, 4]]), fw.BadColumn, "3 columns", "low end")
    refusal(fw.interval_coverage([3, 3], [[1, 4], [4, 1]]), fw.BadValue, "row 1", "above")
    refusal(fw.pinball_loss(quantile=[0.1, 0.9])([3], [1]), fw.BadColumn, "2 in all")
    refusal(fw.weighted_absolute_percentage_error([0], [1]), fw.Undefined, "add up to 0")
    refusal(smape([0], [0]), fw.BadValue, "if_zero_over_zero")
    refusal(smape([0], [0], if_zero_over_zero="skip"), fw.Undefined, "skipped")


HOURS = pd.date_range("2024-03-18", "2024-04-20", freq="h", tz="Europe/Berlin")
CALENDARS = {
    "numbers": (np.arange(42), 7),
    "tenths": (np.arange(42) / 10, 7),
    "days as clocks change": (pd.date_range("2024-03-10", periods=42, tz="Europe/London"), 7),
    "business days": (pd.bdate_range("2024-01-03", periods=42), 5),
    "opening hours": (HOURS[(HOURS.hour >= 9) & (HOURS.hour < 17) & (HOURS.day_of_week < 5)], 8),
    "month ends": (pd.date_range("2020", periods=42, freq="ME"), 12),
    "quarters": (pd.date_range("2000", periods=42, freq="QS"), 4),
    "spelt days": (pd.date_range("2024-02-01", periods=42).strftime("%Y%m%d").astype(int), 7),
    "spelt months": (pd.date_range("2020", periods=42, freq="MS").strftime("%Y%m").astype(int), 12),
    "spelt weeks": (pd.date_range("2020-10", periods=42, freq="W").strftime("%G%V").astype(int), 4),
}


@pytest.mark.parametrize(("calendar", "season"), CALENDARS.values(), ids=CALENDARS)
@pytest.mark.parametrize("lacking", [[0], [0, 1]], ids=["one series", "both"])
def test_a_missing_time_shifts_neither_season_nor_horizon(calendar, season, lacking):
    count = len(calendar)
    step, series = np.tile(np.arange(count), 2), np.repeat([0, 1], count)
    kept = ~(np.isin(step, [10, count - 3]) & np.isin(series, lacking))
    rows = np.random.default_rng(0).permutation(np.flatnonzero(kept))
    step, series = step[rows], series[rows]
    truth = 10 * (step % season + 1) + step / 10  # Each season adds season / 10.
    folds = fw.rolling_origin(calendar[step], horizon=4, step=4, n_splits=1, series=series).unwrap()
    metrics = {
        "MASE": fw.mean_absolute_scaled_error(season=season),
        "RMSSE": fw.root_mean_squared_scaled_error(season=season),
    }
    run = fw.evaluate(echo, truth + season / 10, truth, folds, metrics).unwrap()
    assert (run.mean("MASE"), run.mean("RMSSE")) == (Success(close(1)), Success(close(1)))
    ahead = step[folds[0].test] - step[folds[0].train].max()
    assert horizons(folds, calendar[step]).unwrap().tolist() == ahead.tolist()


def test_a_history_goes_by_its_own_times():
    def mase(history, **options):
        return fw.mean_absolute_scaled_error(history, **options)([0], [1])

    months = pd.PeriodIndex(["2024-05", "2024-01", "2024-02", "2024-04"], freq="M")
    assert mase(pd.Series([52, 0, 2, 50], months)) == Success(0.5)
    assert mase([52, 0, 2, 50], times=[5, 1, 2, 4]) == Success(0.5)
    days = pd.bdate_range("2024-01-01", periods=20)
    by_day = pd.Series(days.day, days)
    assert mase(by_day, season=5) == mase(by_day, season=7) == Success(1 / 7)
    assert mase(by_day[3:7]) == Success(0.6)
    assert mase([0, 2, 4, 6], times=[0, 1, 2.5, 9.1]) == Success(0.5)
    refusal(mase([0, 2, 4, 6], times=[0, 1, 2, 3.5], season=2), fw.BadColumn, "2.0 to 3.5")
    refusal(mase(None, times=[1]), fw.BadArgument, "history")


def test_series_may_keep_calendars_of_their_own():
    times = np.array([0, 7, 14, 28, 35, 3, 10, 17, 31, 38])
    folds = fw.rolling_origin(times, horizon=2, step=2, n_splits=1, series=SERIES).unwrap()
    assert fw.cross_validate(echo, times + 7, times, folds, SCALED["MASE"]) == Success((1,))


@pytest.mark.parametrize(
    "names",
    [
        (0.9, 0.1),
        ("0.9", "0.1"),
        ("q90", "q10"),
        ("sales_P90", "sales_P10"),
        ("90%", "10%"),
        ("quantile_0.9", "quantile_0.1"),
        ("ets2-hi-80", "ets2-lo-80"),
        ("yhat_upper", "yhat_lower"),
        ("highTempUpper", "highTempLower"),
    ],
)
def test_columns_go_by_what_their_names_say(names):
    table = pd.DataFrame([[8.0, 3.0]], columns=names)
    assert fw.pinball_loss(quantile=[0.1, 0.9])([5], table) == Success(close(0.25))
    assert fw.pinball_loss(quantile=[0.9, 0.1])([5], table) == Success(close(0.25))
    assert fw.interval_score(level=0.8)([5], table) == Success(5)
    assert fw.interval_coverage([5], table) == Success(1)


def test_names_of_other_quantiles_fail_and_names_that_say_nothing_go_by_position():
    pinball = fw.pinball_loss(quantile=[0.1, 0.9])
    for names in ((0.25, 0.75), ("p10", "p95"), ("median", "b"), ("lo-95", "hi-95")):
        table = pd.DataFrame([[3, 8]], columns=names)
        refusal(pinball([5], table), fw.BadColumn, "0.1", "position")
        refusal(fw.interval_score(level=0.8)([5], table), fw.BadColumn, "0.9")
    for names in (("a", "b"), ("q1", "q2"), ("column_0", "column_1"), (0, 1)):
        assert pinball([5], pd.DataFrame([[3, 8]], columns=names)) == Success(close(0.25))
    three = pd.DataFrame({"yhat": [6], "yhat_upper": [8], "yhat_lower": [3]})
    assert fw.pinball_loss(quantile=[0.1, 0.5, 0.9])([5], three) == Success(close(1 / 3))


def test_outputs_go_by_name_through_a_prefix_or_suffix():
    truth, mae = pd.DataFrame({"price": [1], "units": [9]}), fw.mean_absolute_error
    average = fw.output_average(mae)
    assert average(truth, pd.DataFrame({"Units_pred": [9], "Price_pred": [1]})) == Success(0)
    refusal(average(truth, pd.DataFrame({"price": [1], "cost": [9]})), fw.BadColumn, "same names")


@pytest.mark.parametrize(
    "kind", [list, np.array, pd.DataFrame, partial(pl.DataFrame, orient="row")]
)
def test_an_interval_may_have_no_end(kind):
    ends = kind([[-np.inf, np.inf], [0.0, 1.0]])
    assert fw.interval_coverage([5, 5], ends) == Success(0.5)
    assert fw.confidence_interval(fw.interval_coverage, [5, 5], ends).unwrap().estimate == 0.5
    refusal(fw.interval_score(level=0.8)([5, 5], ends), fw.BadValue, "infinite")
    refusal(
        fw.interval_coverage([5, 5], kind([[-np.inf, 1.0], [np.nan, 1.0]])), fw.BadValue, "row 1"
    )
