"""What `foldwise cv` has to show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import foldwise as fw
from foldwise.cli.asking.options import CvOptions
from foldwise.cli.cv.audit import audit_notes
from foldwise.cli.cv.models import BASELINE, Model
from foldwise.cli.cv.study import Study
from foldwise.cli.output import panels
from foldwise.cli.output.comparisons import comparison_json
from foldwise.cli.output.findings import Findings, about
from foldwise.cli.output.measures import (
    Json,
    Measures,
    Run,
    estimate_json,
    interval_json,
    measures_json,
    measures_of,
    measures_table,
)
from foldwise.cli.output.page import file_of
from foldwise.cli.output.picture import Panel
from foldwise.cli.output.subgroups import subgroups_json
from foldwise.cli.task import Classes
from foldwise.evaluation.fold_result import reused_in
from foldwise.html.request import Request


@dataclass(frozen=True)
class Contest:
    """The models on the same folds, which were cut in this `manner`, and the best in subgroups."""

    study: Study
    manner: str
    audit: fw.Audit
    models: Sequence[Model]
    runs: Mapping[str, Run]
    board: fw.Leaderboard
    subgroups: Sequence[fw.SubgroupReport]

    def measures(self, model: str) -> Measures:
        return measures_of(self.runs[model], self.study.rows.place)


def best_in(board: fw.Leaderboard) -> str:
    """The best model that was asked for, even if the baseline beat it."""
    return next(each.name for each in board.standings if each.name != BASELINE)


def findings_of(contest: Contest, options: CvOptions) -> Findings:
    """The best model in full, and the others beside it."""
    best, study = best_in(contest.board), contest.study
    notes = (*study.rows.notes, *study.task.notes, *study.features.notes, *_reused(contest))
    return Findings(
        f"model {best}",
        contest.measures(best),
        lambda: list(_sections(contest, best, options)),
        _document(contest, best, options),
        (*notes, *audit_notes(contest.audit)),
        (panels.leaderboard(contest.board), _errors(contest, best)),
        lambda: Request(
            contest.runs,
            metric=contest.board.metric,
            subgroups={best: contest.subgroups},
            audit=contest.audit,
            title=f"Predicting {options.target} in {options.file.name}",
            file=file_of(study.rows, notes),
        ),
    )


def _reused(contest: Contest) -> Iterator[str]:
    for name, run in contest.runs.items():
        if count := reused_in(run.results):
            yield f"For {name}, {count} of {len(run.results)} folds came from the checkpoint."


def _errors(contest: Contest, best: str) -> Panel:
    task, run = contest.study.task, contest.runs[best]
    return lambda ax: run.out_of_fold().bind(
        lambda rows: panels.errors(task, best, rows.actual, rows.predicted, rows.weights)(ax)
    )


def _sections(contest: Contest, best: str, options: CvOptions) -> Iterator[str]:
    study = contest.study
    models = "; ".join(f"{each.name} is {each.description}" for each in contest.models)
    rows = about(study.rows, options, f"in {options.folds} folds ({contest.manner})")
    yield "\n".join([study.task.heading, rows, *study.features.summary(), f"Models: {models}."])
    others = {name: contest.measures(name) for name in contest.runs if name != best}
    title = f"Model {best}: the mean of {options.folds} folds"
    yield measures_table(title, contest.measures(best), others)
    if isinstance(study.task, Classes):
        table = (
            contest.runs[best]
            .out_of_fold()
            .bind(
                lambda held: fw.confusion_table(held.actual, held.predicted, weights=held.weights)
            )
        )
        yield from table.map(lambda made: [str(made)]).value_or([])
    yield from map(str, (*contest.subgroups, contest.board))


def _document(contest: Contest, best: str, options: CvOptions) -> Json:
    study, asked = contest.study, [name for name in contest.runs if name != BASELINE]
    findings = contest.audit.findings
    return {
        "rows": study.rows.count,
        **study.task.facts,
        "features": [each.cells.name for each in study.features.columns],
        "folds": options.folds,
        "seed": options.seed,
        "model": best,
        "metrics": _with_folds(contest, best),
        "baseline": _with_folds(contest, BASELINE),
        "models": {name: measures_json(contest.measures(name)) for name in asked},
        "ranked_by": contest.board.metric,
        "leaderboard": list(map(_standing, contest.board.standings)),
        "audit": [
            {"kind": each.kind.value, "column": each.column, "sentence": each.sentence}
            for each in findings
        ],
        **subgroups_json(contest.subgroups),
    }


def _with_folds(contest: Contest, model: str) -> Json:
    def folds(name: str) -> list[float | None]:
        return [result.scores[name].value_or(None) for result in contest.runs[model].results]

    measures = contest.measures(model).items()
    return {name: estimate_json(each) | {"fold_scores": folds(name)} for name, each in measures}


def _standing(standing: fw.Standing) -> Json:
    test = standing.against_best
    return {
        "model": standing.name,
        "value": standing.mean,
        "interval": standing.interval.map(interval_json).value_or(None),
        "against_best": None if test is None else comparison_json(test),
    }
