"""What is a column, and when it is read without a copy."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success

import foldwise as fw
from foldwise.columns.numbers import read_numbers
from foldwise.columns.read_labels import read_labels
from foldwise.metrics.core.sample import Sample
from tests.metrics.helpers import refusal


def as_parsed(actual, scores):
    """The checked columns that every summary is counted from."""
    return Sample(read_labels("actual", actual).unwrap(), read_numbers("scores", scores).unwrap())


@pytest.mark.parametrize("dtype", [np.int64, np.uint8, np.float32, np.float64])
@pytest.mark.parametrize(
    "wrap",
    [
        np.asarray,
        lambda array: array[::-2],
        lambda array: array[:, np.newaxis],
        np.ma.asarray,
        lambda array: pd.Series(array, copy=False),
        lambda array: pd.Series(pd.array(array, copy=False), copy=False),
        lambda array: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(array))),
        pl.Series,
        pa.array,
        lambda array: pa.chunked_array([array]),
    ],
)
def test_numbers_and_integer_labels_are_not_copied(wrap, dtype):
    array = np.arange(8, dtype=dtype)
    sample = as_parsed(wrap(array), wrap(array))
    assert np.shares_memory(sample.predicted, array)
    assert np.shares_memory(sample.actual.keys, array) == (array.dtype.kind != "f")


@pytest.mark.parametrize("labels", [np.array(["a", "b"]), np.array([True, False])])
def test_arrays_of_text_and_bools_are_not_copied(labels):
    assert np.shares_memory(as_parsed(labels, [0, 1]).actual.keys, labels)


@pytest.mark.parametrize(
    ("value", "named"),
    [
        ("ab", "a str"),
        ({1, 2}, "a set"),
        ({0: 1, 1: 0}, "a dict"),
        (7, "an int"),
        ((n for n in (0, 1)), "a generator"),
    ],
)
def test_what_has_no_rows_in_order_is_not_a_column(value, named):
    refusal(fw.accuracy(value, [0, 1]), fw.BadColumn, f"actual is {named}, not a column")


def test_a_container_that_raises_is_a_failure():
    class Broken:
        def __len__(self):
            return 1

        def __iter__(self):
            raise OSError("disk gone")

        def __getitem__(self, row):
            raise OSError("disk gone")

    refusal(fw.accuracy([1], Broken()), fw.Raised, "Reading predicted", "disk gone")


@pytest.mark.parametrize(
    ("column", "largest"),
    [
        ([np.float16(1), 2**60], 2.0**60),
        ([np.int8(-128), 0.5], 128),
        ([np.True_, 2**63], 2.0**63),
        (np.array([True, False]), 1),
    ],
)
def test_a_list_may_mix_numbers_of_any_width(column, largest):
    assert fw.max_error(column, [0, 0]) == Success(largest)


def test_a_number_is_never_rounded_or_parsed_unasked():
    refusal(fw.max_error([0.5, 2**53 + 1], [0, 0]), fw.BadValue, "actual at row 1", "round")
    refusal(fw.max_error([0, "1"], [0, 0]), fw.BadValue, "actual at row 1", "not a real number")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([0, 0, 1], [0, 1, 0]),
        ([0, 1, np.nan], [np.nan, 1, 0]),
        (pd.CategoricalIndex(list("abc")), list("cab")),
        ([[0, 0, 1], [1, 2, 1]], [[1, 0, 0], [1, 2, 1]]),
    ],
)
def test_a_shuffled_index_fails(first, second):
    result = fw.max_error(pd.Series([1, 2, 3], index=first), pd.Series([1, 2, 4], index=second))
    refusal(result, fw.BadColumn, "another order")
