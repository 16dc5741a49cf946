from datetime import UTC, date, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import foldwise as fw
from tests.evaluation.helpers import as_lists

DAYS = [3, 1, 9, 3, 6, 2, 8]
MOMENTS = [datetime(2024, 1, day) for day in DAYS]
ZONED = [moment.replace(tzinfo=UTC) for moment in MOMENTS]
# Days 8 and 9 are tested. A gap of 2 and a window of 4 leave days 2 to 5, and then 3 to 6.
EXPECTED = [([0, 3, 5], [6]), ([0, 3, 4], [2])]


@pytest.mark.parametrize(
    "times",
    [
        MOMENTS,
        ZONED,
        [moment.date() for moment in MOMENTS],
        np.array(MOMENTS, "datetime64[D]"),
        np.array(MOMENTS, "datetime64[ns]"),
        pd.Series(MOMENTS),
        pd.Series(ZONED).dt.tz_convert("Asia/Tokyo"),
        pd.DatetimeIndex(MOMENTS),
        pl.Series(ZONED),
        pl.Series(MOMENTS).dt.date(),
        pa.array(ZONED),
    ],
)
@pytest.mark.parametrize("span", [timedelta, lambda days: np.timedelta64(24 * days, "h")])
def test_dates_in_any_container(times, span):
    folds = fw.timestamp_split(times, 2, gap=span(2), window=span(4), test_size=1)
    assert as_lists(folds) == EXPECTED


@pytest.mark.parametrize(
    "times",
    [
        np.array(DAYS, np.uint8),
        np.array(DAYS, np.float32),
        np.array(DAYS) + 2**62,
        np.array(DAYS, np.uint64) + np.uint64(2**63 - 5),
        np.array(DAYS) + np.iinfo(np.int64).min,
    ],
)
@pytest.mark.parametrize("gap", [2, 2.5])
def test_numbers_neither_wrap_nor_round(times, gap):
    assert as_lists(fw.timestamp_split(times, 2, gap=gap, window=4, test_size=1)) == EXPECTED


def test_a_huge_window_takes_everything_and_a_huge_gap_leaves_nothing():
    fine = np.array(MOMENTS, "datetime64[ns]")
    assert fw.timestamp_split(fine, 2, window=timedelta.max) == fw.timestamp_split(fine, 2)
    assert fw.time_series_split(9, 2, window=10**30) == fw.time_series_split(9, 2)
    for result in (
        fw.timestamp_split(fine, 2, gap=timedelta(days=200_000)),
        fw.time_series_split(9, 2, gap=10**30),
        fw.timestamp_split([1.0, 2.0, 3.0], 2, gap=1e308, window=1e308),
        fw.purged_k_fold(fine, fine, 2, embargo=timedelta(days=200_000)),
    ):
        assert "train would be empty" in str(result.failure())


def test_nanoseconds_of_a_gap_count():
    times = np.arange(4).astype("datetime64[ns]")
    folds = fw.timestamp_split(times, 1, gap=pd.Timedelta(1, "ns"), test_size=1)
    assert as_lists(folds) == [([0, 1], [3])]


def test_months_are_measured_in_days():
    months = np.arange("2023-01", "2023-05", dtype="datetime64[M]")
    assert as_lists(fw.timestamp_split(months, 1, gap=timedelta(31), test_size=1)) == [
        ([0, 1], [3])
    ]


@pytest.mark.parametrize(
    ("times", "gap"),
    [
        (MOMENTS, 2),
        (MOMENTS, timedelta(-1)),
        (MOMENTS, np.timedelta64(1, "M")),
        (MOMENTS, np.timedelta64("NaT", "s")),
        (DAYS, timedelta(1)),
        (DAYS, np.timedelta64(1, "ns")),
        (DAYS, np.array([1, 2])),
        (DAYS, -1),
        (DAYS, ""),
    ],
)
def test_a_gap_must_suit_the_times(times, gap):
    assert fw.timestamp_split(times, 2, gap=gap).failure().argument == "gap"


@pytest.mark.parametrize(
    ("times", "row"),
    [
        (["2024-01-01", "2024-01-02"], 0),
        ([MOMENTS[0], None], 1),
        ([MOMENTS[0], ZONED[1]], 1),
        (pd.Series([ZONED[0], ZONED[0], None]), 2),
        (np.array([MOMENTS[0], None], "datetime64[s]"), 1),
    ],
)
def test_a_bad_time_names_its_row(times, row):
    assert fw.timestamp_split(times, 1).failure().row == row


def test_purging_and_the_embargo():
    starts, ends = range(9), [2, 3, 2, 4, 6, 5, 6, 7, 8]
    # The middle block runs from 3 to 6. Row 1 ends within it, and row 6 starts within it.
    assert as_lists(fw.purged_k_fold(starts, ends, 3))[1] == ([0, 2, 7, 8], [3, 4, 5])
    assert as_lists(fw.purged_k_fold(starts, ends, 3, embargo=1))[1] == ([0, 2, 8], [3, 4, 5])


def test_periods_must_be_sound():
    assert fw.purged_k_fold([1, 2, 3], [1, 1, 3], 2).failure().row == 1
    assert fw.purged_k_fold(DAYS, MOMENTS, 2).failure().argument == "ends"
    assert "one unit" in str(
        fw.purged_k_fold(np.array(MOMENTS, "datetime64[ns]"), [date.max] * 7, 2).failure()
    )


def test_later_changes_to_the_times_do_not_reach_the_folds():
    times = np.arange(6)
    folds = fw.purged_k_fold(times, times, 2)
    times[:] = 0
    assert as_lists(folds) == [([3, 4, 5], [0, 1, 2]), ([0, 1, 2], [3, 4, 5])]
