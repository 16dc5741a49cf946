"""Dates and times as people write them. Only their order matters, so only that must be certain."""

from __future__ import annotations

from typing import Final

import numpy as np
import polars as pl
from returns.result import Failure, Result, Success

from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.numbers import in_ascii
from foldwise.problems import Custom, shown
from foldwise.results import Outcome, collect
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
    r"^(\d\d)(\d\d)(\d\d)$": "$1 $2 $3",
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
    advice = "write the years in full, as in 1960"
    vague = Custom(f"The century of the dates in {shown(cells.name)} cannot be told; {advice}.")
    if not (cells.plain.has_nulls() or _dates_in_digits(cells.values)):
        return Failure(vague) if _years_round_2000(cells) else cells.numbers()
    texts = cells.distinct["text"]
    parts = in_ascii(texts).str.to_lowercase().str.extract_groups(_PARTS).struct.unnest()
    orders = [order] if order else list(_ORDERS)
    return Result.do(
        times
        for readings in collect(_moments(parts, each) for each in orders).alt(lambda _: vague)
        for times in _agreed(cells, parts, dict(zip(orders, readings, strict=True)))
    )


def _dates_in_digits(values: pl.Series) -> bool:
    """12.2024 and 31122024 are no numbers, and nor is 991231 where 000101 is among them."""
    values = values.cast(pl.String)
    short = values.str.contains(r"^\d\d(0[1-9]|[12]\d|3[01])\d\d$").all()
    return bool(
        values.str.contains(r"^\d\d?(\.|\d\d)(19|20)\d\d$").all()
        or (short and values.str.starts_with("0").any())
    )


def _years_round_2000(cells: Cells) -> bool:
    """98, 99, 00 and 01 are likelier years than numbers, unless all of the hundred are there."""
    if cells.values.dtype != pl.String or (cells.values.str.len_bytes() != 2).any():
        return False
    return {"99", "00"} <= set(cells.counts) and len(cells.counts) < 100


def _agreed(cells: Cells, parts: pl.DataFrame, readings: dict[str, pl.Series]) -> Outcome[Array]:
    """The moments, if all the readings that fit put them in one order."""
    texts = cells.distinct["text"]
    best = min(readings.values(), key=pl.Series.null_count)
    if best.has_nulls():
        fact = cells.about(texts.filter(best.is_null())[0])
        advice = "correct it, or write all the dates as in 2024-01-31 or 2024-01-31 23:59"
        problem = Custom(f"{fact}, which is no date like the others; {advice}.")
        counts = not cells.plain.has_nulls() and (texts.str.len_bytes() == len("991231")).all()
        undated = counts or (cells.mostly_numbers and best.count() == 0)
        return cells.numbers() if undated else Failure(problem)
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
    finer = parts["second"].str.slice(len("59.123456")).str.strip_chars_end("0").fill_null("")
    if (finer != "").any():  # No one unit holds both nanoseconds and every year.
        best = pl.select(pl.struct(best=best, finer=finer).rank("dense")).to_series()
    return Success(cells.values.replace_strict(cells.distinct["value"], best).to_numpy())


def _moments(parts: pl.DataFrame, order: str) -> Result[pl.Series, None]:
    """Each text's moment in UTC, to the microsecond, or null."""
    spellings = parts["day"].unique()
    hour, minute, second, ahead, bit = (
        pl.col(name)
        .str.head(len("59.123456"))
        .str.replace(",", ".")
        .cast(pl.Float64, strict=False)
        .fill_null(0)
        for name in ("hour", "minute", "second", "ahead", "bit")
    )
    afternoon = pl.col("half") == "p"
    hour = pl.coalesce(hour % 12 + 12 * afternoon, hour)
    minutes = (hour - ahead) * 60 + minute - bit * ahead.sign()
    since = pl.duration(microseconds=((minutes * 60 + second) * 1e6).round().cast(pl.Int64))
    return _days(spellings, order).map(
        lambda days: parts.select(
            pl.col("day").replace_strict(spellings, days).cast(pl.Datetime("us")) + since
        ).to_series()
    )


def _days(texts: pl.Series, order: str) -> Result[pl.Series, None]:
    """Each text's day, or null. It fails if they are all days, but of no certain century."""
    for pattern, tidy in _TIDYING.items():
        texts = texts.str.replace_all(pattern, tidy)
    found = {form: texts.str.to_date(form, strict=False) for form in (*_CLEAR, *_ORDERS[order])}
    # %Y would take the 20 of 01/02/20 for the year 20.
    whole = (pl.when(day.dt.year() > 999).then(day) for it, day in found.items() if "%y" not in it)
    full = pl.select(pl.coalesce(whole)).to_series()
    days = pl.select(pl.coalesce(full, *(found[it] for it in found if "%y" in it))).to_series()
    if days.has_nulls() or not full.has_nulls():
        return Success(days)
    years = days.dt.year()
    if (first := _first_year(years.to_numpy(), full.dt.year().drop_nulls().to_numpy())) is None:
        return Failure(None)
    shift = first + (years - first) % 100 - years
    return Success(days.dt.offset_by(shift.cast(pl.String) + "y"))


def _first_year(years: Array, written_in_full: Array) -> int | None:
    """Where a century starts that holds these years, of which only the last two digits count.

    On a dial of 100 years they start after the longest empty stretch, if that is plainly longest.
    """
    dial = np.unique(years % 100)
    stretches = np.diff(dial, prepend=dial[-1] - 100)
    known = written_in_full if len(written_in_full) else years.min(keepdims=True)
    first = int(known.min() - (known.min() - dial[stretches.argmax()]) % 100)
    plain = np.count_nonzero(2 * stretches >= stretches.max()) == 1
    return first if plain and known.max() < first + 100 else None
