"""Several trainers on the same folds, each against the best."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from returns.result import Result, Success

from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.across_folds import (
    AnyEvaluation,
    comparable,
    corrected_t_test,
    mean_interval,
    overlap_of,
)
from foldwise.inference.checks import an_instance, valid_level
from foldwise.inference.comparison import Comparison
from foldwise.inference.multiplicity import holm
from foldwise.inference.standings import Leaderboard as Leaderboard
from foldwise.inference.standings import Standing as Standing
from foldwise.inference.standings import verdict_of as verdict_of
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import BadArgument, PartFailed, TooLarge
from foldwise.results import Outcome, collect, ensure
from foldwise.support.options import Goal

_MOST_ENTRIES = 500


def leaderboard(
    evaluations: Mapping[str, AnyEvaluation | Outcome[AnyEvaluation]],
    name: str,
    *,
    goal: Goal | None = None,
    level: float = 0.95,
) -> Outcome[Leaderboard]:
    """Rank evaluations, or results of `evaluate`, by a metric, and test each against the best.

    The best is picked from the same data, so any pair might have been shown, and Holm's
    correction runs over all of them. It fails if an entry did, or used other folds or truth.

    >>> rows, folds = range(12), fw.k_fold(12, 4, seed=0).unwrap()
    >>> trainers = {"mean": fw.predict_mean, "line": fw.linear_regression}
    >>> metrics = {"MAE": fw.mean_absolute_error}
    >>> runs = {key: fw.evaluate(trainers[key], rows, rows, folds, metrics) for key in trainers}
    >>> [each.name for each in fw.leaderboard(runs, "MAE", goal="minimise").unwrap().standings]
    ['line', 'mean']
    """
    few = BadArgument("evaluations", "must map two or more names to evaluations")
    return Result.do(
        Leaderboard(
            name, _standings(entries, name, sign, confidence), _goal(sign), traits.notes(name, goal)
        )
        for confidence in valid_level(level)
        for _ in ensure(isinstance(evaluations, Mapping) and len(evaluations) > 1, few)
        for _ in ensure(
            len(evaluations) <= _MOST_ENTRIES,
            TooLarge("evaluations", len(evaluations), _MOST_ENTRIES, "rank a shortlist"),
        )
        for entries in collect(_entry(label, each, name) for label, each in evaluations.items())
        for _ in collect(_same_ground(entries[0], entry, name) for entry in entries[1:])
        for traits in Success(traits_of(entries[0].evaluation._metrics[name]))
        for sign in traits.sign(goal)
    )


@dataclass(frozen=True)
class _Entry:
    name: str
    evaluation: AnyEvaluation
    scores: tuple[float, ...]
    mean: float


def _entry(label: str, given: AnyEvaluation | Outcome[AnyEvaluation], name: str) -> Outcome[_Entry]:
    entry: Outcome[_Entry] = Result.do(
        _Entry(label, evaluation, scores, mean)
        for evaluation in (given if isinstance(given, Result) else Success(given))
        for _ in an_instance("Each entry", evaluation, Evaluation)
        for scores in evaluation.scores(name)
        for mean in evaluation.mean(name)
    )
    return entry.alt(lambda problem: PartFailed("entry", label, problem))


def _same_ground(first: _Entry, other: _Entry, name: str) -> Outcome[None]:
    checked = comparable(first.evaluation, other.evaluation, name)
    return checked.alt(lambda problem: PartFailed("entry", other.name, problem))


def _goal(sign: int) -> Goal:
    return "maximise" if sign > 0 else "minimise"


def _standings(
    unranked: Sequence[_Entry], name: str, sign: int, level: float
) -> tuple[Standing, ...]:
    entries = sorted(unranked, key=lambda entry: entry.mean, reverse=sign > 0)
    best, overlap = entries[0], overlap_of(entries[0].evaluation)
    # The pairs with the best come first. One that cannot be tested still counts, as no evidence.
    tests = [
        corrected_t_test(b.scores, a.scores, overlap, level) for a, b in combinations(entries, 2)
    ]
    p_values = holm([test.map(lambda made: made.p_value).value_or(1.0) for test in tests])

    def standing(place: int, entry: _Entry) -> Standing:
        def corrected(test: Comparison) -> Comparison:
            method = f"{test.method} with Holm's correction"
            named = replace(test, first=str(entry.name), second=str(best.name), goal=_goal(sign))
            return replace(named, p_value=p_values[place - 1], method=method)

        against_best = tests[place - 1].map(corrected) if place else None
        return Standing(
            entry.name, entry.mean, mean_interval(entry.evaluation, name, level=level), against_best
        )

    return tuple(standing(*each) for each in enumerate(entries))
