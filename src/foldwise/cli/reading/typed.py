"""Parquet and JSON Lines, whose columns come with names and types."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from typing import IO, Final

import polars as pl
from returns.result import Failure, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.records import PADDING
from foldwise.cli.reading.sheet import Sheet, sheet_of
from foldwise.problems import Custom
from foldwise.results import Outcome


class _Number(str):
    """A JSON number as it was written, so that no digit is lost on the way through a float."""


_JSON: Final = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)
_TEXT: Final = (pl.String, pl.Categorical, pl.Enum)
_BROKEN: Final[dict[str, object]] = {}


def read_parquet(stream: IO[bytes], options: Options, wanted: Callable[[str], bool]) -> Sheet:
    """The wanted columns. Those that pandas stored as the frame's index are marked as such."""
    pandas = json.loads(pl.read_parquet_metadata(stream).get("pandas", "{}"))
    stream.seek(0)
    table = pl.scan_parquet(stream)
    names = table.collect_schema().names()
    # By position, since polars takes a name such as ^y$ for a pattern.
    table = table.rename({name: str(at) for at, name in enumerate(names)})
    skipped, fetched = options.skip_after_header, [at for at, it in enumerate(names) if wanted(it)]
    columns = table.select(map(str, fetched)).slice(skipped).collect()
    texts = {names[int(each.name)] for each in columns if each.dtype in _TEXT}
    cells = {int(each.name): _as_cells(each) for each in columns}
    sheet = sheet_of(names, cells, lambda row: f"row {row + skipped + 1}", options, texts)
    return replace(sheet, index=tuple(filter(names.__contains__, pandas.get("index_columns", ()))))


def _as_cells(column: pl.Series) -> pl.Series:
    """Numbers keep their type, and all else becomes trimmed text."""
    kind = column.dtype
    if kind.is_float() or kind.is_integer() or kind == pl.Duration:
        return column.to_physical()
    if isinstance(kind, pl.Datetime):
        column = column.dt.to_string("%F %T%.f" + "%:::z" * bool(kind.time_zone))
    elif kind.is_nested() or kind == pl.Binary:
        column = _as_text("", column.to_list())
    return column.cast(pl.String).str.strip_chars(PADDING).fill_null("")


def read_json_lines(
    blocks: Iterable[str], options: Options, wanted: Callable[[str], bool]
) -> Outcome[Sheet]:
    """One object on each line. A key that a line lacks is a gap."""
    names: dict[str, None] = {}
    frames, texts, end = [], set[str](), options.skip
    for block in blocks:
        numbered = enumerate(block.split("\n"), end + 1)
        rows = {number: _object(text) for number, line in numbered if (text := line.strip(PADDING))}
        if broken := next((number for number, row in rows.items() if row is _BROKEN), None):
            form = 'JSON Lines has one whole object on each line, as in {"a": 1, "b": 2}'
            return Failure(Custom(f"Line {broken} is not a JSON object; {form}."))
        names |= dict.fromkeys(chain.from_iterable(rows.values()))
        cells = {name: [row.get(name) for row in rows.values()] for name in filter(wanted, names)}
        texts |= {name for name, column in cells.items() if str in map(type, column)}
        # The line numbers give the frame its height, even if it has no wanted key.
        found = [_as_text(f"key {name}", column) for name, column in cells.items()]
        frames.append(pl.DataFrame([pl.Series("line", list(rows), pl.Int64), *found]))
        end += block.count("\n")
    whole = pl.concat(frames, how="diagonal")
    whole = whole[options.skip_after_header : max(len(whole) - (options.skip_footer or 0), 0)]
    lines = whole["line"]
    columns = {at: _as_cells(whole[f"key {name}"]) for at, name in enumerate(names) if wanted(name)}
    return Success(sheet_of([*names], columns, lambda row: f"line {lines[row]}", options, texts))


def _object(line: str) -> dict[str, object]:
    try:
        return row if isinstance(row := _JSON.decode(line), dict) else _BROKEN
    except (ValueError, RecursionError):
        return _BROKEN


def _as_text(name: str, cells: list[object]) -> pl.Series:
    decoded = (c.decode(errors="backslashreplace") if type(c) is bytes else c for c in cells)
    return pl.Series(name, ["" if cell is None else str(cell) for cell in decoded], pl.String)
