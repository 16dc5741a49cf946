"""Errors, worked by hand."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import foldwise as fw
from tests.metrics.helpers import close, refusal

ACTUAL, PREDICTED = [1, 2, 4, 9], [2, 2, 1, 5]  # The errors are 1, 0, -3 and -4.


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        (fw.mean_squared_error, 26 / 4),
        (fw.root_mean_squared_error, math.sqrt(6.5)),
        (fw.mean_absolute_error, 2),
        (fw.median_absolute_error, 2),
        (fw.max_error, 4),
        (fw.mean_signed_error, -1.5),
        (fw.r2_score, 1 - 26 / 38),
        (fw.explained_variance, 1 - 17 / 38),
        (fw.mean_absolute_percentage_error, (1 + 3 / 4 + 4 / 9) / 4),
        (fw.symmetric_mean_absolute_percentage_error, (2 / 3 + 6 / 5 + 8 / 14) / 4),
        (fw.mean_absolute_scaled_error([1, 5, 2, 9], season=2), 2 / 2.5),
        (fw.pinball_loss(quantile=0.9), (0.1 + 0.9 * 7) / 4),
        (fw.huber_loss(delta=2), (0.5 + 4 + 6) / 4),
    ],
)
def test_by_hand(metric, expected):
    assert metric(ACTUAL, PREDICTED).unwrap() == close(expected)


@given(st.lists(st.tuples(st.floats(-1e9, 1e9), st.floats(-1e9, 1e9)), min_size=1))
def test_mse_is_rmse_squared(rows):
    columns = tuple(zip(*rows, strict=True))
    assert fw.root_mean_squared_error(*columns).unwrap() ** 2 == close(
        fw.mean_squared_error(*columns).unwrap()
    )


@pytest.mark.parametrize("mean", [1e9, 1e15, 2**60])
def test_r2_survives_a_large_mean_whole_or_in_batches(mean):
    actual, predicted = ([mean + each for each in column] for column in (ACTUAL, PREDICTED))
    assert fw.r2_score(actual, predicted).unwrap() == close(12 / 38)
    batches = [(actual[:3], predicted[:3]), (actual[3:], predicted[3:])]
    assert fw.summarise_batches(fw.r2_score, batches).bind(fw.r2_score.finish).unwrap() == close(
        12 / 38
    )


@pytest.mark.parametrize(
    ("metric", "actual", "predicted", "where"),
    [
        (fw.mean_squared_log_error, [1, -1], [1, 1], "actual at row 1"),
        (fw.root_mean_squared_log_error, [1, 1], [1, -2], "predicted at row 1"),
        (fw.symmetric_mean_absolute_percentage_error, [0, 0], [1, 0], "actual at row 1"),
        (fw.tweedie_deviance(power=1), [0, -1], [1, 1], "actual at row 1"),
        (fw.tweedie_deviance(power=2), [1, 0], [1, 1], "actual at row 1"),
        (fw.tweedie_deviance(power=-1), [-1, 1], [1, 0], "predicted at row 1"),
    ],
)
def test_a_value_outside_the_domain_fails(metric, actual, predicted, where):
    refusal(metric(actual, predicted), fw.BadValue, where)


def test_a_failure_names_the_callers_row_when_earlier_ones_have_no_weight():
    result = fw.mean_absolute_percentage_error([0, 5, 0], [1, 1, 1], weights=[0, 1, 1])
    assert refusal(result, fw.BadValue).row == 2


def test_a_baseline_that_is_undefined_fails():
    refusal(fw.mean_absolute_scaled_error([3, 3])([1], [2]), fw.Undefined, "history")
    refusal(fw.mean_absolute_scaled_error([3])([1], [2]), fw.BadColumn, "history")
    refusal(fw.d2_tweedie_score(power=-1)([-3, -1], [1, 2]), fw.Undefined, "mean of actual")


def test_an_overflow_fails():
    refusal(fw.mean_squared_error([0], [1e200]), fw.Undefined, "float64")
    refusal(fw.r2_score(np.array([1e200, -1e200]), [0, 0]), fw.Undefined, "rescale")
