"""What the names of a table's columns say that they hold: a quantile, an end, or a label."""

from __future__ import annotations

import re
from collections.abc import Sequence

_WORD = re.compile(r"\d*\.\d+|\d+|%|[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])")
_COUNTED = re.compile(r"(column|col|field|unnamed|[fvx])[_: ]*\d+", re.IGNORECASE)
_END_AND_LEVEL = re.compile(r"(?:^|[-_ ])(lo|hi)[-_ ](\d\d(?:\.\d+)?)$")
_OF_QUANTILES = {"q", "p", "%", "quantile", "percentile", "pct", "perc"}
_ENDS = {
    **dict.fromkeys(("l", "lo", "low", "lower", "lwr", "lb", "lcl", "min", "left"), -1),
    **dict.fromkeys(("u", "hi", "high", "upper", "upr", "ub", "ucl", "max", "right"), 1),
}


def own_words(names: Sequence[object]) -> list[tuple[str, ...]]:
    """The words of each name in lower case, less those with which they all begin or end."""
    words = [words_of(name) for name in names]
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while all(len(each) > 1 for each in words) and len({each[end] for each in words}) == 1:
            words = [each[rest] for each in words]
    return words


def only_count(names: Sequence[object]) -> bool:
    """Whether these are names such as `column_0`, which a library gives to columns with none."""
    return all(_COUNTED.fullmatch(str(name)) for name in names)


def ends_named(names: Sequence[object]) -> list[int]:
    """For each name, -1 if it says the low end, as `yhat_lower` does, 1 if the high, or else 0."""
    said = ({_ENDS[word] for word in words if word in _ENDS} for words in own_words(names))
    return [sum(ends) for ends in said]


def quantiles_named(names: Sequence[object]) -> list[float | None]:
    """The quantile that each name states, as do 0.1, "q10", "10%", "lo-80" and "median"."""
    words = own_words(names)
    numbers = [next((word for word in reversed(own) if _is_number(word)), "") for own in words]
    counts = sorted(int(number) for number in numbers if number.isdecimal() and len(number) < 9)
    if len(counts) == len(names) and counts in (
        [*range(len(names))],
        [*range(1, len(names) + 1)] if len(names) < 99 else None,
    ):
        return [None] * len(names)  # As in q1, q2 and q3.
    in_percent = any(float(number or 0) > 1 for number in numbers)
    return [_quantile(*each, in_percent) for each in zip(names, numbers, strict=True)]


def _quantile(name: object, number: str, in_percent: bool) -> float | None:
    words = words_of(name)
    if end := _END_AND_LEVEL.search(str(name)):
        return 0.5 + _ENDS[end[1]] * float(end[2]) / 200
    if not number:
        return 0.5 if "median" in words else None
    if "." in number and float(number) <= 1 and not in_percent and "%" not in words:
        return float(number)
    if len(words) > 1 and _OF_QUANTILES.isdisjoint(words):
        return None
    in_thousandths = number.isdecimal() and len(number) == 3 and number != "100"  # As in q975.
    level = float(number) / (1000 if in_thousandths else 100)
    return level if level <= 1 else None


def words_of(name: object) -> tuple[str, ...]:
    """The words and numbers of a name, in lower case, however they are joined."""
    return tuple(word.casefold() for word in _WORD.findall(str(name)))


def _is_number(word: str) -> bool:
    return word[-1].isdecimal()
