"""An evaluation as a table, and as columns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from foldwise.estimates import gathered_notes, interval_cells, interval_header, notes_text
from foldwise.evaluation.absent import Absent
from foldwise.evaluation.fold_result import FoldResult
from foldwise.problems import counted
from foldwise.results import is_success, problem_in
from foldwise.support.tables import Table, figure

if TYPE_CHECKING:
    from foldwise.evaluation.evaluation import Evaluation


def evaluation_table(evaluation: Evaluation[object, object]) -> Table:
    """A line for each metric, and a note for each that needs one."""
    names, intervals, results = evaluation.names, evaluation._intervals, evaluation.results
    extra = interval_header(intervals.values())
    lines = tuple(
        (str(name), *_summary(evaluation, name), *interval_cells(intervals.get(name), extra))
        for name in names
    )
    notes = [note for name in names for note in _notes(evaluation, name)]
    # The note on a 0/0 rate has said in how many folds, and a failed mean has no interval.
    sound = {name: intervals.get(name) for name in names if is_success(evaluation.mean(name))}
    unmarked = partial(replace, zero_over_zero=0)
    notes += gathered_notes({name: each and each.map(unmarked) for name, each in sound.items()})
    notes += choice_notes(results)
    if reused := sum(result._reused for result in results):
        verb = "was" if reused == 1 else "were"
        notes.append(
            f"{reused} of {counted(len(results), 'fold')} {verb} reused from a checkpoint."
        )
    title = f"{counted(len(results), 'fold')} of {counted(evaluation._n_rows(), 'row')}"
    header = ("metric", "mean", "spread", "minimum", "maximum", *extra)
    return Table(title, header, lines, tuple(notes))


def evaluation_columns(evaluation: Evaluation[object, object]) -> dict[str, list[Any]]:
    """One row for each fold and metric. Any: data frames take columns of any type."""
    trained = bool(evaluation.results[0].training_scores)
    records = [
        _record(number, result, name, trained) | _interval_record(evaluation, name)
        for number, result in enumerate(evaluation.results)
        for name in result._scores
    ]
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}


def choice_notes(results: Iterable[FoldResult[object]]) -> list[str]:
    """What the trainer said of its choices, once each."""
    choices = (choice for result in results for choice in result.choices)
    return list(dict.fromkeys(note for choice in choices for note in choice.notes))


def pooled_figure(evaluation: Evaluation[object, object], name: str) -> float | None:
    """The pooled score that the note on a 0/0 rate quotes, and that a saved evaluation keeps."""
    metric = evaluation._metrics[name]
    if isinstance(metric, Absent):
        return metric.pooled
    marked = evaluation.zero_over_zero(name).value_or(0)
    return evaluation.pooled(name).value_or(None) if marked else None


def _interval_record(evaluation: Evaluation[object, object], name: str) -> dict[str, object]:
    """Only if there are notes, so that a sound evaluation has the same columns with intervals."""
    notes = evaluation.interval(name).map(notes_text).value_or(None)
    return {"interval_notes": notes} if notes else {}


def _record(number: int, result: FoldResult[object], name: str, trained: bool) -> dict[str, object]:
    score, problem = result._scores[name].value_or(None), problem_in(result._scores[name])
    training = result.training_scores.get(name)
    return {
        "fold": number,
        "metric": name,
        "value": score and score.value,
        **({"training_value": training and training.value_or(None)} if trained else {}),
        "zero_over_zero": bool(score and score.zero_over_zero),
        "problem": problem and str(problem),
        "test_rows": len(result.test),
        "fit_seconds": result.fit_seconds,
        "predict_seconds": result.predict_seconds,
    }


def _summary(evaluation: Evaluation[object, object], name: str) -> tuple[str, ...]:
    mark = "*" if evaluation.zero_over_zero(name).value_or(0) else ""
    mean = evaluation.mean(name).map(lambda value: figure(value) + mark).value_or("failed")
    others = (evaluation.spread, evaluation.minimum, evaluation.maximum)
    return (mean, *(each(name).map(figure).value_or("-") for each in others))


def _notes(evaluation: Evaluation[object, object], name: str) -> list[str]:
    if problem := problem_in(evaluation.mean(name)):
        return [f"{name}: {problem}"]
    marked = evaluation.zero_over_zero(name).value_or(0)
    if not marked:
        return []
    pooled = pooled_figure(evaluation, name)
    advice = "" if pooled is None else f"; .pooled({name!r}) is {figure(pooled)}"
    note = f"* {name} had a 0/0 rate, counted as 0, in {marked} of {len(evaluation.results)} folds"
    return [f"{note}{advice}."]
