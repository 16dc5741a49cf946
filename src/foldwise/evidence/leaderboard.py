"""Several models on the same rows, each against the best."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.estimates import Interval
from foldwise.evidence.by_id import with_groups
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.judged import Judged, evidence_of
from foldwise.evidence.standings import Leaderboard, Standing, verdict_of
from foldwise.evidence.tournament import Tournament, in_entry, tournament
from foldwise.inference.checks import valid_level
from foldwise.inference.multiplicity import corrected_level
from foldwise.metrics.core.traits import Traits
from foldwise.problems import BadArgument, TooLarge, shown
from foldwise.results import Outcome, collect, ensure
from foldwise.support.options import Goal

_MOST_ENTRIES = 500

Entrant: TypeAlias = Judged | Outcome[Judged]


def leaderboard(
    evaluations: Mapping[str, Entrant],
    name: str,
    *,
    goal: Goal | None = None,
    level: float = 0.95,
    groups: Column[object] | None = None,
    alongside: Sequence[str] = (),
) -> Outcome[Leaderboard]:
    """Rank evaluations or reports, or results that hold them, and test each against the best.

    Each has the interval of `mean_interval` and the test of `compare_evaluations`. The best is
    picked from the same data, so its interval reaches further on the side that flatters it, and
    the tests are corrected over all pairs. Name any other metrics that you judge them by in
    `alongside`, and the correction covers those too. `goal` defaults to the metric's own; a
    contrary one is obeyed, and noted. `groups` are in the order of the first entry's rows. It
    fails if an entry did, or was scored on other rows.

    >>> rows, folds = range(12), fw.k_fold(12, 4, seed=0).unwrap()
    >>> trainers = {"mean": fw.predict_mean, "line": fw.linear_regression}
    >>> metrics = {"MAE": fw.mean_absolute_error}
    >>> runs = {key: fw.evaluate(trainers[key], rows, rows, folds, metrics) for key in trainers}
    >>> [each.name for each in fw.leaderboard(runs, "MAE").unwrap().standings]
    ['line', 'mean']
    """
    few = BadArgument("evaluations", "must map two or more names to evaluations or reports")
    return Result.do(
        board
        for confidence in valid_level(level)
        for _ in ensure(isinstance(evaluations, Mapping) and len(evaluations) > 1, few)
        for _ in ensure(
            len(evaluations) <= _MOST_ENTRIES,
            TooLarge("evaluations", len(evaluations), _MOST_ENTRIES, "rank a shortlist"),
        )
        for others in metric_names("alongside", alongside)
        for opened in collect(
            _opened(each, name, others).alt(partial(in_entry, label))
            for label, each in evaluations.items()
        )
        for models in collect(
            with_groups(opened[0], each, groups).alt(partial(in_entry, label))
            for label, each in zip(evaluations, opened, strict=True)
        )
        for played in tournament(
            dict(zip(evaluations, models, strict=True)), [name, *others], confidence
        )
        for board in ranked(played, name, goal)
    )


def ranked(played: Tournament, name: str, goal: Goal | None) -> Outcome[Leaderboard]:
    """The leaderboard of a tournament, by one of its metrics."""
    goals = (each.traits.goal for each in played.contests[name].entries)
    traits = Traits(next(filter(None, goals), None))
    return Result.do(
        Leaderboard(name, _standings(played, name, aim), aim, traits.notes(name, goal))
        for aim in traits.sign(goal).map(_goal)
    )


def metric_names(argument: str, names: object) -> Outcome[Sequence[str]]:
    """A list of names, and not one name, whose letters would pass for several."""
    if isinstance(names, list | tuple) and all(isinstance(each, str) for each in names):
        return Success(names)
    return Failure(BadArgument(argument, f"must be a list of metrics' names, not {shown(names)}"))


def _opened(entrant: Entrant, name: str, others: Sequence[str]) -> Outcome[Evidence]:
    return Result.do(
        evidence
        for judged in (entrant if isinstance(entrant, Result) else Success(entrant))
        for evidence in evidence_of("Each entry", judged)
        for entries in collect(map(evidence.entry, [name, *others]))
        for _ in evidence.attached(entries[0]).value
    )


def _goal(sign: int) -> Goal:
    return "maximise" if sign > 0 else "minimise"


def _standings(played: Tournament, name: str, goal: Goal) -> tuple[Standing, ...]:
    contest, labels, level = played.contests[name], played.models[name], played.level
    means = [each.mean for each in contest.folds]
    best, *others = sorted(range(len(labels)), key=means.__getitem__, reverse=goal == "maximise")

    def standing(model: int) -> Standing:
        test = played.comparison(name, labels[model], labels[best])
        aimed = test.map(lambda it: replace(it, goal=goal))
        return Standing(labels[model], means[model], contest.interval(model, level), aimed)

    rest = list(map(standing, others))
    contenders = 1 + sum(verdict_of(each) in ("not shown worse", "not tested") for each in rest)
    interval = _of_winner(partial(contest.interval, best), level, contenders, goal)
    return Standing(labels[best], means[best], interval, None), *rest


def _of_winner(
    interval: Callable[[float], Outcome[Interval]], level: float, contenders: int, goal: Goal
) -> Outcome[Interval]:
    """Any contender might have won by luck, so the cautious end has Bonferroni's correction."""
    if contenders == 1:
        return interval(level)
    return Result.do(
        replace(
            usual,
            low=strict.low if goal == "maximise" else usual.low,
            high=usual.high if goal == "maximise" else strict.high,
            method=f"{usual.method}, as the best of {contenders}",
        )
        for usual in interval(level)
        for strict in interval(corrected_level(level, contenders))
    )
