"""Metrics that need to know what their fold trained on.

Such a metric has a *view*, which adds to each row's truth what that row needs, such as the scale
of its series. From there on it is like any other: its rows can be pooled over the folds, resampled
or split into subgroups, and each still carries what its own fold knew.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from foldwise.columns.column import Column
from foldwise.results import Outcome
from foldwise.support.arrays import Array


@dataclass(frozen=True, eq=False)
class Known:
    """The truth of some rows, with their groups and times if the evaluation has those."""

    y: Column[object]
    groups: Column[object] | None = None
    times: Column[object] | None = None


View: TypeAlias = Callable[[Known, Known], Outcome[Array]]
"""From a fold's training rows and the rows to score, to the truth that the metric is handed."""
