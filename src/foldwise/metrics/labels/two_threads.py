"""For speed: count each half of many label sets on a thread of its own."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Final

from foldwise.columns.label_sets import LabelSets
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.tallies import S
from foldwise.metrics.labels.readers import SetRows

_WORTH_A_THREAD: Final = 100_000


def on_two_threads(count: Callable[[SetRows], S], rows: SetRows) -> S:
    """The same tally as `count` gives, since tallies merge. SciPy lets go of the GIL."""
    if len(rows) < _WORTH_A_THREAD:
        return count(rows)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(count, _between(rows, 0, len(rows) // 2))
        second = count(_between(rows, len(rows) // 2, len(rows)))
        return first.result() + second


def _between(rows: SetRows, start: int, end: int) -> SetRows:
    def cut(column: LabelSets[object]) -> LabelSets[object]:
        starts = column.starts[start : end + 1]
        members = replace(column.members, keys=column.members.keys[starts[0] : starts[-1]])
        return LabelSets(starts - starts[0], members, column.declared)

    weights = None if rows.weights is None else rows.weights[start:end]
    return Sample(cut(rows.actual), cut(rows.predicted), weights)
