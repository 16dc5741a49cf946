"""JSON Lines, a block of lines at a time."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Final

import polars as pl
from returns.result import Failure, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.cells import trimmed
from foldwise.cli.reading.records import PADDING
from foldwise.cli.reading.sheet import Sheet, named_in, on_the_way, sheet_of
from foldwise.problems import Custom
from foldwise.results import Outcome


class _Number(str):
    """A JSON number as it was written, so that no digit is lost on the way through a float."""


_JSON: Final = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)
_BROKEN: Final[dict[str, object]] = {}


def read_json_lines(
    blocks: Iterable[str], options: Options, wanted: Callable[[str], bool]
) -> Outcome[Sheet]:
    """One object on each line. A key that a line lacks is a gap."""
    names: dict[str, None] = {}
    frames, texts, aside, end = [], set[str](), set[str](), options.skip
    asked, reached = named_in(options.columns), on_the_way(options.columns)
    for block in blocks:
        numbered = enumerate(block.split("\n"), end + 1)
        rows = {number: _object(text) for number, line in numbered if (text := line.strip(PADDING))}
        if broken := next((number for number, row in rows.items() if row is _BROKEN), None):
            form = 'JSON Lines has one whole object on each line, as in {"a": 1, "b": 2}'
            return Failure(Custom(f"Line {broken} is not a JSON object; {form}."))
        cells: dict[str, list[object]] = {}
        for name, column, nested in _fields("", list(rows.values()), reached):
            names[name] = None
            aside |= {name} if nested else set()
            cells |= {name: column} if (asked if nested else wanted)(name) else {}
        texts |= {name for name, column in cells.items() if str in map(type, column)}
        # The line numbers give the frame its height, even if it has no wanted key.
        found = [trimmed(column).alias(f"key {name}") for name, column in cells.items()]
        frames.append(pl.DataFrame([pl.Series("line", list(rows), pl.Int64), *found]))
        end += block.count("\n")
    whole = pl.concat(frames, how="diagonal")
    whole = whole[options.skip_after_header : max(len(whole) - (options.skip_footer or 0), 0)]
    lines = whole["line"]
    kept = ((at, it) for at, it in enumerate(names) if (asked if it in aside else wanted)(it))
    columns = {at: whole[f"key {name}"].fill_null("") for at, name in kept}
    sheet = sheet_of([*names], columns, lambda row: f"line {lines[row]}", options, texts)
    return Success(replace(sheet, aside=tuple(aside)))


def _fields(
    prefix: str, rows: Sequence[dict[str, object]], reached: Callable[[str], bool]
) -> Iterator[tuple[str, list[object], bool]]:
    """Each key's name and cells, and whether it is nested. What a name has reached is opened."""
    for key in dict.fromkeys(chain.from_iterable(rows)):
        name, cells = prefix + key, [row.get(key) for row in rows]
        kinds = set(map(type, cells))
        nested = bool(kinds & {dict, list})
        if nested and reached(name) and kinds <= {dict, list, type(None)}:
            yield from _fields(f"{name}.", list(map(_by_key, cells)), reached)
        else:
            yield name, cells, nested or bool(prefix)


def _by_key(cell: object) -> dict[str, object]:
    """The keys of a list are its positions, from 0."""
    if isinstance(cell, list):
        return {str(at): each for at, each in enumerate(cell)}
    return cell if isinstance(cell, dict) else {}


def _object(line: str) -> dict[str, object]:
    try:
        return row if isinstance(row := _JSON.decode(line), dict) else _BROKEN
    except (ValueError, RecursionError):
        return _BROKEN
