"""One metric in each subgroup, with intervals."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from matplotlib.axes import Axes

from foldwise.plots.canvas import axes_for
from foldwise.plots.forest import MOST_ROWS, Row, draw_rows, most_urgent_drawn
from foldwise.plots.inputs import opened
from foldwise.plots.notes import annotated
from foldwise.plots.text import caption
from foldwise.plots.traces import reference
from foldwise.problems import counted
from foldwise.reports.subgroups.table import (
    Subgroup,
    SubgroupReport,
    estimate_in,
    notes_of,
)
from foldwise.results import problem_in


def subgroups(report: SubgroupReport, *, ax: Axes | None = None) -> Axes:
    """Each subgroup's value and interval, about a dashed line at the value of all rows.

    One that is flagged is a square, marked "worse". The notes of the report and its intervals
    stand underneath. Past 40 subgroups, the 40 most suspect are drawn and a note says so.

    >>> predicted, site = [1] * 76 + [0] * 24, ["north"] * 60 + ["south"] * 40
    >>> report = fw.metric_report({"accuracy": fw.accuracy}, [1] * 100, predicted).unwrap()
    >>> ax = plots.subgroups(fw.subgroup_report(report, "accuracy", site).unwrap())
    >>> [text.get_text() for text in ax.texts[:2]]
    ['1.0000, 60 rows', '0.4000, 40 rows, worse']
    """
    ax = axes_for(ax)
    read = opened("report", report, SubgroupReport).bind(
        lambda known: most_urgent_drawn("report", known.subgroups, lambda it: _row(it, _rows))
    )
    if problem := problem_in(read):
        return annotated(ax, [problem])
    shown, total = read.unwrap(), len(report.subgroups)
    draw_subgroups(ax, report, shown, _rows)
    cut = [f"These are {MOST_ROWS} of {total:,} subgroups, any flagged first."] * (
        total > MOST_ROWS
    )
    # The picture has no p-values to explain, and the intervals' own notes must not be crowded out.
    notes = [note for note in notes_of(report, shown) if not note.startswith("p is ")]
    notes.sort(key=report.notes.__contains__)
    return annotated(ax, [*cut, *notes])


def draw_subgroups(
    ax: Axes, report: SubgroupReport, shown: Sequence[Subgroup], size: Callable[[int], str]
) -> None:
    """The picture, without its notes. `size` puts a count of rows in words."""
    if (overall := report.overall.value_or(None)) is not None:
        reference(ax, (overall, overall), (-1, len(shown)), "overall")
    title = f"By {caption(', '.join(report.by))}"
    draw_rows(ax, [_row(each, size) for each in shown], title, report.metric, "value")


def _rows(count: int) -> str:
    return counted(count, "row")


def _row(subgroup: Subgroup, size: Callable[[int], str]) -> Row:
    value, said = subgroup.value, estimate_in(subgroup).cell
    remark = ", ".join([said, size(subgroup.rows), *["worse"] * subgroup.flagged])
    interval = subgroup.interval.value_or(None)
    return Row(subgroup.name, value.value_or(None), interval, remark, subgroup.flagged)
