"""Whether a column holds classes or amounts, where nobody has said."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from typing import Final

from foldwise.columns.labels import as_whole_number, kind_of

MOST_CODES: Final = 10


def are_classes(distinct: Sequence[object], rows: int) -> bool:
    """All but numbers are. So are up to ten whole numbers, if they are small or repeated."""
    if isinstance(distinct[0], Enum) or kind_of(distinct[0]) != "a number":
        return True
    codes = [it for it in map(as_whole_number, distinct[:MOST_CODES]) if it is not None]
    if len(codes) < len(distinct):
        return False
    return rows >= 2 * len(codes) or (min(codes) >= -1 and max(codes) <= len(codes))
