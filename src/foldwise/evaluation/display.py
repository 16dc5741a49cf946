"""An evaluation as a table, and as columns."""

from __future__ import annotations

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from foldwise.estimates import Estimate, footnotes, interval_header
from foldwise.evaluation.fold_result import FoldResult, reused_in
from foldwise.evaluation.pooling import pooled_figure
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.judged import ACROSS_FOLDS
from foldwise.problems import counted
from foldwise.results import Outcome, collect, guarded, is_success, problem_in
from foldwise.support.tables import Columns, Table, columns_of, figure


def evaluation_table(evidence: Evidence, results: Sequence[FoldResult[object]]) -> Table:
    """A line for each metric, and a note for each that needs one."""
    named = [(each, evidence.attached(each)) for each in evidence.entries]
    spans = interval_header(it for _, it in named)
    lines = tuple(
        (entry.name, it.cell, *_summary(evidence.by_fold(entry)), *it.cells(spans))
        for entry, it in named
    )
    notes = [
        *[ACROSS_FOLDS] * bool(spans and evidence.across_folds),
        *(_on_marks(evidence, entry) for entry, it in named if it.marked and is_success(it.value)),
        *footnotes((entry.name, _unmarked(it)) for entry, it in named),
        *choice_notes(results),
    ]
    folds = counted(len(results), "fold")
    if reused := reused_in(results):
        notes.append(
            f"{reused} of {folds} {'was' if reused == 1 else 'were'} reused from a checkpoint."
        )
    header = ("metric", "mean", "spread", "minimum", "maximum", *spans)
    return Table(f"{folds} of {counted(evidence.rows, 'row')}", header, lines, tuple(notes))


def evaluation_columns(evidence: Evidence, results: Sequence[FoldResult[object]]) -> Columns:
    """One row for each fold and metric, with the notes on its interval if there are any."""
    trained = bool(results[0].training_scores)
    notes = {each.name: evidence.attached(each).record()["notes"] for each in evidence.entries}
    return columns_of(
        [
            _record(number, result, name, trained) | ({"interval_notes": said} if said else {})
            for number, result in enumerate(results)
            for name, said in notes.items()
        ]
    )


def choice_notes(results: Iterable[FoldResult[object]]) -> list[str]:
    """What the trainer said of its choices, once each."""
    choices = (choice for result in results for choice in result.choices)
    return list(dict.fromkeys(note for choice in choices for note in choice.notes))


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


def _summary(by_fold: Sequence[Outcome[float]]) -> tuple[str, ...]:
    scores = collect(by_fold)
    spread = scores.bind(lambda each: guarded("The spread", partial(statistics.stdev, each)))
    return tuple(it.map(figure).value_or("-") for it in (spread, scores.map(min), scores.map(max)))


def _on_marks(evidence: Evidence, entry: Entry) -> str:
    pooled, name = pooled_figure(evidence, entry), entry.name
    advice = "" if pooled is None else f"; .pooled({name!r}) is {figure(pooled)}"
    folds = f"{entry.zero_over_zero} of {len(entry.scores)} folds"
    return f"* {name} had a 0/0 rate, counted as 0, in {folds}{advice}."


def _unmarked(estimate: Estimate) -> Estimate:
    """The note on a 0/0 rate has already said in how many folds."""
    interval = estimate.interval and estimate.interval.map(partial(replace, zero_over_zero=0))
    return Estimate(estimate.value, interval)
