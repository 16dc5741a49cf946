"""`--by`: one metric in each subgroup of some columns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import foldwise as fw
from foldwise.cli.output.measures import Json, estimate_json, in_file
from foldwise.cli.task import Rows
from foldwise.evidence.judged import Judged
from foldwise.reports.subgroups.table import estimate_in
from foldwise.results import Outcome, collect


def subgroups_of(source: Judged, metric: str, rows: Rows) -> Outcome[tuple[fw.SubgroupReport, ...]]:
    """A report for each --by, with its problems pointing into the file."""

    def located(report: fw.SubgroupReport) -> fw.SubgroupReport:
        each = (
            replace(it, value=it.value.alt(reworded), interval=it.interval.alt(reworded))
            for it in report.subgroups
        )
        return replace(report, subgroups=tuple(each))

    reworded = in_file(rows.place)
    reports = (fw.subgroup_report(source, metric, by, groups=rows.groups) for by in rows.subgroups)
    return collect(report.map(located) for report in reports).alt(reworded)


def subgroups_json(reports: Sequence[fw.SubgroupReport]) -> Json:
    """The key `by`, if --by was given."""
    return {"by": list(map(_report_json, reports))} if reports else {}


def _report_json(report: fw.SubgroupReport) -> Json:
    subgroups = [
        {
            "subgroup": each.label,
            "rows": each.rows,
            **estimate_json(estimate_in(each)),
            "p_value": each.p_value,
            "flagged": each.flagged,
        }
        for each in report.subgroups
    ]
    names = {"columns": report.by, "metric": report.metric}
    return {**names, "subgroups": subgroups, "notes": report.notes}
