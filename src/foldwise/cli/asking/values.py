"""From the text after a flag to its value. argparse puts the flag's name before each refusal."""

from __future__ import annotations

import codecs
import math
from argparse import ArgumentTypeError
from collections.abc import Callable

from foldwise.cli.asking.options import MODELS
from foldwise.cli.asking.rules import Requirement, read_requirement
from foldwise.problems import shown


def whole(least: int, most: int | None = None) -> Callable[[str], int]:
    wanted = f"of at least {least}" if most is None else f"from {least} to {most}"

    def read(text: str) -> int:
        if text.isdecimal() and least <= int(text) <= (most or int(text)):
            return int(text)
        raise _refusal(f"a whole number {wanted}", text)

    return read


def number(text: str) -> float:
    """A whole number stays whole, so that a large one is not rounded."""
    try:
        if math.isfinite(float(text)):
            return int(text) if text.lstrip("-").isdecimal() else float(text)
    except ValueError:
        pass
    raise _refusal("a number such as 0.5", text)


def margin(text: str) -> float:
    if number(text) >= 0:
        return number(text)
    raise _refusal("0 or more", text)


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def models(text: str) -> list[str]:
    if set(names(text.lower())) <= set(MODELS):
        return names(text.lower())
    raise _refusal(f"one of {', '.join(MODELS)}", text)


def requirement(text: str) -> Requirement:
    if found := read_requirement(text):
        return found
    raise _refusal('like "recall>=0.8" or "recall.low>=0.6", in quotes', text)


def character(text: str) -> str:
    mark = {"tab": "\t", "\\t": "\t", "space": " "}.get(text, text)
    if len(mark) == 1 and not mark.isalnum() and mark not in '"\r\n':
        return mark
    raise _refusal("one mark, 'tab' or 'space'", text)


def encoding(text: str) -> str:
    try:
        "".encode(text)  # Refuses the codecs that are not for text, such as base64.
    except (LookupError, ValueError):
        raise _refusal("an encoding such as utf-8, cp1252 or utf-16", text) from None
    return codecs.lookup(text).name


def _refusal(wanted: str, text: str) -> ArgumentTypeError:
    return ArgumentTypeError(f"must be {wanted}, not {shown(text)}")
