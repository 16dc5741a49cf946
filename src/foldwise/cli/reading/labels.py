"""Which texts are spellings of one label. Each distinct text is judged once."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Final
from unicodedata import normalize

import polars as pl
from returns.result import Failure, Success

from foldwise.cli.asking.options import Options
from foldwise.cli.reading.cells import Cells
from foldwise.cli.reading.numbers import TO_ASCII, in_ascii, is_ascii, numbers_in, plainly
from foldwise.cli.task import Label
from foldwise.columns.labels import Labels
from foldwise.problems import Custom, listed, shown
from foldwise.results import OK, Outcome
from foldwise.support.arrays import EXACT_INTEGERS

_NARROWED: Final = str.maketrans(TO_ASCII)
_FULL_STOP: Final = re.compile(r"(?<=[^\W\d]{3})\.$")
_AS_PROGRAMS_WRITE: Final = r"[+-]?(0|[1-9]\d*)(\.0*|\.\d*[1-9]|(\.\d+)?[eE][+-]\d+)?"
"""1, 1.0 and 1.00e+00 are one number. 01, 1.10 and 1E2 may be codes that only look like one."""


@dataclass(frozen=True)
class Vocabulary:
    """The label that each text in some columns stands for."""

    labels: dict[str, Label]
    notes: tuple[str, ...]

    def sizes(self, cells: Cells) -> Counter[Label]:
        """How many rows of a column have each label, in order of first appearance."""
        sizes = Counter[Label]()
        for text, rows in cells.counts.items():
            sizes[self.labels[text]] += rows
        return sizes

    def read(self, cells: Cells) -> Labels[Label]:
        """The labels of a column. A gap has the key -1."""
        names = tuple(self.sizes(cells))
        codes = {label: code for code, label in enumerate(names)}
        return Labels(cells.coded({text: codes[self.labels[text]] for text in cells.counts}), names)


def label_keys(texts: Iterable[str], options: Options) -> dict[str, str]:
    """What the spellings of one label share: 1.0 is 1, and Yes is yes."""
    column = pl.Series(list(texts), dtype=pl.String)
    forms = zip(column, plainly(column, options), numbers_in(column, options), strict=True)
    return {
        text: _word_key(text, options) if number is None else _number_key(plain, number)
        for text, plain, number in forms
    }


def _word_key(text: str, options: Options) -> str:
    spaced = " ".join(normalize("NFC", text.translate(_NARROWED)).split())
    return spaced if options.keep_case else _FULL_STOP.sub("", spaced).casefold()


def _number_key(plain: str, number: float) -> str:
    # A float would run long identifiers together, and a Decimal cannot hold every exponent.
    exact = Decimal(plain if abs(number) >= EXACT_INTEGERS else number)
    return str(int(exact)) if exact == exact.to_integral_value() else repr(number)


def id_keys(texts: pl.Series, cells: Cells) -> pl.Series:
    """Each spelling is its own id. Only in a column of whole numbers is 1.0 the same as 1."""
    if texts.str.contains(r"^-?(0|[1-9][0-9]{0,17})(\.0+)?$").all() and not cells.is_text:
        return texts.str.replace(r"\.0+$", "").cast(pl.Int64)
    return texts if is_ascii(texts) else texts.str.normalize("NFC")


def identifiers(cells: Cells) -> Vocabulary:
    """The `id_keys`, with a note on any that are nearly the same."""
    texts = cells.distinct["text"]
    if (names := id_keys(texts, cells)).dtype == pl.Int64:
        return Vocabulary(dict(zip(texts, names, strict=True)), ())
    distinct = names.unique(maintain_order=True)
    likeness = in_ascii(distinct).str.to_lowercase().str.replace_all(r"^0+|\.0*$", "")
    twins = likeness.filter(likeness.is_duplicated() & (not cells.declared)).head(1)
    notes = (
        f"In {shown(cells.name)}, {listed(distinct.filter(likeness == each), most=4)} are kept "
        "apart; spell them alike if they are the same."
        for each in twins
    )
    return Vocabulary(dict(zip(texts, names, strict=True)), tuple(notes))


def categories(cells: Cells) -> Vocabulary:
    """As `identifiers`, but the spellings of a plain word, such as North and NORTH, are one."""
    words = [text for text in cells.counts if _plain_words(text)]
    merged = _by_first_spelling({text: _word_key(text, cells.options) for text in words}, [cells])
    if not merged.notes:
        return identifiers(cells)
    return Vocabulary(identifiers(cells).labels | merged.labels, merged.notes)


def case_is_settled(cells: Cells, words: Vocabulary) -> Outcome[None]:
    """Yes and YES are one word. In one column, a and A, or aB3 and Ab3, may well be two codes."""
    first: dict[Label, str] = {}
    for text in cells.counts:
        twin = first.setdefault(words.labels[text], text)
        if twin != text and twin.lower() == text.lower() and not _plain_words(twin, text):
            fact = f"In {shown(cells.name)}, {shown(twin)} and {shown(text)} differ only in case"
            advice = "spell them alike if they are one label, or pass --keep-case if they are two"
            return Failure(Custom(f"{fact}; {advice}."))
    return OK


def _plain_words(*texts: str) -> bool:
    return all(
        text.lower() in ("y", "n", "no", "ok")
        or (
            len(text) > 2
            and not any(map(str.isdigit, text))
            and text in (text.lower(), text.upper(), text.title(), text.capitalize())
        )
        for text in texts
    )


def vocabulary(*columns: Cells) -> Outcome[Vocabulary]:
    """Whole numbers if all labels are; otherwise text, in each label's first spelling."""
    texts = dict.fromkeys(text for column in columns for text in column.counts)
    keys, notes = label_keys(texts, columns[0].options), list[str]()
    for twins, coded in _twin_numbers(keys, columns[0].options):
        both = next((each for each in columns if sum(t in each.counts for t in twins) > 1), None)
        advice = f"pass {(both or columns[0]).flag('--text')} if they are different codes"
        fact = f"{listed(twins, most=4)} are spellings of one number"
        if any(column.declared or column.stored_as_text for column in columns):
            keys |= {text: f" {text}" for text in twins if coded or both}
        elif coded and both:
            return Failure(Custom(f"In {shown(both.name)}, {fact}; spell them alike, or {advice}."))
        elif coded:
            notes.append(f"{fact}, and count as one label; {advice}.")
    if all(re.fullmatch(r"-?[0-9]{1,18}", key) for key in keys.values()):
        return Success(Vocabulary({text: int(key) for text, key in keys.items()}, (*notes[:1],)))
    words = _by_first_spelling(keys, columns)
    return Success(Vocabulary(words.labels, (*notes, *words.notes)[:1]))


def _by_first_spelling(keys: dict[str, str], columns: Sequence[Cells]) -> Vocabulary:
    first = {key: text for text, key in reversed(keys.items())}
    notes = (
        f"In {listed(column.name for column in columns)}, {shown(text)} counts as "
        f"{shown(first[keys[text]])}; --keep-case keeps labels apart that differ only in case."
        for text in [text for text, key in keys.items() if text != first[key]][:1]
    )
    return Vocabulary({text: first[key] for text, key in keys.items()}, tuple(notes))


def _twin_numbers(keys: dict[str, str], options: Options) -> list[tuple[Sequence[str], bool]]:
    """Each set of texts that spell one number, and whether any of them looks like a code."""
    texts = pl.Series(list(keys), dtype=pl.String)
    usual = plainly(texts, options).str.contains(f"^{_AS_PROGRAMS_WRITE}$")
    table = pl.DataFrame({"text": texts, "key": list(keys.values()), "usual": usual})
    numbers = table.filter(numbers_in(texts, options).is_not_null(), pl.len().over("key") > 1)
    twins = numbers.group_by("key", maintain_order=True).agg("text", ~pl.col("usual").all())
    return twins.drop("key").rows()
