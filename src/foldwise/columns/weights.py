"""Row weights."""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.numbers import read_numbers
from foldwise.problems import BadColumn, BadValue
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Floats, first_true, widened

# Within these, a product of two totals neither overflows nor vanishes.
_LEAST_TOTAL, _GREATEST_TOTAL = 1e-150, 1e150

ALL_ZERO = BadColumn("weights", "are all zero; give at least one row a positive weight")


def read_weights(weights: object) -> Outcome[Floats | None]:
    """Finite weights, none negative. They may all be zero, as those of one batch can be."""
    if weights is None:
        return OK
    with np.errstate(all="ignore"):
        return read_numbers("weights", weights).map(widened).bind(_in_range)


def _in_range(weights: Floats) -> Outcome[Floats]:
    row = first_true(weights < 0)
    if row is not None:
        return Failure(BadValue("weights", row, f"is {weights[row]}; use weights of 0 or more"))
    total = weights.sum()
    if total and not _LEAST_TOTAL <= total <= _GREATEST_TOTAL:
        reason = f"add up to {total:.3g}; rescale them to a total between 1e-150 and 1e150"
        return Failure(BadColumn("weights", reason))
    return Success(weights)
