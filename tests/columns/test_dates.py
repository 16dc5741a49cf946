"""One date is one label, in any unit and from any library."""

from datetime import UTC, date, datetime, timedelta, timezone
from itertools import product

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.helpers import refusal

TRUTH, GUESS = [1, 2, 3, 3], [2, 2, 3, 3]
TOKYO = timezone(timedelta(hours=9))


def in_numpy(unit):
    return lambda days: np.array(days, "M8[D]").astype(f"M8[{unit}]")


def dates(days):
    return [date(1970, 1, 1 + day) for day in days]


def moments(days, zone=None):
    naive = [datetime(1970, 1, 1 + day) for day in days]
    return [each.replace(tzinfo=UTC).astimezone(zone) for each in naive] if zone else naive


NAIVE = [
    *map(in_numpy, ("D", "s", "ns")),
    dates,
    moments,
    lambda days: list(in_numpy("ns")(days)),
    lambda days: list(map(pd.Timestamp, dates(days))),
    lambda days: pd.Series(moments(days)),
    lambda days: pd.Series(moments(days), dtype="category"),
    lambda days: pl.Series(dates(days)),
    lambda days: pa.array(dates(days)),
    lambda days: [*dates(days[:1]), *moments(days[1:3]), *in_numpy("ns")(days[3:])],
]
ZONED = [
    lambda days: moments(days, UTC),
    lambda days: moments(days, TOKYO),
    lambda days: pd.Series(moments(days, TOKYO)),
    lambda days: pl.Series(moments(days, UTC)).dt.convert_time_zone("Asia/Tokyo"),
    lambda days: pa.array(moments(days, UTC), pa.timestamp("ns", "UTC")),
]
DURATIONS = [
    lambda days: np.array(days, "m8[D]"),
    lambda days: np.array(days, "m8[D]").astype("m8[ns]"),
    lambda days: [timedelta(day) for day in days],
    lambda days: [pd.Timedelta(days=day) for day in days],
    lambda days: pl.Series([timedelta(day) for day in days]),
]


@pytest.mark.parametrize("spellings", [NAIVE, ZONED, DURATIONS], ids=["naive", "zoned", "spans"])
def test_every_pair_of_spellings_agrees(spellings):
    for first, second in product(spellings, repeat=2):
        actual, predicted = first(TRUTH), second(GUESS)
        assert fw.accuracy(actual, predicted) == Success(0.75)
        table = fw.confusion_table(actual, predicted, classes=second([3, 2, 1])).unwrap()
        assert table.to_array().unwrap().tolist() == [[2, 0, 0], [0, 1, 0], [0, 1, 0]]


@pytest.mark.parametrize("positive", [*dates([2]), *moments([2]), *in_numpy("ns")([2])], ids=repr)
def test_a_positive_date_is_found(positive):
    for make in NAIVE:
        matrix = fw.confusion_matrix(make(TRUTH), make(GUESS), positive=positive).unwrap()
        assert matrix.cells == (1, 1, 0, 2)
        scores = fw.class_scores([[5, 6]], classes=make([1, 2])).unwrap()
        assert scores.scores_for(positive).unwrap().tolist() == [6]


def test_batches_in_different_spellings_merge():
    recall = fw.macro_average(fw.recall)
    batches = [(make(TRUTH), make(GUESS)) for make in NAIVE]
    assert fw.summarise_batches(recall, batches).bind(recall.finish) == Success(2 / 3)


def test_a_group_in_two_spellings_stays_together():
    groups = [date(2020, 1, 2), pd.Timestamp("2020-01-01"), np.datetime64("2020-01-02", "ns")]
    for column in (groups, [("site", each) for each in groups]):
        folds = fw.leave_one_group_out(column).unwrap()
        assert [fold.test.tolist() for fold in folds] == [[1], [0, 2]]
    refusal(fw.class_scores(np.eye(3), classes=groups), fw.BadLabel, "twice")
    assert fw.micro_average(fw.recall)([set(groups)], [{datetime(2020, 1, 2)}]) == Success(0.5)


def test_labels_come_back_as_the_truth_spelled_them():
    table = fw.confusion_table(dates(TRUTH), in_numpy("ns")(GUESS)).unwrap()
    assert [(type(each), each) for each in table.classes] == [(date, d) for d in dates([1, 2, 3])]


def test_dates_are_compared_exactly():
    assert fw.accuracy(np.array([0, 1], "M8[ns]"), dates([0, 0])) == Success(0.5)
    assert fw.accuracy(np.array(["9999-12"], "M8[M]"), [date(9999, 12, 1)]) == Success(1)
    far = np.array(["9999-12-01"], "M8[D]")
    wrapped = np.array([(int(far.view(np.int64)[0]) * 86_400 * 10**9) % 2**64], np.uint64)
    assert fw.accuracy(far, wrapped.view("M8[ns]")) == Success(0)


@pytest.mark.parametrize("zoned", ZONED)
def test_a_date_with_a_time_zone_is_not_compared_with_one_without(zoned):
    refusal(fw.accuracy(moments(TRUTH), zoned(TRUTH)), fw.BadLabel, "a date with a time zone")
