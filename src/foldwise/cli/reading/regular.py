"""The quick way to read a block of CSV in which nothing is odd. `records.py` is the plain way."""

from __future__ import annotations

import polars as pl

from foldwise.cli.reading.layout import Header
from foldwise.cli.reading.records import INVISIBLE


def read_regular(text: str, header: Header, fetched: list[int]) -> pl.DataFrame | None:
    """The fetched cells, if each line is a row of the header's width, and is plainly data.

    polars is lenient with ragged rows and stray quotes, so it is given only text that has none.
    """
    width, mark = len(header.headings), rf"\x{{{ord(header.delimiter):x}}}"
    cell = rf'(?:[^"\n{mark}]*|"(?:[^"\n]|"")*")'
    rows = rf"\A(?:{cell}(?:{mark}{cell}){{{width - 1}}}{mark}*\n)+\z"
    simple = header.delimiter.isascii() and width <= 2000  # Any wider, the pattern is too large.
    if not simple or any(map(text.__contains__, INVISIBLE)):
        return None
    if not pl.Series([text]).str.contains(rows).item():
        return None
    cells = pl.read_csv(
        f"{header.delimiter.join(map(str, range(width)))}\n{text}".encode(),
        separator=header.delimiter,
        columns=fetched,
        infer_schema=False,
        truncate_ragged_lines=True,
    ).fill_null("")
    if not text.isascii() or any(map(text.__contains__, " \t\v\f")):
        cells = cells.select(pl.all().str.strip_chars())
    blank = pl.all_horizontal(pl.all() == "")
    repeated = pl.all_horizontal(pl.col(str(at)) == header.headings[at] for at in fetched)
    return None if cells.select((blank | repeated).any()).item() else cells


def narrowed(texts: pl.Series) -> pl.Series:
    """Single digits, as most labels are, in a byte each. They turn back into the same text."""
    if texts.str.len_bytes().max() != 1:
        return texts
    digits = texts.cast(pl.Int8, strict=False)
    return texts if digits.has_nulls() else digits
