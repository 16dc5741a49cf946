"""The first half of every built-in metric: from columns to a summary that merges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Protocol, Self, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.weights import ALL_ZERO
from foldwise.metrics.core.evidence import LabelsSeen, Positive, labels_seen
from foldwise.metrics.core.sample import Parser, Sample, labels_in
from foldwise.problems import BadArgument, EmptyInput
from foldwise.results import OK, Outcome, is_success


class Mergeable(Protocol):
    """A value that `+` combines with another of its kind, associatively."""

    def __add__(self, other: Self, /) -> Self: ...


Tally = TypeVar("Tally", bound=Mergeable)
Wanted = TypeVar("Wanted")

# Any: one stage's output is the next one's input, which only the module that pairs them knows.
AnySample = Sample[Any, Any]


@dataclass(frozen=True)
class Summariser(Generic[Tally]):
    """Parse the columns, narrow them to what matters, and count.

    `narrow` works row by row (it may reduce labels to "is positive", or refuse a zero truth), so
    a bootstrap does it once and repeats only `count`. `settings` is a failure if the metric was
    made with a bad one. Two summarisers are equal when their stages are.
    """

    parse: Parser[Any, Any]
    count: Callable[[AnySample], Tally]
    narrow: Callable[[AnySample], Outcome[AnySample]] = Success
    positive: Positive | None = None
    settings: Outcome[None] = OK

    def __call__(
        self, actual: object, predicted: object, *, weights: object = None
    ) -> Outcome[Summary]:
        return self.read(actual, predicted, weights).bind(self.summary_of)

    def read(self, actual: object, predicted: object, weights: object) -> Outcome[AnySample]:
        return self._sound().bind(lambda _: self.parse(actual, predicted, weights))

    def summary_of(self, sample: AnySample) -> Outcome[Summary]:
        seen = labels_seen(map(labels_in, (sample.actual, sample.predicted)), self.positive)
        weightless = sample.positions is not None
        with np.errstate(all="ignore"):  # An overflow is reported when the score is finished.
            return self.narrow(sample).map(
                lambda rows: Summary(len(sample), self.count(rows), (self,), seen, weightless)
            )

    def tally(self, actual: object, predicted: object, weights: object) -> Outcome[Tally]:
        """The counts of columns that are the whole data."""
        return self(actual, predicted, weights=weights).bind(
            lambda summary: summary._as_whole().bind(lambda _: self.open(summary))
        )

    def open(self, summary: Summary) -> Outcome[Tally]:
        """The counts inside a summary, if this summariser made it and it has rows."""
        if not isinstance(summary, Summary) or summary._makers != (self,):
            return Failure(_MISMATCHED)
        return summary._has_rows().map(lambda _: summary._tally)

    def accepts(self, argument: str, truth: object) -> Outcome[None]:
        """Check all of the truth, and the positive label against it, before it is cut in folds."""
        return Result.do(
            None
            for _ in self._sound()
            for column in self.parse.read_actual(argument, truth)
            for _ in labels_seen([labels_in(column)], self.positive).judge(self.positive)
        )

    def _sound(self) -> Outcome[None]:
        return (
            self.positive.usable() if self.positive and is_success(self.settings) else self.settings
        )


_MISMATCHED = BadArgument(
    "summary", "comes from another metric, or mixes two; merge and finish with the same metric"
)


@dataclass(frozen=True)
class Summary:
    """All that a built-in metric needs to know of some rows. Summaries merge with `+`.

    Any batch has one, even with one class or no rows. What can be wrong only with the data as a
    whole, such as a mistyped positive label, is reported when it is finished.

    >>> first = fw.accuracy.summarise([1, 0], [1, 1]).unwrap()
    >>> second = fw.accuracy.summarise([0, 0], [0, 0]).unwrap()
    >>> fw.accuracy.finish(first + second)
    <Success: 0.75>
    """

    rows: int
    _tally: Any  # Any: its type is known to the summariser that made it, which `open` checks.
    _makers: tuple[Summariser[Any], ...] = field(repr=False)
    _seen: LabelsSeen = field(repr=False, compare=False)
    _weightless: bool = field(repr=False, compare=False)

    def __add__(self, other: Summary) -> Summary:
        if not isinstance(other, Summary):
            return NotImplemented
        if len(self._makers) > 1 or self._makers != other._makers:
            # `+` cannot fail, so the sum remembers the mistake and fails when it is finished.
            return replace(self, _makers=(self._makers[0], other._makers[-1]))
        with np.errstate(all="ignore"):
            tally = self._tally + other._tally
        seen, weightless = self._seen + other._seen, self._weightless or other._weightless
        return Summary(self.rows + other.rows, tally, self._makers, seen, weightless)

    def counts(self, kind: type[Wanted]) -> Outcome[Wanted]:
        """The `ConfusionMatrix`, `ConfusionTable`, `ScoreCounts` or `BinnedCounts` inside."""
        if not isinstance(self._tally, kind):
            held = type(self._tally).__name__
            return Failure(BadArgument("kind", f"must be {held}, which this summary holds"))
        return self._as_whole().map(lambda _: self._tally)

    def _as_whole(self) -> Outcome[None]:
        """The checks that apply to the whole data and not to a part of it."""
        if len(self._makers) > 1:
            return Failure(_MISMATCHED)
        return self._has_rows().bind(lambda _: self._seen.judge(self._makers[0].positive))

    def _has_rows(self) -> Outcome[None]:
        if self.rows:
            return OK
        return Failure(ALL_ZERO if self._weightless else EmptyInput("actual"))
