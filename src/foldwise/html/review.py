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
from foldwise.evidence.absent import Absent
from foldwise.evidence.contest import level_of
from foldwise.evidence.judged import Judged, evidence_in, evidence_of, holding
from foldwise.evidence.leaderboard import ranked
from foldwise.evidence.standings import Leaderboard
from foldwise.evidence.tournament import tournament
from foldwise.html.models import Model
from foldwise.html.readings import Reading, reading_of, usable
from foldwise.inference.checks import an_instance
from foldwise.problems import BadArgument, PartFailed, Problem, TooLarge
from foldwise.reports.audit.findings import Audit
from foldwise.reports.subgroups.report import subgroup_report
from foldwise.reports.subgroups.table import SubgroupReport
from foldwise.results import OK, Outcome, collect, ensure, is_success, problem_in
from foldwise.support.options import Goal, goal_sign, one_of

_MOST_MODELS = 100


@dataclass(frozen=True, eq=False)
class Review:
    """The `models`, best first if there is a `board`, and the entries that `failed` as a whole.

    `subgroups` is a failure if they were asked of a loaded evaluation that lacks its metric.
    """

    models: tuple[Model, ...]
    failed: Mapping[str, Problem]
    metric: str
    goal: Goal | None
    board: Leaderboard | None
    positive: object
    audit: Audit | None
    subgroups: Outcome[tuple[SubgroupReport, ...]]

    @property
    def first(self) -> Model:
        """The model that the page looks into: the best, if they could be ranked."""
        return self.models[0]

    @property
    def estimate(self) -> Estimate:
        return self.first.estimate(self.metric)

    @property
    def sign(self) -> int:
        """1 if higher is better, -1 if lower is, and 0 if there is no goal."""
        return self.first.metrics[self.metric].traits.sign(self.goal).value_or(0)

    @cached_property
    def reading(self) -> Reading:
        return reading_of(self.first, self.positive)


def review_of(
    evaluations: object,
    subgroups: object,
    audit: Audit | None,
    metric: str | None,
    goal: Goal | None,
    positive: object,
    groups: Column[object] | None,
    alongside: Sequence[str],
) -> Outcome[Review]:
    """The review, if the arguments are sound and the models were scored on the same rows."""
    return Result.do(
        Review(in_order, _failed(entries), name, aim, board, positive, audit, reports)
        for entries in _entries(evaluations)
        for models in _models(entries, groups)
        for name in _main_metric(models, metric)
        for played in tournament(
            {it.label: it.evidence for it in models}, [name, *alongside], models[0].level
        )
        for _ in usable(models[0], positive)
        for aim in Success(models[0].metrics[name].traits.goal if goal is None else goal)
        for _ in (OK if aim is None else goal_sign(aim))
        for board in (
            ranked(played, name, aim) if aim and len(played.models.get(name, ())) > 1 else OK
        )
        for in_order in Success(_in_order(models, name, board))
        for reports in _subgroups(subgroups, in_order[0], name, goal)
    )


def _entries(given: object) -> Outcome[dict[str | None, Outcome[Judged]]]:
    if not isinstance(given, Mapping):
        return _source("evaluations", given).map(lambda source: {None: Success(source)})
    many = TooLarge("models", len(given), _MOST_MODELS, "show a shortlist")
    unnamed = BadArgument("evaluations", "must map one or more names, as text, to what was scored")
    return Result.do(
        dict(zip(given, entries, strict=True))
        for _ in ensure(given and all(isinstance(name, str) for name in given), unnamed)
        for _ in ensure(len(given) <= _MOST_MODELS, many)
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
        told = evidence_of("evaluations", source, groups)
        return told.map(lambda evidence: Model(name, holding(source, evidence), level))

    return collect(starmap(model, sources.items())).map(list)


def _main_metric(models: Sequence[Model], asked: str | None) -> Outcome[str]:
    first = models[0]
    shared = tuple(name for name in first.metrics if all(name in each.metrics for each in models))
    if not shared:
        return Failure(BadArgument("evaluations", "share no metric; score all with the same one"))
    if asked is not None:
        return one_of("metric", asked, shared).map(lambda _: asked)
    return Success(next((name for name in shared if first.metrics[name].traits.goal), shared[0]))


def _in_order(models: Sequence[Model], metric: str, board: Leaderboard | None) -> tuple[Model, ...]:
    """By standing, and last those whose score failed."""
    places = {each.name: place for place, each in enumerate(board.standings if board else ())}
    return tuple(
        sorted(
            models,
            key=lambda it: (not is_success(it.source.value(metric)), places.get(it.label, 0)),
        )
    )


def _subgroups(
    given: object, model: Model, metric: str, goal: Goal | None
) -> Outcome[Outcome[tuple[SubgroupReport, ...]]]:
    several = list(given.values()) if isinstance(given, Mapping) else given
    reports = several if isinstance(several, list | tuple) else [] if given is None else [given]
    if all(isinstance(each, SubgroupReport | Result) for each in reports):
        checked = (an_instance("subgroups", each, SubgroupReport) for each in reports)
        made = tuple(each for each in reports if isinstance(each, SubgroupReport))
        return collect(checked).map(lambda _: Success(made))
    if isinstance(absent := model.metrics[metric].metric, Absent):
        return Success(Failure(absent.problem))
    whose = () if model.name is None else (f"These are the scores of {model.called}.",)
    return Result.do(
        Success((replace(report, notes=(*whose, *report.notes)),))
        for report in subgroup_report(
            model.source, metric, given, goal=goal, level=model.level
        ).alt(lambda problem: PartFailed("the argument", "subgroups", problem))
    )
