"""The `Leaderboard` value, as a table and as columns."""

from __future__ import annotations

from dataclasses import dataclass

from returns.result import Success

from foldwise.estimates import Estimate, Interval, footnotes, interval_header, span
from foldwise.inference.comparison import Comparison, p_text
from foldwise.results import Outcome, problem_in
from foldwise.support.options import Goal
from foldwise.support.tables import Columns, Table, Tabular, columns_of, figure


@dataclass(frozen=True)
class Standing:
    """One model's score, and that less the best one's, which has no `against_best`."""

    name: str
    mean: float
    interval: Outcome[Interval]
    against_best: Outcome[Comparison] | None


@dataclass(frozen=True, repr=False)
class Leaderboard(Tabular):
    """The standings by `metric`, best first. Each comparison is corrected for all the others.

    `goal` is the direction that they were ranked in, and `notes` says so if the metric declares
    the other.
    """

    metric: str
    standings: tuple[Standing, ...]
    goal: Goal | None = None
    notes: tuple[str, ...] = ()

    def to_dict(self) -> Columns:
        """Columns for a pandas or polars `DataFrame`, one row a model; `None` for no value."""
        return columns_of(list(map(_record, self.standings)))

    def _tables(self) -> tuple[Table, ...]:
        spans = interval_header(map(estimate_in, self.standings))[:1] or ("interval",)
        header = ("model", "score", *spans, "against best", "p", "verdict")
        method = "Paired tests against the best, corrected for how many might have been shown."
        rows = tuple(map(_row, self.standings))
        return (Table(f"Leaderboard by {self.metric}", header, rows, (method, *notes_of(self))),)


def verdict_of(standing: Standing) -> str:
    """How a model stands against the best, in a word or three."""
    if standing.against_best is None:
        return "best"
    return standing.against_best.map(_in_words).value_or("not tested")


def estimate_in(standing: Standing) -> Estimate:
    """The model's own score."""
    marked = standing.interval.map(lambda it: it.zero_over_zero > 0).value_or(False)
    return Estimate(Success(standing.mean), standing.interval, marked)


def gap_in(test: Outcome[Comparison]) -> Estimate:
    """The difference that a comparison found."""
    difference = test.map(lambda it: it.difference)
    return Estimate(difference.map(lambda it: it.estimate), difference)


def notes_of(board: Leaderboard) -> list[str]:
    """All that a reader should know."""
    own = ((each.name, estimate_in(each)) for each in board.standings)
    gaps = ((each.name, gap_in(each.against_best)) for each in board.standings if each.against_best)
    return [*board.notes, *footnotes([*own, *gaps])]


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


def _row(standing: Standing) -> tuple[str, ...]:
    own = (
        str(standing.name),
        estimate_in(standing).cell,
        standing.interval.map(span).value_or("-"),
    )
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
        "zero_over_zero": estimate_in(standing).marked,
        "notes": " ".join(_notes(standing)) or None,
        "problem": " ".join(_problems(standing)) or None,
    }
