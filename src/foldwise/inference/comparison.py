"""The `Comparison` value, and the verdict that a build can be gated on."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from returns.result import Result, Success

from foldwise.estimates import Interval, caveats, heading, span
from foldwise.inference.distributions import normal_quantile, normal_reach
from foldwise.metrics.core.traits import Traits
from foldwise.problems import printable
from foldwise.results import Outcome
from foldwise.support.options import Goal, real_number
from foldwise.support.tables import Columns, columns_of, figure, paragraph


class Verdict(Enum):
    """How the first of two models stands against the second. See `Comparison.verdict`.

    >>> [verdict.name for verdict in fw.Verdict]
    ['BETTER', 'NO_WORSE', 'UNDECIDED', 'WORSE']
    """

    BETTER = "better"
    NO_WORSE = "no worse"
    UNDECIDED = "undecided"
    WORSE = "worse"


@dataclass(frozen=True)
class Comparison:
    """The first score less the second, and the chance of such a gap if they truly had none.

    A large `p_value` does not show that they are equal: see what `difference` still allows. `goal`
    is the direction that the metric declares, if it declares one. The test set had so many `rows`,
    or groups if that is the `unit`; across folds or in time, that is 0.
    """

    difference: Interval
    statistic: float
    p_value: float
    method: str
    first: str = "the first"
    second: str = "the second"
    one_sided: bool = False
    goal: Goal | None = None
    rows: int = 0
    unit: str = "rows"

    @property
    def significant(self) -> bool:
        """Whether `p_value` is at most 1 - the interval's level."""
        return self.p_value <= round(1 - self.difference.level, 15)

    def verdict(self, *, goal: Goal | None = None, margin: float = 0.0) -> Outcome[Verdict]:
        """What the interval of the gain shows: the difference, turned so that more is better.

        The first model is `BETTER` if all of that interval is above 0. Otherwise it is `NO_WORSE`
        if none of the interval is below `-margin`, `WORSE` if all of it is, and else `UNDECIDED`.
        `margin` is the loss that you can accept, in the metric's own units. It fails if `margin`
        is negative, and if neither you nor the metric gives a `goal`; yours comes first.

        >>> gap = fw.Interval(-0.01, -0.03, 0.01, 0.95, "any")
        >>> comparison = fw.Comparison(gap, -1.0, 0.33, "any", goal="maximise")
        >>> comparison.verdict().unwrap().name, comparison.verdict(margin=0.05).unwrap().name
        ('UNDECIDED', 'NO_WORSE')
        """
        ends = (self.difference.low, self.difference.high)
        return Result.do(
            _verdict(*sorted(sign * end for end in ends), margin=allowed)
            for sign in Traits(self.goal).sign(goal)
            for allowed in real_number("margin", margin, "0 or more", lambda loss: loss >= 0)
        )

    def rows_to_decide(self, *, goal: Goal | None = None, margin: float = 0.0) -> int | None:
        """About how many rows in all would decide an `UNDECIDED` verdict four times in five.

        That is if the true difference is the one that was seen, and groups are counted where rows
        come in groups. It is `None` for any other verdict, across folds, and if the difference lies
        on the margin, where no number would do.
        """
        gap, sign = self.difference, Traits(self.goal).sign(goal).value_or(1)
        verdict = self.verdict(goal="maximise" if sign > 0 else "minimise", margin=margin)
        lead = gap.estimate + sign * margin if verdict == Success(Verdict.UNDECIDED) else 0.0
        reach = gap.estimate - gap.low if lead > 0 else gap.high - gap.estimate
        if not self.rows or self.one_sided or abs(lead) <= 1e-4 * reach:
            return None
        with_power = 1 + normal_quantile(0.8) / normal_reach(gap.level)
        return int(float(f"{self.rows * (with_power * reach / lead) ** 2:.2g}"))

    def to_dict(self) -> Columns:
        """Columns for a pandas or polars `DataFrame`, with one row."""
        gap = self.difference
        record = {
            "first": self.first,
            "second": self.second,
            "difference": gap.estimate,
            "low": gap.low,
            "high": gap.high,
            "level": gap.level,
            "statistic": self.statistic,
            "p_value": self.p_value,
            "significant": self.significant,
            "method": self.method,
            "notes": " ".join(gap.notes) or None,
        }
        return columns_of([record])

    def __str__(self) -> str:
        return printable(self._sentence())

    def _repr_html_(self) -> str:
        return paragraph(str(self))

    def _sentence(self) -> str:
        gap = self.difference
        facts = [f"{heading(gap)} {span(gap)}", f"p {p_text(self.p_value)}, {self.method}"]
        details = "; ".join(facts + caveats(gap))
        if self.significant:
            side = "higher" if gap.estimate > 0 else "lower"
            by = figure(abs(gap.estimate))
            return f"The score is {by} {side} for {self.first} than for {self.second} ({details})."
        if gap.low == gap.high == 0:
            return f"The score is the same for {self.first} as for {self.second} ({details})."
        if self.one_sided:
            return (
                f"This data does not show that {self.first} beats {self.second}: the difference "
                f"is {figure(gap.estimate)} ({details})."
            )
        rows = self.rows_to_decide()
        advice = f" If it is real, about {rows:,} {self.unit} would show it." if rows else ""
        return (
            f"This data cannot tell {self.first} from {self.second}: the difference of "
            f"{figure(gap.estimate)} may be luck ({details}).{advice}"
        )


def p_text(p_value: float) -> str:
    """A p-value with its sign: "= 0.027", or "< 0.0001"."""
    return "< 0.0001" if p_value < 1e-4 else f"= {p_value:.3g}"


def _verdict(least_gain: float, most_gain: float, *, margin: float) -> Verdict:
    if least_gain > 0:
        return Verdict.BETTER
    if least_gain >= -margin:
        return Verdict.NO_WORSE
    return Verdict.WORSE if most_gain < -margin else Verdict.UNDECIDED
