"""How far each row pulls a clustering metric, from which its interval follows with no resampling.

Each metric is a formula on means over the rows, so a row's pull is the slope of that formula
times the row's distance from each mean.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from foldwise.columns.encoding import encode
from foldwise.metrics.clustering.contingency import Contingency
from foldwise.metrics.core.influence import (
    Influence,
    Unseen,
    count_of,
    influence_from,
    row_at_bounds,
)
from foldwise.metrics.core.readers import LabelRows
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.core.shapes import Shape, Smooth
from foldwise.metrics.core.traits import UNIT
from foldwise.support.arrays import Array, Floats, totals_by
from foldwise.support.records import Applied

# One row in the wrong cluster lowers these metrics by about this many rows' share.
_COST_OF_A_STRAY = 3
# The bias by chance is an average, and that of one sample may be greater.
_ROOM_FOR_LUCK = 1.5
_MOST_LUCK = 0.1
_CROWDED = (
    "There are few rows for so many classes and clusters, which biases a mutual information; "
    "use more rows, or adjusted_rand_index."
)


@dataclass(frozen=True, eq=False)
class _Shares:
    """Each row's `own` share of all the weight, and those of its cell, class and cluster."""

    own: Floats
    cell: Floats
    of_class: Floats
    of_cluster: Floats


def _shares(rows: LabelRows) -> _Shares:
    def shared(codes: Array) -> Floats:
        return totals_by(codes, 0, own).take(codes)

    own = weights_of(rows) / rows.total()
    (actual, _), (predicted, clusters) = rows.actual.coded(), rows.predicted.coded()
    cells, _ = encode(actual.astype(np.intp) * len(clusters) + predicted)
    return _Shares(own, shared(cells), shared(actual), shared(predicted))


def on_pairs(rows: LabelRows, _table: Contingency, index: float) -> Influence:
    """The pull on the adjusted Rand `index`. A row is in two roles in its pairs, hence the 2."""
    it = _shares(rows)
    # The chance that another row, drawn at random, is with this one.
    chances = (np.array([it.cell, it.of_class, it.of_cluster]) - it.own) / (1 - it.own)
    _, first, second = means = chances @ it.own
    slopes = [2, 2 * second * (index - 1) - index, 2 * first * (index - 1) - index]
    pulls: Floats = slopes @ (chances - means[:, np.newaxis]) * it.own
    return influence_from(
        2 * pulls / float(first + second - 2 * first * second), _stray(rows, index)
    )


def _on_entropy(sides: tuple[bool, bool], rows: LabelRows, value: float) -> Floats:
    """The pull on 1 - after / before, of the classes' entropy, the clusters', or both together."""
    it, (classes, clusters) = _shares(rows), sides
    before = -classes * np.log(it.of_class) - clusters * np.log(it.of_cluster)
    after = -classes * np.log(it.cell / it.of_cluster) - clusters * np.log(it.cell / it.of_class)
    left = after @ it.own
    # Adjusting for chance shrinks what `after` is divided by, which the value shows.
    scale = (1 - value) / left if left else 0.0
    pulls: Floats = (before * (left / (before @ it.own)) - after) * it.own
    return pulls * scale


def _luck(sides: tuple[bool, bool], rows: LabelRows, count: float) -> float:
    """About how much of that entropy unrelated columns would seem to explain, on `count` rows."""
    it, (classes, clusters) = _shares(rows), sides
    entropy = (-classes * np.log(it.of_class) - clusters * np.log(it.of_cluster)) @ it.own
    degrees = (it.own @ (1 / it.of_class) - 1) * (it.own @ (1 / it.of_cluster) - 1)
    return float(sum(sides) * math.log1p(max(float(degrees), 0) / (2 * count)) / entropy)


def entropy_shape(
    *, classes: bool, clusters: bool, adjusted: bool = False
) -> Shape[LabelRows, Contingency]:
    """The shape of the share that is explained of these columns' entropy."""
    return Smooth(Applied(_of_entropy, ((classes, clusters), adjusted)))


def _of_entropy(
    settings: tuple[tuple[bool, bool], bool], rows: LabelRows, _: Contingency, value: float
) -> Influence:
    """Luck adds to a plain mutual information. Adjusting also takes it off the divisor."""
    sides, adjusted = settings
    luck = _luck(sides, rows, count_of(rows))
    bias = luck * (max(value, 0) if adjusted else _ROOM_FOR_LUCK)
    made = influence_from(_on_entropy(sides, rows, value), _stray(rows, value), bias)
    return replace(made, notes=(_CROWDED,) if luck > _MOST_LUCK else ())


def _stray(rows: LabelRows, value: float) -> Unseen:
    return row_at_bounds(value, UNIT, count_of(rows) / _COST_OF_A_STRAY)
