"""How much knowing a row's cluster tells of its class, and the other way round."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.clustering.contingency import WEIGHED, Contingency, of_contingency
from foldwise.metrics.clustering.influence import entropy_shape
from foldwise.metrics.core.recipes import built_in
from foldwise.metrics.core.traits import UNIT
from foldwise.problems import Undefined
from foldwise.results import Outcome
from foldwise.support.arrays import Array, Numbers


@dataclass(frozen=True)
class Doubt:
    """The entropy of one column: `before` the other is known, and `after`."""

    before: float
    after: float

    def __add__(self, other: Doubt) -> Doubt:
        return Doubt(self.before + other.before, self.after + other.after)


def of_classes(table: Contingency) -> Doubt:
    """The doubt about a row's class."""
    return Doubt(_entropy(table.sizes(table.classes)), _within(table.clusters.keys, table.counts))


def of_clusters(table: Contingency) -> Doubt:
    """The doubt about a row's cluster."""
    return Doubt(_entropy(table.sizes(table.clusters)), _within(table.classes.keys, table.counts))


@built_in
@of_contingency(WEIGHED, UNIT, entropy_shape(classes=True, clusters=False))
def homogeneity(table: Contingency) -> Outcome[float]:
    """1 - H(class | cluster) / H(class), which is 1 if each cluster holds only one class.

    It fails if there is only one class.

    >>> fw.homogeneity(["a", "a", "b", "b"], [0, 1, 2, 2])
    <Success: 1.0>
    """
    return _removed("Homogeneity", of_classes(table), "actual has only one class")


@built_in
@of_contingency(WEIGHED, UNIT, entropy_shape(classes=False, clusters=True))
def completeness(table: Contingency) -> Outcome[float]:
    """1 - H(cluster | class) / H(cluster), which is 1 if each class lies in only one cluster.

    It fails if there is only one cluster.

    >>> fw.completeness(["a", "b", "c", "c"], [0, 0, 1, 1])
    <Success: 1.0>
    """
    return _removed("Completeness", of_clusters(table), "predicted has only one cluster")


@built_in
@of_contingency(WEIGHED, UNIT, entropy_shape(classes=True, clusters=True))
def v_measure(table: Contingency) -> Outcome[float]:
    """The harmonic mean of `homogeneity` and `completeness`.

    It fails if both columns put all the rows together.

    >>> round(fw.v_measure(["a", "a", "b", "b"], [0, 1, 2, 2]).unwrap(), 4)
    0.8
    """
    return _shared("The V-measure", table)


@built_in
@of_contingency(WEIGHED, UNIT, entropy_shape(classes=True, clusters=True))
def normalised_mutual_information(table: Contingency) -> Outcome[float]:
    """The mutual information over the mean of the two entropies, which equals `v_measure`.

    It rises with the number of clusters even if they are random, as `adjusted_mutual_information`
    does not. It fails if both columns put all the rows together.

    >>> fw.normalised_mutual_information(["a", "a", "b", "b"], [1, 1, 0, 0])
    <Success: 1.0>
    """
    return _shared("The normalised mutual information", table)


def _shared(quantity: str, table: Contingency) -> Outcome[float]:
    both = of_classes(table) + of_clusters(table)
    return _removed(quantity, both, "both columns put all the rows together")


def _removed(quantity: str, doubt: Doubt, if_none: str) -> Outcome[float]:
    if not doubt.before:
        return Failure(Undefined(quantity, f"{if_none}, which makes it 0/0"))
    return Success(max(1 - doubt.after / doubt.before, 0.0))


def _entropy(sizes: Numbers) -> float:
    return _within(np.zeros(len(sizes), np.intp), sizes)


def _within(owners: Array, counts: Numbers) -> float:
    """The mean entropy of how each owner's rows divide among its cells."""
    totals = np.bincount(owners, counts).take(owners)
    shares = counts / totals
    # A share near 1 has lost the digits that matter, but the shares beside it still have them.
    rests = np.bincount(owners, np.where(shares > 0.5, 0, shares)).take(owners)
    logs = np.where(shares > 0.5, np.log1p(-rests), np.log(shares))
    return float(0.0 - (counts / counts.sum()) @ logs)
