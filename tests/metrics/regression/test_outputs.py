"""Metrics of several outputs."""

import numpy as np
import pandas as pd
import pytest
from returns.result import Success
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score

import foldwise as fw
from tests.metrics.helpers import close, refusal

MAE = fw.mean_absolute_error
ACTUAL = pd.DataFrame({"size": [1, 2, 0], "price": [10, 20, 60]})
PREDICTED = pd.DataFrame({"price": [16, 23, 60], "size": [2, 4, 0]})


@pytest.mark.parametrize(
    ("output_weights", "expected"),
    [
        (None, 2),
        ([3, 1], 1.5),
        ({"price": 1}, 3),
        ({0: 1}, 1),
        (pd.Series({"price": 1, "size": 3}), 1.5),
        ("variance", (2 * 1 + 1400 * 3) / 1402),
    ],
    ids=str,
)
def test_outputs_are_matched_and_weighed_by_name(output_weights, expected):
    metric = fw.output_average(MAE, output_weights=output_weights)
    assert metric(ACTUAL, PREDICTED) == Success(close(expected))


def test_a_failure_names_its_output_and_stays_with_it():
    mape, weights = fw.mean_absolute_percentage_error, [0, 1, 1]
    refusal(fw.output_average(mape)(ACTUAL, PREDICTED, weights=weights), fw.PartFailed, "row 2")
    each = fw.per_output(mape, ACTUAL, PREDICTED, weights=weights).unwrap()
    refusal(each["size"], fw.BadValue, "row 2")
    assert each["price"] == Success(close(0.075))
    constant = ACTUAL.assign(size=1)
    refusal(fw.output_average(fw.r2_score)(constant, PREDICTED), fw.PartFailed, "'size'")
    by_variance = fw.output_average(fw.r2_score, output_weights="variance")
    assert by_variance(constant, PREDICTED) == Success(close(1 - 45 / 1400))
    refusal(by_variance([[1, 1]] * 2, [[1, 2]] * 2), fw.Undefined, "constant")


def test_what_does_not_match_fails():
    mean = fw.output_average(MAE)
    refusal(mean(ACTUAL, PREDICTED.rename(columns={"size": "age"})), fw.BadColumn, "'age'")
    refusal(mean(ACTUAL, PREDICTED.price), fw.BadColumn, "1 column")
    refusal(mean(ACTUAL[["size", "size"]], np.ones((3, 2))), fw.BadColumn, "one name")
    unknown = fw.output_average(MAE, output_weights={"age": 1})
    refusal(unknown(ACTUAL, PREDICTED), fw.BadArgument, "'age'", "'size'")
    batches = [([[1, 2]], [[1, 2]]), ([[1]], [[1]])]
    refusal(fw.summarise_batches(mean, batches).bind(mean.finish), fw.BadColumn, "other outputs")
    unweighted = fw.output_average(lambda actual, predicted: MAE(actual, predicted))
    assert unweighted(ACTUAL, PREDICTED) == Success(2.0)
    refusal(unweighted(ACTUAL, PREDICTED, weights=[1, 2, 3]), fw.PartFailed, "weights")
    scaled = fw.output_average(fw.mean_absolute_scaled_error())
    refusal(scaled(ACTUAL, PREDICTED), fw.BadArgument, "one output")


def test_a_mean_of_extremes_has_no_interval():
    largest = fw.output_average(fw.max_error)
    refusal(fw.confidence_interval(largest, ACTUAL, PREDICTED), fw.Undefined, "an extreme")


def test_an_estimator_of_several_outputs_is_cross_validated():
    x, y = np.random.default_rng(0).normal(size=(2, 30, 2))
    truth, folds = pd.DataFrame(x + y, columns=["b", "a"]), fw.k_fold_sequential(30, 3).unwrap()
    trainer, metric = fw.from_estimator(LinearRegression()), fw.output_average(fw.r2_score)
    expected = cross_val_score(LinearRegression(), x, truth, cv=KFold(3))
    run = fw.evaluate(trainer, x, truth, folds, {"R²": metric}).unwrap()
    assert run.scores("R²") == Success(close(tuple(expected)))
    assert fw.mean_interval(run, "R²").unwrap().method == "rows and folds"
