"""How a metric reads its columns, which says what they hold and which label is positive."""

from __future__ import annotations

from collections.abc import Sized

from foldwise.metrics.core.column_pair import ColumnPair


def columns_read_by(metric: object) -> ColumnPair[Sized, Sized] | None:
    """The first step of the metric's reader. A plain function has none."""
    step = getattr(getattr(metric, "summarise", None), "read", None)
    while step is not None and not isinstance(step, ColumnPair):
        step = getattr(step, "source", None) or getattr(step, "first", None)
    return step
