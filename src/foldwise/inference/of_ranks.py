"""Intervals for the two usual statistics of how well scores rank: AUC and average precision."""

from __future__ import annotations

import numpy as np

from foldwise.inference.ends import Ends, score_ends
from foldwise.inference.method import Method
from foldwise.inference.of_influence import on_effective_count
from foldwise.inference.sampling import tempered, unbiased
from foldwise.inference.steps import Steps
from foldwise.metrics.core.traits import UNIT
from foldwise.support.arrays import Floats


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
    found, alarms = steps.positives.cumsum(), steps.negatives.cumsum()
    positives, negatives = found[-1], alarms[-1]
    beaten = 1 - (alarms - steps.negatives / 2) / negatives
    beating = (found - steps.positives / 2) / positives
    return (beaten - auc) / positives, (beating - auc) / negatives


def of_mean_precision(precision: float, steps: Steps) -> Method:
    """Wilson's interval on the jackknife's effective count."""
    slopes = _left_out(precision, steps)
    error = float(np.hypot(*steps.errors(*slopes)))
    return on_effective_count(
        precision, UNIT, error, steps.counts()[0], lambda: steps.by_row(*slopes), steps.classes
    )


def _left_out(precision: float, steps: Steps) -> tuple[Floats, Floats]:
    """How far average precision falls when a positive, or a negative, at each step is left out.

    That changes the precision at its own step and at every lower one.
    """
    found, alarms = steps.positives.cumsum(), steps.negatives.cumsum()
    flagged, positives = found + alarms, found[-1]
    change = 1 / (flagged * np.maximum(flagged - 1, np.minimum(flagged, 1)))
    lifted, lowered = (
        (steps.positives * change * side)[::-1].cumsum()[::-1] for side in (alarms, found)
    )
    own = found / flagged - precision - alarms * change
    return (own + lifted) / max(positives - 1, positives / 2), -lowered / positives
