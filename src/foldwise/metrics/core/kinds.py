"""For speed: rows that a metric cannot tell apart, so that a resample is a count of each kind.

F1 knows four kinds of row however many rows there are, and AUC two for each distinct score.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from foldwise.metrics.core.tallies import Tally
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Kinds:
    """The kind of each row, numbered below `size`, and the `tally` of so many rows of each kind.

    `scores`, if the metric has it, scores many rows of such counts at once.
    """

    of_row: Indices
    size: int
    tally: Callable[[Indices], Tally]
    scores: Callable[[Indices], Outcome[Floats]] | None = None
