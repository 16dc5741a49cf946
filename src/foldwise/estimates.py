"""A value with its interval, marks and notes, and how every table shows one."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from foldwise.problems import BadArgument, Problem, counted, printable
from foldwise.results import Outcome, problem_in
from foldwise.support.tables import Table, figure, paragraph

_ZERO_OVER_ZERO = "* includes a rate that is 0/0, counted as 0."
NO_INTERVALS = BadArgument("This value", "has no intervals yet; attach them with with_intervals()")

_MOST_NAMES = 5


@dataclass(frozen=True)
class Interval:
    """An estimate and the range that, by `method`, holds the truth with confidence `level`.

    A bootstrap also records its `resamples`, on how many of those the metric was `undefined`
    (they are left out), and on how many a rate was `zero_over_zero` (they count, as 0). For a
    cross-validated mean, `zero_over_zero` counts folds. Each of the `notes` is a sentence that
    a reader of this interval should know; most have none.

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

    def _repr_html_(self) -> str:
        return paragraph(str(self))


@dataclass(frozen=True)
class Estimate:
    """A value, and its interval if one was asked for. `marked` says that a rate in it was 0/0."""

    value: Outcome[float]
    interval: Outcome[Interval] | None = None
    marked: bool = False

    @property
    def made(self) -> Interval | None:
        """The interval, if there is one."""
        return None if self.interval is None else self.interval.value_or(None)

    @property
    def cell(self) -> str:
        return self.value.map(lambda it: figure(it) + "*" * self.marked).value_or("failed")

    @property
    def remarks(self) -> list[str]:
        """Why the value or its interval is missing, or else what to know of the interval."""
        if failed := problem_in(self.value):
            return [str(failed)]
        if self.interval is not None and (missing := problem_in(self.interval)):
            return [f"No interval. {missing}"]
        return [f"{each}." for each in caveats(self.made)] if self.made else []

    def reworded(self, reword: Callable[[Problem], Problem]) -> Estimate:
        """With its problems in other words, such as those of a file's reader."""
        interval = None if self.interval is None else self.interval.alt(reword)
        return Estimate(self.value.alt(reword), interval, self.marked)

    def cells(self, header: Sequence[str]) -> tuple[str, ...]:
        """The cells under an `interval_header`, or under its first heading."""
        return ((span(self.made), self.made.method) if self.made else ("-", "-"))[: len(header)]

    def record(self) -> dict[str, object]:
        """A row of a data frame, with `None` for what is missing."""
        problem = problem_in(self.value) or (self.interval and problem_in(self.interval))
        return {
            "value": self.value.value_or(None),
            **{key: getattr(self.made, key, None) for key in ("low", "high", "level", "method")},
            "zero_over_zero": self.marked,
            "notes": self.made and (" ".join(self.made.notes) or None),
            "problem": problem and str(problem),
        }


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


def interval_header(estimates: Iterable[Estimate]) -> tuple[str, ...]:
    """The headings of the interval columns, if there is any interval to show."""
    first = next((each.made for each in estimates if each.made), None)
    return () if first is None else (heading(first), "method")


def footnotes(named: Iterable[tuple[str, Estimate]]) -> list[str]:
    """The notes under a table. Each is said once, after its names unless it is for all."""
    pairs, names_of = list(named), defaultdict[str, dict[str, None]](dict)
    for name, estimate in pairs:
        for remark in estimate.remarks:
            names_of[remark][name] = None
    everyone = len({name for name, _ in pairs})
    return [_ZERO_OVER_ZERO] * any(each.marked for _, each in pairs) + [
        remark if 1 < len(names) == everyone else f"{_some(list(names))}: {remark}"
        for remark, names in names_of.items()
    ]


def _some(names: Sequence[str]) -> str:
    others = len(names) - _MOST_NAMES
    more = f" and {counted(others, 'other')}" if others > 0 else ""
    return ("; " if any("," in name for name in names) else ", ").join(names[:_MOST_NAMES]) + more


def table_of(title: str, named: Mapping[str, Estimate]) -> Table:
    """A line for each metric, with any interval."""
    spans = interval_header(named.values())
    rows = tuple((name, each.cell, *each.cells(spans)) for name, each in named.items())
    return Table(title, ("metric", "value", *spans), rows, tuple(footnotes(named.items())))
