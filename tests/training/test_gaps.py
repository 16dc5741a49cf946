from datetime import UTC, datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import foldwise as fw
from tests.evaluation.helpers import echo, halves

EARLY, LATE = datetime(2024, 1, 1, tzinfo=UTC), datetime(2024, 6, 1, tzinfo=UTC)


def filled(x):
    return fw.fill_gaps(echo)(x, [0] * len(x)).bind(lambda predictor: predictor(x))


def test_fills_come_from_the_training_rows_alone():
    x = [1, 3, None, 100]
    evaluation = fw.evaluate(fw.fill_gaps(echo), x, [0] * 4, halves(4), {"": fw.max_error})
    assert evaluation.unwrap().out_of_fold().unwrap().predicted == [1, 3, 2, 100]


def test_lists_and_tuples():
    x = [[1, "a"], [None, "b"], [4, float("nan")], [1, "b"]]
    assert filled(x).unwrap() == [[1, "a"], [2, "b"], [4, "b"], [1, "b"]]
    assert x[1][0] is None
    assert filled((1, None, 2)).unwrap() == (1, 1.5, 2)


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (np.float32([[1, 5], [np.nan, 6], [2, 7]]), np.float32([[1, 5], [1.5, 6], [2, 7]])),
        (np.ma.array([1, 99, 2], mask=[0, 1, 0]), np.array([1, 1.5, 2])),
        (np.array([7, "NaT"], "M8[ns]"), np.array([7, 7], "M8[ns]")),
    ],
)
def test_arrays(x, expected):
    before = repr(x)
    np.testing.assert_array_equal(filled(x).unwrap(), expected, strict=True)
    assert repr(x) == before


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_frames(make):
    def frame(number, word, moment):
        return make(
            {
                "whole": [1, 2, 3, 4],
                "number": [1.0, number, 1.0, 4.0],
                "word": ["a", "b", word, "b"],
                "moment": [moment, EARLY, LATE, LATE],
                "tags": [[1], [2, 3], [4], [5]],
            }
        )

    x = frame(None, None, None)
    assert filled(x).unwrap().equals(frame(2.0, "b", LATE))
    assert x.equals(frame(None, None, None))


@pytest.mark.parametrize("make", [pd.Series, pl.Series, pa.array])
def test_a_lone_column_keeps_its_kind(make):
    assert filled(make([1, None, 2])).unwrap().equals(make([1.0, 1.5, 2.0]))


def test_nan_is_a_gap_where_it_differs_from_null():
    x = pl.DataFrame({"a": [1.0, float("nan"), None, 3.0]})
    assert filled(x).unwrap()["a"].to_list() == [1, 2, 2, 3]
    assert filled(x.to_arrow()).unwrap()["a"].to_pylist() == [1, 2, 2, 3]


def test_categories_and_dates_keep_their_dtype_and_index():
    def frame(code):
        codes = pd.Series([10, code, 40, 40], index=[3, 3, 1, 0])
        return pd.DataFrame(
            {
                "code": codes.astype(pd.CategoricalDtype([10, 40])),
                "moment": pd.to_datetime(codes, unit="D").astype("datetime64[ns]"),
            }
        )

    pd.testing.assert_frame_equal(filled(frame(None)).unwrap(), frame(40))


@pytest.mark.parametrize(
    ("x", "words"),
    [
        ([[1, None], [2, None]], "column 1, has no value"),
        ([1, float("inf"), None], "infinite"),
        ([{"a": 1}, None], "not hashable"),
    ],
)
def test_a_gap_that_has_no_fill_fails(x, words):
    assert words in str(filled(x).failure())


def test_sparse_features_are_refused():
    assert "sparse" in str(fw.fill_gaps(echo)(sparse.eye(2), [0, 1]).failure())


def test_a_polars_time_unit_is_kept():
    x = pl.Series("moment", [EARLY, None]).dt.cast_time_unit("ns")
    assert filled(x).unwrap().dtype == x.dtype
