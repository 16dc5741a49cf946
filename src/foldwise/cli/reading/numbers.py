"""Numbers and gaps as people write them, read a whole column at a time."""

from __future__ import annotations

from typing import Final

import polars as pl

from foldwise.cli.asking.options import Options
from foldwise.support.arrays import EXACT_INTEGERS

_GAP_MARKS: Final = ("?", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}")
_GAP_WORDS: Final = ("na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "nil", "\\n")
GAP_SPELLINGS: Final = frozenset((*_GAP_MARKS, *_GAP_WORDS))
# Full-width letters, as East Asian keyboards type them, other scripts' digits and the minus sign.
TO_ASCII: Final = {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)} | {"\u2212": "-"}
TO_ASCII.update({each: str(int(each)) for each in map(chr, range(128, 0x2000)) if each.isdecimal()})
_DRESSED_NUMBER: Final = (
    r"(?i)^[-+($€£¥￥'=\x22\s]*([.,]?\d[\d.,'\u2019_\s]*(e[+-]?\d+)?|inf|infinity)"
    r"[-%$€£¥円)\x22\s]*$"
)


def plainly(texts: pl.Series, options: Options) -> pl.Series:
    """The texts with any number among them spelled as Python spells it."""
    texts = in_ascii(texts)
    if options.thousands:
        mark = r"\s" if options.thousands.isspace() else rf"\x{{{ord(options.thousands):x}}}"
        grouped = rf"^[+-]?[1-9]\d{{0,2}}({mark}\d{{3}})+([^\d{mark}][^{mark}]*)?$"
        texts = texts.str.replace_all(mark, "").zip_with(texts.str.contains(grouped), texts)
    return texts.str.replace_many([".", ","], ["?", "."]) if options.decimal_comma else texts


def numbers_in(values: pl.Series, options: Options) -> pl.Series:
    """Each cell's finite number, or null. Whole numbers that a float would round stay whole."""
    if values.dtype.is_temporal():
        return values.clear(len(values)).to_physical()
    if values.dtype.is_numeric():
        return values if values.is_finite().all() else values.set(~values.is_finite(), None)
    texts = plainly(values.cast(pl.String), options)
    numbers = numbers_in(texts.cast(pl.Float64, strict=False), options)
    if not numbers.is_between(-EXACT_INTEGERS, EXACT_INTEGERS, "none").all():
        whole = texts.cast(pl.Int64, strict=False)
        return whole if whole.null_count() == numbers.null_count() else numbers
    return numbers


def resemble_numbers(texts: pl.Series) -> pl.Series:
    """Which texts are numbers, if only with a unit, a currency or marks between their digits."""
    return in_ascii(texts).str.contains(_DRESSED_NUMBER)


def gaps_in(values: pl.Series, options: Options) -> pl.Series:
    """Which cells mean a missing value. `--missing -999` holds for -999.0 too."""
    words = {"", *GAP_SPELLINGS, *(word.strip().lower() for word in options.missing)}
    words -= {word.strip().lower() for word in options.not_missing}
    if values.dtype.is_temporal():
        days = pl.Series(options.missing, dtype=pl.String).str.to_date("%F", strict=False)
        if values.dtype == pl.Time or not days.count():
            return values.is_null()
        return values.dt.date().is_in(days.to_list()).fill_null(True)
    if values.dtype.is_numeric():
        marks = pl.Series(sorted(words)).cast(values.dtype, strict=False).drop_nulls()
        return values.is_null() | values.is_nan() | values.is_in(marks.to_list())
    forms = (pl.escape_regex(word) + r"(\.0+)?" * word.lstrip("-").isdecimal() for word in words)
    return values.cast(pl.String).str.contains(f"(?i)^({'|'.join(forms)})$").fill_null(True)


def is_ascii(texts: pl.Series) -> bool:
    return (texts.str.len_bytes() == texts.str.len_chars()).all()


def in_ascii(texts: pl.Series) -> pl.Series:
    return texts if is_ascii(texts) else texts.str.replace_many([*TO_ASCII], [*TO_ASCII.values()])
