"""How a cheap judge's marks stand against the true marks that a few items have."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from foldwise.evidence.evidence import Entry, Evidence


@dataclass(frozen=True)
class Judging:
    """The judge's mean `on_all` the items and `on_marked` ones, where the true mean is `true`."""

    marked: int
    true: float
    on_marked: float
    on_all: float


def judging_of(evidence: Evidence, entry: Entry) -> Judging | None:
    """`None` unless the entry is of marks that came with a proxy."""
    if not evidence.of_marks or np.ndim(table := np.asarray(entry.predicted[0])) == 1:
        return None
    (marks, proxy), given = table.T, evidence.truth.weights
    weights, marked = np.ones(len(marks)) if given is None else given, ~np.isnan(marks)
    true, on_marked = np.average(table[marked], 0, weights[marked]).tolist()
    return Judging(int(marked.sum()), true, on_marked, float(np.average(proxy, weights=weights)))
