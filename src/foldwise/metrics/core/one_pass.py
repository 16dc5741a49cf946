"""For speed: sum the errors without first searching the columns for NaN and infinity.

This is for a tally that any such number is sure to spoil. A finite tally then proves the input
finite, and only otherwise are the columns read with care, to find the row at fault.
"""

from __future__ import annotations

import math
from dataclasses import is_dataclass, replace

from foldwise.columns.numbers import read_numbers_on_trust
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.readers import NUMBERS

NUMBERS_IN_ONE_PASS = replace(
    NUMBERS, on_trust=ColumnPair(read_numbers_on_trust, read_numbers_on_trust)
)


def is_finite(tally: object) -> bool:
    """Whether a record of numbers, or of such records, holds no NaN or infinity."""
    if is_dataclass(tally):
        return all(map(is_finite, vars(tally).values()))
    return isinstance(tally, int | float) and math.isfinite(tally)
