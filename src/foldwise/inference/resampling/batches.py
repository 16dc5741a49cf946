"""For speed: the spread of a score on much data, from one pass over it in random batches.

A score on one of k batches varies √k times as much as the score on all of them, and has k times
its bias. So a hundred batches tell what a thousand resamples would, for the cost of one.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from foldwise.inference.scored import Scored
from foldwise.results import collect
from foldwise.support.arrays import Floats, Indices, widened

_MOST_BATCHES, _LEAST_BATCHES = 100, 40
_UNITS_A_BATCH = 1_000
_ROWS_A_CLASS = 50

# Labels that were simulated from the bare seed would each fall in batches of their own.
_OWN_STREAM = 0xBA7C


def in_batches(models: Sequence[Scored], groups: Indices | None, seed: int) -> Floats | None:
    """The batches' scores, scaled to stand for resamples; `None` if batches would be too small.

    A plain function is never batched: it might grow with the rows, as a sum does.
    """
    first = models[0]
    units = len(first.sample) if groups is None else int(groups.max()) + 1
    room = (int(np.count_nonzero(among)) // _ROWS_A_CLASS for among in first.classes)
    count = min(_MOST_BATCHES, units // _UNITS_A_BATCH, *room)
    if first.is_plain or count < _LEAST_BATCHES:
        return None
    batch = np.random.default_rng([seed, _OWN_STREAM]).integers(count, size=units)
    members = _members(batch if groups is None else batch.take(groups))
    scores = collect(
        model.score(model.sample.take(rows)) for rows in members for model in models
    ).value_or(None)
    if scores is None or any(score.zero_over_zero for score in scores):
        return None
    values = np.reshape([score.value for score in scores], (count, len(models)))
    estimates, means = np.array([each.estimate.value for each in models]), values.mean(axis=0)
    return widened(
        estimates + (means - estimates) / (count - 1) + (values - means) / math.sqrt(count)
    )


def _members(batch: Indices) -> list[Indices]:
    """As `split_by`, but bytes sort in one pass."""
    order = batch.astype(np.uint8).argsort(kind="stable")
    return np.split(order, np.bincount(batch).cumsum()[:-1])
