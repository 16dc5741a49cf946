"""The `Leaderboard` value, as a table and as columns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from foldwise.estimates import Interval, interval_header, span
from foldwise.inference.comparison import Comparison, p_text
from foldwise.results import Outcome, problem_in
from foldwise.support.options import Goal
from foldwise.support.tables import Table, Tabular, figure


@dataclass(frozen=True)
class Standing:
    """One trainer's mean, and its score less the best one's, which has no `against_best`."""

    name: str
    mean: float
    interval: Outcome[Interval]
    against_best: Outcome[Comparison] | None


@dataclass(frozen=True, repr=False)
class Leaderboard(Tabular):
    """The standings by `metric`, best first. Only the p-values are corrected for multiplicity.

    `goal` is the direction that they were ranked in, and `notes` says so if the metric declares
    the other.
    """

    metric: str
    standings: tuple[Standing, ...]
    goal: Goal | None = None
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, list[Any]]:  # Any: data frames take columns of any type.
        """Columns for a pandas or polars `DataFrame`, one row a model; `None` for no value."""
        records = [_record(standing) for standing in self.standings]
        return {key: [record[key] for record in records] for key in records[0]}

    def __repr__(self) -> str:
        return str(self)

    def _tables(self) -> tuple[Table, ...]:
        spans = interval_header(each.interval for each in self.standings)[:1] or ("interval",)
        header = ("model", "mean", *spans, "against best", "p", "verdict")
        method = "Corrected resampled t-tests; p has Holm's correction over all pairs."
        rows = tuple(map(_row, self.standings))
        return (Table(f"Leaderboard by {self.metric}", header, rows, (method, *notes_of(self))),)


def verdict_of(standing: Standing) -> str:
    """How a trainer stands against the best, in a word or three."""
    if standing.against_best is None:
        return "best"
    return standing.against_best.map(_in_words).value_or("not tested")


def notes_of(board: Leaderboard) -> list[str]:
    """All that a reader should know. What holds for every model is said once, without a name."""
    remarks = [(each.name, _remarks(each)) for each in board.standings]
    first = remarks[0][1] if len(remarks) > 1 else []
    shared = [said for said in first if all(said in own for _, own in remarks)]
    named = (f"{name}: {said}" for name, own in remarks for said in own if said not in shared)
    return [*board.notes, *shared, *named]


def _in_words(test: Comparison) -> str:
    if test.significant:
        return "worse"
    return "no worse" if test.difference.low == test.difference.high == 0 else "not shown worse"


def _intervals(standing: Standing) -> list[Outcome[Interval]]:
    test = standing.against_best
    return [standing.interval, *([] if test is None else [test.map(lambda t: t.difference)])]


def _problems(standing: Standing) -> list[str]:
    return [str(problem) for problem in map(problem_in, _intervals(standing)) if problem]


def _notes(standing: Standing) -> list[str]:
    notes = (each.map(lambda made: made.notes).value_or(()) for each in _intervals(standing))
    return list(dict.fromkeys(note for some in notes for note in some))


def _marked(standing: Standing) -> int:
    return standing.interval.map(lambda interval: interval.zero_over_zero).value_or(0)


def _remarks(standing: Standing) -> list[str]:
    marked = _marked(standing)
    marks = [f"{marked} folds had a 0/0 rate, counted as 0."] if marked else []
    return [*dict.fromkeys(_problems(standing)), *marks, *_notes(standing)]


def _row(standing: Standing) -> tuple[str, ...]:
    own = (str(standing.name), figure(standing.mean), standing.interval.map(span).value_or("-"))
    if standing.against_best is None:
        return (*own, "", "", verdict_of(standing))
    test = standing.against_best.value_or(None)
    if test is None:
        return (*own, "-", "-", verdict_of(standing))
    p_value = p_text(test.p_value).removeprefix("= ")
    return (*own, figure(test.difference.estimate), p_value, verdict_of(standing))


def _record(standing: Standing) -> dict[str, object]:
    interval = standing.interval.value_or(None)
    test = None if standing.against_best is None else standing.against_best.value_or(None)
    return {
        "model": standing.name,
        "mean": standing.mean,
        **{key: getattr(interval, key, None) for key in ("low", "high", "level", "method")},
        "difference": test and test.difference.estimate,
        "difference_low": test and test.difference.low,
        "difference_high": test and test.difference.high,
        "p_value": test and test.p_value,
        "verdict": verdict_of(standing),
        "zero_over_zero": bool(_marked(standing)),
        "notes": " ".join(_notes(standing)) or None,
        "problem": " ".join(_problems(standing)) or None,
    }
