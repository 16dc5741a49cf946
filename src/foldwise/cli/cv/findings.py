"""What `foldwise cv` has to show."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import foldwise as fw
from foldwise.cli.asking.options import CvOptions
from foldwise.cli.cv.features import Features
from foldwise.cli.cv.models import Model
from foldwise.cli.output import panels
from foldwise.cli.output.findings import (
    Findings,
    Json,
    Measured,
    Measures,
    comparison_json,
    interval_json,
    measures_json,
    measures_table,
)
from foldwise.cli.reading.sheet import Sheet
from foldwise.cli.task import Classes, Quantities
from foldwise.problems import shown


@dataclass(frozen=True)
class Entry:
    """A model, and how it did on the rows of `sheet`."""

    model: Model
    evaluation: fw.Evaluation[Any, Any]  # Any: the task is known only at run time.
    sheet: Sheet

    @cached_property
    def measures(self) -> Measures:
        run = self.evaluation
        return {
            name: Measured(
                run.mean(name),
                fw.mean_interval(run, name),
                bool(run.zero_over_zero(name).value_or(0)),
            ).located(self.sheet.place)
            for name in run.names
        }

    def json(self) -> Json:
        def folds(name: str) -> list[float | None]:
            return [result.scores[name].value_or(None) for result in self.evaluation.results]

        measures = self.measures.items()
        return {name: each.json() | {"fold_scores": folds(name)} for name, each in measures}


@dataclass(frozen=True)
class Contest:
    """The models on the same folds. The last entry is the baseline."""

    sheet: Sheet
    task: Classes | Quantities
    features: Features
    entries: tuple[Entry, ...]
    board: fw.Leaderboard

    @property
    def best(self) -> Entry:
        """The best model that was asked for, even if the baseline beat it."""
        asked = {each.model.name: each for each in self.entries[:-1]}
        return next(asked[each.name] for each in self.board.standings if each.name in asked)


def findings_of(contest: Contest, options: CvOptions) -> Findings:
    """The best model in full, and the others beside it."""
    best, sheet = contest.best, contest.sheet
    others = {each.model.name: each.measures for each in contest.entries if each is not best}
    measures, held_out = best.measures, best.evaluation.out_of_fold()
    title = f"Model {best.model.name}: the mean of {options.folds} folds"
    sections = [_heading(contest, options), measures_table(title, measures, others)]
    if isinstance(contest.task, Classes):
        table = held_out.bind(lambda rows: fw.confusion_table(rows.actual, rows.predicted))
        sections += table.map(lambda made: [str(made)]).value_or([])
    return Findings(
        f"model {best.model.name}",
        measures,
        (*sections, str(contest.board)),
        _document(contest, options),
        (*sheet.notes, *contest.task.notes, *contest.features.notes),
        (
            panels.leaderboard(contest.board),
            lambda ax: held_out.bind(
                lambda rows: panels.errors(contest.task, best.model.name, rows.predicted)(ax)
            ),
        ),
    )


def _heading(contest: Contest, options: CvOptions) -> str:
    classifies, grouped = isinstance(contest.task, Classes), options.group is not None
    manner = [
        *(["stratified"] if classifies else []),
        *([f"each {shown(options.group)} kept whole"] if grouped else []),
        *([f"shuffled with seed {options.seed}"] if classifies or not grouped else []),
    ]
    models = "; ".join(f"{each.model.name} is {each.model.description}" for each in contest.entries)
    return "\n".join(
        [
            contest.task.heading,
            f"Rows: {len(contest.sheet)}, in {options.folds} folds ({', '.join(manner)}).",
            *contest.features.summary(),
            f"Models: {models}.",
        ]
    )


def _document(contest: Contest, options: CvOptions) -> Json:
    *asked, baseline = contest.entries
    return {
        "rows": len(contest.sheet),
        **contest.task.facts,
        "features": [each.cells.name for each in contest.features.columns],
        "folds": options.folds,
        "seed": options.seed,
        "model": contest.best.model.name,
        "metrics": contest.best.json(),
        "baseline": baseline.json(),
        "models": {each.model.name: measures_json(each.measures) for each in asked},
        "ranked_by": contest.board.metric,
        "leaderboard": list(map(_standing, contest.board.standings)),
    }


def _standing(standing: fw.Standing) -> Json:
    test = standing.against_best
    return {
        "model": standing.name,
        "value": standing.mean,
        "interval": standing.interval.map(interval_json).value_or(None),
        "against_best": None if test is None else comparison_json(test),
    }
