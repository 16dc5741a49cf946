"""Parquet and Feather, whose columns come with names and types."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Final, TypeAlias
from zoneinfo import available_timezones

import polars as pl

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.cells import trimmed
from foldwise.cli.reading.sheet import Sheet, named_in, on_the_way, sheet_of

ENGINE_ERRORS: Final = (pl.exceptions.PolarsError, pl.exceptions.PanicException)

_Field: TypeAlias = tuple[str, pl.Expr, pl.DataType | pl.datatypes.DataTypeClass]

_TEXT: Final = (pl.String, pl.Categorical, pl.Enum)
_CALENDAR: Final = 200_000 * 365  # polars cannot spell a date more days than this from 1970.
_A_DAY: Final = {"ms": 86_400 * 10**3, "us": 86_400 * 10**6, "ns": 86_400 * 10**9}


@contextmanager
def _engine() -> Iterator[None]:
    """polars, made lenient and quiet: it prints each panic by itself, before it raises it."""
    os.environ["POLARS_IGNORE_TIMEZONE_PARSE_ERROR"] = "1"  # Or +05:30 spoils the whole file.
    with open(os.dup(2), "wb") as stderr, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)


@_engine()
def read_parquet(stream: IO[bytes], options: Options, wanted: Callable[[str], bool]) -> Sheet:
    """The wanted columns. Those that pandas stored as the frame's index are marked as such."""
    pandas = json.loads(pl.read_parquet_metadata(stream).get("pandas", "{}"))
    stream.seek(0)
    sheet = _sheet(pl.scan_parquet(stream), options, wanted)
    index = filter(sheet.names.__contains__, pandas.get("index_columns", ()))
    return replace(sheet, aside=(*sheet.aside, *index))


@_engine()
def read_feather(stream: IO[bytes], options: Options, wanted: Callable[[str], bool]) -> Sheet:
    """The wanted columns of a file in Arrow's own format."""
    return _sheet(pl.scan_ipc(stream), options, wanted)


def _sheet(table: pl.LazyFrame, options: Options, wanted: Callable[[str], bool]) -> Sheet:
    schema, skipped = table.collect_schema(), options.skip_after_header
    # By position, since polars takes a name such as ^y$ for a pattern.
    tops = ((name, pl.nth(at), kind) for at, (name, kind) in enumerate(schema.items()))
    fields, asked = list(_opened(tops, on_the_way(options.columns))), named_in(options.columns)
    names, texts = [it[0] for it in fields], [name for name, _, kind in fields if kind in _TEXT]
    aside = {name for name, _, kind in fields if kind.is_nested() or name not in schema}
    table = table.select(it[1].alias(str(at)) for at, it in enumerate(fields)).slice(skipped)
    needed = [at for at, it in enumerate(names) if (asked if it in aside else wanted)(it)]
    fetched = _readable(table, needed)
    end = -(options.skip_footer or 0) or None
    columns = {at: column[:end] for at, column in fetched.items()}
    sheet = sheet_of(names, columns, lambda row: f"row {row + skipped + 1}", options, texts)
    return replace(sheet, aside=tuple(aside))


def _opened(fields: Iterable[_Field], reached: Callable[[str], bool]) -> Iterator[_Field]:
    """A struct that a name has reached gives way to its fields, under dotted names."""
    for name, column, kind in fields:
        if isinstance(kind, pl.Struct) and reached(name):
            inner = enumerate(kind.fields)
            parts = ((f"{name}.{it.name}", column.struct[at], it.dtype) for at, it in inner)
            yield from _opened(parts, reached)
        else:
            yield name, column, kind


def _readable(table: pl.LazyFrame, positions: Sequence[int]) -> dict[int, pl.Series]:
    """A column that polars cannot read is left out, since the command may do without it."""
    try:
        return {int(it.name): _as_cells(it) for it in table.select(map(str, positions)).collect()}
    except ENGINE_ERRORS:
        alone = (_readable(table, [at]) for at in positions if len(positions) > 1)
        return {at: column for found in alone for at, column in found.items()}


def _as_cells(column: pl.Series) -> pl.Series:
    """Numbers and times keep their type, and all else becomes trimmed text."""
    kind = column.dtype
    if isinstance(kind, pl.BaseExtension):  # Such as the periods of pandas.
        return _as_cells(column.ext.storage())
    if kind.is_float() or kind.is_integer() or kind == pl.Duration:
        return column.to_physical()
    if kind in (pl.Date, pl.Datetime):
        return _moments(column)
    if kind.is_nested() or kind == pl.Binary:
        return trimmed(column.to_physical().to_list())
    return column if kind == pl.Time else trimmed(column.cast(pl.String))


def _moments(column: pl.Series) -> pl.Series:
    """The same instants: in UTC if the zone has no name, and as counts if past the calendar."""
    kind, ticks = column.dtype, column.to_physical()
    most = _CALENDAR * (_A_DAY[kind.time_unit] if isinstance(kind, pl.Datetime) else 1)
    if not ticks.cast(pl.Float64).is_between(-float(most), float(most)).all():
        return ticks
    if isinstance(kind, pl.Datetime) and kind.time_zone:
        zone = kind.time_zone if kind.time_zone in available_timezones() else "UTC"
        return ticks.cast(pl.Datetime(kind.time_unit, zone))
    return column
