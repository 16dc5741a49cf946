"""What only some evidence has: forecasts over time, by horizon and series, and marks by task."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import numpy as np

from foldwise.evidence.predictions import about_rows
from foldwise.html.parts import Cell, Grid, Section, first_of
from foldwise.html.pictures import picture
from foldwise.html.review import MOST_MODELS, Review
from foldwise.html.sections.faults import parts_of
from foldwise.html.sections.scores import interval_heading, scored
from foldwise.plots.over_time import draw_forecasts
from foldwise.reports.forecasts import forecasts_of
from foldwise.reports.judges import judging_of
from foldwise.reports.readings import Classes
from foldwise.reports.subgroups.report import subgroup_report
from foldwise.results import problem_in
from foldwise.support.tables import figure

_MOST_SERIES, _MOST_HORIZONS = 4, 48


def over_time(review: Review) -> Section:
    series = forecasts_of(review.first.evidence, review.first.metrics[review.metric])
    if isinstance(review.reading, Classes) or not series:
        return Section("Over time")
    shown, cut = first_of(series, _MOST_SERIES, "series")
    guide = f"What happened, and what {review.first.called} forecast in each fold."
    drawn = [picture("Forecasts over time", partial(draw_forecasts, each)) for each in shown]
    return Section("Over time", guide, drawn, cut)


def by_horizon(review: Review) -> Section:
    ahead = about_rows(review.first.evidence).get("horizon")
    if ahead is not None and np.asarray(ahead).max() > _MOST_HORIZONS:
        why = f"There is no table by horizon, as the folds look over {_MOST_HORIZONS} steps ahead."
        return Section("By horizon", left_out=[why])
    guide = "The horizon is how many steps a forecast lies past all that its model was trained on."
    return _broken_down(review, "horizon", "horizon", guide, known=ahead is not None)


def by_series(review: Review) -> Section:
    guide = "Unless the metric is scaled, a series of larger values will have larger errors."
    known = "series" in about_rows(review.first.evidence)
    return _broken_down(review, "series", "series", guide, known=known)


def by_stratum(review: Review) -> Section:
    evidence = review.first.evidence
    noun = "task" if evidence.of_marks else "stratum"
    guide = f"The overall score holds only if each {noun} keeps its share of the {review.units}."
    return _broken_down(review, "stratum", noun, guide, known=evidence.told.strata is not None)


def judge(review: Review) -> Section:
    models, cut = first_of(review.models, MOST_MODELS, "models")
    rows = [
        [
            Cell(model.short, name),
            Cell(figure(made.on_all)),
            Cell(f"{made.marked:,}"),
            *(Cell(figure(each)) for each in (made.on_marked, made.true)),
            scored(review.estimate_of(model, name)),
        ]
        for model in models
        for name, entry in model.metrics.items()
        if (made := judging_of(model.evidence, entry))
    ]
    header = [
        Cell("model"),
        Cell("judge", "on all items"),
        Cell("checked", "items"),
        *(Cell(each, "on those") for each in ("judge", "true marks")),
        Cell("corrected", interval_heading(review)),
    ]
    guide = (
        "A cheap judge marked every item, and a random few were checked. The scores on this page "
        "are corrected for how the judge differs from the true marks on those."
    )
    return Section("The judge", guide, [Grid(header, rows)], cut) if rows else Section("The judge")


def _broken_down(review: Review, by: str, noun: str, guide: str, *, known: bool) -> Section:
    """Unless the caller asked for that very table, which then stands among the subgroups."""
    title, first = f"By {noun}", review.first
    asked = (each.report.value_or(None) for each in review.breakdowns if each.whose == first.called)
    if not known or any(it and (it.by, it.metric) == ((by,), review.metric) for it in asked):
        return Section(title)
    made = subgroup_report(first.source, review.metric, by, goal=review.goal, level=first.level)
    if problem := problem_in(made):
        return Section(title, left_out=[f"There is no table by {noun}. {problem}"])
    report = replace(made.unwrap(), by=(noun,))
    most = {"most": _MOST_HORIZONS} if by == "horizon" else {}
    several = len(report.subgroups) > 1
    return Section(title, guide, parts_of(review, report, first.called, **most) if several else [])
