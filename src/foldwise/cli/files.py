"""From a local file to rows of text, through DuckDB.

Left to itself, DuckDB's sniffer may take rows for titles or comments, and skip them. So it is
asked only for the delimiter, and every line of the file is then accounted for.
"""

from __future__ import annotations

import glob
import gzip
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeAlias

from returns.result import Failure, Result, Success

from foldwise.cli.extras import installed
from foldwise.cli.options import Options
from foldwise.problems import Custom, Problem, Raised, shown
from foldwise.results import Outcome, attempt, ensure

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Row: TypeAlias = tuple[str | None, ...]
"""A row's cells. In a text file, `None` stands where the row had already ended."""

_SETTINGS: Final = ("autoinstall_known_extensions", "autoload_known_extensions")
_AS_WRITTEN: Final = (
    "header=false, comment='', strict_mode=false, parallel=false, hive_partitioning=false, "
    "encoding=$encoding, compression=$compression"
)
_UNUSED: Final = "\x1f"  # For a delimiter, or a mark of a null, that is never met.
_SPARE_CELLS: Final = 4  # Read past the header's width, so that a row that is too long shows.
_LINE_BREAK: Final = re.compile(r"\r\n|\r|\n")


@dataclass(frozen=True)
class Grid:
    """The rows of a file, with the line on which each starts. Only Parquet comes with `names`."""

    rows: Sequence[Row]
    lines: Sequence[int]
    names: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()


def read_grid(options: Options, column: str) -> Outcome[Grid]:
    """Read a file whose header should name `column`. Only an existing local file reaches DuckDB."""
    name = repr(str(options.file))
    found = attempt(name, lambda: ensure(options.file.is_file(), _no_file(options.file)))
    return Result.do(
        grid
        for _ in found
        for _ in installed("tables", "Reading a file")
        for grid in attempt(name, lambda: _read(options.file.absolute(), options, column))
    ).alt(_in_a_sentence)


def _no_file(path: Path) -> Problem:
    reason = "is not a regular file" if path.exists() else "does not exist"
    return Custom(f"{str(path)!r} {reason}; name a local CSV, TSV or Parquet file.")


def _read(path: Path, options: Options, column: str) -> Outcome[Grid]:
    import duckdb

    pattern = glob.escape(str(path))
    with duckdb.connect(config={**dict.fromkeys(_SETTINGS, False), "temp_directory": ""}) as engine:
        engine.execute("SET enable_progress_bar = false")
        matches = engine.execute("FROM glob(?)", [pattern]).fetchall()
        if [Path(match) for (match,) in matches] != [path]:
            return Failure(Custom(f"DuckDB cannot open {str(path)!r} by that name; rename it."))
        if path.suffix.lower() in (".parquet", ".pq"):
            return Success(_parquet(engine, pattern))
        source = {"path": pattern, "encoding": options.encoding, "compression": _compression(path)}
        return _TextFile(engine, source).grid(options, column)


def _compression(path: Path) -> str:
    if path.suffix.lower() != ".gz":
        return "none"
    with gzip.open(path) as stream:  # DuckDB 1.4 reads half an archive without complaint.
        while stream.read(2**20):
            pass
    return "gzip"


def _parquet(engine: DuckDBPyConnection, pattern: str) -> Grid:
    query = "SELECT COLUMNS(*)::VARCHAR FROM read_parquet(?, hive_partitioning=false)"
    names = tuple(column[0] for column in engine.execute(query, [pattern]).description)
    rows = engine.fetchall()
    return Grid(rows, range(1, len(rows) + 1), names)


@dataclass(frozen=True)
class _TextFile:
    engine: DuckDBPyConnection
    source: dict[str, str]

    def grid(self, options: Options, column: str) -> Outcome[Grid]:
        # As one column whose null is the empty text, the file keeps even its empty lines.
        lines = [row[0] or "" for row in self._rows(_UNUSED, quote="", null="", width=1)]
        if not any(lines[options.skip :]):
            return Success(Grid((), ()))
        top = _likely_header(lines, options.skip, column)
        delimiter = options.delimiter or self._sniff(top)
        width = max(line.count(delimiter) for line in lines[: top + 5]) + 1 + _SPARE_CELLS
        return _numbered(self._rows(delimiter, quote='"', null=_UNUSED, width=width), lines)

    def _sniff(self, skip: int) -> str:
        query = (
            f"SELECT Delimiter FROM sniff_csv($path, {_AS_WRITTEN}, "
            "all_varchar=true, ignore_errors=true, skip=$skip)"
        )
        return str(self.engine.execute(query, {**self.source, "skip": skip}).fetchall()[0][0])

    def _rows(self, delimiter: str, *, quote: str, null: str, width: int) -> list[Row]:
        query = (
            f"FROM read_csv($path, {_AS_WRITTEN}, auto_detect=false, null_padding=$padded, "
            "delim=$delimiter, quote=$quote, escape=$quote, nullstr=$null, columns=$columns)"
        )
        columns = {f"cell{number}": "VARCHAR" for number in range(width)}
        dialect = {"delimiter": delimiter, "quote": quote, "null": null, "columns": columns}
        return self.engine.execute(
            query, {**self.source, **dialect, "padded": width > 1}
        ).fetchall()


def _likely_header(lines: list[str], skip: int, column: str) -> int:
    """Where to start sniffing, since a title above the header misleads the sniffer."""
    name = r"[\s_]*".join(map(re.escape, re.split(r"[\s_]+", column.strip())))
    cell = rf'[ "]*{name}[ "]*'
    beside_another = re.compile(rf"^{cell}[,;|\t]|[,;|\t]{cell}($|[,;|\t])", re.IGNORECASE)
    filled = [number for number in range(skip, len(lines)) if lines[number]][:200]
    return next((number for number in filled if beside_another.search(lines[number])), filled[0])


def _numbered(rows: list[Row], lines: list[str]) -> Outcome[Grid]:
    """Find each row's line. DuckDB passes over empty lines, and a quoted cell may hold several."""
    starts: list[int] = []
    notes: tuple[str, ...] = ()
    at = 0
    for row in rows:
        while at < len(lines) and not lines[at]:
            at += 1
        quoted = at < len(lines) and '"' in lines[at]
        span = 1 + (_breaks(row) - _breaks((lines[at],)) if quoted else 0)
        if span > 1 and "".join(lines[at : at + span]).count('"') % 2:
            return Failure(_unclosed(at + 1))
        if span > 1 and not notes:
            notes = (f"A quoted cell makes one row of lines {at + 1} to {at + span}.",)
        starts.append(at + 1)
        at += span
    if at > len(lines) or any(lines[at:]):
        return Failure(_unclosed(min(at + 1, len(lines))))
    return Success(Grid(rows, starts, notes=notes))


def _breaks(row: Row) -> int:
    return len(_LINE_BREAK.findall(" ".join(filter(None, row))))


def _unclosed(line: int) -> Problem:
    return Custom(f'Line {line} has a quote that is never closed; write a quote in a cell as "".')


def _in_a_sentence(problem: Problem) -> Problem:
    """DuckDB's errors run to a page, with advice on options that the command does not have."""
    if not isinstance(problem, Raised):
        return problem
    if problem.message == "Query interrupted":  # DuckDB's way of passing on Ctrl-C.
        raise KeyboardInterrupt
    if re.search("invalid unicode|not .* encoded", problem.message, re.IGNORECASE):
        advice = "pass --encoding utf-16 or --encoding latin-1, or save it as CSV in UTF-8"
        return Custom(f"{problem.source} is not text in the expected encoding; {advice}.")
    reason = problem.message.partition("\n")[0].rstrip(".")
    return Custom(f"Cannot read {problem.source}: {reason or shown(problem.exception)}.")
