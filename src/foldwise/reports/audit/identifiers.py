"""Features that name a row and measure nothing."""

from __future__ import annotations

import re

import numpy as np

from foldwise.problems import shown
from foldwise.reports.audit.features import Feature
from foldwise.reports.audit.findings import Finding, FindingKind
from foldwise.support.arrays import Array

_LEAST_ROWS = 20
_NEARLY_ALL = 0.9
_MOST_WORDS = 5
_NAMED_AS_ONE = re.compile(r"(?i:(^|[\W_])(id|key|idx)$|^id_|^index$)|[a-z](Id|ID)$")
_DATE_OR_AMOUNT = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}([ T].*)?|\W?[\d,]*[.,]\d+\W?")


def identifier(feature: Feature) -> list[Finding]:
    """A finding if the feature is a row number or an identifier.

    Values that all differ are not enough, as those of any fine measurement do.
    """
    values, rows = feature.values, len(feature.codes)
    if len(values) < max(_LEAST_ROWS, rows / 2):
        return []
    unique = len(values) >= _NEARLY_ALL * rows
    if are_whole(values):
        named = unique and _NAMED_AS_ONE.search(str(feature.name))
        found = bool(named) or _handed_out(values, int(feature.known.sum()) - len(values))
    else:
        found = unique and all(map(_is_a_code, values[:: len(values) // 100 + 1]))
    sentence = (
        f"The column {shown(feature.name)} looks like a row number or an identifier "
        f"({len(values):,} values in {rows:,} rows). It can teach a model only how the file was "
        "put together, so drop it from the features."
    )
    return [Finding(FindingKind.IDENTIFIER, sentence, feature.name)] if found else []


def are_whole(values: Array) -> bool:
    """Whether these are whole numbers, of any dtype."""
    if values.dtype.kind != "f":
        return values.dtype.kind in "iu"
    return bool((np.abs(values) < np.float64(2**63)).all() and (np.trunc(values) == values).all())


def _handed_out(values: Array, repeats: int) -> bool:
    """Whether the numbers lie so close that, had they been measured, far more would repeat."""
    from scipy.special import pdtr

    steps = np.diff(values.astype(np.int64)).view(np.uint64)
    middle = steps[len(steps) // 4 : -len(steps) // 4]
    expected = len(values) / 2 / (middle.mean() / np.gcd.reduce(steps))
    return bool(repeats <= expected / 2 and pdtr(repeats, expected) < 1e-4)


def _is_a_code(value: object) -> bool:
    """Short text, or a UUID. Prose is a feature, and so is a date or an amount left as text."""
    if not isinstance(value, str):
        return type(value).__name__ == "UUID"
    return len(value.split()) <= _MOST_WORDS and not _DATE_OR_AMOUNT.fullmatch(value)
