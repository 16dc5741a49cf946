"""For speed: find the best few of a long list without sorting the rest."""

from __future__ import annotations

import numpy as np

from foldwise.support.arrays import Floats

_WORTH_IT = 1_000


def shortlisted(scores: Floats, grades: Floats, k: int | None) -> tuple[Floats, Floats]:
    """Fewer columns, which still hold each row's first `k` items and all that tie with those."""
    if k is None or scores.shape[1] < max(_WORTH_IT, 4 * k):
        return scores, grades
    least = np.partition(scores, -k, axis=1)[:, [-k]]
    width = np.count_nonzero(scores >= least, axis=1).max()
    best = np.argpartition(scores, -width, axis=1)[:, -width:]
    return np.take_along_axis(scores, best, axis=1), np.take_along_axis(grades, best, axis=1)
