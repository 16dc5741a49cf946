"""Sorting scores, highest first, and counting the positives and the negatives at each."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from foldwise.metrics.scores.readers import Marked
from foldwise.support.arrays import Numbers, fits_float64, widened

Ranked: TypeAlias = tuple[Numbers, Numbers, Numbers]
"""The distinct scores in descending order, and the positives and the negatives at each."""


def rank(rows: Marked) -> Ranked:
    """Each row counts as one positive or one negative, or as its weight."""
    positives, negatives = rows.actual, ~rows.actual
    if rows.weights is None:
        return rank_counts(rows.predicted, positives, negatives)
    return rank_counts(rows.predicted, rows.weights * positives, rows.weights * negatives)


def rank_counts(scores: Numbers, positives: Numbers, negatives: Numbers) -> Ranked:
    """Sort entries that already carry counts, adding up those of equal score."""
    order = scores.argsort()[::-1]
    ranked = scores.take(order)
    ranked = widened(ranked) + 0.0 if fits_float64(ranked) else ranked
    return without_ties(ranked, positives.take(order), negatives.take(order))


def without_ties(scores: Numbers, positives: Numbers, negatives: Numbers) -> Ranked:
    """Sorted entries, with those of equal score added up."""
    changes = scores[1:] != scores[:-1]
    if np.count_nonzero(changes) == len(changes):
        return scores, positives, negatives
    starts = np.flatnonzero(np.concatenate([[True], changes]))
    wide = np.result_type(positives, np.int64)
    added = (np.add.reduceat(counts, starts, dtype=wide) for counts in (positives, negatives))
    return scores.take(starts), next(added), next(added)
