"""For speed: blocks of text in which nothing is odd. `records.py` and `trec.py` read any block."""

from __future__ import annotations

from typing import Final

import numpy as np
import polars as pl

from foldwise.cli.reading.layout import Header
from foldwise.cli.reading.records import INVISIBLE

_ORDINARY: Final = bytes(range(0x21, 0x7F)).replace(b'"', b"")  # No quote, space or accent.
_WIDEST: Final = 2000  # Any wider, the pattern of a row is too large.


def read_regular(text: str, header: Header, fetched: list[int]) -> pl.DataFrame | None:
    """The fetched cells, if each line is a row of the header's width, and is plainly data.

    polars is lenient with ragged rows and stray quotes, so it is given only text that has none.
    """
    width, delimiter, data = len(header.headings), header.delimiter, text.encode()
    bare = _is_bare(data, delimiter, width)
    if not (text and delimiter.isascii() and (bare or _well_formed(text, delimiter, width))):
        return None
    cells = pl.read_csv(
        f"{delimiter.join(map(str, range(width)))}\n".encode() + data,
        separator=delimiter,
        columns=fetched,
        infer_schema=False,
        truncate_ragged_lines=True,
    ).fill_null("")
    cells = cells if bare else cells.select(pl.all().str.strip_chars())
    blank = pl.all_horizontal(pl.all() == "")
    repeated = pl.all_horizontal(pl.col(str(at)) == header.headings[at] for at in fetched)
    return None if cells.select((blank | repeated).any()).item() else cells


def _well_formed(text: str, delimiter: str, width: int) -> bool:
    mark = rf"\x{{{ord(delimiter):x}}}"
    cell = rf'(?:[^"\n{mark}]*|"(?:[^"\n]|"")*")'
    rows = rf"\A(?:{cell}(?:{mark}{cell}){{{width - 1}}}{mark}*\n)+\z"
    if width > _WIDEST or any(map(text.__contains__, INVISIBLE)):
        return False
    return bool(pl.Series([text]).str.contains(rows).item())


def read_spaced(text: str, width: int, fetched: list[int]) -> pl.DataFrame | None:
    """As `trec.split`, if each line is `width` fields of ASCII with single spaces between them."""
    data = text.encode()
    octets = np.frombuffer(data, np.uint8)
    # An empty field or a comment shows as two neighbours that both sort no later than "#".
    is_odd = octets[0] <= ord("#") or np.maximum(octets[:-1], octets[1:]).min() <= ord("#")
    if is_odd or data.startswith(b"x^") or not _is_bare(data, " ", width):  # "x^" opens zlib too.
        return None
    cells = pl.read_csv(data, has_header=False, separator=" ", columns=fetched, infer_schema=False)
    return cells.with_row_index("line")


def _is_bare(data: bytes, delimiter: str, width: int) -> bool:
    """Whether each line is `width` cells of ordinary characters."""
    marks = data.translate(None, _ORDINARY.replace(delimiter.encode(), b""))
    return marks == f"{delimiter * (width - 1)}\n".encode() * marks.count(b"\n")


def narrowed(texts: pl.Series) -> pl.Series:
    """Single digits, as most labels are, in a byte each. They turn back into the same text."""
    if texts.str.len_bytes().max() != 1:
        return texts
    digits = texts.cast(pl.Int8, strict=False)
    return texts if digits.has_nulls() else digits
