"""Delimited text as rows of cells, one row at a time. This is what a CSV file means."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Iterator
from typing import IO, Final, NamedTuple

BLOCK: Final = 2**20
"""About how many characters are in memory at a time."""

INVISIBLE: Final = "\N{ZERO WIDTH NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\x00\x1a\x1c\x1d\x1e\x1f"
PADDING: Final = "".join(filter(str.isspace, map(chr, range(0x3001)))) + INVISIBLE


class Record(NamedTuple):
    """A row's trimmed cells, and its first and last line, since a quoted cell may hold several."""

    cells: list[str]
    line: int
    last_line: int
    unclosed: bool

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def blocks(text: IO[str], scale: int = 1) -> Iterator[str]:
    """Some whole lines at a time: about `scale` times `BLOCK` characters."""
    while block := text.read(scale * BLOCK) + text.readline():
        yield block if block.endswith("\n") else f"{block}\n"


def records(lines: Iterable[str], delimiter: str, first: int = 1) -> Iterator[Record]:
    """The rows of lines that are numbered from `first`. No line is drawn before it is needed."""
    taken: list[str] = []

    def noted(line: str) -> str:
        taken.append(line)
        return line

    csv.field_size_limit(2**31 - 1)
    padded = delimiter != " "
    for row in csv.reader(map(noted, lines), delimiter=delimiter, skipinitialspace=padded):
        broken = len(taken) > 1 or (bool(row) and row[-1].endswith("\n"))
        unclosed = broken and "".join(taken).count('"') % 2 == 1
        yield Record([cell.strip(PADDING) for cell in row], first, first + len(taken) - 1, unclosed)
        first += len(taken)
        taken.clear()


def never_closed(row: Record) -> str:
    """What to say of a row that is `unclosed`."""
    return f'Line {row.line} has a quote that is never closed; write a quote in a cell as "".'
