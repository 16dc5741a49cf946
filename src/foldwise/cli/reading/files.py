"""Opening a file or standard input, and handing it to the reader of its format."""

from __future__ import annotations

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from itertools import chain, islice
from typing import IO

import polars as pl
from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.delimited import read_delimited
from foldwise.cli.reading.records import blocks
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.reading.typed import read_json_lines, read_parquet
from foldwise.problems import Custom
from foldwise.results import Outcome, ensure


def read_sheet(options: Options, truth: str, wanted: Callable[[str], bool]) -> Outcome[Sheet]:
    """The table, with only its `wanted` columns fetched. `truth` is a column that it must have."""
    return Result.do(
        sheet
        for sheet in _opened(options, lambda stream: _by_format(stream, options, truth, wanted))
        for _ in sheet.position(truth)
        for _ in ensure(len(sheet), Custom(f"{options.source} has no rows under its header."))
    )


def _opened(options: Options, read: Callable[[IO[bytes]], Outcome[Sheet]]) -> Outcome[Sheet]:
    piped = str(options.file) == "-"
    try:
        if not (piped or options.file.is_file() or options.file.is_fifo()):
            reason = "is not a regular file" if options.file.exists() else "does not exist"
            advice = "name a local CSV, TSV, JSON Lines or Parquet file, or - for standard input"
            return Failure(Custom(f"{options.source} {reason}; {advice}."))
        with nullcontext(sys.stdin.buffer) if piped else options.file.open("rb") as opened:
            stream = getattr(opened, "raw", opened)  # polars would move the file under a buffer.
            return read(stream if stream.seekable() else io.BytesIO(stream.read()))
    except UnicodeError:
        others = [name for name in ("cp1252", "utf-16", "shift_jis") if name != options.encoding]
        advice = f"name its encoding, as in --encoding {others[0]} or --encoding {others[1]}"
        return Failure(Custom(f"{options.source} is not text in {options.encoding}; {advice}."))
    except (OSError, EOFError, zlib.error, pl.exceptions.PolarsError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".")
        return Failure(Custom(f"Cannot read {options.source}: {reason}."))


def _by_format(
    stream: IO[bytes], options: Options, truth: str, wanted: Callable[[str], bool]
) -> Outcome[Sheet]:
    if _opening(stream, 2) == b"\x1f\x8b":
        stream = io.BufferedReader(gzip.GzipFile(fileobj=stream))
    suffix = options.file.suffix.lower()
    if suffix in (".parquet", ".pq") or _opening(stream, 5) == b"PAR1\x15":
        return Success(read_parquet(stream, options, wanted))
    # Python's UTF-16 insists on a byte-order mark. Without one, Windows's order is meant.
    unmarked = _opening(stream, 2) not in (codecs.BOM_LE, codecs.BOM_BE)
    encoding = "utf-16-le" if options.encoding == "utf-16" and unmarked else options.encoding
    with io.TextIOWrapper(stream, encoding) as text:
        next(islice(text, options.skip, options.skip), None)  # Passes over that many lines.
        head = next(blocks(text), "").removeprefix("\N{BYTE ORDER MARK}")
        is_json = suffix in (".jsonl", ".ndjson") or re.match(r'\s*(\[\s*)?\{\s*"', head)
        if is_json and options.delimiter is None:
            return read_json_lines(chain([head], blocks(text)), options, wanted)
        return read_delimited(head, text, options, truth, wanted)


def _opening(stream: IO[bytes], size: int) -> bytes:
    opening = stream.read(size)
    stream.seek(-len(opening), io.SEEK_CUR)
    return opening
