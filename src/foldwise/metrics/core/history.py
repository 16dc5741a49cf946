"""Metrics that need to know what their fold trained on.

Such a metric has a *view*, which adds to each row's truth what that row needs, such as the scale
of its series. From there on it is like any other: its rows can be pooled over the folds, resampled
or split into subgroups, and each still carries what its own fold knew.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from foldwise.columns.column import Column
from foldwise.metrics.core.definition import Definition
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


@dataclass(frozen=True, repr=False)
class WithHistory(Definition):
    """A metric that is handed what its `view` makes of the truth."""

    view: View = field(kw_only=True)


def with_history(metric: Definition, view: View) -> WithHistory:
    """The same metric, for a reader that takes what `view` gives."""
    steps = metric.name, metric.summarise, metric.formula, metric.traits, metric.shape
    return WithHistory(*steps, view=view)


def view_of(metric: object) -> View | None:
    """The view of a metric that has one."""
    return metric.view if isinstance(metric, WithHistory) else None
