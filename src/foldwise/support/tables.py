"""A table of text, drawn for a terminal or for a notebook."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeAlias

from foldwise.problems import printable as printable

_WIDEST = 100  # A longer cell runs over, and is not paid for in every row.
# These classes stop MathJax from reading the text between two dollar signs as a formula.
_NO_FORMULAS = 'class="tex2jax_ignore mathjax_ignore"'

Columns: TypeAlias = dict[str, list[Any]]  # Any: data frames take columns of any type.
"""What `to_dict` gives, and the `DataFrame` of pandas or polars takes."""


@dataclass(frozen=True)
class Table:
    """Cells under a header. The first column is aligned left and the others right."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...] = ()

    def text(self) -> str:
        grid = [tuple(map(printable, row)) for row in (self.header, *self.rows)]
        widths = [min(max(map(_width, column)), _WIDEST) for column in zip(*grid, strict=True)]
        lines = [_aligned(row, widths) for row in grid]
        return "\n".join([printable(self.title), *lines, *map(printable, self.notes)])

    def html(self) -> str:
        body = "".join(_html_row("td", row) for row in self.rows)
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self.notes)
        return (
            f"<div {_NO_FORMULAS}><table>"
            f"<caption>{html.escape(self.title)}</caption>"
            f"<thead>{_html_row('th', self.header)}</thead><tbody>{body}</tbody>"
            f"</table>{notes}</div>"
        )


class Tabular:
    """A value that prints, and shows in a notebook, as one or more tables."""

    def _tables(self) -> tuple[Table, ...]:
        raise NotImplementedError

    def __str__(self) -> str:
        return "\n\n".join(table.text() for table in self._tables())

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        return "".join(table.html() for table in self._tables())


def paragraph(sentence: str) -> str:
    """A sentence, for a notebook."""
    return f"<p {_NO_FORMULAS}>{html.escape(sentence)}</p>"


def columns_of(records: Sequence[Mapping[str, object]]) -> Columns:
    """Rows as columns, with `None` where a row lacks a key."""
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}


def figure(number: float) -> str:
    """Four decimals, or an exponent where those would hide the number or run on."""
    return f"{number + 0.0:.4f}" if number == 0 or 1e-3 <= abs(number) < 1e9 else f"{number:.3e}"


def amount(count: float) -> str:
    """A count of rows, or a total of weights."""
    return f"{count:.0f}" if count == round(count) and count < 1e15 else f"{count:.6g}"


def label_text(label: object) -> str:
    """A label as a heading."""
    return str(label.name) if isinstance(label, Enum) else str(label)


def _width(text: str) -> int:
    """Columns on a terminal: East Asian characters take two, and combining marks none."""
    wide = sum(unicodedata.east_asian_width(each) in "WF" for each in text)
    return len(text) + wide - sum(bool(unicodedata.combining(each)) for each in text)


def _aligned(row: tuple[str, ...], widths: list[int]) -> str:
    gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
    rest = (gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True))
    return "  ".join([row[0] + gaps[0], *rest]).rstrip()


def _html_row(tag: str, cells: tuple[str, ...]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"
