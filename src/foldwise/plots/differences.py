"""Each subgroup's difference from a reference, with intervals."""

from __future__ import annotations

from matplotlib.axes import Axes

from foldwise.inference.comparison import p_text
from foldwise.plots.canvas import axes_for
from foldwise.plots.forest import MOST_ROWS, Row, draw_rows, most_urgent_drawn
from foldwise.plots.inputs import opened
from foldwise.plots.notes import annotated
from foldwise.plots.text import caption
from foldwise.plots.traces import reference
from foldwise.reports.subgroups.differences import (
    SubgroupComparison,
    SubgroupDifference,
    difference_in,
    notes_on,
)
from foldwise.results import problem_in


def subgroup_differences(comparison: SubgroupComparison, *, ax: Axes | None = None) -> Axes:
    """Each subgroup's difference from the reference, with its interval, about a dashed line at 0.

    One that is shown to differ is a square. The notes stand underneath. Past 40 subgroups, the 40
    with the least p are drawn and a note says so.

    >>> predicted, site = [1] * 76 + [0] * 24, ["north"] * 60 + ["south"] * 40
    >>> report = fw.metric_report({"accuracy": fw.accuracy}, [1] * 100, predicted).unwrap()
    >>> found = fw.compare_subgroups(report, "accuracy", site, reference="north").unwrap()
    >>> plots.subgroup_differences(found).texts[0].get_text()
    '-0.6000, p < 0.0001'
    """
    ax = axes_for(ax)
    read = opened("comparison", comparison, SubgroupComparison).bind(
        lambda known: most_urgent_drawn("comparison", known.subgroups, _row)
    )
    if problem := problem_in(read):
        return annotated(ax, [problem])
    shown, total = read.unwrap(), len(comparison.subgroups)
    reference(ax, (0, 0), (-1, len(shown)), "no difference")
    title = f"By {caption(', '.join(comparison.by))}, against {caption(comparison.reference)}"
    draw_rows(ax, list(map(_row, shown)), title, comparison.metric, "difference")
    cut = [f"These are the {MOST_ROWS} of {total:,} with the least p."] * (total > MOST_ROWS)
    return annotated(ax, [*cut, *notes_on(comparison, shown)])


def _row(subgroup: SubgroupDifference) -> Row:
    difference, p_value = difference_in(subgroup), subgroup.p_value
    remark = difference.cell + ("" if p_value is None else f", p {p_text(p_value)}")
    value = difference.value.value_or(None)
    return Row(subgroup.name, value, difference.made, remark, subgroup.significant)
