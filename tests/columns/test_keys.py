"""Keys that the data carries are never passed over for position."""

import numpy as np
import pandas as pd
import pytest
from returns.result import Success
from sklearn.linear_model import LinearRegression

import foldwise as fw
from tests.metrics.helpers import close, refusal


@pytest.mark.parametrize(
    "keys",
    [
        pd.Index(["u1", "u2", "u3"]),
        pd.Index([101, 102, 103]),
        pd.Index([0, 1, 2], name="user"),
        pd.date_range("2020", periods=3),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
    ],
)
def test_keys_that_differ_fail_and_each_way_out_works(keys):
    actual, predicted = pd.Series([1, 2], keys[:2]), pd.Series([2, 5], keys[1:])
    error = fw.mean_absolute_error
    refusal(error(actual, predicted), fw.BadColumn, "predicted.reindex(actual.index)", "to_numpy")
    assert error(actual, predicted.reindex(actual.index).fillna(0)) == Success(0.5)
    assert error(actual, predicted.to_numpy()) == Success(2)
    assert error(actual, predicted.reset_index(drop=True)) == Success(2)


def test_repeated_keys_cannot_be_aligned():
    first, second = pd.Series([1, 2, 3], [0, 0, 1]), pd.Series([1, 2, 3], [0, 1, 1])
    refusal(fw.max_error(first, second), fw.BadColumn, "row 1", "one table")


def test_a_dict_is_refused_with_advice_that_keeps_its_keys():
    refusal(fw.accuracy({"a": 1}, {"b": 1}), fw.BadColumn, "[actual[key] for key in keys]")


def test_rows_taken_from_a_default_index_still_pair_by_position():
    x = pd.DataFrame({"a": np.arange(12.0)})
    y = pd.Series(2 * np.arange(12.0), index=np.arange(12)[::-1] * 3)
    folds, metrics = fw.k_fold(12, 3, seed=0).unwrap(), {"error": fw.max_error}

    def by_column(x, y):
        return Success(lambda x: Success(2 * x["a"]))

    def afresh(x, y):
        return Success(lambda x: Success(pd.Series(2 * x["a"].to_numpy())))

    def by_index(x, y):
        return Success(lambda x: Success(pd.Series(2 * x["a"].to_numpy(), x.index)))

    for trainer in (fw.from_estimator(LinearRegression()), by_column, afresh, by_index):
        held = fw.evaluate(trainer, x, y, folds, metrics).unwrap().out_of_fold().unwrap()
        assert fw.max_error(held.actual, held.predicted) == Success(close(0))
    assert x.attrs == {}


def test_a_predictor_that_answers_for_other_keys_fails():
    y = pd.Series(np.arange(6.0), pd.date_range("2020", periods=6))

    def late(x, y):
        return Success(lambda x: Success(x.shift(1, freq="D")))

    run = fw.cross_validate(late, y, y, fw.k_fold(6, 2, seed=0).unwrap(), fw.max_error)
    assert "has the index label" in str(run.failure())
