"""The leaderboard, every metric with its interval, and the score in each fold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from returns.result import Success

from foldwise import plots
from foldwise.estimates import Estimate, footnotes, span
from foldwise.evaluation.evaluation import Evaluation
from foldwise.evidence.contest import estimate_of
from foldwise.evidence.judged import ACROSS_FOLDS
from foldwise.evidence.standings import Standing, estimate_in, gap_in, notes_of, verdict_of
from foldwise.html.models import Model
from foldwise.html.parts import BETTER, Cell, Grid, Section, first_of
from foldwise.html.pictures import picture
from foldwise.html.review import MOST_MODELS, Review
from foldwise.inference.comparison import Verdict, p_text
from foldwise.plots.standings import draw_standings
from foldwise.results import problem_in

_MOST_STANDINGS, MOST_METRICS, _MOST_FOLDS = 20, 40, 20
_AGAINST_A_GUESS: dict[Verdict | None, str] = {Verdict.BETTER: "better", Verdict.WORSE: "worse"}


def leaderboard(review: Review) -> Section:
    if (board := review.board) is None:
        return Section("Leaderboard")
    shown, cut = first_of(board.standings, _MOST_STANDINGS, "models")
    guide = (
        f"Each model is tested against the best by {board.metric}, on the same {review.units}. So "
        "one can be shown worse even though their intervals overlap. The best was picked from "
        "these scores, so its interval reaches further on the side that this flatters."
    )
    level = interval_heading(review)
    header = [Cell("model"), Cell("score", level), Cell("against best", level), Cell("verdict")]
    short = tuple(replace(each, name=review.model(each.name).short) for each in shown)
    notes = notes_of(replace(board, standings=short))
    drawn = picture(
        f"Each model's {board.metric}, with its interval",
        lambda ax: draw_standings(ax, short, board.metric),
    )
    grid = Grid(header, [_standing(review, each) for each in shown], notes=notes, picture=drawn)
    return Section("Leaderboard", guide, [grid], cut)


def guess(review: Review) -> Section:
    title, first, made, test = "Against a guess", review.first, review.guess, review.test_of_guess
    if made is None or test is None:
        return Section(title)
    if problem := problem_in(test):
        return Section(title, left_out=[f"There is no test against the guess. {problem}"])
    rival, gap = estimate_of(made.evidence, made.evidence.entries[0], first.level), gap_in(test)
    said = _AGAINST_A_GUESS.get(review.against_guess, "not shown better")
    verdict = Cell(said, f"p {p_text(test.unwrap().p_value)}", said != "better")
    level = interval_heading(review)
    header = [
        Cell("model"),
        Cell(review.metric, level),
        Cell("against the guess", level),
        Cell("verdict"),
    ]
    rows = [
        [Cell(first.short), scored(review.estimate), scored(gap), verdict],
        [Cell("the guess"), scored(replace(rival, marked=False)), Cell(""), Cell("")],
    ]
    among = len(review.board.standings) if review.board else 0
    guide = (
        f"The guess ignores the features and predicts {made.words}. That is the hardest to beat by "
        f"{review.metric} of all that were tried. It is scored on the same {review.units} as "
        f"{first.called}, and the two are compared by a paired test"
        f"{f', allowing for the choice of the best among {among} models' * bool(among)}."
    )
    notes = footnotes(
        [
            (first.short, replace(review.estimate, marked=False)),
            ("the guess", replace(rival, marked=False)),
            ("the difference", gap),
        ]
    )
    return Section(title, guide, [Grid(header, rows, notes=notes)])


def metrics(review: Review) -> Section:
    models, fewer_models = first_of(review.models, MOST_MODELS, "models")
    every = [review.metric, *(name for model in models for name in model.metrics)]
    names, fewer_names = first_of(list(dict.fromkeys(every)), MOST_METRICS, "metrics")
    table = [
        [review.estimate_of(m, name) if name in m.metrics else None for m in models]
        for name in names
    ]
    headings = ["value" if model.name is None else model.short for model in models]
    grid = grid_of_estimates(
        review, "metric", headings, [Cell(name, _way(models, name)) for name in names], table
    )
    guide = (
        f"A score is the mean over the folds. {ACROSS_FOLDS}"
        if review.first.evidence.across_folds
        else f"An interval is for how the model does on new {review.units} like these."
    )
    return Section("Metrics", guide, [grid], [*fewer_models, *fewer_names])


def fold_scores(review: Review) -> Section:
    evidence, metric = review.first.evidence, review.metric
    if not evidence.across_folds:
        return Section("Folds")
    models, cut = first_of(
        [it for it in review.models if metric in it.metrics], MOST_MODELS, "models"
    )
    runs = {it.short: it.source for it in models if isinstance(it.source, Evaluation)}
    scores = zip(*(it.evidence.by_fold(it.metrics[metric]) for it in models), strict=True)
    shown, fewer = first_of(list(scores), _MOST_FOLDS, "folds")
    rows = [
        [Cell(str(number)), *(Cell(Estimate(each).cell) for each in row)]
        for number, row in enumerate(shown, 1)
    ]
    advice = (
        "A lead that holds in every fold is more convincing than one that comes from a single fold."
        if evidence.facts.times is None
        else "The folds follow time, so look for a trend."
    )
    drawn = picture(f"{metric} in each fold", lambda ax: plots.fold_scores(runs, metric, ax=ax))
    grid = Grid([Cell("fold"), *(Cell(it.short) for it in models)], rows, "", fewer, drawn)
    return Section("Folds", f"Each model's {metric} in each fold. {advice}", [grid], cut)


def interval_heading(review: Review) -> str:
    return f"{review.first.level * 100:.10g}% interval"


def scored(estimate: Estimate) -> Cell:
    """A value over its interval."""
    text, made = estimate.cell, estimate.made
    if problem_in(estimate.value):
        return Cell(text, alarming=True)
    return Cell(text, span(made), noted=bool(made.notes)) if made else Cell(text, "no interval")


def _standing(review: Review, standing: Standing) -> list[Cell]:
    test = standing.against_best and standing.against_best.value_or(None)
    gap = scored(gap_in(Success(test))) if test else Cell("")
    verdict = Cell(verdict_of(standing), f"p {p_text(test.p_value)}" if test else "")
    model = review.model(standing.name)
    name = Cell(model.short, model.label * bool(model.alias))
    return [name, scored(estimate_in(standing)), gap, verdict]


def _way(models: Sequence[Model], metric: str) -> str:
    traits = next(each.metrics[metric].traits for each in models if metric in each.metrics)
    return BETTER[traits.sign().value_or(0)]


def grid_of_estimates(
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
