"""Where the model fails, and whether the data can be trusted: subgroups, worst rows, the audit."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, tee

from foldwise.columns.class_scores import Probabilities
from foldwise.estimates import interval_header
from foldwise.evidence.judged import Judged, holding
from foldwise.html.parts import Cell, Grid, Picture, Remark, Section, first_of, grid_of
from foldwise.html.pictures import picture
from foldwise.html.readings import Amounts, Reading
from foldwise.html.review import Review
from foldwise.html.sections.scores import scored
from foldwise.inference.comparison import p_text
from foldwise.inference.scored import Judge
from foldwise.metrics.labels.classification import accuracy
from foldwise.metrics.regression.errors import mean_absolute_error
from foldwise.metrics.scores.class_losses import multiclass_log_loss
from foldwise.plots.by_subgroup import draw_subgroups
from foldwise.reports.audit.findings import HEADINGS, all_clear
from foldwise.reports.subgroups.table import (
    Subgroup,
    SubgroupReport,
    estimate_in,
    most_urgent,
    notes_of,
)
from foldwise.reports.worst_rows import WorstRows, worst_rows
from foldwise.results import problem_in

_MOST_REPORTS, _MOST_SUBGROUPS, _MOST_FINDINGS, _WORST_ROWS = 6, 20, 30, 10


def subgroups(review: Review) -> Section:
    if problem := problem_in(review.subgroups):
        return Section("Subgroups", left_out=[f"There are no subgroups. {problem}"])
    reports, cut = first_of(review.subgroups.unwrap(), _MOST_REPORTS, "tables of subgroups")
    guide = (
        "A subgroup is marked worse only if its gap to the other rows is unlikely to be luck, "
        "allowing for how many subgroups its table has. A wide interval means too few rows to tell."
    )
    return Section("Subgroups", guide, [part for each in reports for part in _parts(each)], cut)


def worst(review: Review) -> Section:
    tables, spare = tee(_worst_rows(review))
    # A loss that tells the worst rows apart says more than one that only counts them wrong.
    table = next((each for each in tables if len(set(each.values)) > 1), next(spare, None))
    if table is None:
        return Section("Worst rows", left_out=[_why_no_worst_rows(review)])
    guide = (
        f"The rows on which {review.first.called} did worst, counted from 0. Look them up in the "
        "data: they often hold a wrong label, or a case that the features miss."
    )
    return Section("Worst rows", guide, list(map(grid_of, table._tables())))


def audit(review: Review) -> Section:
    if review.audit is None:
        return Section("Audit")
    findings, cut = first_of(review.audit.findings, _MOST_FINDINGS, "findings")
    remarks = [
        *(Remark(HEADINGS[each.kind], each.sentence) for each in findings),
        *(Remark("Clear", each, alarming=False) for each in all_clear(review.audit)),
        *(Remark("Not checked", each, alarming=False) for each in review.audit.notes),
    ]
    guide = "The audit looks in the data and the folds for what would make any score too good."
    return Section("Audit", guide, remarks, cut)


def _parts(report: SubgroupReport) -> list[Picture | Grid]:
    shown, by, total = (
        most_urgent(report, _MOST_SUBGROUPS),
        ", ".join(report.by),
        len(report.subgroups),
    )
    level = next(iter(interval_header(map(estimate_in, shown))), "")
    header = [Cell(by), Cell("rows"), Cell(report.metric, level), Cell("against the rest")]
    cut = [f"This shows {len(shown)} of {total:,} subgroups, any flagged first."] * (
        len(shown) < total
    )
    drawn = picture(f"{report.metric} by {by}", lambda ax: draw_subgroups(ax, report, shown))
    return [
        drawn,
        Grid(header, list(map(_subgroup, shown)), notes=[*cut, *notes_of(report, shown)]),
    ]


def _subgroup(subgroup: Subgroup) -> list[Cell]:
    p_value, flagged = subgroup.p_value, subgroup.flagged
    verdict = (
        Cell("not tested")
        if p_value is None
        else Cell("worse" if flagged else "not shown worse", f"p {p_text(p_value)}", flagged)
    )
    value = scored(estimate_in(subgroup))
    return [Cell(subgroup.name), Cell(f"{subgroup.rows:,}"), value, verdict]


def _worst_rows(review: Review) -> Iterator[WorstRows]:
    """By the main metric, by the others, and last by the usual loss, which needs no saved code."""
    model = review.first
    own = ((model.source, name) for name in dict.fromkeys([review.metric, *model.metrics]))
    for source, name in chain(own, _with_usual_loss(review)):
        goal = review.goal if name == review.metric else None
        if table := worst_rows(source, name, count=_WORST_ROWS, goal=goal).value_or(None):
            yield table


def _why_no_worst_rows(review: Review) -> str:
    if problem := problem_in(review.first.metrics[review.metric].at_hand):
        return f"There are no worst rows. {problem}"
    return "There are no worst rows, as no metric at hand is a mean over rows or a share."


def _with_usual_loss(review: Review) -> Iterator[tuple[Judged, str]]:
    model, evidence = review.first, review.first.evidence
    for name, loss in _usual_loss(review.reading).items():
        entry = evidence.rescored(model.metrics[review.metric], name, loss)
        yield holding(model.source, replace(evidence, entries=(entry,))), name


def _usual_loss(reading: Reading) -> dict[str, Judge]:
    if isinstance(reading, Amounts):
        return {"absolute error": mean_absolute_error}
    if reading is None or reading.labels is None:
        return {}
    if isinstance(reading.scores, Probabilities):
        return {"log loss": multiclass_log_loss}
    return {"accuracy": accuracy}
