"""The leaderboard, every metric with its interval, and the score in each fold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from returns.result import Success

from foldwise import plots
from foldwise.estimates import Estimate, footnotes, span
from foldwise.evaluation.evaluation import Evaluation
from foldwise.evidence.contest import estimate_of
from foldwise.evidence.standings import Standing, estimate_in, gap_in, notes_of, verdict_of
from foldwise.html.models import Model
from foldwise.html.parts import BETTER, Cell, Grid, Section, first_of
from foldwise.html.pictures import picture
from foldwise.html.review import Review
from foldwise.inference.comparison import p_text
from foldwise.plots.standings import draw_standings
from foldwise.reports.report import Report, support_in
from foldwise.results import problem_in
from foldwise.support.tables import amount, label_text

MOST_MODELS = 5
_MOST_STANDINGS, MOST_METRICS, _MOST_CLASSES = 20, 40, 20


def leaderboard(review: Review) -> Section:
    if (board := review.board) is None:
        return Section("Leaderboard")
    shown, cut = first_of(board.standings, _MOST_STANDINGS, "models")
    guide = (
        f"Each model is tested against the best by {board.metric}, on the same rows. So one can "
        "be shown worse even though their intervals overlap. The best was picked from these "
        "scores, so its interval reaches further on the side that this flatters."
    )
    level = interval_heading(review)
    header = [Cell("model"), Cell("score", level), Cell("against best", level), Cell("verdict")]
    notes = notes_of(replace(board, standings=tuple(shown)))
    drawn = picture(
        f"Each model's {board.metric}, with its interval",
        lambda ax: draw_standings(ax, shown, board.metric),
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
    what = "mean over the folds" if review.first.evidence.across_folds else "score"
    guide = (
        f"Under each {what} is the range that the true value lies in, with "
        f"{review.first.level * 100:.10g}% confidence."
    )
    return Section("Metrics", guide, [grid], [*fewer_models, *fewer_names])


def by_class(review: Review) -> Section:
    model, evidence = review.first, review.first.evidence
    support = support_in(model.source) if isinstance(model.source, Report) else {}
    if not support:
        return Section("By class")
    lines = {(it.label, it.name): it for it in evidence.entries if it.label is not None}
    names = list(dict.fromkeys(name for _, name in lines))
    weakest = sorted(
        support, key=lambda it: evidence.attached(lines[it, names[-1]]).value.value_or(0)
    )
    labels, cut = first_of(weakest, _MOST_CLASSES, "classes")
    table = [
        [estimate_of(evidence, lines[it, name], model.level) for name in names] for it in labels
    ]
    stubs = [Cell(label_text(it), f"support {amount(support[it])}") for it in labels]
    guide = f"How {model.called} does on each class against the rest, lowest {names[-1]} first."
    return Section("By class", guide, [_estimates(review, "class", names, stubs, table)], cut)


def fold_scores(review: Review) -> Section:
    models, cut = first_of(review.models, MOST_MODELS, "models")
    runs = {it.label: it.source for it in models if isinstance(it.source, Evaluation)}
    if not review.first.evidence.across_folds:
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


def scored(estimate: Estimate) -> Cell:
    """A value over its interval."""
    text, made = estimate.cell, estimate.made
    if problem_in(estimate.value):
        return Cell(text, alarming=True)
    return Cell(text, span(made), doubtful=bool(made.notes)) if made else Cell(text, "no interval")


def _standing(standing: Standing) -> list[Cell]:
    test = standing.against_best and standing.against_best.value_or(None)
    gap = scored(gap_in(Success(test))) if test else Cell("")
    verdict = Cell(verdict_of(standing), f"p {p_text(test.p_value)}" if test else "")
    return [Cell(standing.name), scored(estimate_in(standing)), gap, verdict]


def _way(models: Sequence[Model], metric: str) -> str:
    traits = next(each.metrics[metric].traits for each in models if metric in each.metrics)
    return BETTER[traits.sign().value_or(0)]


def _estimates(
    review: Review,
    corner: str,
    headings: Sequence[str],
    stubs: Sequence[Cell],
    table: Sequence[Sequence[Estimate | None]],
) -> Grid:
    notes = footnotes(
        (stub.text + f" ({heading})" * (len(headings) > 1), estimate)
        for stub, row in zip(stubs, table, strict=True)
        for heading, estimate in zip(headings, row, strict=True)
        if estimate
    )
    rows = [
        [stub, *(scored(it) if it else Cell("") for it in row)]
        for stub, row in zip(stubs, table, strict=True)
    ]
    header = [Cell(corner), *(Cell(each, interval_heading(review)) for each in headings)]
    return Grid(header, rows, notes=notes)
