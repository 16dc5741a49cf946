"""Ranking the models: across folds by `leaderboard`, and on one test set by `compare`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from returns.result import Failure, Result, Success

from foldwise.columns.listing import same_cells
from foldwise.evaluation.agreement import same_ground
from foldwise.evaluation.evaluation import Evaluation
from foldwise.html.models import Model
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import comparison_of
from foldwise.inference.folds.held_out import Pooled
from foldwise.inference.leaderboard import leaderboard
from foldwise.inference.multiplicity import holm
from foldwise.inference.standings import Leaderboard, Standing
from foldwise.inference.study import Study
from foldwise.metrics.core.scoring import same_metric
from foldwise.problems import BadArgument, PartFailed
from foldwise.reports.report import Report
from foldwise.results import OK, Outcome, collect, ensure, is_success
from foldwise.support.options import Goal, goal_sign


def same_rows(models: Sequence[Model], metric: str) -> Outcome[object]:
    """Fail unless all were scored alike on the same rows, and any groups are for those rows."""
    first, *others = models
    return first.numbered_groups.bind(
        lambda _: collect(_alike(first, other, metric) for other in others)
    )


def board_of(
    models: Sequence[Model], metric: str, goal: Goal | None
) -> Outcome[Leaderboard | None]:
    """The standings of those that have a score, if there are two and a way to rank them."""
    scored = [each for each in models if is_success(each.value(metric))]
    if goal is None or len(scored) < 2:
        return OK
    runs = {each.label: each.source for each in scored if isinstance(each.source, Evaluation)}
    if models[0].across_folds:
        return leaderboard(runs, metric, goal=goal, level=models[0].level, groups=models[0].groups)
    sign = goal_sign(goal).unwrap()
    ranked = sorted(scored, key=lambda it: sign * it.value(metric).unwrap(), reverse=True)
    notes = ranked[0].traits(metric).notes(metric, goal)
    return Success(Leaderboard(metric, _on_one_test_set(ranked, metric), goal, notes))


def _alike(first: Model, other: Model, metric: str) -> Outcome[None]:
    match first.source, other.source:
        case Evaluation() as one, Evaluation() as another:
            checked = same_ground(one, another, metric)
        case Report(), Report():
            checked = _same_test_set(first, other, metric)
        case _:
            return Failure(BadArgument("evaluations", "must be all evaluations, or all reports"))
    return checked.alt(lambda problem: PartFailed("entry", other.name, problem))


def _same_test_set(first: Model, other: Model, metric: str) -> Outcome[None]:
    def same(what: str, holds: bool) -> Outcome[None]:
        reason = f"differ in their {what}; score all on the same test set, with the same metric"
        return ensure(holds, BadArgument("The reports", reason))

    one, another = first.line(metric).evidence, other.line(metric).evidence
    return Result.do(
        None
        for _ in same("truth", same_cells(one.actual, another.actual))
        for _ in same("weights", same_cells(one.weights, another.weights))
        for _ in same(f"metric {metric!r}", same_metric(one.metric, another.metric))
    )


def _on_one_test_set(ranked: Sequence[Model], metric: str) -> tuple[Standing, ...]:
    """As in `leaderboard`, any pair might have been shown, so all count in the correction."""
    pairs = combinations([each.test_set(metric) for each in ranked], 2)
    tests = [_paired(worse, better, ranked[0].level) for better, worse in pairs]
    p_values = holm([test.map(lambda made: made.p_value).value_or(1.0) for test in tests])
    corrected = map(_with_p_value, tests, p_values)  # The pairs with the best come first.
    return tuple(
        Standing(each.label, each.value(metric).unwrap(), each.estimate(metric).interval, test)
        for each, test in zip(ranked, (None, *corrected), strict=False)
    )


def _paired(first: Outcome[Pooled], second: Outcome[Pooled], level: float) -> Outcome[Comparison]:
    return Result.do(
        test
        for one in first
        for other in second
        for test in comparison_of(Study([one.all, other.all], one.sampling), level)
    )


def _with_p_value(test: Outcome[Comparison], p_value: float) -> Outcome[Comparison]:
    return test.map(
        lambda it: replace(it, p_value=p_value, method=f"{it.method} with Holm's correction")
    )
