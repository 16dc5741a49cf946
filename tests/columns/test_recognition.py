"""A container or a cell is recognised, or converted by a standard protocol, or refused."""

from array import array
from collections import deque
from dataclasses import dataclass
from enum import Enum

import dask.array as da
import dask.dataframe as dd
import narwhals as nw
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success
from scipy import sparse

import foldwise as fw
from tests.columns.stand_ins import speaking
from tests.evaluation.helpers import Recording, echo, halves
from tests.metrics.helpers import refusal

WORDS, GUESSES = ["a", "b", "a", "b"], ["a", "b", "b", "b"]


class OwnColumn:
    def __init__(self, values):
        self.values = values

    def __len__(self):
        return len(self.values)

    def __iter__(self):
        return iter(self.values)

    def __getitem__(self, position):
        raise AssertionError("A column is never indexed.")


def as_view(values, dtype=None):
    return pa.table(pl.DataFrame({"only": pl.Series(values, dtype=dtype)}))


COLUMNS = {
    "Arrow view": lambda values: as_view(values)["only"],
    "Arrow view table": as_view,
    "Arrow view batch": lambda values: as_view(values).to_batches()[0],
    "Arrow view dictionary": lambda values: as_view(values, pl.Categorical)["only"],
    "Arrow bytes view": lambda values: as_view([each.encode() for each in values]),
    "Arrow stream protocol": lambda values: speaking("__arrow_c_stream__", pl.Series(values)),
    "Arrow table protocol": lambda values: speaking("__arrow_c_stream__", as_view(values)),
    "Arrow array protocol": lambda values: speaking("__arrow_c_array__", pa.array(values)),
    "narwhals series": lambda values: nw.from_native(pd.Series(values), series_only=True),
    "narwhals frame": lambda values: nw.from_native(as_view(values)),
    "Int128": lambda values: pl.Series(list(map(ord, values)), dtype=pl.Int128),
    "huge Int128": lambda values: pl.Series([ord(v) << 80 for v in values], dtype=pl.Int128),
    "Dask series": lambda values: dd.from_pandas(pd.Series(values), npartitions=2),
    "Dask array": lambda values: da.from_array(np.array(values), chunks=3),
    "record array": lambda values: np.rec.fromarrays([values], names="only"),
    "deque": deque,
    "array module": lambda values: array("i", map(ord, values)),
    "values of a dict": lambda values: dict(enumerate(values)).values(),
    "a column of one's own": OwnColumn,
}


@pytest.mark.parametrize("make", COLUMNS.values(), ids=COLUMNS)
def test_columns_are_scored_cut_and_joined(make):
    x, y = make(GUESSES), make(WORDS)
    assert fw.accuracy(y, x) == Success(0.75)
    made = fw.evaluate(echo, x, y, halves(4), {"right": fw.accuracy}).unwrap()
    assert (made.scores("right"), made.pooled("right")) == (Success((1, 0.5)), Success(0.75))


FRAMES = {
    "Arrow views": pa.table,
    "narwhals": nw.from_native,
    "narwhals on Arrow": lambda frame: nw.from_native(pa.table(frame)),
    "Int128": lambda frame: frame.cast({"number": pl.Int128}),
}


@pytest.mark.parametrize("make", FRAMES.values(), ids=FRAMES)
def test_frames_are_filled_and_keep_their_kind(make):
    def frame(number, word):
        words = ["a", "b", word, "b"]
        return pl.DataFrame(
            {
                "number": [1, number, 1, 4],
                "word": words,
                "category": pl.Series(words, dtype=pl.Categorical),
                "tags": [["a"], [], ["b"], ["c"]],
                "record": [{"name": "a"}] * 4,
            }
        )

    x, trainer = make(frame(None, None)), Recording(fw.predict_mean)
    fw.cross_validate(fw.fill_gaps(trainer), x, range(4), halves(4), fw.max_error).unwrap()
    assert type(trainer.calls[0][0]) is type(x)
    filled = fw.fill_gaps(echo)(x, range(4)).unwrap()(x).unwrap()
    assert nw.from_native(filled).rows() == frame(2, "b").rows()


def test_an_int128_beyond_64_bits_is_filled():
    x = pl.DataFrame({"a": pl.Series([2**80, None, 3 * 2**80], dtype=pl.Int128)})
    assert fw.fill_gaps(echo)(x, range(3)).unwrap()(x).unwrap()["a"][1] == 2**81


@pytest.mark.parametrize(
    "make",
    [
        nw.from_native,
        lambda frame: speaking("__arrow_c_stream__", frame),
        lambda frame: frame.to_numpy(structured=True),
    ],
)
def test_a_converted_frame_is_still_read_by_name(make):
    frame = make(pl.DataFrame({"b": [0.75], "a": [0.25]}))
    assert fw.probabilities(frame, classes=["a", "b"]).unwrap().matrix.tolist() == [[0.25, 0.75]]


SQUARE = pd.DataFrame(np.eye(4))
LAZY = {
    "Dask": lambda: dd.from_pandas(SQUARE, npartitions=2),
    "polars": lambda: pl.LazyFrame(np.eye(4)),
    "narwhals": lambda: nw.from_native(pl.LazyFrame(np.eye(4))),
    "Arrow stream": lambda: pa.table(SQUARE).to_reader(),
}


def every_use(value):
    yield fw.cross_validate(fw.linear_regression, value, range(4), halves(4), fw.max_error)
    yield fw.cross_validate(echo, range(4), value, halves(4), fw.max_error)
    yield fw.fill_gaps(fw.linear_regression)(value, range(4))
    yield fw.accuracy(value, range(4))
    yield fw.probabilities(value, classes=range(4))
    yield fw.group_k_fold(value, 2)


@pytest.mark.parametrize("make", LAZY.values(), ids=LAZY)
def test_a_lazy_table_is_to_be_computed_first(make):
    for result in every_use(make()):
        refusal(result, fw.BadColumn, "is lazy; compute it first")


class OnlyIterable:
    def __len__(self):
        return 4

    def __iter__(self):
        return iter(range(4))


class OwnFrame(OwnColumn):
    columns = (0, 1, 2, 3)


@pytest.mark.parametrize("value", [OnlyIterable(), OwnFrame(range(4))])
def test_an_unknown_iterable_is_refused(value):
    for result in every_use(value):
        refusal(result, fw.BadColumn, f"is an {type(value).__name__}, ")


def test_a_column_must_iterate_over_as_many_rows_as_it_has():
    class Wide(OwnColumn):
        def __len__(self):
            return 4

    for result in every_use(Wide(range(5))):
        assert "has 4 rows, but iterates over 5" in str(result.failure())


class Boxed:
    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other.value

    __hash__ = object.__hash__


@dataclass(frozen=True)
class Holder:
    inner: object


@pytest.mark.parametrize("wrap", [lambda cell: cell, lambda cell: (1, cell), Holder])
def test_a_label_that_is_equal_by_value_but_hashed_by_identity_is_refused(wrap):
    result = fw.accuracy([wrap(Boxed(1))], [wrap(Boxed(1))])
    refusal(result, fw.BadValue, "actual at row 0", "hashed by identity")


@pytest.mark.parametrize("labels", [(object(), object()), (int, str), (Holder(1), Holder(None))])
def test_other_objects_are_labels_even_after_a_copy(labels):
    first, second = labels
    scores = fw.cross_validate(echo, [first, first], [first, second], halves(2), fw.accuracy)
    assert scores == Success((1, 0))


def test_a_type_is_named_with_its_article():
    assert "x is an int, which has no rows" in str(fw.predict_mean(1, [1]).failure())
    assert "matrix is an int, not a table" in str(fw.class_scores(1, classes=[1]).failure())


def test_an_enum_member_is_no_column_though_its_class_is():
    member = Enum("Colour", "RED").RED
    refusal(fw.accuracy(member, [1]), fw.BadColumn, "actual is a Colour, not a column")


RAGGED = {
    "polars": pl.Series,
    "Arrow": pa.array,
    "list of arrays": lambda rows: list(map(np.array, rows)),
    "pandas": lambda rows: pd.Series(list(map(np.array, rows))),
    "sparse": lambda rows: sparse.csr_array([[*row, 0, 0][:3] for row in rows]),
}


@pytest.mark.parametrize("make", RAGGED.values(), ids=RAGGED)
def test_evaluations_of_ragged_predictions_compare_by_value(make):
    metrics = {"none": lambda actual, predicted: Success(0.0)}
    first, again, other = (
        fw.evaluate(echo, make([[1], [1, 2], [3], [4, last]]), range(4), halves(4), metrics)
        for last in (5, 5, 6)
    )
    assert first.unwrap() == again.unwrap() != other.unwrap()
