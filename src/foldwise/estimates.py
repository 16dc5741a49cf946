"""The `Interval` value, and how every table shows one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from foldwise.problems import BadArgument, printable
from foldwise.results import Outcome, problem_in
from foldwise.support.tables import figure

ZERO_OVER_ZERO = "* includes a rate that is 0/0, counted as 0."
NO_INTERVALS = BadArgument("This value", "has no intervals yet; attach them with with_intervals()")


@dataclass(frozen=True)
class Interval:
    """An estimate and the range that, by `method`, holds the truth with confidence `level`.

    A bootstrap also records its `resamples`, on how many of those the metric was `undefined`
    (they are left out), and on how many a rate was `zero_over_zero` (they count, as 0). For a
    cross-validated mean, `zero_over_zero` counts folds. Each of the `notes` is a sentence that
    says why this interval may not keep its word; a sound interval has none.

    >>> print(fw.proportion_interval(81, 100).unwrap())
    0.8100 (95% interval 0.7193 to 0.8816, Clopper-Pearson)
    """

    estimate: float
    low: float
    high: float
    level: float
    method: str
    resamples: int = 0
    undefined: int = 0
    zero_over_zero: int = 0
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        details = "; ".join([f"{heading(self)} {span(self)}, {self.method}", *caveats(self)])
        return f"{figure(self.estimate)} ({printable(details)})"


def heading(interval: Interval) -> str:
    """What to call the interval: "95% interval"."""
    return f"{interval.level * 100:.10g}% interval"


def span(interval: Interval) -> str:
    """The two ends: "0.7222 to 0.8749"."""
    low, high = interval.low, interval.high
    if figure(low) != figure(high) or low == high:
        return f"{figure(low)} to {figure(high)}"
    # Ends that print alike would read as certainty.
    digits = 2 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low)))
    return f"{low:.{digits}g} to {high:.{digits}g}"


def caveats(interval: Interval) -> list[str]:
    """What a reader should know about the interval: its resamples, and its notes."""
    counts = {
        "were undefined and left out": interval.undefined,
        "had a 0/0 rate, counted as 0": interval.zero_over_zero,
    }
    among = f"of {interval.resamples} resamples" if interval.resamples else "of the folds"
    return [f"{count} {among} {what}" for what, count in counts.items() if count] + [
        note.rstrip(".") for note in interval.notes
    ]


def notes_text(interval: Interval) -> str | None:
    """The notes as one cell of a data frame."""
    return " ".join(interval.notes) or None


def interval_header(intervals: Iterable[Outcome[Interval] | None]) -> tuple[str, ...]:
    """The headings of the interval columns, if there is any interval to show."""
    made = (each.value_or(None) for each in intervals if each is not None)
    first = next(filter(None, made), None)
    return () if first is None else (heading(first), "method")


def interval_cells(interval: Outcome[Interval] | None, header: tuple[str, ...]) -> tuple[str, ...]:
    """The cells under those headings."""
    made = interval.value_or(None) if interval is not None else None
    return (span(made), made.method) if made else ("-",) * len(header)


def interval_notes(name: str, interval: Outcome[Interval] | None) -> list[str]:
    """Why an interval is absent, or what was amiss in its resamples."""
    if interval is None:
        return []
    notes = interval.map(lambda made: [f"{name}: {each}." for each in caveats(made)])
    return notes.value_or([f"{name} has no interval: {problem_in(interval)}"])


def gathered_notes(intervals: Mapping[str, Outcome[Interval] | None]) -> list[str]:
    """As `interval_notes` for a whole table, saying once what holds for several of its lines."""
    names: dict[str, list[str]] = {}
    absent: list[str] = []
    for name, interval in intervals.items():
        made = interval.value_or(None) if interval is not None else None
        absent += [] if made else interval_notes(name, interval)
        for caveat in caveats(made) if made else ():
            names.setdefault(caveat, []).append(name)
    return absent + [
        f"{'Every interval' if 1 < len(them) == len(intervals) else ', '.join(them)}: {caveat}."
        for caveat, them in names.items()
    ]
