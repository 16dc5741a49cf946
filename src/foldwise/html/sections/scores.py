"""The leaderboard, every metric with its interval, and the score in each fold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from returns.result import Success

from foldwise import plots
from foldwise.estimates import ZERO_OVER_ZERO, Interval, caveats, span
from foldwise.evaluation.evaluation import Evaluation
from foldwise.html.models import Estimate, Model
from foldwise.html.parts import BETTER, Cell, Grid, Section, first_of, joined
from foldwise.html.pictures import picture
from foldwise.html.review import Review
from foldwise.inference.comparison import p_text
from foldwise.inference.standings import Standing, notes_of, verdict_of
from foldwise.plots.standings import draw_standings
from foldwise.reports.report import Report
from foldwise.results import Outcome, problem_in
from foldwise.support.tables import amount, figure, label_text

MOST_MODELS = 5
_MOST_STANDINGS, MOST_METRICS, _MOST_CLASSES = 20, 40, 20


def leaderboard(review: Review) -> Section:
    if (board := review.board) is None:
        return Section("Leaderboard")
    shown, cut = first_of(board.standings, _MOST_STANDINGS, "models")
    guide = (
        f"Each model is tested against the best by {board.metric}, on the same rows. So one can "
        "be shown worse even though their intervals overlap. The best was picked from these "
        "scores, which flatters it a little."
    )
    level = interval_heading(review)
    header = [Cell("model"), Cell("score", level), Cell("against best", level), Cell("verdict")]
    notes = notes_of(replace(board, standings=tuple(shown)))
    meaning = "mean" if review.first.across_folds else "score"
    drawn = picture(
        f"Each model's {board.metric}, with its interval",
        lambda ax: draw_standings(ax, shown, board.metric, meaning),
    )
    grid = Grid(header, list(map(_standing, shown)), notes=notes)
    return Section("Leaderboard", guide, [drawn, grid], cut)


def metrics(review: Review) -> Section:
    models, fewer_models = first_of(review.models, MOST_MODELS, "models")
    every = [review.metric, *(name for model in models for name in model.metrics)]
    names, fewer_names = first_of(list(dict.fromkeys(every)), MOST_METRICS, "metrics")
    table = [[m.estimate(name) if name in m.metrics else None for m in models] for name in names]
    headings = [model.name or "value" for model in models]
    grid = _estimates(
        review, "metric", headings, [Cell(name, _way(models, name)) for name in names], table
    )
    what = "mean over the folds" if review.first.across_folds else "score"
    guide = (
        f"Under each {what} is the range that the true value lies in, with "
        f"{review.first.level * 100:.10g}% confidence."
    )
    return Section("Metrics", guide, [grid], [*fewer_models, *fewer_names])


def by_class(review: Review) -> Section:
    model, report = review.first, review.first.source
    if not isinstance(report, Report) or not report._support:
        return Section("By class")
    lines = {(line.label, line.name): line for line in report._lines if line.label is not None}
    names = list(dict.fromkeys(name for _, name in lines))
    weakest = sorted(
        report._support,
        key=lambda label: lines[label, names[-1]].score.map(lambda s: s.value).value_or(0),
    )
    labels, cut = first_of(weakest, _MOST_CLASSES, "classes")
    table = [[model.estimate_of(lines[label, name]) for name in names] for label in labels]
    stubs = [Cell(label_text(it), f"support {amount(report._support[it])}") for it in labels]
    guide = f"How {model.called} does on each class against the rest, lowest {names[-1]} first."
    return Section("By class", guide, [_estimates(review, "class", names, stubs, table)], cut)


def fold_scores(review: Review) -> Section:
    models, cut = first_of(review.models, MOST_MODELS, "models")
    runs = {it.label: it.source for it in models if isinstance(it.source, Evaluation)}
    if not review.first.across_folds:
        return Section("Folds")
    guide = (
        "A lead that holds in every fold is more convincing than one that comes from a single "
        "fold. If the folds follow time, look for a trend."
    )
    drawn = picture(
        f"{review.metric} in each fold", lambda ax: plots.fold_scores(runs, review.metric, ax=ax)
    )
    return Section("Folds", guide, [drawn], cut)


def interval_heading(review: Review) -> str:
    return f"{review.first.level * 100:.10g}% interval"


def scored(value: Outcome[float], interval: Outcome[Interval], marked: bool = False) -> Cell:
    """A value over its interval."""
    if problem_in(value):
        return Cell("failed", alarming=True)
    text, made = figure(value.unwrap()) + "*" * marked, interval.value_or(None)
    return Cell(text, span(made), doubtful=bool(made.notes)) if made else Cell(text, "no interval")


def _standing(standing: Standing) -> list[Cell]:
    test = standing.against_best and standing.against_best.value_or(None)
    gap = scored(Success(test.difference.estimate), Success(test.difference)) if test else Cell("")
    verdict = Cell(verdict_of(standing), f"p {p_text(test.p_value)}" if test else "")
    return [Cell(standing.name), scored(Success(standing.mean), standing.interval), gap, verdict]


def _way(models: Sequence[Model], metric: str) -> str:
    traits = next(each.traits(metric) for each in models if metric in each.metrics)
    return BETTER[traits.sign().value_or(0)]


def _estimates(
    review: Review,
    corner: str,
    headings: Sequence[str],
    stubs: Sequence[Cell],
    table: Sequence[Sequence[Estimate | None]],
) -> Grid:
    """A note that holds for several cells is said once, after their names."""
    places: dict[str, list[str]] = defaultdict(list)
    for stub, row in zip(stubs, table, strict=True):
        remarks = [list(_remarks(each)) if each else [] for each in row]
        for remark in dict.fromkeys(said for own in remarks for said in own):
            where = [it for it, own in zip(headings, remarks, strict=True) if remark in own]
            places[remark].append(stub.text + f" ({joined(where)})" * (len(where) < len(row)))
    marks = [ZERO_OVER_ZERO] * any(each and each.marked for row in table for each in row)
    notes = [f"{joined(names)}: {remark}" for remark, names in places.items()]
    rows = [
        [stub, *(scored(it.value, it.interval, it.marked) if it else Cell("") for it in row)]
        for stub, row in zip(stubs, table, strict=True)
    ]
    header = [Cell(corner), *(Cell(each, interval_heading(review)) for each in headings)]
    return Grid(header, rows, notes=[*marks, *notes])


def _remarks(estimate: Estimate) -> Iterable[str]:
    if problem := problem_in(estimate.value) or problem_in(estimate.interval):
        return [str(problem)]
    return (f"{each}." for each in caveats(estimate.interval.unwrap()))
