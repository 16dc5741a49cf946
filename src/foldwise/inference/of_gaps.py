"""An interval for calibration error: a sum of the sizes of gaps, which noise can only enlarge."""

from __future__ import annotations

import math

import numpy as np

from foldwise.inference.distributions import normal_reach, normal_tails
from foldwise.inference.ends import Ends
from foldwise.inference.method import Method
from foldwise.inference.sampling import shares_of
from foldwise.support.arrays import Floats, Indices, Numbers

# A bin's true gap is taken to be this many standard errors smaller than the one seen.
_DOUBT = 1.0

_MOSTLY_NOISE = (
    "Chance alone could give most of this value, so the estimate is probably too high; "
    "use fewer bins, or more rows."
)


def of_gaps(estimate: float, bins: Indices, misses: Floats, weights: Numbers | None) -> Method:
    """The normal interval, with its lower end moved down by as much as noise may have added.

    `misses` are each row's probability less its outcome.
    """
    shares = shares_of(weights, len(misses))
    amounts, sizes = misses * shares, np.abs(misses)
    gaps = np.bincount(bins, amounts)
    seen = np.bincount(bins, np.square(amounts))
    # A bin in which the rare outcome never came shows too little variance. If its probabilities
    # are right it has p(1 - p) a row, and the size of a miss is either p or 1 - p.
    promised = np.bincount(bins, sizes * (shares * shares)) - seen
    errors = np.sqrt(np.maximum(seen, promised))
    error, used = math.hypot(*errors.tolist()), errors > 0
    overshoot = float(errors[used] @ _folding(np.abs(gaps[used]) / errors[used] - _DOUBT))

    def ends(level: float, stretch: float) -> Ends:
        reach = normal_reach(level) * error * math.sqrt(stretch)
        return estimate - reach, estimate + reach

    return Method(
        "normal, allowing for bias",
        ends,
        lambda: np.sign(gaps).take(bins) * amounts - estimate * shares,
        notes=(_MOSTLY_NOISE,) if overshoot > estimate / 2 else (),
        overshoot=overshoot,
    )


def _folding(gaps: Floats) -> Floats:
    """How much standard normal noise adds, on average, to the size of each gap."""
    sizes = np.maximum(gaps, 0)
    density = np.exp(-np.square(sizes) / 2) / math.sqrt(2 * math.pi)
    return 2 * (density - sizes * normal_tails(sizes))
