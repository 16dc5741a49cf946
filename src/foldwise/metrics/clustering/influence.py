"""The influence on a clustering metric, by the delta method.

Each metric is a formula on means over the rows, so a row's influence is the gradient of that
formula times the row's distance from each mean.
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

# One row in the wrong cluster lowers these metrics by about 3 / n.
_COST_OF_A_STRAY = 3
# The chance bias is an expectation. One sample's may be greater, so allow for 1.5 times it.
_BIAS_MARGIN = 1.5
_MOST_CHANCE_SHARE = 0.1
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
    """The influence on the adjusted Rand index, 2 (c - a b) / (a + b - 2 a b).

    Here a, b and c are the shares of pairs in one class, one cluster and one cell. Each is a
    U-statistic of order 2, on which a row's influence is 2 (its own share - the mean) / n.
    """
    it = _shares(rows)
    # The chance that another row, drawn at random, is with this one.
    chances = (np.array([it.cell, it.of_class, it.of_cluster]) - it.own) / (1 - it.own)
    _, first, second = means = chances @ it.own
    slopes = [2, 2 * second * (index - 1) - index, 2 * first * (index - 1) - index]
    by_row: Floats = slopes @ (chances - means[:, np.newaxis]) * it.own
    return influence_from(
        2 * by_row / float(first + second - 2 * first * second), _stray(rows, index)
    )


def _on_entropy(sides: tuple[bool, bool], rows: LabelRows, value: float) -> Floats:
    """The influence on 1 - H(class | cluster) / H(class), on its mirror image, or on both summed.

    Each entropy is a mean of -ln p over the rows, so this is the influence on a ratio of means.
    """
    it, (classes, clusters) = _shares(rows), sides
    before = -classes * np.log(it.of_class) - clusters * np.log(it.of_cluster)
    after = -classes * np.log(it.cell / it.of_cluster) - clusters * np.log(it.cell / it.of_class)
    left = after @ it.own
    # Adjusting for chance shrinks what `after` is divided by, which the value shows.
    scale = (1 - value) / left if left else 0.0
    by_row: Floats = (before * (left / (before @ it.own)) - after) * it.own
    return by_row * scale


def _chance_share(sides: tuple[bool, bool], rows: LabelRows, count: float) -> float:
    """The mutual information of independent columns, as a share of the entropy.

    That is Miller and Madow's bias d / 2n, for d = (classes - 1)(clusters - 1) and n rows. It is
    taken as ln(1 + d / 2n), which stays sensible for a sparse table.
    """
    it, (classes, clusters) = _shares(rows), sides
    entropy = (-classes * np.log(it.of_class) - clusters * np.log(it.of_cluster)) @ it.own
    degrees = (it.own @ (1 / it.of_class) - 1) * (it.own @ (1 / it.of_cluster) - 1)
    return float(sum(sides) * math.log1p(max(float(degrees), 0) / (2 * count)) / entropy)


def entropy_shape(
    *, classes: bool, clusters: bool, adjusted: bool = False
) -> Shape[LabelRows, Contingency]:
    """The shape of the mutual information over the mean entropy of these columns."""
    return Smooth(Applied(_of_entropy, ((classes, clusters), adjusted)))


def _of_entropy(
    settings: tuple[tuple[bool, bool], bool], rows: LabelRows, _: Contingency, value: float
) -> Influence:
    """The bias is 1.5 times the chance share, or for an adjusted score its value times that."""
    sides, adjusted = settings
    chance = _chance_share(sides, rows, count_of(rows))
    bias = chance * (max(value, 0) if adjusted else _BIAS_MARGIN)
    made = influence_from(_on_entropy(sides, rows, value), _stray(rows, value), bias)
    return replace(made, notes=(_CROWDED,) if chance > _MOST_CHANCE_SHARE else ())


def _stray(rows: LabelRows, value: float) -> Unseen:
    return row_at_bounds(value, UNIT, count_of(rows) / _COST_OF_A_STRAY)
