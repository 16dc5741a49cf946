"""Reading the arguments of `html_report`, and judging the models."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import cast

from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.estimates import Estimate
from foldwise.evidence.by_id import with_groups
from foldwise.evidence.contest import level_of
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.judged import Judged, evidence_in, evidence_of, holding
from foldwise.evidence.leaderboard import ranked
from foldwise.evidence.standings import Leaderboard
from foldwise.evidence.tournament import Tournament, tournament
from foldwise.html.models import Model
from foldwise.html.request import Request
from foldwise.html.subgroups import Breakdown, breakdowns_of
from foldwise.inference.comparison import Comparison, Verdict
from foldwise.problems import BadArgument, PartFailed, Problem, TooLarge
from foldwise.reports.guess import Guess, against_guess, guess_for
from foldwise.reports.readings import Classes, Reading, is_of_queries, reading_of, usable
from foldwise.results import OK, Outcome, collect, ensure, is_success, problem_in
from foldwise.support.options import Goal, goal_sign, one_of

_MOST_ENTRIES, MOST_MODELS = 100, 5
_LONGEST_NAME = 40


@dataclass(frozen=True, eq=False)
class Review:
    """The `models`, best first if there is a `board`, and the entries that `failed` as a whole."""

    request: Request
    models: tuple[Model, ...]
    failed: Mapping[str, Problem]
    metric: str
    goal: Goal | None
    board: Leaderboard | None
    breakdowns: tuple[Breakdown, ...]
    played: Tournament

    @property
    def first(self) -> Model:
        """The model that the page looks into: the best, if they could be ranked."""
        return self.models[0]

    @property
    def estimate(self) -> Estimate:
        """Its main score, with the interval that allows for its having been picked."""
        own = self.estimate_of(self.first, self.metric)
        return replace(own, interval=self.board.standings[0].interval) if self.board else own

    @property
    def sign(self) -> int:
        """1 if higher is better, -1 if lower is, and 0 if there is no goal."""
        return self.first.metrics[self.metric].traits.sign(self.goal).value_or(0)

    @property
    def is_perfect(self) -> bool:
        best = self.first.metrics[self.metric].traits.bounds[self.sign > 0]
        return bool(self.sign) and self.estimate.value.value_or(None) == best

    @cached_property
    def reading(self) -> Reading:
        return reading_of(self.first.evidence, self.request.positive)

    @cached_property
    def scorers(self) -> list[tuple[Model, Classes]]:
        """Those of the first few models that gave scores for classes."""
        if not isinstance(first := self.reading, Classes):
            return []
        others = [
            (it, reading_of(it.evidence, first.positive)) for it in self.models[1:MOST_MODELS]
        ]
        read = [(self.first, first), *others]
        return [
            (model, it) for model, it in read if isinstance(it, Classes) and it.scores is not None
        ]

    @cached_property
    def contender(self) -> Evidence:
        """Its main score's evidence, with all that the other models know of the rows."""
        contest, names = self.played.contests[self.metric], self.played.models[self.metric]
        return replace(contest.evidence, entries=(contest.entries[names.index(self.first.label)],))

    @cached_property
    def guess(self) -> Guess | None:
        if self.goal is None or problem_in(self.estimate.value):
            return None
        return guess_for(self.contender, self.metric, self.goal, self.reading)

    @cached_property
    def test_of_guess(self) -> Outcome[Comparison] | None:
        """None if no model could beat it. If it is on the leaderboard, it has its test there."""
        if self.guess is None or self.guess.is_perfect:
            return None
        names, entries = self.played.models[self.metric], self.played.contests[self.metric].entries
        for name, entry in zip(names, entries, strict=True):
            if name != self.first.label and self.guess.is_made_by(entry):
                return self.played.comparison(self.metric, self.first.label, name)
        return against_guess(self.contender, self.guess, self.first.level, among=len(names))

    @property
    def against_guess(self) -> Verdict | None:
        test = self.test_of_guess
        return test.bind(lambda it: it.verdict(goal=self.goal)).value_or(None) if test else None

    @cached_property
    def units(self) -> str:
        """What the rows are."""
        evidence = self.first.evidence
        repeats = evidence.sampling.map(lambda it: it.groups is not None).value_or(False)
        return (
            "queries"
            if is_of_queries(evidence)
            else "items"
            if evidence.of_marks and not repeats
            else "rows"
        )

    def model(self, label: str) -> Model:
        return next(each for each in self.models if each.label == label)

    def counted(self, count: int) -> str:
        one = "query" if self.units == "queries" else self.units.removesuffix("s")
        return f"{count:,} {one if count == 1 else self.units}"

    @property
    def counting(self) -> str:
        """What to know of a `place` that is only a number."""
        return "" if self.request.file else "counted from 0"

    def place(self, row: int) -> str:
        return self.request.file.place(row) if self.request.file else str(row)

    def estimate_of(self, model: Model, name: str) -> Estimate:
        """With its problems in the terms of the reader."""
        made, file = model.estimate(name), self.request.file
        return made if file is None else made.reworded(file.reworded)


def review_of(request: Request) -> Outcome[Review]:
    """The review, if the arguments are sound and the models were scored on the same rows."""
    goal = request.goal
    return Result.do(
        Review(request, in_order, _failed(entries), name, aim, board, breakdowns, played)
        for entries in _entries(request.evaluations)
        for models in _models(entries, request.groups)
        for name in _main_metric(models, request.metric)
        for played in tournament(
            {it.label: it.evidence for it in models}, [name, *request.alongside], models[0].level
        )
        for _ in usable(models[0].evidence, request.positive)
        for traits in Success(next(it.metrics[name].traits for it in models if name in it.metrics))
        for aim in Success(traits.goal if goal is None else goal)
        for _ in (OK if aim is None else goal_sign(aim))
        for board in (
            ranked(played, name, aim) if aim and len(played.models.get(name, ())) > 1 else OK
        )
        for in_order in Success(_in_order(models, name, board))
        for breakdowns in breakdowns_of(request.subgroups, in_order, name, goal)
    )


def _entries(given: object) -> Outcome[dict[str | None, Outcome[Judged]]]:
    if not isinstance(given, Mapping):
        return _source("evaluations", given).map(lambda source: {None: Success(source)})
    many = TooLarge("models", len(given), _MOST_ENTRIES, "show a shortlist")
    unnamed = BadArgument("evaluations", "must map one or more names, as text, to what was scored")
    return Result.do(
        dict(zip(given, entries, strict=True))
        for _ in ensure(given and all(isinstance(name, str) for name in given), unnamed)
        for _ in ensure(len(given) <= _MOST_ENTRIES, many)
        for entries in collect(_entry(name, each) for name, each in given.items())
    )


def _entry(name: str, given: object) -> Outcome[Outcome[Judged]]:
    """An evaluation that failed is news for the page. A value of another type is a mistake."""
    if isinstance(given, Failure) and isinstance(given.failure(), Problem):
        return Success(given)
    opened = given.unwrap() if isinstance(given, Success) else given
    return _source(f"evaluations[{name!r}]", opened).map(Success)


def _source(argument: str, given: object) -> Outcome[Judged]:
    # The cast only repeats what has just been checked.
    return evidence_of(argument, given).map(lambda _: cast("Judged", given))


def _failed(entries: Mapping[str | None, Outcome[Judged]]) -> dict[str, Problem]:
    return {str(name): problem for name, each in entries.items() if (problem := problem_in(each))}


def _models(
    entries: Mapping[str | None, Outcome[Judged]], groups: Column[object] | None
) -> Outcome[list[Model]]:
    sources = {name: each.unwrap() for name, each in entries.items() if is_success(each)}
    if not sources:
        return Failure(PartFailed("entry", *next(iter(_failed(entries).items()))))
    level = level_of(*map(evidence_in, sources.values()))

    def model(name: str | None, source: Judged) -> Outcome[Model]:
        told = with_groups(evidence_in(next(iter(sources.values()))), evidence_in(source), groups)
        # A copy, since evidence keeps what it has worked out, and the caller's must not change.
        return told.map(lambda evidence: Model(name, holding(source, replace(evidence)), level))

    return collect(starmap(model, sources.items())).map(list)


def _main_metric(models: Sequence[Model], asked: str | None) -> Outcome[str]:
    if asked is not None:
        known = tuple(dict.fromkeys(name for each in models for name in each.metrics))
        return one_of("metric", asked, known).map(lambda _: asked)
    first = models[0]
    shared = tuple(name for name in first.metrics if all(name in each.metrics for each in models))
    if not shared:
        return Failure(BadArgument("evaluations", "share no metric; score all with the same one"))
    return Success(next((name for name in shared if first.metrics[name].traits.goal), shared[0]))


def _in_order(models: Sequence[Model], metric: str, board: Leaderboard | None) -> tuple[Model, ...]:
    """By standing, and last those whose score failed, or who have none."""
    places = {each.name: place for place, each in enumerate(board.standings if board else ())}
    are_long = any(len(name) > _LONGEST_NAME for name in places)
    named = (
        replace(each, alias=f"model #{number}") if are_long and each.label in places else each
        for number, each in enumerate(models, 1)
    )
    return tuple(
        sorted(
            named,
            key=lambda it: (
                metric not in it.metrics,
                not is_success(it.source.value(metric)),
                places.get(it.label, 0),
            ),
        )
    )
