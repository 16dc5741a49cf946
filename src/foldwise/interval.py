"""The `Interval` value. It lives below the metrics so that their reports can show one."""

import math
from dataclasses import dataclass

from foldwise.tables import figure


@dataclass(frozen=True)
class Interval:
    """An estimate and the range that, by `method`, holds the truth with confidence `level`.

    A bootstrap also records its `resamples`, on how many of those the metric was `undefined`
    (they are left out), and on how many a rate was `zero_over_zero` (they count, as 0). For a
    cross-validated mean, `zero_over_zero` counts folds.

    >>> print(fw.proportion_interval(81, 100).unwrap())
    0.8100 (95% interval 0.7222 to 0.8749, Wilson)
    """

    estimate: float
    low: float
    high: float
    level: float
    method: str
    resamples: int = 0
    undefined: int = 0
    zero_over_zero: int = 0

    def __str__(self) -> str:
        details = "; ".join([f"{heading(self)} {span(self)}, {self.method}", *caveats(self)])
        return f"{figure(self.estimate)} ({details})"


def heading(interval: Interval) -> str:
    """What to call the interval: "95% interval"."""
    return f"{interval.level * 100:.10g}% interval"


def span(interval: Interval) -> str:
    """The two ends: "0.7222 to 0.8749"."""
    low, high = interval.low, interval.high
    if figure(low) != figure(high) or low == high:
        return f"{figure(low)} to {figure(high)}"
    # Ends that print alike would read as certainty.
    digits = 2 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low)))
    return f"{low:.{digits}g} to {high:.{digits}g}"


def caveats(interval: Interval) -> list[str]:
    """What a reader should know about the resamples behind the interval."""
    counts = {
        "were undefined and left out": interval.undefined,
        "had a 0/0 rate, counted as 0": interval.zero_over_zero,
    }
    among = f"of {interval.resamples} resamples" if interval.resamples else "of the folds"
    return [f"{count} {among} {what}" for what, count in counts.items() if count]
