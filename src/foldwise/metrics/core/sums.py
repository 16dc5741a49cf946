"""The influence of any formula on an array of sums, which costs the metric's author nothing.

A row's influence is its terms of the sums, times the slopes of the formula: the delta method.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sized
from dataclasses import dataclass
from typing import cast

import numpy as np

from foldwise.metrics.core.finite import Value, judged
from foldwise.metrics.core.influence import Influence, influence_from
from foldwise.metrics.core.sample import R, Sample, weights_of
from foldwise.metrics.core.tallies import S
from foldwise.results import guarded
from foldwise.support.arrays import Floats, Numbers, widened

_MOST_TERMS = 100_000_000


@dataclass(frozen=True, eq=False)
class _Terms(Sample[Sized, Sized]):
    """Rows whose `total` gives the terms and not their sum, so a count gives each row's terms."""

    def total(self, values: Numbers | None = None) -> Floats:  # type: ignore[override]
        return widened(weights_of(self) * (1.0 if values is None else values))


def influence_of_sums(
    steps: tuple[Callable[[R], S], Callable[[S], Value]], rows: R, tally: S, _: float
) -> Influence | None:
    """`None` unless the tally is an array of `rows.total`s, at which the formula has a slope."""
    count, formula = steps
    if not isinstance(tally, np.ndarray) or tally.size * len(rows) > _MOST_TERMS:
        return None

    def value_at(sums: Floats) -> float:
        # The casts here only say that arrays of one shape are tallies of one type.
        score = judged("", lambda: formula(cast("S", sums.reshape(tally.shape))))
        return score.map(lambda it: it.value).value_or(math.nan)

    unsummed = cast("R", _Terms(**vars(rows)))
    terms = guarded(
        "", lambda: np.reshape(cast("Floats", count(unsummed)), (tally.size, len(rows)))
    )
    by_row = terms.bind(lambda each: guarded("", lambda: _pulls(value_at, each, tally.ravel())))
    return by_row.map(lambda it: None if it is None else influence_from(it)).value_or(None)


def _pulls(formula: Callable[[Floats], float], terms: Floats, sums: Floats) -> Floats | None:
    """The delta method, by central differences along the principal axes of the rows' terms.

    A step in one sum alone could leave the formula's domain, as with E[x²] - E[x]² of a large x.
    """
    if (np.abs(terms.sum(axis=1) - sums) > 1e-9 * np.abs(terms).sum(axis=1)).any():
        return None
    centred = terms - terms.mean(axis=1, keepdims=True)
    scales = np.abs(centred).max(axis=1, keepdims=True)
    axes, sizes, by_axis = np.linalg.svd(centred / np.where(scales, scales, 1), full_matrices=False)
    reach = 1 / math.sqrt(terms.shape[1])
    steps = (scales * axes * sizes * reach).T
    slopes = np.array([formula(sums + step) - formula(sums - step) for step in steps]) / (2 * reach)
    return slopes @ by_axis if np.isfinite(slopes).all() and slopes.any() else None
