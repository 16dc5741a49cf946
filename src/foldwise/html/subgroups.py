"""Reading the argument `subgroups`, and finding whose scores each table holds."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from returns.result import Result, Success

from foldwise.evaluation.pooling import pooled_score
from foldwise.html.models import Model
from foldwise.html.parts import joined
from foldwise.inference.checks import an_instance
from foldwise.problems import PartFailed
from foldwise.reports.subgroups.report import subgroup_report
from foldwise.reports.subgroups.table import SubgroupReport
from foldwise.results import Outcome, collect, problem_in
from foldwise.support.options import Goal


@dataclass(frozen=True)
class Breakdown:
    """`whose` names the model in a sentence. `report` fails if a loaded model lacks its metric."""

    whose: str
    report: Outcome[SubgroupReport]


def breakdowns_of(
    given: object, models: Sequence[Model], metric: str, goal: Goal | None
) -> Outcome[tuple[Breakdown, ...]]:
    """Of reports that are made already, or else of the first model by these columns."""
    named = given.items() if isinstance(given, Mapping) else [(None, given)] * (given is not None)
    made = [(key, it) for key, each in named for it in _as_list(each)]
    if all(isinstance(each, SubgroupReport | Result) for _, each in made):
        checked = collect(an_instance("subgroups", each, SubgroupReport) for _, each in made)
        reports = ((key, each) for key, each in made if isinstance(each, SubgroupReport))
        owned = (Breakdown(_whose(key, each, models), Success(each)) for key, each in reports)
        return checked.map(lambda _: tuple(owned))
    first = models[0]
    report = subgroup_report(first.source, metric, given, goal=goal, level=first.level)
    if problem_in(report) and not problem_in(first.metrics[metric].at_hand):
        return report.alt(lambda it: PartFailed("the argument", "subgroups", it)).map(lambda _: ())
    return Success((Breakdown(first.called, report),))


def _as_list(given: object) -> Sequence[object]:
    return given if isinstance(given, list | tuple) else [given]


def _whose(key: object, report: SubgroupReport, models: Sequence[Model]) -> str:
    """A report does not name its model. Unless its key does, its overall score tells."""
    overall = report.overall.value_or(math.nan)

    def fits(model: Model) -> bool:
        score = pooled_score(model.evidence, report.metric).value_or(math.nan)
        return math.isclose(score, overall, rel_tol=1e-9)

    keyed = [each for each in models if key is not None and each.name == key]
    owners = [each.called for each in keyed or filter(fits, models)]
    return joined(owners, last="or") if owners else "a model that this page cannot name"
