"""`cv --time`, with dates as people write them."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

CV = "cv f.csv --target y --time when --folds 2 --json"
ORDER = np.random.RandomState(0).permutation(12).tolist()
DAYS = [datetime(2023, 11, 20) + timedelta(days=9 * n) for n in range(12)]
MONTHS = [datetime(2023 + n // 6, 1 + n % 6 * 2, 1) for n in range(12)]
HOURS = [datetime(2024, 1, 31, 0, 30) + timedelta(hours=3 * n) for n in range(12)]


def shuffled(texts):
    """The target is each row's place in time."""
    return "when;x;y\n" + "".join(f"{texts[n]};1;{n}.5\n" for n in ORDER)


def in_order(ran):
    """The mean of 0 to 3 is 4 below that of 4 to 7, and that of 0 to 7 is 6 below 8 to 11."""
    assert ran.json["features"] == ["x"]
    return ran.json["baseline"]["mean_absolute_error"]["fold_scores"] == [4, 6]


DAY_FORMS = "%Y-%m-%d|%Y/%m/%d|%Y%m%d|%d/%m/%Y|%m/%d/%Y|%d.%m.%Y|%d-%b-%y|%d%b%Y|%B %d, %Y"
SPELLINGS = [
    *((DAYS, form) for form in DAY_FORMS.split("|")),
    *((DAYS, form) for form in ("%A, %d %B %Y", "%Y年%m月%d日", "%G-W%V", "%Y.%m.%d", "%d%m%Y")),
    *((MONTHS, form) for form in ("%Y-%m", "%b %Y", "%m/%Y", "%m.%Y")),
    *((HOURS, form) for form in ("%Y-%m-%dT%H:%M:%SZ", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M")),
]


@pytest.mark.parametrize(("moments", "form"), SPELLINGS, ids=[form for _, form in SPELLINGS])
def test_any_spelling_gives_the_same_folds(run, moments, form):
    assert in_order(run(CV, shuffled([each.strftime(form) for each in moments])))


@pytest.mark.parametrize(
    "texts",
    [
        [str(10**n) for n in range(12)],
        [f"Q{n % 4 + 1} {2020 + n // 4}" for n in range(12)],
        [f"2024-01-01T12:00{6 - n:+03}:00" for n in range(12)],
    ],
    ids=["numbers", "quarters", "time zones"],
)
def test_other_times(run, texts):
    assert in_order(run(CV, shuffled(texts)))


@pytest.mark.parametrize("kind", [pl.Date, pl.Datetime("ns"), pl.Datetime("ms", "Asia/Kolkata")])
def test_parquet_dates(run, kind):
    table = pl.DataFrame({"when": pl.Series(DAYS).cast(kind), "x": 1, "y": np.arange(12) + 0.5})
    table[ORDER].write_parquet("f.parquet")
    assert in_order(run(CV.replace("f.csv", "f.parquet")))


def test_dates_that_read_two_ways_need_an_order(run):
    content = shuffled([f"{n % 3 + 1:02}/{n // 3 + 1:02}/2024" for n in range(12)])
    assert run(CV, content).refuses("more than one way", "--date-order dmy or --date-order mdy")
    assert in_order(run(f"{CV} --date-order dmy"))
    assert not in_order(run(f"{CV} --date-order mdy"))


@pytest.mark.parametrize(
    ("texts", "order"),
    [
        ([f"{each:%b-%y}" for each in MONTHS], "dmy"),
        ([f"{each + timedelta(60):%b %d}" for each in DAYS], "mdy"),
    ],
)
def test_a_month_and_a_number_may_be_a_month_or_a_day(run, texts, order):
    assert run(CV, shuffled(texts)).refuses("more than one way")
    assert in_order(run(f"{CV} --date-order {order}"))


def test_too_few_times_give_no_interval(run):
    measured = run(CV, shuffled(range(12))).json["metrics"]["mean_absolute_error"]
    assert "streaks" in measured["interval_problem"]


@pytest.mark.parametrize(
    ("last", "flags", "fragments"),
    [
        ("soon", "", ["Line 14", "'soon'"]),
        ("2024-02-30", "", ["Line 14", "no date"]),
        ("", "", ["Line 14", "--drop-missing"]),
        ("2024-05-01 10:00+02:00", "", ["without a time zone"]),
        ("2024-05-01", "--group x", ["cannot go together"]),
        ("2024-05-01", "--folds 13", ["--folds"]),
    ],
)
def test_refused(run, last, flags, fragments):
    content = shuffled([f"{each:%F}" for each in DAYS]) + f"{last};1;0\n"
    assert run(f"{CV} {flags}", content).refuses(*fragments)


@pytest.mark.parametrize("first", [1935, 1960, 1990, 2050])
@pytest.mark.parametrize("form", ["%m/%d/%y", "%d-%b-%y", "%d.%m.%y"])
def test_years_of_two_digits_keep_their_order(run, first, form):
    assert in_order(
        run(CV, shuffled([f"{datetime(first + 5 * n, 1, 31):{form}}" for n in range(12)]))
    )


def test_short_years_among_full_ones_and_without_marks(run):
    assert in_order(run(CV, shuffled([f"1/31/{63 + n + 1900 * (n % 2)}" for n in range(12)])))
    texts = [f"{datetime(1999, 11, 20) + timedelta(9 * n):%y%m%d}" for n in range(12)]
    assert in_order(run(CV, shuffled(texts)))


@pytest.mark.parametrize(
    "texts",
    [[f"1/31/{8 * n:02}" for n in range(12)], [f"{(94 + n) % 100:02}" for n in range(12)]],
    ids=["all round the century", "bare years"],
)
def test_an_uncertain_century_is_refused(run, texts):
    assert run(CV, shuffled(texts)).refuses("century", "in full")


def test_times_ten_nanoseconds_apart_in_text(run):
    assert in_order(
        run(CV, shuffled([f"2024-01-31 10:00:00.{950 + 10 * n:09}" for n in range(12)]))
    )


@pytest.mark.parametrize(
    "times",
    [
        pa.array(range(0, 120, 10), pa.timestamp("ns", "+05:30")),
        # The clocks went back by half an hour in the middle of these.
        pa.array(range(1712413800, 1712417400, 300), pa.timestamp("s", "Australia/Lord_Howe")),
        pa.array([*range(11), 2**31 - 1], pa.date32()),
        pa.array(range(12), pa.time64("ns")),
        pd.period_range("1969-07", periods=12, freq="M"),
    ],
    ids=["nanoseconds", "half hours", "the largest date", "times of day", "periods"],
)
def test_typed_times_keep_their_order(run, times):
    when = pa.array(times).take(ORDER)
    pq.write_table(pa.table({"when": when, "x": [1] * 12, "y": np.add(ORDER, 0.5)}), "f.parquet")
    assert in_order(run(CV.replace("f.csv", "f.parquet")))
