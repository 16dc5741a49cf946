"""Several trainers on the same folds, each against the best."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from returns.result import Result, Success

from foldwise.columns.column import Column
from foldwise.evaluation.agreement import same_ground
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.folds.comparison import compared, corrected_t_test, goal_of, sharing
from foldwise.inference.folds.mean_interval import default_interval
from foldwise.inference.folds.scores import FoldScores, fold_scores
from foldwise.inference.multiplicity import holm
from foldwise.inference.standings import Leaderboard, Standing
from foldwise.metrics.core.traits import Traits
from foldwise.problems import BadArgument, PartFailed, Problem, TooLarge
from foldwise.results import Outcome, collect, ensure
from foldwise.support.options import Goal

_FEW_ENTRIES, _MOST_ENTRIES = 10, 500


def leaderboard(
    # Any: each entry has its own kind of prediction, which `object` would force on its metrics.
    evaluations: Mapping[str, Evaluation[Any, Any] | Outcome[Evaluation[Any, Any]]],
    name: str,
    *,
    goal: Goal | None = None,
    level: float = 0.95,
    groups: Column[object] | None = None,
) -> Outcome[Leaderboard]:
    """Rank evaluations, or results of `evaluate`, by a metric, and test each against the best.

    Each has the interval of `mean_interval` and the test of `compare_evaluations`. The best is
    picked from the same data, so any pair might have been shown, and Holm's correction runs over
    all of them. `goal` defaults to the metric's own; a contrary one is obeyed, and noted. It fails
    if an entry did, or used other folds or truth.

    >>> rows, folds = range(12), fw.k_fold(12, 4, seed=0).unwrap()
    >>> trainers = {"mean": fw.predict_mean, "line": fw.linear_regression}
    >>> metrics = {"MAE": fw.mean_absolute_error}
    >>> runs = {key: fw.evaluate(trainers[key], rows, rows, folds, metrics) for key in trainers}
    >>> [each.name for each in fw.leaderboard(runs, "MAE").unwrap().standings]
    ['line', 'mean']
    """
    return Result.do(
        Leaderboard(
            name,
            _standings(entries, aim, confidence, regrouped=groups is not None),
            aim,
            traits.notes(name, goal),
        )
        for confidence in valid_level(level)
        for entries in _entries(evaluations, name, groups)
        for traits in Success(Traits(goal_of(list(entries.values()))))
        for aim in traits.sign(goal).map(_goal)
    )


def _entries(
    evaluations: Mapping[str, Evaluation[object, object] | Outcome[Evaluation[object, object]]],
    name: str,
    groups: object,
) -> Outcome[dict[str, FoldScores]]:
    few = BadArgument("evaluations", "must map two or more names to evaluations")
    return Result.do(
        dict(zip(evaluations, sharing(entries), strict=True))
        for _ in ensure(isinstance(evaluations, Mapping) and len(evaluations) > 1, few)
        for _ in ensure(
            len(evaluations) <= _MOST_ENTRIES,
            TooLarge("evaluations", len(evaluations), _MOST_ENTRIES, "rank a shortlist"),
        )
        for entries in collect(
            (each if isinstance(each, Result) else Success(each))
            .bind(lambda evaluation: fold_scores(evaluation, name, groups, "Each entry"))
            .alt(_in_entry(label))
            for label, each in evaluations.items()
        )
        for _ in collect(
            same_ground(entries[0].evaluation, entry.evaluation, name).alt(_in_entry(label))
            for label, entry in zip(evaluations, entries, strict=True)
        )
    )


def _in_entry(label: str) -> Callable[[Problem], Problem]:
    return lambda problem: PartFailed("entry", label, problem)


def _goal(sign: int) -> Goal:
    return "maximise" if sign > 0 else "minimise"


def _standings(
    entries: Mapping[str, FoldScores], goal: Goal, level: float, *, regrouped: bool
) -> tuple[Standing, ...]:
    best, *others = sorted(entries, key=lambda key: entries[key].mean, reverse=goal == "maximise")
    tests = _corrected(entries[best], [entries[label] for label in others], level)

    def standing(label: str, against_best: Outcome[Comparison] | None) -> Standing:
        interval = default_interval(entries[label], level, regrouped=regrouped)
        named = against_best and against_best.map(
            lambda test: replace(test, first=str(label), second=str(best), goal=goal)
        )
        return Standing(label, entries[label].mean, interval, named)

    return (standing(best, None), *map(standing, others, tests))


def _corrected(
    best: FoldScores, others: Sequence[FoldScores], level: float
) -> list[Outcome[Comparison]]:
    """Each against the best. A pair that cannot be tested still counts, as no evidence."""
    shown = [compared(other, best, level) for other in others]
    # The other pairs only set the size of the correction, and there can be 100,000 of them.
    test = compared if len(others) < _FEW_ENTRIES else corrected_t_test
    unshown = [test(one, other, level) for one, other in combinations(others, 2)]
    p_values = holm([each.map(lambda made: made.p_value).value_or(1.0) for each in shown + unshown])

    def corrected(test: Outcome[Comparison], p_value: float) -> Outcome[Comparison]:
        return test.map(
            lambda it: replace(it, p_value=p_value, method=f"{it.method} with Holm's correction")
        )

    return list(map(corrected, shown, p_values))
