"""Columns that may say which rows belong together, or when each row happened.

The numbers alone cannot tell a patient from a strong category, or a time from a measurement, so
the column's name and the way that its values fall count too.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from enum import IntEnum

import numpy as np

from foldwise.columns.headings import words_of
from foldwise.reports.audit.features import Feature
from foldwise.reports.audit.identifiers import are_whole
from foldwise.support.arrays import Indices


def _any_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_INDIVIDUALS = _any_of(
    "patient subject subj participant person individual respondent user customer client account "
    "member student employee speaker author writer player driver donor animal household family "
    "device machine session"
)
_IDS = _any_of("id uid uuid guid pid key hash mrn serial")
_NUMBERING = _any_of("no nr num number code name ref idx index")
_CATEGORIES = _any_of(
    "category cat type kind class genre brand make model variety species breed product item job "
    "occupation industry sector department city town state country county region district "
    "neighborhood neighbourhood zone zip zipcode postcode postal store shop age"
)
_STEPS = _any_of("t ts ds date datetime timestamp day week period step timestep tick epoch")
_ALSO_AMOUNTS = _any_of("time year quarter month hour minute second seconds")
_OF_TIMES = _NUMBERING | _any_of("id unix utc stamp s ms")
_NOT_WHEN_SEEN = _any_of("birth born dob birthday birthdate built")
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T][\d:.]+(Z|[+-][\d:]+)?)?)?")
_FEWEST_INDIVIDUALS, FEWEST_GROUPS, _FEWEST_TIMES, _DAYS_OF_A_MONTH = 6, 20, 12, 31


class Likeness(IntEnum):
    """How much a column looks like an identifier of groups, or like a time."""

    NONE = 0
    FAINT = 1
    LIKELY = 2
    NAMED = 3


def like_groups(column: Feature) -> Likeness:
    """An identifier has many values with a few rows each, and a category few with many."""
    values, rows, words = column.values, len(column.codes), _words(column)
    if len(values) < _FEWEST_INDIVIDUALS or values.dtype.kind in "Mm" or _is_iso(column):
        return Likeness.NONE
    sizes = np.bincount(column.codes)[: len(values)]
    if sizes[sizes > 1].sum() < rows / 2 or sizes.max() > rows / 2:
        return Likeness.NONE
    if words & _INDIVIDUALS and (words <= _INDIVIDUALS | _NUMBERING or words & _IDS):
        return Likeness.NONE if words & _CATEGORIES else Likeness.NAMED
    if len(values) < FEWEST_GROUPS / 2 or (column.ordered and not are_whole(values)):
        return Likeness.NONE
    if words & (_CATEGORIES | _STEPS | _ALSO_AMOUNTS) or len(values) < FEWEST_GROUPS:
        return Likeness.FAINT
    if words & _IDS:
        return Likeness.NAMED
    return Likeness.LIKELY if len(values) ** 2 >= rows else Likeness.FAINT


def like_times(column: Feature) -> Likeness:
    """Dates are times, and so are numbers under a time's name, unless they fall as amounts do."""
    values, words = column.values, _words(column)
    if len(values) < _FEWEST_TIMES or column.known.mean() < 0.9 or words & _NOT_WHEN_SEEN:
        return Likeness.NONE
    if values.dtype.kind == "M" or _is_iso(column):
        return Likeness.NAMED
    if values.dtype.kind not in "iuf":
        return Likeness.NONE
    named = words & (_STEPS | _ALSO_AMOUNTS)
    if (named or "at" in words) and _spell_dates(float(values[0]), float(values[-1])):
        return Likeness.NAMED
    if not named or not (words - named <= _OF_TIMES or words & {"date", "timestamp"}):
        return Likeness.NONE
    sizes = np.bincount(column.codes)[: len(values)]
    as_a_panel = are_whole(values) and np.mean(sizes == np.median(sizes)) > 0.8
    in_order = bool((column.codes[1:] >= column.codes[:-1]).all())
    if len(values) <= _DAYS_OF_A_MONTH:  # They may go round, as hours and months do.
        return Likeness.FAINT if in_order or "year" in words else Likeness.NONE
    return Likeness.LIKELY if words & _STEPS or as_a_panel or in_order else Likeness.NONE


def groups_in(column: Feature) -> Indices:
    """A number for each row's group. A row with a gap stands alone."""
    alone = len(column.values) + np.cumsum(~column.known) - 1
    return np.where(column.known, column.codes, alone).astype(np.intp)


def as_times(column: Feature) -> Feature:
    """The column with its values in order. Dates as ISO 8601 writes them sort as text does."""
    if column.ordered:
        return column
    ranks = np.append(np.argsort(np.argsort(column.values)), len(column.values))
    return Feature(column.name, ranks[column.codes], np.arange(len(column.values)))


def _words(column: Feature) -> frozenset[str]:
    words = words_of(column.name)
    glued: Collection[str] = [
        it[:-2] for it in words if it.endswith("id") and it[:-2] in _INDIVIDUALS
    ]
    return frozenset([*words, *glued, "id"] if glued else words)


def _is_iso(column: Feature) -> bool:
    return not column.ordered and all(
        isinstance(value, str) and _ISO_DATE.fullmatch(value) for value in column.values
    )


def _spell_dates(first: float, last: float) -> bool:
    """As 202401 and 20240131 do, and seconds or finer units since 1970."""
    ranges = [(1900e2, 2100e2), (1900e4, 2100e4), *((3e8 * 1e3**n, 4e9 * 1e3**n) for n in range(4))]
    return any(low <= first and last <= high for low, high in ranges)
