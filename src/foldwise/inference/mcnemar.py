"""McNemar's test: two shares of the same rows, by the rows on which just one of them succeeds."""

from __future__ import annotations

import math
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from foldwise.estimates import Interval
from foldwise.inference.comparison import Comparison
from foldwise.inference.distributions import at_most_heads
from foldwise.inference.ends import clopper_pearson
from foldwise.metrics.core.influence import Influence


@dataclass(frozen=True)
class Discordance:
    """Of so many `rows`, how many only the first model got right, and how many only the second."""

    wins: int
    losses: int
    rows: int

    @property
    def lead(self) -> float:
        return (self.wins - self.losses) / self.rows

    def tested(self, level: float) -> Comparison:
        """McNemar's exact test, which asks if a fair coin could split the wins and losses so."""
        fewer = min(self.wins, self.losses)
        p_value = min(2 * at_most_heads(fewer, self.wins + self.losses), 1.0)
        return Comparison(self._interval(level), float(fewer), p_value, "exact McNemar test")

    def _interval(self, level: float) -> Interval:
        """An interval that leaves out 0 just when the exact test rejects it. Some row must differ.

        The difference is the share of rows that differ times the margin among those. Each factor
        has Clopper and Pearson's interval, and their reaches add as independent errors do.
        """
        differing = self.wins + self.losses
        share, shares = differing / self.rows, clopper_pearson(differing, self.rows, level)

        def end(won: float, side: int) -> float:
            margin = 2 * won - 1
            farthest = shares[margin * side > 0]
            return self.lead + side * math.hypot(
                share * margin - self.lead, (farthest - share) * margin
            )

        least, most = clopper_pearson(self.wins, differing, level)
        return Interval(self.lead, end(least, -1), end(most, 1), level, "paired Clopper-Pearson")


def discordance(first: Influence, second: Influence) -> Discordance | None:
    """The counts, if both scores are shares of the same rows and some of those rows differ."""
    one, other = first.share, second.share
    if not (one and other and np.array_equal(trials := one.trials, other.trials)):
        return None
    won, lost = (a & ~b & trials for a, b in permutations((one.values, other.values)))
    wins, losses, rows = (int(np.count_nonzero(each)) for each in (won, lost, trials))
    return Discordance(wins, losses, rows) if wins + losses else None
