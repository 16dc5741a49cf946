"""An interval for the agreement of two groupings."""

from __future__ import annotations

from dataclasses import replace

from foldwise.inference.method import Method
from foldwise.inference.of_influence import on_effective_count
from foldwise.inference.sampling import count_of, norm
from foldwise.inference.subject import Subject
from foldwise.metrics.core.sample import Rows
from foldwise.metrics.core.shapes import OfClusters

# One row in the wrong cluster lowers these metrics by about this many rows' share.
_COST_OF_A_STRAY = 3
# `luck` is an average, and the luck of one sample may be greater.
_ROOM_FOR_LUCK = 1.5
_MOST_LUCK = 0.1
_CROWDED = (
    "There are few rows for so many classes and clusters, which biases a mutual information; "
    "use more rows, or adjusted_rand_index."
)


def of_clusters(subject: Subject, shape: OfClusters[Rows]) -> Method:
    """Wilson's interval on the effective count, reaching lower by what bias there may be.

    Luck adds to a plain mutual information. The adjustment also takes it off the divisor, and so
    raises the value in proportion.
    """
    rows, estimate = subject.sample, subject.estimate.value
    count, influence = count_of(rows.weights, len(rows)), shape.influence(rows, estimate)
    luck, scale = shape.luck(rows, count) if shape.luck else 0.0, (max(subject.bounds[0], -1), 1)
    cautious = count * (1 - scale[0]) / _COST_OF_A_STRAY
    method = on_effective_count(estimate, scale, norm(influence), cautious, lambda: influence)
    overshoot = luck * (max(estimate, 0) if shape.adjusted else _ROOM_FOR_LUCK)
    return replace(method, overshoot=overshoot, notes=(_CROWDED,) if luck > _MOST_LUCK else ())
