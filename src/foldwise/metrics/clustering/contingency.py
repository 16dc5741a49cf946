"""The tally of every clustering metric: how many rows each class shares with each cluster."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from foldwise.columns.column import Column
from foldwise.columns.labels import Labels, join_labels
from foldwise.metrics.core.column_pair import ColumnPair
from foldwise.metrics.core.definition import define_metric
from foldwise.metrics.core.finite import Value
from foldwise.metrics.core.protocols import LabelMetric
from foldwise.metrics.core.readers import LabelRows, Reader, any_labels
from foldwise.metrics.core.sample import Sample
from foldwise.metrics.core.shapes import Shape
from foldwise.metrics.core.summary import Summariser
from foldwise.metrics.core.traits import Bounds
from foldwise.metrics.labels.pairs import pairs_of
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Numbers, totals_by
from foldwise.support.records import ArrayRecord


@dataclass(frozen=True, eq=False)
class Contingency(ArrayRecord):
    """The cells that are not empty: `counts[i]` rows are in `classes[i]` and in `clusters[i]`."""

    classes: Labels[object]
    clusters: Labels[object]
    counts: Numbers

    def __add__(self, other: Contingency) -> Contingency:
        classes = join_labels([self.classes, other.classes])
        clusters = join_labels([self.clusters, other.clusters])
        return count_cells(Sample(classes, clusters, np.concatenate([self.counts, other.counts])))

    def sizes(self, side: Labels[object]) -> Numbers:
        """How many rows each of the `classes`, or of the `clusters`, has."""
        totals = totals_by(side.keys, 0, self.counts)
        return totals.compress(totals > 0)


def count_cells(rows: LabelRows) -> Contingency:
    """Each column keeps its own names, which need not be of one kind."""
    (actual, classes), (predicted, clusters) = rows.actual.coded(), rows.predicted.coded()
    pairs = pairs_of(max(classes, clusters, key=len), actual, predicted, rows.weights)
    return Contingency(
        Labels(pairs.actual, classes), Labels(pairs.predicted, clusters), pairs.counts
    )


def _whole_weights(rows: LabelRows) -> Outcome[None]:
    reason = (
        "is not a whole number, but an adjustment for chance counts rows; give whole weights, "
        "which stand for repeated rows, or use v_measure"
    )
    return OK if rows.weights is None else rows.forbid("weights", rows.weights % 1 != 0, reason)


_ANY_KINDS: Reader[object, Column[object], LabelRows]
_ANY_KINDS = Reader(ColumnPair(any_labels, any_labels, alike=False))

WEIGHED = Summariser(_ANY_KINDS, count_cells)
COUNTED = Summariser(_ANY_KINDS.requiring(_whole_weights), count_cells)


def of_contingency(
    summariser: Summariser[object, Column[object], LabelRows, Contingency],
    bounds: Bounds,
    shape: Shape[LabelRows, Contingency],
) -> Callable[[Callable[[Contingency], Value]], LabelMetric]:
    """One model's cluster 0 is not another's, so these metrics do not pool."""
    return define_metric(summariser, goal="maximise", bounds=bounds, pools=False, shape=shape)
