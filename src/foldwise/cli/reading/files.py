"""Opening a file or standard input, and handing it to the reader of its format."""

from __future__ import annotations

import codecs
import io
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from itertools import chain, islice
from typing import IO, Final, TypeVar

from returns.result import Failure, Result, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.columnar import ENGINE_ERRORS, read_feather, read_parquet
from foldwise.cli.reading.delimited import read_delimited
from foldwise.cli.reading.json_lines import read_json_lines
from foldwise.cli.reading.records import blocks
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.reading.workbooks import as_csv
from foldwise.problems import Custom
from foldwise.results import Outcome, ensure

A = TypeVar("A")

_FORMATS: Final = "CSV, TSV, JSON Lines, Parquet, Feather or Excel"
_GLANCE: Final = 2**16
# How each kind of file opens. The compressions go by the names of Python's modules for them.
_COMPRESSIONS: Final = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh\d(1AY&SY|\x17rE)", "lzma": rb"\xfd7zXZ"}
_FOREIGN: Final = {
    "a 7-Zip or RAR archive": rb"7z\xbc\xaf|Rar!\x1a",
    "a tar archive": rb"(?s).{257}ustar[ \0]+\0",
    "compressed with Zstandard": rb"\x28\xb5\x2f\xfd",
    "an ARFF file": rb"(?i)(\xef\xbb\xbf)?(\s|%.*\n)*@relation\s",
    "an Arrow stream, or Feather of version 1": rb"\xff{4}|FEA1\0",
    "an SQLite database": rb"SQLite format 3\0",
    "a pickle": rb"\x80[\x02-\x05]",
    "a NumPy array": rb"\x93NUMPY",
    "an HDF5 file": rb"\x89HDF",
    "an R data file": rb"(RDX\d\n)?X\n\0\0",
    "a Stata or SPSS file": rb"<stata_dta>|\$FL[23]@",
    "a SAS file": rb"\0{12}\xc2\xea\x81|HEADER RECORD\*{7}",
    "an Avro or ORC file": rb"Obj\x01|ORC[\0-\x08\x0b-\x1f]",
    "a PDF file": rb"%PDF-",
    "an HTML or XML file": rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)\b",
}
_WORKBOOK: Final = rb"PK\x03\x04|\xd0\xcf\x11\xe0"


def read_sheet(options: Options, truth: str, wanted: Callable[[str], bool]) -> Outcome[Sheet]:
    """The table, with only its `wanted` columns fetched. It must have those that `truth` lists."""
    return Result.do(
        sheet
        for sheet in opened(options, lambda stream: _by_format(stream, options, truth, wanted))
        for _ in ensure(sheet.names, Custom(f"{options.source} is empty."))
        for _ in sheet.positions([truth])
        for _ in ensure(len(sheet), Custom(f"{options.source} has no rows under its header."))
    )


def opened(options: Options, reader: Callable[[IO[bytes]], Outcome[A]]) -> Outcome[A]:
    """What the reader makes of the file's bytes, once they are unpacked."""

    def read(stream: IO[bytes]) -> Outcome[A]:
        if packing := _kind_of(stream, _COMPRESSIONS):
            stream = import_module(packing).open(stream)  # Some builds of Python lack bz2 or lzma.
        if foreign := _kind_of(stream, _FOREIGN):
            return Failure(Custom(f"{options.source} is {foreign}; save the table as {_FORMATS}."))
        return reader(stream)

    try:
        # A pipe is read whole. Asking whether it can seek is no use, as on Windows it says yes.
        if str(options.file) == "-":
            return read(io.BytesIO(sys.stdin.buffer.read()))
        if options.file.is_fifo():
            return read(io.BytesIO(options.file.read_bytes()))
        if not options.file.is_file():
            reason = "is not a regular file" if options.file.exists() else "does not exist"
            advice = f"name a local {_FORMATS} file, or - for standard input"
            return Failure(Custom(f"{options.source} {reason}; {advice}."))
        with options.file.open("rb", buffering=0) as stream:  # polars moves it under any buffer.
            return read(stream)
    except UnicodeError:
        others = [name for name in ("cp1252", "utf-16", "shift_jis") if name != options.encoding]
        advice = f"name its encoding, as in --encoding {others[0]} or --encoding {others[1]}"
        return Failure(Custom(f"{options.source} is not text in {options.encoding}; {advice}."))
    except (Exception, *ENGINE_ERRORS) as error:  # Each decompressor has errors of its own.
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0].rstrip(".")
        return Failure(Custom(f"Cannot read {options.source}: {reason}."))


def _by_format(
    stream: IO[bytes], options: Options, truth: str, wanted: Callable[[str], bool]
) -> Outcome[Sheet]:
    if _kind_of(stream, {"workbook": _WORKBOOK}):
        return as_csv(stream, options, truth).bind(lambda made: _from_text(*made, truth, wanted))
    idle = (f"{options.source} is no workbook, so it has no --sheet.",) * bool(options.sheet)
    columnar = _kind_of(stream, {read_parquet: rb"PAR1\x15", read_feather: rb"ARROW1\0"})
    read = columnar or (
        read_parquet if options.file.suffix.lower() in (".parquet", ".pq") else None
    )
    if read and not isinstance(stream, io.FileIO):  # polars would read what is under a packing.
        stream = io.BytesIO(stream.read())
    made = (
        Success(read(stream, options, wanted))
        if read
        else _from_text(stream, options, truth, wanted)
    )
    return made.map(lambda sheet: replace(sheet, notes=(*sheet.notes, *idle)))


def _from_text(
    stream: IO[bytes], options: Options, truth: str, wanted: Callable[[str], bool]
) -> Outcome[Sheet]:
    with decoded(stream, options) as text:
        head = next(blocks(text), "").removeprefix("\N{BYTE ORDER MARK}")
        named = options.file.suffix.lower() in (".jsonl", ".ndjson")
        if options.delimiter is None and (named or re.match(r'\s*(\[\s*)?\{\s*"', head)):
            return read_json_lines(chain([head], blocks(text)), options, wanted)
        return read_delimited(head, text, options, truth, wanted)


def decoded(stream: IO[bytes], options: Options) -> IO[str]:
    """The text in --encoding, less the lines of --skip."""
    # Python's UTF-16 insists on a byte-order mark. Without one, Windows's order is meant.
    unmarked = not _kind_of(stream, {"LE": codecs.BOM_LE, "BE": codecs.BOM_BE})
    encoding = "utf-16-le" if options.encoding == "utf-16" and unmarked else options.encoding
    text = io.TextIOWrapper(stream, encoding)
    next(islice(text, options.skip, options.skip), None)
    return text


def _kind_of(stream: IO[bytes], openings: Mapping[A, bytes]) -> A | None:
    opening = stream.read(_GLANCE)
    stream.seek(0)
    return next((kind for kind, pattern in openings.items() if re.match(pattern, opening)), None)
