"""What the headline claims against a guess."""

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from foldwise.html.conclusion import conclusion_of
from foldwise.html.request import Request
from foldwise.html.review import review_of
from tests.html.pages import page, run

Y = np.repeat([1, 0], [300, 700])


def said(metric, actual, predicted):
    return page(fw.metric_report({"m": metric}, actual, predicted).unwrap()).text["conclusion"]


def test_a_coin_is_held_to_always_saying_yes_by_f1():
    text = said(fw.classification_metric(fw.f1_score, positive=1), Y, np.arange(1000) % 2)
    assert text.startswith("The model is worse than a guess.")
    assert "predicting “1” for every row, scores 0.4615" in text


def test_a_cost_is_held_to_the_cheaper_constant():
    cost = fw.row_metric(lambda a, p: 5 * (a > p) + (a < p), goal="minimise")
    text = said(cost, Y, np.repeat([0, 1, 1, 0], [150, 150, 100, 600]))
    assert text.startswith("The model is worse than a guess.")
    assert "the model scores 0.8500" in text
    assert "for every row, scores 0.7000" in text


def test_the_pinball_loss_is_held_to_its_quantile():
    text = said(fw.pinball_loss(quantile=0.9), np.arange(1001) / 10, np.full(1001, 70.0))
    assert text.startswith("The model is worse than a guess.")
    assert "predicting 90.0000 for every row" in text


def test_nothing_is_claimed_by_a_metric_that_a_constant_gets_right():
    text = said(fw.classification_metric(fw.recall, positive=1), Y, np.roll(Y, 30))
    assert text.startswith("The model has m 0.9000. ")
    assert "Predicting “1” for every row can get a perfect m" in text


def test_a_small_steady_gain_is_credited_though_the_interval_holds_the_guess():
    random = np.random.default_rng(0)
    signal, noise = random.normal(size=(2, 400))
    y = 0.35 * signal + noise
    made = page(fw.metric_report({"m": fw.mean_squared_error}, y, 0.35 * signal).unwrap())
    assert fw.confidence_interval(fw.mean_squared_error, y, 0.35 * signal).unwrap().high > y.var()
    assert "clearly better than a guess." in made.text["conclusion"].split(" By ")[0]
    test = fw.compare(fw.mean_squared_error, y, 0.35 * signal, np.full(400, y.mean())).unwrap()
    assert made.rows["against-a-guess"][1][4:6] == [
        f"{test.difference.low:.4f} to {test.difference.high:.4f}",
        "better",
    ]


def test_the_best_of_twenty_models_of_noise_is_seldom_credited():
    """With no allowance for the choice, 1 - 0.975 ** 20 = 40% would be."""
    random, y = np.random.default_rng(0), np.arange(200) % 2
    auc = {"AUC": fw.plain_score_metric(fw.roc_auc, positive=1)}

    def is_credited():
        reports = {str(n): fw.metric_report(auc, y, random.random(200)) for n in range(20)}
        return not conclusion_of(review_of(Request(reports, "")).unwrap()).bad

    assert sum(is_credited() for _ in range(40)) <= 4


@pytest.fixture(scope="module")
def forecast():
    """The manual's shops, each forecast by its own mean."""
    shop, week = np.repeat(["kiosk", "market", "mall"], 60), np.tile(np.arange(60), 3)
    walks = 30 + np.random.default_rng(0).normal(size=(3, 60)).cumsum(axis=1)
    sales = (walks * [[1], [10], [100]]).ravel()

    def own_mean(shops, y, *, context=None):
        return Success(lambda asked: Success([y[shops == each].mean() for each in asked]))

    folds = fw.rolling_origin(week, horizon=3, step=2, initial=20, series=shop).unwrap()
    made = fw.evaluate(own_mean, shop, sales, folds, {"MASE": fw.mean_absolute_scaled_error()})
    return page({"mean": made}, audit=fw.audit(shop, sales, folds).unwrap(), drawn=True)


def test_a_forecast_is_held_to_the_last_value_and_its_series_are_no_leak(forecast):
    text = forecast.text["conclusion"]
    assert text.startswith(("“mean” does no better than a guess.", "“mean” is worse than a guess."))
    assert "“mean” scores 3.35" in text
    assert "the last known value of each series, scores 1.398" in text
    assert "leak" not in text


def test_a_forecast_is_shown_over_time_by_horizon_and_by_series(forecast):
    assert "1 model on 180 rows, in 19 folds that follow time" in forecast.text[None]
    assert {"kiosk", "market", "mall", "actual", "forecast"} < set(forecast.drawn("over-time"))
    assert [row[:2] for row in forecast.rows["by-horizon"][1:]] == [[it, "57"] for it in "123"]
    assert [row[0] for row in forecast.rows["by-series"][1:]] == ["kiosk", "mall", "market"]
    header, *rows = forecast.rows["worst-rows"]
    assert header[2:5] == ["time", "series", "horizon"]
    for row, time, series, horizon, *_ in rows:
        assert (int(time), series) == (int(row) % 60, ["kiosk", "market", "mall"][int(row) // 60])
        assert int(time) - int(horizon) in range(20, 57, 2)  # The last week that a fold trained on.


def test_the_guess_leaves_the_leaderboard_as_it_is():
    y = np.arange(200) % 4 == 0
    runs = {str(step): run(y ^ (np.arange(200) % step == 1), y=y) for step in (7, 9, 50)}
    standings = fw.leaderboard(runs, "accuracy").unwrap().standings[1:]
    expected = [f"p = {each.against_best.unwrap().p_value:.3g}" for each in standings]
    assert [row[-1] for row in page(runs).rows["leaderboard"][2:]] == expected
