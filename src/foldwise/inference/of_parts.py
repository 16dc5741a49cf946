"""An interval for a mean of other metrics, such as the AUC of each class against the rest."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from foldwise.inference.ends import Ends
from foldwise.inference.method import Method
from foldwise.inference.sampling import norm, shares_of
from foldwise.inference.subject import Subject
from foldwise.metrics.core.sample import weights_of
from foldwise.metrics.core.shapes import Part

_BIASED = (
    "The classes have so few rows that the average over them is biased; "
    "merge the rare classes, or use AUC."
)


def of_parts(
    subject: Subject, parts: Iterable[tuple[Part, tuple[float, Method] | None]]
) -> Method | None:
    """The mean of the parts' own intervals, narrowed as far as the parts' errors cancel.

    Each part comes with its value and its method, and if one has none then neither has the mean.
    """
    rows, estimate = subject.sample, subject.estimate.value
    influence, separate, overshoot, bias = np.zeros(len(rows)), 0.0, 0.0, 0.0
    # Only the `ends` of each method are kept, as the rest holds all of its rows.
    kept, name, stepped = [], "", False
    notes: dict[str, None] = {}
    for part, solved in parts:
        if solved is None:
            return None
        value, method = solved
        own = part.share * method.influence()
        if part.positions is None:
            influence += own
        else:
            np.add.at(influence, part.positions, own)
        if part.support is not None:
            within = shares_of(part.support * weights_of(rows), len(rows))
            influence += part.share * (value - estimate) * within
        separate, overshoot = separate + norm(own), overshoot + part.share * method.overshoot
        bias += part.share * method.slight_bias
        notes |= dict.fromkeys(method.notes)
        kept.append((part.share, method.ends))
        name, stepped = method.name, method.stepped
    shrinkage = max((norm(influence) / separate) ** 2, 1 / len(kept)) if separate else 1.0

    def ends(level: float, stretch: float) -> Ends:
        low, high = sum(
            (share * np.array(own(level, stretch * shrinkage)) for share, own in kept), np.zeros(2)
        )
        return low, high

    said = (*notes, _BIASED) if abs(bias) > norm(influence) else tuple(notes)
    mean = Method(f"{name}, averaged", ends, lambda: influence, (), said, overshoot, stepped)
    return mean.allowing_for(bias)
