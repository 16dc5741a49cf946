"""Where the model fails, and whether the data can be trusted: subgroups, worst rows, the audit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from foldwise.columns.class_scores import ClassScores
from foldwise.estimates import interval_header
from foldwise.evidence.evidence import Evidence
from foldwise.html.parts import Cell, Grid, Part, Remark, Section, capital, first_of
from foldwise.html.pictures import picture
from foldwise.html.review import Review
from foldwise.html.sections.scores import scored
from foldwise.inference.comparison import p_text
from foldwise.metrics.labels.classification import accuracy
from foldwise.metrics.regression.errors import mean_absolute_error
from foldwise.plots.by_subgroup import draw_subgroups
from foldwise.reports.audit.findings import HEADINGS, all_clear
from foldwise.reports.readings import Amounts, Classes, Reading
from foldwise.reports.subgroups.table import (
    Subgroup,
    SubgroupReport,
    estimate_in,
    most_urgent,
    notes_of,
)
from foldwise.reports.worst_rows import WorstRows, printed, worst_in
from foldwise.results import problem_in
from foldwise.support.arrays import Floats
from foldwise.support.tables import figure, label_text

_MOST_REPORTS, _MOST_SUBGROUPS, _MOST_FINDINGS, _WORST_ROWS = 6, 20, 30, 10


def subgroups(review: Review) -> Section:
    shown, cut = first_of(review.breakdowns, _MOST_REPORTS, "tables of subgroups")
    parts = [
        part
        for each in shown
        if (report := each.report.value_or(None))
        for part in parts_of(review, report, each.whose)
    ]
    guide = (
        "A subgroup is marked worse only if its difference from the rest is unlikely to be luck, "
        "allowing for how many subgroups its table has. A wide interval means too few to tell."
    )
    problems = filter(None, (problem_in(each.report) for each in shown))
    return Section(
        "Subgroups", guide, parts, [*cut, *(f"There are no subgroups. {it}" for it in problems)]
    )


def parts_of(
    review: Review, report: SubgroupReport, whose: str, most: int = _MOST_SUBGROUPS
) -> list[Part]:
    """The table of one report, and its picture if that is not too tall."""
    shown, by, total = (
        most_urgent(report.subgroups, most),
        ", ".join(report.by),
        len(report.subgroups),
    )
    level = next(iter(interval_header(map(estimate_in, shown))), "")
    header = [Cell(by), Cell(review.units), Cell(report.metric, level), Cell("against the rest")]
    cut = [f"This shows {len(shown)} of {total:,}, any flagged first."] * (len(shown) < total)
    overall = report.overall.map(lambda it: f": {figure(it)} overall").value_or("")
    title = f"{report.metric} of {whose}, by {by}"
    grid = Grid(header, list(map(_subgroup, shown)), title + overall, cut + notes_of(report, shown))
    if len(shown) > _MOST_SUBGROUPS:
        return [grid]
    return [
        replace(
            grid,
            picture=picture(title, lambda ax: draw_subgroups(ax, report, shown, review.counted)),
        )
    ]


def worst(review: Review) -> Section:
    title, whose = f"Worst {review.units}", review.first.called
    table = next(_worst_rows(review), None)
    if table is None:
        why = problem_in(review.first.metrics[review.metric].at_hand)
        said = f". {why}" if why else f", as no metric at hand is a mean over {review.units}."
        return Section(title, left_out=[f"There are no {title.lower()}{said}"])
    if review.is_perfect or not table.imperfect:
        none = Remark("None", capital(f"{whose} made no error that counts."), alarming=False)
        return Section(title, parts=[none])
    columns = _found(review, table)
    rows = [list(map(Cell, row)) for row in zip(*columns.values(), strict=True)][: table.imperfect]
    tie = "first" if len(set(table.values)) == 1 and "score" not in columns else "worst"
    which = f"these are the {tie} {len(rows)}" if len(rows) < table.imperfect else "here is each"
    count = f"is short of perfect on {review.counted(table.imperfect)}, and {which}"
    guide = (
        f"By {table.metric}, {whose} "
        f"{'does worst on these' if isinstance(review.reading, Amounts) else count}. "
        "Look them up: they often hold a wrong truth, or a case that the model misses."
    )
    details = {"row": review.counting, "score": _whose_score(review.reading)}
    header = [Cell(key, details.get(key, "")) for key in columns]
    return Section(title, guide, [Grid(header, rows, notes=table.notes)])


def audit(review: Review) -> Section:
    if (made := review.request.audit) is None:
        return Section("Audit")
    findings, cut = first_of(made.findings, _MOST_FINDINGS, "findings")
    parts: list[Part] = [
        *(Remark(HEADINGS[each.kind], each.sentence) for each in findings),
        *(_copies(review, each.pairs) for each in findings if len(each.pairs)),
        *(Remark("Clear", each, alarming=False) for each in all_clear(made)),
        *(Remark("Not checked", each, alarming=False) for each in made.notes),
    ]
    guide = "The audit looks in the data and the folds for what would make every score too good."
    return Section("Audit", guide, parts, cut)


def _copies(review: Review, pairs: Sequence[tuple[int, int]]) -> Grid:
    shown, cut = first_of(pairs, _MOST_FINDINGS, "pairs")
    header = [Cell("original", review.counting), Cell("copy", review.counting)]
    return Grid(header, [[Cell(review.place(row)) for row in each] for each in shown], notes=cut)


def _subgroup(subgroup: Subgroup) -> list[Cell]:
    p_value, flagged = subgroup.p_value, subgroup.flagged
    verdict = (
        Cell("not tested")
        if p_value is None
        else Cell("worse" if flagged else "not shown worse", f"p {p_text(p_value)}", flagged)
    )
    value = scored(estimate_in(subgroup))
    return [Cell(subgroup.name), Cell(f"{subgroup.rows:,}"), value, verdict]


def _found(review: Review, table: WorstRows) -> dict[str, list[str]]:
    """The columns, first those by which a row can be found. A name is the same in every file."""
    columns, reading = printed(table), review.reading
    del columns["row"]
    values, where = columns.pop("value"), "where" if review.request.file else "row"
    has_a_name = "query" in columns or ("id" in columns and review.request.file)
    places = {} if has_a_name else {where: list(map(review.place, table.rows))}
    if isinstance(reading, Classes) and (own := _own_scores(reading)) is not None:
        by_row = _by_row(review.first.evidence, reading, own)
        columns["score"] = [figure(by_row[row]) for row in table.rows]
    are_misses = isinstance(reading, Classes) and not any(table.values[: table.imperfect])
    return places | columns | ({} if are_misses else {table.metric: values})


def _worst_rows(review: Review) -> Iterator[WorstRows]:
    """By the main metric, or else by the usual loss, which needs no saved code, or by any other."""
    evidence, reading = review.first.evidence, review.reading
    sureness = _sureness(evidence, reading) if isinstance(reading, Classes) else None

    def by(evidence: Evidence, name: str) -> list[WorstRows]:
        goal = review.goal if name == review.metric else None
        made = worst_in(evidence, name, _WORST_ROWS, goal, sureness)
        return made.map(lambda it: [it]).value_or([])

    yield from by(evidence, review.metric)
    main = review.first.metrics[review.metric]
    if isinstance(reading, Amounts):
        usual = evidence.rescored(main, "absolute error", mean_absolute_error)
        yield from by(replace(evidence, entries=(usual,)), usual.name)
    elif reading and reading.labelled:
        usual = evidence.rescored(reading.labelled, "accuracy", accuracy)
        yield from by(replace(evidence, entries=(usual,)), usual.name)
    yield from (table for name in review.first.metrics for table in by(evidence, name))


def _whose_score(reading: Reading) -> str:
    if not isinstance(reading, Classes):
        return ""
    return "the highest" if reading.positive is None else f"of {label_text(reading.positive)}"


def _own_scores(reading: Classes) -> Floats | None:
    """Beside each label, the positive class's score, or else the highest."""
    scores = reading.scores
    if scores is None or reading.labels is None:
        return None
    if not isinstance(scores, ClassScores):
        return scores.astype(float)
    top = scores.matrix.max(axis=1)
    own = top if reading.positive is None else scores.scores_for(reading.positive).value_or(top)
    return own.astype(float)


def _sureness(evidence: Evidence, reading: Classes) -> Floats | None:
    """Of rows that are wrong alike, those furthest from the threshold say the most."""
    if (own := _own_scores(reading)) is None or reading.labels is None:
        return None
    if isinstance(reading.scores, ClassScores):
        return _by_row(evidence, reading, reading.scores.matrix.max(axis=1).astype(float))
    threshold = own[reading.labels.matches(reading.positive)].min(initial=own.max())
    return _by_row(evidence, reading, np.abs(own - threshold))


def _by_row(evidence: Evidence, reading: Classes, values: Floats) -> Floats:
    by_row = np.zeros(evidence.rows)
    by_row[reading.rows] = values
    return by_row
