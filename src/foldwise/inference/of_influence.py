"""Intervals that need only an estimate and its rows' influence, whatever the metric."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import numpy as np

from foldwise.inference.distributions import normal_reach
from foldwise.inference.ends import Ends, wilson
from foldwise.inference.method import Method
from foldwise.inference.sampling import norm, student_stretch, tempered
from foldwise.metrics.core.traits import Bounds
from foldwise.support.arrays import Floats, Mask


def of_influence(estimate: float, influence: Floats, count: float) -> Method:
    """Student's interval, reaching further on the side to which the rows are skewed.

    The extra reach is the first term of the Cornish-Fisher expansion, as in Johnson's interval.
    """
    error = norm(influence)
    standard = influence / (error or 1)
    skew = float(np.square(standard) @ standard)

    def ends(level: float, stretch: float) -> Ends:
        z, scale = normal_reach(level), error * math.sqrt(stretch)
        reach = z * math.sqrt(student_stretch(level, count))
        lean = max(min(skew * math.sqrt(stretch), 1), -1) * (2 * z * z + 1) / 6
        return estimate - scale * (reach - min(lean, 0)), estimate + scale * (reach + max(lean, 0))

    return Method("Student's t, allowing for skew", ends, lambda: influence)


def on_effective_count(
    estimate: float,
    bounds: Bounds,
    error: float,
    rows: float,
    influence: Callable[[], Floats],
    classes: Sequence[Mask] = (),
) -> Method:
    """Wilson's interval for any bounded score, taken as a share that has the same variance.

    Near a bound a score shows too little variance, so there it counts as a share of `rows`.
    """
    least, span = bounds[0], bounds[1] - bounds[0]
    share = min(max((estimate - least) / span, 0.0), 1.0)
    seen = (error / span) ** 2 * rows / (share * (1 - share)) if 0 < share < 1 else 1.0
    count = rows / tempered(seen, rows * min(share, 1 - share))

    def ends(level: float, stretch: float) -> Ends:
        low, high = wilson(share * count / stretch, count / stretch, level)
        return least + span * low, least + span * high

    return Method("Wilson, on an effective count", ends, influence, classes)
