"""Intervals for the two usual statistics of how well scores rank: AUC and average precision."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from foldwise.inference.ends import Ends, score_ends
from foldwise.inference.method import Method
from foldwise.inference.of_influence import on_effective_count
from foldwise.inference.sampling import tempered, unbiased
from foldwise.inference.steps import Steps
from foldwise.metrics.core.traits import UNIT
from foldwise.support.arrays import Floats, Numbers


def of_win_rate(auc: float, steps: Steps) -> Method:
    """Newcombe's score interval, with its variance scaled to DeLong's."""
    slopes = placements(auc, steps)
    counts = positives, negatives = steps.counts()
    delong = sum(
        error**2 * unbiased(count)
        for error, count in zip(steps.errors(*slopes), counts, strict=True)
    )

    def newcombe(area: float) -> float:
        pairs = ((positives + negatives) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        return area * (1 - area) * (1 + pairs) / (positives * negatives)

    seen = delong / newcombe(auc) if 0 < auc < 1 else 1.0
    scale = tempered(seen, min(counts) * min(auc, 1 - auc))

    def ends(level: float, stretch: float) -> Ends:
        return score_ends(auc, lambda area: newcombe(area) * scale * stretch, level)

    return Method("Newcombe-DeLong", ends, lambda: steps.by_row(*slopes), steps.classes)


def placements(auc: float, steps: Steps) -> tuple[Floats, Floats]:
    """A row's influence on AUC: the share of the other class that it is well ranked against."""
    (above, positives), (outranking, negatives) = map(
        _share_above, (steps.positives, steps.negatives)
    )
    return (1 - auc - outranking) / positives, (above - auc) / negatives


def _share_above(counts: Numbers) -> tuple[Floats, float]:
    """The share of a class that is above each step, a tie counting as half; and the whole."""
    above = counts.cumsum(dtype=np.float64)
    whole = float(above[-1])
    above -= counts / 2
    above /= whole
    return above, whole


def of_mean_precision(precision: float, steps: Steps) -> Method:
    """Wilson's interval on the jackknife's effective count."""
    slopes = _left_out(precision, steps)
    error = float(np.hypot(*steps.errors(*slopes)))
    method = on_effective_count(
        precision, UNIT, error, steps.counts()[0], lambda: steps.by_row(*slopes), steps.classes
    )
    falls = np.einsum("i,i", slopes[0], steps.positives) + np.einsum(
        "i,i", slopes[1], steps.negatives
    )
    return replace(method, slight_bias=-float(falls))


def _left_out(precision: float, steps: Steps) -> tuple[Floats, Floats]:
    """How far average precision falls when a positive, or a negative, at each step is left out.

    That changes the precision at its own step and at every lower one.
    """
    found, flagged = (each.cumsum(dtype=np.float64) for each in (steps.positives, steps.negatives))
    flagged += found
    positives, precisions = float(found[-1]), np.divide(found, flagged, out=found)
    # Each row above a step is this much of the precision there, once one row has gone.
    part = np.reciprocal(np.maximum(flagged - 1, np.minimum(flagged, 1)), out=flagged)
    lifted = (1 - precisions) * part
    of_positives = _from_below(lifted * steps.positives) - lifted + precisions - precision
    part *= precisions
    part *= steps.positives
    return of_positives / max(positives - 1, positives / 2), _from_below(part) / -positives


def _from_below(amounts: Floats) -> Floats:
    """The total at each step and all lower ones. It overwrites the amounts, to save memory."""
    np.cumsum(amounts[::-1], out=amounts[::-1])
    return amounts
