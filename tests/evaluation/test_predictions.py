from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success
from scipy import sparse

import foldwise as fw
from tests.evaluation.helpers import MAE, echo, halves

ANYTHING = {"none": lambda actual, predicted: Success(0.0)}


def test_a_row_that_is_held_out_twice_is_listed_twice():
    folds = [fw.Fold([0], [1, 2]), fw.Fold([1], [2])]
    run = fw.evaluate(fw.predict_mean, range(3), [10, 20, 40], folds, MAE, weights=[1, 2, 3])
    assert run.unwrap().predictions().unwrap() == {
        "fold": [0, 0, 1],
        "row": [1, 2, 2],
        "actual": [20, 40, 40],
        "predicted": [10, 10, 20],
        "weight": [2, 3, 3],
    }


@pytest.mark.parametrize(("make", "unseen"), [(fw.probabilities, 0.0), (fw.class_scores, None)])
def test_class_scores_are_matched_by_label(make, unseen):
    def trainer(x, y):
        return Success(lambda rows: make([[0.25, 0.75]] * len(rows), classes=y))

    run = fw.evaluate(trainer, range(4), ["a", "b", "c", "a"], halves(4), ANYTHING).unwrap()
    table = run.predictions().unwrap()
    assert table["predicted"] == ["a", "a", "b", "b"]
    assert table["score_a"] == [0.75, 0.75, 0.25, 0.25]
    assert table["score_b"] == [unseen, unseen, 0.75, 0.75]
    assert table["score_c"] == [0.25, 0.25, unseen, unseen]


RECORDS = [{"low": 1, "high": 3}, {"low": 2, "high": 4}]
DAYS = [datetime(2024, 1, 1), datetime(2024, 1, 2)]


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        (np.array([[1, 2], [3, 4]]), [[1, 2], [3, 4]]),
        (sparse.csr_array([[1, 0], [0, 4]]), [[1, 0], [0, 4]]),
        (np.array([[1.5], [2.5]]), [1.5, 2.5]),
        (pd.DataFrame(RECORDS), RECORDS),
        (pl.DataFrame(RECORDS), RECORDS),
        (pa.table(pd.DataFrame(RECORDS)), RECORDS),
        (pd.Series(["007", "7"], index=[9, 8]), ["007", "7"]),
        (pa.array(["a", "b"]), ["a", "b"]),
        (np.array(DAYS, "M8[ns]"), DAYS),
        (pl.Series(DAYS), DAYS),
        ([np.array([3, 1]), np.array([2])], [[3, 1], [2]]),
        ([{"a": 2}, {"b": 1}], [{"a": 2}, {"b": 1}]),
        (fw.label_sets([[1, 1], [0, 0]], classes=["a", "b"]).unwrap(), [{"a", "b"}, set()]),
    ],
)
def test_every_kind_of_column_gives_a_cell_a_row(column, cells):
    table = fw.evaluate(echo, column, column, halves(2), ANYTHING).unwrap().predictions().unwrap()
    assert table["actual"] == table["predicted"] == cells
    assert pd.DataFrame(table).shape == pl.DataFrame(table).shape == (2, 4)


def test_changing_the_table_leaves_the_evaluation_alone():
    run = fw.evaluate(echo, [{1}, {2}], [{1}, {2}], halves(2), ANYTHING).unwrap()
    run.predictions().unwrap()["predicted"][0].add(9)
    assert run.predictions().unwrap()["predicted"] == [{1}, {2}]


def test_a_record_of_ones_own_has_no_rows_to_list():
    trainer = fw.map_predictions(fw.predict_mean, lambda made: object())
    run = fw.evaluate(trainer, range(2), range(2), halves(2), ANYTHING).unwrap()
    assert "no rows" in str(run.predictions().failure())
