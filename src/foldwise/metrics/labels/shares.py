"""Telling a plain share of rows, such as recall, from other formulas on a confusion matrix.

It is told by how it behaves, so a user's own formula is recognised just as ours are.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.tallies import Mean
from foldwise.metrics.labels.confusion import ConfusionMatrix
from foldwise.results import Outcome
from foldwise.support.arrays import Mask

# No two sums of these cells are in the same ratio as any other two.
_PROBES = (ConfusionMatrix(1009, 307, 53, 7919), ConfusionMatrix(13, 4999, 1709, 211))
_LEFT_OUT, _FAILURE, _SUCCESS = range(3)
_ROLES = np.array(
    [roles for roles in product(range(3), repeat=4) if {_FAILURE, _SUCCESS} <= set(roles)]
)


@dataclass(frozen=True, eq=False)
class CellShare:
    """For each of the four cells, whether its rows count at all, and whether as successes."""

    trials: Mask
    successes: Mask

    def of(self, matrix: ConfusionMatrix) -> Mean:
        cells = np.array(matrix.cells)
        return Mean((cells @ self.successes).item(), (cells @ self.trials).item())


def share_in(
    formula: Callable[[ConfusionMatrix], Outcome[Score]], matrix: ConfusionMatrix
) -> CellShare | None:
    """The share that the formula gives on this matrix and on two others, if it gives one."""
    matrices = (*_PROBES, matrix)
    values = [formula(each).map(lambda score: score.value).value_or(np.nan) for each in matrices]
    cells = np.array([each.cells for each in matrices]).T
    successes, trials = (_ROLES == _SUCCESS) @ cells, (_ROLES != _LEFT_OUT) @ cells
    shares = successes / np.where(trials > 0, trials, 1)
    fitting = _ROLES[np.isclose(shares, values, 1e-12, 1e-15).all(axis=1)]
    return CellShare(fitting[0] != _LEFT_OUT, fitting[0] == _SUCCESS) if len(fitting) else None
