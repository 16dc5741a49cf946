"""Dates and times as people write them. Only their order matters, so only that must be certain."""

from __future__ import annotations

from typing import Final

import polars as pl
from returns.result import Failure, Success

from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.numbers import in_ascii
from foldwise.problems import Custom
from foldwise.results import Outcome
from foldwise.support.arrays import Array

_PARTS: Final = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]?\s+)?(?<day>.*?)(?:(?:t|,?\s+(?:at\s+)?)"
    r"(?<hour>2[0-3]|[01]?\d):(?<minute>[0-5]\d)(?::(?<second>[0-6]\d(?:[.,]\d+)?))?\s*"
    r"(?:(?<half>[ap])\.?m\.?)?\s*(?<zone>(?:z|utc|gmt)?(?:(?<ahead>[+-]\d\d):?(?<bit>\d\d)?)?))?$"
)
_TIDYING: Final = {
    r"(\d)(st|nd|rd|th)( of)?\b": "$1",
    r"(\d)([a-z])": "$1 $2",
    r"([a-z])(\d)": "$1 $2",
    r"([a-z]{3})[a-z]+": "$1",
    r"^(\d\d?)(\d\d)((?:19|20)\d\d)$": "$1 $2 $3",
    r"^(\d{4})(\d\d)(\d\d)$": "$1 $2 $3",
    r"[-/.,'\s年月日]+": " ",
    r"^ | $": "",
    # A period stands for one day in it. A quarter gets the month of its number, for its order.
    r"^(?:(\d{4}) q (\d)|q (\d) (\d{4}))$": "$1$4 $2$3 1",
    r"^(?:(\d{4}) (\d\d?|[a-z]{3})|(\d\d?|[a-z]{3}) (\d{4}))$": "$1$4 $2$3 1",
    r"^\d{4} w \d\d$": "$0 1",
    # Jan 24 is a month or a day. Each order takes what it lacks from this ending.
    r"^[a-z]{3} \d\d?$": "$0 1 2000",
}
_CLEAR: Final = ("%Y %m %d", "%Y %b %d", "%d %b %Y", "%b %d %Y", "%b %d %y", "%G w %V %u")
_ORDERS: Final = {
    "dmy": ("%d %m %Y", "%d %m %y", "%d %b %y", "%b %y %d 2000"),
    "mdy": ("%m %d %Y", "%m %d %y", "%d %b %y", "%b %d 1 %Y"),
    "ymd": ("%y %m %d", "%d %b %y"),
}


def read_times(cells: Cells, order: str | None) -> Outcome[Array]:
    """A column without gaps, as numbers or as moments. `order` settles dates such as 01/02/03."""
    if cells.values.dtype.is_temporal():
        typed = cells.values
        return Success((typed.to_physical() if typed.dtype == pl.Time else typed).to_numpy())
    end_in_years = cells.values.cast(pl.String).str.contains(r"^\d\d?(\.|\d\d)(19|20)\d\d$").all()
    if not (cells.plain.has_nulls() or end_in_years):  # 12.2024 and 31122024 are no numbers.
        return cells.numbers()
    texts = cells.distinct["text"]
    parts = in_ascii(texts).str.to_lowercase().str.extract_groups(_PARTS).struct.unnest()
    readings = {each: _moments(parts, each) for each in ([order] if order else _ORDERS)}
    best = min(readings.values(), key=pl.Series.null_count)
    if best.has_nulls():
        fact = cells.about(texts.filter(best.is_null())[0])
        advice = "correct it, or write all the dates as in 2024-01-31 or 2024-01-31 23:59"
        problem = Custom(f"{fact}, which is no date like the others; {advice}.")
        return cells.numbers() if cells.mostly_numbers and best.count() == 0 else Failure(problem)
    zoned = parts["zone"].fill_null("") != ""
    if parts["ahead"].count() and not zoned.all():
        fact = cells.about(texts.filter(~zoned)[0])
        return Failure(Custom(f"{fact}, without a time zone; give all the times one, or none."))
    possible = {name: each for name, each in readings.items() if not each.has_nulls()}
    for other in possible.values():
        if (other.rank("dense") != best.rank("dense")).any():
            fact = cells.about(texts.filter(other != best)[0])
            advice = " or ".join(f"--date-order {name}" for name in possible)
            return Failure(
                Custom(f"{fact}, which may be read in more than one way; pass {advice}.")
            )
    return Success(cells.values.replace_strict(cells.distinct["value"], best).to_numpy())


def _moments(parts: pl.DataFrame, order: str) -> pl.Series:
    """Each text's moment in UTC, or null."""
    spellings = parts["day"].unique()
    days = parts["day"].replace_strict(spellings, _days(spellings, order))
    hour, minute, second, ahead, bit = (
        pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(0)
        for name in ("hour", "minute", "second", "ahead", "bit")
    )
    afternoon = pl.col("half") == "p"
    hour = pl.coalesce(hour % 12 + 12 * afternoon, hour)
    minutes = (hour - ahead) * 60 + minute - bit * ahead.sign()
    since = pl.duration(microseconds=((minutes * 60 + second) * 1e6).round().cast(pl.Int64))
    return parts.select(pl.lit(days).cast(pl.Datetime("us")) + since).to_series()


def _days(texts: pl.Series, order: str) -> pl.Series:
    for pattern, tidy in _TIDYING.items():
        texts = texts.str.replace_all(pattern, tidy)
    found = (texts.str.to_date(form, strict=False) for form in (*_CLEAR, *_ORDERS[order]))
    # %Y would take the 20 of 01/02/20 for the year 20.
    return pl.select(
        pl.coalesce(pl.when(day.dt.year() > 999).then(day) for day in found)
    ).to_series()
