"""Two shares of the same rows, compared by the rows on which just one of them succeeds."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from foldwise.estimates import Interval
from foldwise.inference.comparison import Comparison
from foldwise.inference.distributions import at_most_heads, normal_reach
from foldwise.inference.ends import clopper_pearson
from foldwise.support.arrays import Mask


@dataclass(frozen=True)
class Discordance:
    """Of so many `rows`, how many only the first model got right, and how many only the second."""

    wins: int
    losses: int
    rows: int

    @property
    def gap(self) -> float:
        return (self.wins - self.losses) / self.rows

    def tested(self, difference: Interval) -> Comparison:
        """McNemar's exact test, which asks if a fair coin could split the wins and losses so."""
        fewer = min(self.wins, self.losses)
        p_value = min(2 * at_most_heads(fewer, self.wins + self.losses), 1.0)
        return Comparison(difference, float(fewer), p_value, "exact McNemar test")

    def bonett_price(self, level: float) -> Interval:
        """Wald's interval with one win and one loss added, which keeps it from collapsing."""
        won, lost = (self.wins + 1) / (self.rows + 2), (self.losses + 1) / (self.rows + 2)
        reach = normal_reach(level) * math.sqrt((won + lost - (won - lost) ** 2) / (self.rows + 2))
        low, high = min(won - lost - reach, self.gap), max(won - lost + reach, self.gap)
        return Interval(self.gap, max(low, -1.0), min(high, 1.0), level, "Bonett-Price")

    def exact(self, level: float) -> Interval:
        """An interval that leaves out 0 just when the exact test rejects it. Some row must differ.

        The gap is the share of rows that differ times the lead among those. Each factor has
        Clopper and Pearson's interval, and their reaches add as independent errors do.
        """
        differing = self.wins + self.losses
        share, shares = differing / self.rows, clopper_pearson(differing, self.rows, level)

        def end(won: float, side: int) -> float:
            lead = 2 * won - 1
            farthest = shares[lead * side > 0]
            return self.gap + side * math.hypot(share * lead - self.gap, (farthest - share) * lead)

        least, most = clopper_pearson(self.wins, differing, level)
        return Interval(self.gap, end(least, -1), end(most, 1), level, "paired Clopper-Pearson")


def discordance(first: Mask, second: Mask) -> Discordance:
    """The counts, from whether each model succeeded on each row."""
    wins, losses = int(np.count_nonzero(first & ~second)), int(np.count_nonzero(second & ~first))
    return Discordance(wins, losses, len(first))
