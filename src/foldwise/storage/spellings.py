"""The closed lists of what a file can hold besides JSON's own values, arrays and collections.

A file names a tag from these lists, and never a class or a module. The tags and the records'
fields are part of the format: docs/file-format.md lists them, and none may change.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any, Final, get_args
from uuid import UUID

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.item_values import ItemValues
from foldwise.columns.label_scores import LabelScores
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import Labels
from foldwise.columns.logits import LogProbabilities
from foldwise.estimates import Interval
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.traits import Traits
from foldwise.problems import Problem
from foldwise.training.predictors import Choice


@dataclass(frozen=True)
class Spelling:
    """How one type of value is written in JSON, and read back. Any: each row has its own type."""

    kind: type
    write: Callable[[Any], object]
    read: Callable[[Any], object]


ATOMS: Final = {
    "float": Spelling(float, repr, float),  # For NaN and the infinities, which JSON lacks.
    "bytes": Spelling(bytes, bytes.hex, bytes.fromhex),
    "decimal": Spelling(Decimal, str, Decimal),
    "fraction": Spelling(Fraction, lambda f: list(f.as_integer_ratio()), lambda f: Fraction(*f)),
    "uuid": Spelling(UUID, str, UUID),
    "date": Spelling(date, date.isoformat, date.fromisoformat),
    "time": Spelling(time, time.isoformat, time.fromisoformat),
    "datetime": Spelling(datetime, datetime.isoformat, datetime.fromisoformat),
    "timedelta": Spelling(
        timedelta, lambda t: [t.days, t.seconds, t.microseconds], lambda t: timedelta(*t)
    ),
}

COLLECTIONS: Final[dict[str, type]] = {"tuple": tuple, "set": set, "frozenset": frozenset}

RECORDS: Final[dict[str, type]] = {
    kind.__name__: kind
    for kind in (
        *(Labels, ClassScores, Probabilities, LogProbabilities, LabelSets, LabelScores, ItemValues),
        *(Score, Traits, Choice, Interval, *get_args(Problem)),
    )
}
