"""Agreement beyond what shuffling one of the columns would give on average."""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Result

from foldwise.metrics.clustering.chance import expected_information
from foldwise.metrics.clustering.contingency import COUNTED, Contingency, of_contingency
from foldwise.metrics.clustering.influence import entropy_shape, on_pairs
from foldwise.metrics.clustering.information import of_classes, of_clusters
from foldwise.metrics.core.recipes import built_in
from foldwise.metrics.core.shapes import Smooth
from foldwise.metrics.core.traits import AT_MOST_ONE
from foldwise.problems import BadColumn, Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import EXACT_INTEGERS, Numbers

_TOO_HEAVY = BadColumn("weights", "add up to more rows than can be counted; use smaller ones")


@built_in
@of_contingency(COUNTED, (-0.5, 1.0), Smooth(on_pairs))
def adjusted_rand_index(table: Contingency) -> Outcome[float]:
    """How often the columns agree on whether two rows belong together: 0 by chance, 1 if always.

    It is (together in both - expected) / (the mean of together in each - expected), in pairs of
    rows. The two columns may be of different kinds. It fails on a weight that is not whole, and
    if both columns put all the rows together, or both put them all apart.

    >>> fw.adjusted_rand_index(["a", "a", "b", "b"], [0, 1, 0, 1])
    <Success: -0.5>
    """

    def index(rows: int) -> float:
        pairs, both = rows * (rows - 1) // 2, _together(table.counts)
        first, second = (_together(table.sizes(side)) for side in (table.classes, table.clusters))
        # Multiplied out in Python's integers, as these products pass int64 at 100,000 rows.
        expected = first * second
        return 2 * (both * pairs - expected) / ((first + second) * pairs - 2 * expected)

    return _rows_to_shuffle("The adjusted Rand index", table).map(index)


@built_in
@of_contingency(COUNTED, AT_MOST_ONE, entropy_shape(classes=True, clusters=True, adjusted=True))
def adjusted_mutual_information(table: Contingency) -> Outcome[float]:
    """(Mutual information - its expectation) / (the mean of the two entropies - that expectation).

    It is 0 by chance, however many clusters there are, and 1 for the same grouping under any
    names. It fails as `adjusted_rand_index` does.

    >>> round(fw.adjusted_mutual_information(["a", "a", "b", "b"], [0, 1, 0, 1]).unwrap(), 4)
    -0.5
    """
    both = of_classes(table) + of_clusters(table)
    return Result.do(
        1 - both.after / (both.before - 2 * expected)
        for _ in _rows_to_shuffle("The adjusted mutual information", table)
        for expected in expected_information(
            table.sizes(table.classes), table.sizes(table.clusters)
        )
    )


def _rows_to_shuffle(quantity: str, table: Contingency) -> Outcome[int]:
    """The number of rows, if some shuffle of them would agree less than perfectly."""
    rows = table.counts.sum()
    parts = {len(table.sizes(side)) for side in (table.classes, table.clusters)}
    if parts in ({1}, {rows}):
        how = "together" if parts == {1} else "apart"
        return Failure(
            Undefined(quantity, f"both columns put all the rows {how}, which makes it 0/0")
        )
    return ensure(rows < EXACT_INTEGERS, _TOO_HEAVY).map(lambda _: int(rows))


def _together(sizes: Numbers) -> int:
    """The pairs of rows that share a part, given the parts' sizes."""
    exact = sizes.astype(np.int64).astype(np.int64 if sizes.sum() < 2**31 else object)
    return int(exact @ (exact - 1)) // 2
