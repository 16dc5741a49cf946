"""From a column of text to numbers or labels. What is ambiguous fails, naming its line."""

from __future__ import annotations

import math
import re
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Final, TypeAlias
from unicodedata import normalize

import numpy as np
from returns.result import Failure, Success

from foldwise.cli.options import Options
from foldwise.problems import Custom, Problem, listed, shown
from foldwise.results import Outcome
from foldwise.support.arrays import Floats

Label: TypeAlias = str | int

_GAP_MARKS: Final = ("", "?", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}")
_GAP_WORDS: Final = ("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "\\n")
# Full-width letters and digits, as East Asian keyboards type them, and the typeset minus.
_TO_ASCII: Final = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | {0x2212: ord("-")}
_PLAIN_NUMBER: Final = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?")
_DRESSED_NUMBER: Final = re.compile(
    r"[-+($€£¥￥'=\"\s]*([.,]?\d[\d.,'\u2019_\s]*([eE][+-]?\d+)?|inf|infinity)[-%$€£¥円)\"\s]*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Cells:
    """A named column of trimmed text. `place` says where a row is in the file: "line 12"."""

    name: str
    texts: Sequence[str]
    place: Callable[[int], str]
    options: Options

    @cached_property
    def gaps(self) -> frozenset[str]:
        """The texts in this column that mean a missing value."""
        words = {
            *_GAP_MARKS,
            *_GAP_WORDS,
            *(word.strip().casefold() for word in self.options.missing),
        }
        words -= {word.strip().casefold() for word in self.options.not_missing}
        return frozenset(text for text in set(self.texts) if text.casefold() in words)

    @cached_property
    def counts(self) -> Counter[str]:
        """How often each value occurs, in order of first appearance, without the gaps."""
        return Counter(text for text in self.texts if text not in self.gaps)

    @cached_property
    def mostly_numbers(self) -> bool:
        """Whether most rows, or most distinct values, are numbers, however they are written."""
        counts = [count for text, count in self.counts.items() if _resembles_a_number(text)]
        return 2 * sum(counts) >= self.counts.total() or 2 * len(counts) > len(self.counts)

    @cached_property
    def holds_codes(self) -> bool:
        """Whether, like ticket numbers, a tenth of the rows mix digits with many different words.

        Slips, remarks and units come in few spellings, or have no digits.
        """
        coded = [text for text in self.counts if re.match(r"[^\W\d].*\d", text)]
        words = {re.sub(r"[\W\d]", "", text).casefold() for text in coded}
        rows = sum(self.counts[text] for text in coded)
        return len(words) >= 20 and 10 * rows >= self.counts.total()

    def numbers(self, otherwise: str = "") -> Outcome[Floats]:
        """The numbers, with NaN for a gap. `otherwise` is one more fix to offer for a word."""
        values = dict.fromkeys(self.gaps, math.nan)
        for text in self.counts:
            plain = plain_number(text, self.options)
            if plain is None:
                return Failure(self._not_a_number(text, otherwise))
            values[text] = float(plain)
        return Success(np.array([values[text] for text in self.texts]))

    def about(self, text: str) -> str:
        """The opening of a sentence on the first cell that holds this text."""
        place = self.place(self.texts.index(text)).capitalize()
        return f"{place} has {shown(text) if text else 'nothing'} in column {shown(self.name)}"

    def flag(self, flag: str) -> str:
        """A flag that names this column, as it would be typed."""
        return f"{flag} {shlex.quote(self.name)}"

    def _not_a_number(self, text: str, otherwise: str) -> Problem:
        flaw = "where a plain number was expected"
        return Custom(f"{self.about(text)}, {flaw}; {_fix(text)}{otherwise}.")


def plain_number(text: str, options: Options) -> str | None:
    """The text as Python writes a finite number, if that is what it is."""
    text = _in_ascii(text)
    if options.thousands:
        mark = r"\s" if options.thousands.isspace() else re.escape(options.thousands)
        if grouped := re.match(rf"[+-]?[1-9]\d{{0,2}}({mark}\d{{3}})+(?!\d)", text):
            text = re.sub(mark, "", grouped[0]) + text[grouped.end() :]
    if options.decimal_comma:
        text = "" if "." in text else text.replace(",", ".")
    return text if _PLAIN_NUMBER.fullmatch(text) and math.isfinite(float(text)) else None


def _in_ascii(text: str) -> str:
    return text if text.isascii() else text.translate(_TO_ASCII)


def _resembles_a_number(text: str) -> bool:
    return bool(_DRESSED_NUMBER.fullmatch(_in_ascii(text)))


def _fix(text: str) -> str:
    if not re.fullmatch(r"[-+\u2212]?[\d.,'\u2019\s]*\d([eE][+-]?\d+)?", text):
        if _resembles_a_number(text):
            return "save the column as finite numbers, with no unit or other mark"
        return f"correct it, or pass --missing={shlex.quote(text[:60])} if it means a gap"
    return (
        "say how numbers are written: --decimal-comma for 1,5, --thousands , for 1,500.5, "
        "and both --decimal-comma and --thousands . for 1.500,5"
    )


def label_key(text: str, options: Options) -> str:
    """What the spellings of one label share: 1.0 is 1, and Yes is yes."""
    plain = plain_number(text, options)
    if plain is None:
        spaced = " ".join(normalize("NFC", _in_ascii(text)).split())
        return spaced if options.keep_case else spaced.casefold()
    number = Decimal(plain)  # A float would run long identifiers together.
    return str(int(number)) if number == number.to_integral_value() else repr(float(number))


@dataclass(frozen=True)
class Vocabulary:
    """The label that each text in some columns stands for."""

    labels: dict[str, Label]
    notes: tuple[str, ...]

    def read(self, cells: Cells) -> list[Label]:
        """The labels of a column that has no gaps."""
        return [self.labels[text] for text in cells.texts]


def vocabulary(*columns: Cells) -> Vocabulary:
    """Whole numbers if all labels are; otherwise text, in each label's first spelling."""
    options = columns[0].options
    keys = {text: label_key(text, options) for column in columns for text in column.counts}
    if all(re.fullmatch(r"-?[0-9]{1,18}", key) for key in keys.values()):
        return Vocabulary({text: int(key) for text, key in keys.items()}, ())
    first = {key: text for text, key in reversed(keys.items())}
    merged = [text for text, key in keys.items() if text != first[key]]
    notes = tuple(
        f"In {listed(column.name for column in columns)}, {shown(text)} counts as "
        f"{shown(first[keys[text]])}; --keep-case keeps labels apart that differ only in case."
        for text in merged[:1]
    )
    return Vocabulary({text: first[key] for text, key in keys.items()}, notes)
