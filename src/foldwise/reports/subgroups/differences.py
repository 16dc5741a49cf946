"""The `SubgroupComparison` value, as a table and as columns."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from foldwise.estimates import Estimate, Interval, interval_header, span
from foldwise.evidence.standings import gap_in
from foldwise.inference.comparison import Comparison, p_text
from foldwise.reports.subgroups.table import MOST_LINES, first_footnotes, most_urgent
from foldwise.results import Outcome, problem_in
from foldwise.support.tables import Columns, Table, Tabular, columns_of, figure


@dataclass(frozen=True)
class SubgroupDifference:
    """One subgroup against the reference. The first five fields are as in `Subgroup`.

    `comparison` is its `value` less the reference's, corrected for how many were compared; ask it
    for a `verdict`. `ratio` is the one over the other, and `None` unless the metric is a rate.
    """

    label: Hashable
    name: str
    rows: int
    value: Outcome[float]
    zero_over_zero: bool
    comparison: Outcome[Comparison]
    ratio: Outcome[Interval] | None

    @property
    def p_value(self) -> float | None:
        return self.comparison.map(lambda it: it.p_value).value_or(None)

    @property
    def significant(self) -> bool:
        return self.comparison.map(lambda it: it.significant).value_or(False)


@dataclass(frozen=True, repr=False)
class SubgroupComparison(Tabular):
    """The other `subgroups`, against the `reference` and its `value`. See `compare_subgroups`."""

    metric: str
    by: tuple[str, ...]
    reference: str
    value: float
    subgroups: tuple[SubgroupDifference, ...]

    def to_dict(self) -> Columns:
        """Columns for a data frame: `subgroup`, `difference`, `low`, `high`, `p_value`, ...

        A rate also has `ratio`, `ratio_low` and `ratio_high`. `None` stands for what is missing,
        and `problem` says why it is. The reference has no row.
        """
        return columns_of([self._record(each) for each in self.subgroups])

    def _record(self, subgroup: SubgroupDifference) -> dict[str, object]:
        own, ratio = difference_in(subgroup).record(), subgroup.ratio
        last = {key: own.pop(key) for key in ("notes", "problem")}
        ends = {"ratio": "estimate", "ratio_low": "low", "ratio_high": "high"}
        ratios = (
            {key: getattr(ratio.value_or(None), it, None) for key, it in ends.items()}
            if ratio
            else {}
        )
        no_ratio = ratio and problem_in(ratio)
        return {
            "subgroup": subgroup.name if len(self.by) > 1 else subgroup.label,
            "rows": subgroup.rows,
            "value": subgroup.value.value_or(None),
            "difference": own.pop("value"),
            **own,
            "p_value": subgroup.p_value,
            "significant": subgroup.significant,
            **ratios,
            **last,
            "problem": last["problem"] or (no_ratio and str(no_ratio)),
        }

    def _tables(self) -> tuple[Table, ...]:
        by, shown, total = (
            ", ".join(self.by),
            most_urgent(self.subgroups, MOST_LINES),
            len(self.subgroups),
        )
        spans = interval_header(difference_in(each) for each in shown)[:1] or ("interval",)
        ratios = ("ratio", *spans) if shown[0].ratio else ()
        header = (by, "rows", "value", "difference", *spans, "p", *ratios)
        cut = f"These are the {len(shown)} of {total} with the least p; see to_dict()."
        notes = (*[cut] * (len(shown) < total), *notes_on(self, shown))
        title = f"{self.metric} by {by}, against {self.reference} at {figure(self.value)}"
        return (Table(title, header, tuple(map(_row, shown)), notes),)


def difference_in(subgroup: SubgroupDifference) -> Estimate:
    """The subgroup's score less the reference's."""
    return replace(gap_in(subgroup.comparison), marked=subgroup.zero_over_zero)


def notes_on(table: SubgroupComparison, shown: Sequence[SubgroupDifference]) -> list[str]:
    """All that a reader of these subgroups should know."""
    tested = sum(each.p_value is not None for each in table.subgroups)
    corrected = f"The intervals and p-values are corrected for {tested} comparisons."
    ratios = (each.ratio for each in shown if each.ratio and each.p_value is not None)
    no_ratio = dict.fromkeys(map(str, filter(None, map(problem_in, ratios))))
    remarks = first_footnotes((each.name, difference_in(each)) for each in shown)
    return [*[corrected] * (tested > 1), *no_ratio, *remarks]


def _row(subgroup: SubgroupDifference) -> tuple[str, ...]:
    difference, p_value, ratio = difference_in(subgroup), subgroup.p_value, subgroup.ratio
    ratios = (
        ratio.map(lambda it: (figure(it.estimate), span(it))).value_or(("-", "-")) if ratio else ()
    )
    return (
        subgroup.name,
        str(subgroup.rows),
        Estimate(subgroup.value, marked=subgroup.zero_over_zero).cell,
        difference.cell,
        span(difference.made) if difference.made else "-",
        "-" if p_value is None else p_text(p_value).removeprefix("= "),
        *ratios,
    )
