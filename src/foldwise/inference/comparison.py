"""The `Comparison` value."""

from __future__ import annotations

from dataclasses import dataclass

from foldwise.estimates import Interval, caveats, heading, span
from foldwise.support.tables import figure


@dataclass(frozen=True)
class Comparison:
    """The first score less the second, and the chance of such a gap if they truly had none.

    A large `p_value` does not show that they are equal: see what `difference` still allows.
    """

    difference: Interval
    statistic: float
    p_value: float
    method: str
    first: str = "the first"
    second: str = "the second"
    one_sided: bool = False

    @property
    def significant(self) -> bool:
        """Whether `p_value` is at most 1 - the interval's level."""
        return self.p_value <= round(1 - self.difference.level, 15)

    def __str__(self) -> str:
        gap = self.difference
        facts = [f"{heading(gap)} {span(gap)}", f"p {p_text(self.p_value)}, {self.method}"]
        details = "; ".join(facts + caveats(gap))
        if self.significant:
            side = "higher" if gap.estimate > 0 else "lower"
            by = figure(abs(gap.estimate))
            return f"The score is {by} {side} for {self.first} than for {self.second} ({details})."
        if self.one_sided:
            return (
                f"This data does not show that {self.first} beats {self.second}: the difference "
                f"is {figure(gap.estimate)} ({details})."
            )
        return (
            f"This data cannot tell {self.first} from {self.second}: the difference of "
            f"{figure(gap.estimate)} may be luck ({details})."
        )


def p_text(p_value: float) -> str:
    """A p-value with its sign: "= 0.027", or "< 0.0001"."""
    return "< 0.0001" if p_value < 1e-4 else f"= {p_value:.3g}"
