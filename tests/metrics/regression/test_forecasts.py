"""Forecast metrics on values worked by hand."""

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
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
        assert fw.mean_interval(each, "MASE").unwrap().method == "rows and folds"


def test_scaled_errors_take_weights_and_are_compared():
    weights = np.repeat([3, 1], 5)
    run, nearer = (
        fw.evaluate(echo, forecast, TRUTH, FOLDS, SCALED, weights=weights).unwrap()
        for forecast in (FORECAST, (FORECAST + TRUTH) / 2)
    )
    assert run.scores("MASE") == Success(close((1.75, 0.875)))
    gap = fw.compare_evaluations(run, nearer, "MASE").unwrap().difference
    assert gap.estimate == close((1.75 + 0.875) / 4)


def test_a_scale_is_never_guessed():
    def mase(folds, truth=TRUTH, **options):
        return fw.evaluate(echo, FORECAST, truth, folds, SCALED, **options).unwrap().mean("MASE")

    refusal(SCALED["MASE"](TRUTH, FORECAST), fw.BadArgument, "history")
    refusal(mase(list(FOLDS)), fw.FoldFailed, "needs the time of each row")
    assert mase(list(FOLDS), context=fw.RowContext(times=TIMES, groups=SERIES)) == mase(FOLDS)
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
