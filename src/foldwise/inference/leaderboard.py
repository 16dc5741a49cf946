"""Several trainers on the same folds, each against the best."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, combinations

from returns.result import Result, Success

from foldwise.estimates import Interval, interval_header, span
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.across_folds import (
    AnyEvaluation,
    comparable,
    corrected_t_test,
    mean_interval,
    overlap_of,
)
from foldwise.inference.checks import an_instance, valid_level
from foldwise.inference.comparison import Comparison, p_text
from foldwise.problems import BadArgument, PartFailed, TooLarge
from foldwise.results import Outcome, collect, ensure, problem_in
from foldwise.support.options import Goal, goal_sign
from foldwise.support.tables import Table, Tabular, figure

_MOST_ENTRIES = 500


@dataclass(frozen=True)
class Standing:
    """One trainer's mean, and its score less the best one's, which has no `against_best`."""

    name: str
    mean: float
    interval: Outcome[Interval]
    against_best: Outcome[Comparison] | None


@dataclass(frozen=True, repr=False)
class Leaderboard(Tabular):
    """The standings by `metric`, best first. Only the p-values are corrected for multiplicity."""

    metric: str
    standings: tuple[Standing, ...]

    def __repr__(self) -> str:
        return str(self)

    def _tables(self) -> tuple[Table, ...]:
        spans = interval_header(each.interval for each in self.standings)[:1] or ("interval",)
        header = ("model", "mean", *spans, "against best", "p", "verdict")
        notes = ["Corrected resampled t-tests; p has Holm's correction over all pairs."]
        for each in self.standings:
            problem = problem_in(each.against_best or each.interval) or problem_in(each.interval)
            notes += [f"{each.name}: {problem}"] if problem else []
            marked = each.interval.map(lambda interval: interval.zero_over_zero).value_or(0)
            notes += (
                [f"{each.name}: {marked} folds had a 0/0 rate, counted as 0."] if marked else []
            )
        rows = tuple(map(_row, self.standings))
        return (Table(f"Leaderboard by {self.metric}", header, rows, tuple(notes)),)


def leaderboard(
    evaluations: Mapping[str, AnyEvaluation | Outcome[AnyEvaluation]],
    name: str,
    *,
    goal: Goal,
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
        _ranked(sorted(entries, key=lambda entry: entry.mean, reverse=sign > 0), name, confidence)
        for sign in goal_sign(goal)
        for confidence in valid_level(level)
        for _ in ensure(isinstance(evaluations, Mapping) and len(evaluations) > 1, few)
        for _ in ensure(
            len(evaluations) <= _MOST_ENTRIES,
            TooLarge("evaluations", len(evaluations), _MOST_ENTRIES, "rank a shortlist"),
        )
        for entries in collect(_entry(label, each, name) for label, each in evaluations.items())
        for _ in collect(_same_ground(entries[0], entry, name) for entry in entries[1:])
    )


def verdict_of(standing: Standing) -> str:
    """How a trainer stands against the best, in a word or three."""
    if standing.against_best is None:
        return "best"
    said = standing.against_best.map(
        lambda test: "worse" if test.significant else "not shown worse"
    )
    return said.value_or("not tested")


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction, in the order given."""
    order = sorted(range(len(p_values)), key=p_values.__getitem__)
    scaled = (min((len(order) - rank) * p_values[each], 1.0) for rank, each in enumerate(order))
    corrected = dict(zip(order, accumulate(scaled, max), strict=True))
    return [corrected[position] for position in range(len(order))]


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


def _ranked(entries: list[_Entry], name: str, level: float) -> Leaderboard:
    best, overlap = entries[0], overlap_of(entries[0].evaluation)
    # The pairs with the best come first. One that cannot be tested still counts, as no evidence.
    tests = [
        corrected_t_test(b.scores, a.scores, overlap, level) for a, b in combinations(entries, 2)
    ]
    p_values = holm([test.map(lambda made: made.p_value).value_or(1.0) for test in tests])

    def standing(place: int, entry: _Entry) -> Standing:
        def corrected(test: Comparison) -> Comparison:
            method = f"{test.method} with Holm's correction"
            named = replace(test, first=str(entry.name), second=str(best.name))
            return replace(named, p_value=p_values[place - 1], method=method)

        against_best = tests[place - 1].map(corrected) if place else None
        return Standing(
            entry.name, entry.mean, mean_interval(entry.evaluation, name, level=level), against_best
        )

    return Leaderboard(name, tuple(standing(*each) for each in enumerate(entries)))


def _row(standing: Standing) -> tuple[str, ...]:
    own = (str(standing.name), figure(standing.mean), standing.interval.map(span).value_or("-"))
    if standing.against_best is None:
        return (*own, "", "", verdict_of(standing))
    test = standing.against_best.value_or(None)
    if test is None:
        return (*own, "-", "-", verdict_of(standing))
    p_value = p_text(test.p_value).removeprefix("= ")
    return (*own, figure(test.difference.estimate), p_value, verdict_of(standing))
