"""An evaluation as a table, and as columns."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from foldwise.estimates import Interval, interval_cells, interval_header, interval_notes
from foldwise.evaluation.absent import Absent
from foldwise.evaluation.fold_result import FoldResult
from foldwise.problems import counted
from foldwise.results import Outcome, problem_in
from foldwise.support.tables import Table, figure

if TYPE_CHECKING:
    from foldwise.evaluation.evaluation import Evaluation


def evaluation_table(evaluation: Evaluation[object, object]) -> Table:
    """A line for each metric, and a note for each that needs one."""
    intervals, results = evaluation._intervals, evaluation.results
    extra = interval_header(intervals.values())
    lines = tuple(
        (str(name), *_summary(evaluation, name), *interval_cells(intervals.get(name), extra))
        for name in evaluation.names
    )
    notes = [note for name in evaluation.names for note in _notes(evaluation, name)]
    notes += dict.fromkeys(n for each in results for choice in each.choices for n in choice.notes)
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
        _record(number, result, name, trained) | _interval_record(evaluation._intervals.get(name))
        for number, result in enumerate(evaluation.results)
        for name in result._scores
    ]
    keys = dict.fromkeys(key for record in records for key in record)
    return {key: [record.get(key) for record in records] for key in keys}


def pooled_figure(evaluation: Evaluation[object, object], name: str) -> float | None:
    """The pooled score that the note on a 0/0 rate quotes, and that a saved evaluation keeps."""
    metric = evaluation._metrics[name]
    if isinstance(metric, Absent):
        return metric.pooled
    marked = evaluation.zero_over_zero(name).value_or(0)
    return evaluation.pooled(name).value_or(None) if marked else None


def _interval_record(interval: Outcome[Interval] | None) -> dict[str, object]:
    """Only if there are notes, so that a sound evaluation has the same columns with intervals."""
    notes = () if interval is None else interval.map(lambda made: made.notes).value_or(())
    return {"interval_notes": " ".join(notes)} if notes else {}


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
    marked, interval = evaluation.zero_over_zero(name).value_or(0), evaluation._intervals.get(name)
    if not marked:
        return interval_notes(name, interval)
    pooled = pooled_figure(evaluation, name)
    advice = "" if pooled is None else f"; .pooled({name!r}) is {figure(pooled)}"
    note = f"* {name} had a 0/0 rate, counted as 0, in {marked} of {len(evaluation.results)} folds"
    rest = interval and interval.map(lambda made: replace(made, zero_over_zero=0))  # Said once.
    return [f"{note}{advice}.", *interval_notes(name, rest)]
