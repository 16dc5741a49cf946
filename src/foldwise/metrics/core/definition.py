"""The second half of every built-in metric: a formula on the summary."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from foldwise.metrics.core.finite import Score, Verdict, judged
from foldwise.metrics.core.names import Named
from foldwise.metrics.core.summary import Summariser, Summary, Tally
from foldwise.results import Outcome


@dataclass(frozen=True, repr=False)
class Measure(Named, Generic[Tally]):
    """A built-in metric. It meets `SummaryMetric`, which is all that users see of it."""

    name: str
    summarise: Summariser[Tally]
    formula: Callable[[Tally], Verdict]

    def __call__(
        self, actual: object, predicted: object, *, weights: object = None
    ) -> Outcome[float]:
        return self.summarise(actual, predicted, weights=weights).bind(self.finish)

    def finish(self, summary: Summary, /) -> Outcome[float]:
        return self.score(summary, whole=True).map(lambda score: score.value)

    def score(self, summary: Summary, *, whole: bool) -> Outcome[Score]:
        """Only the `whole` data, not a fold or a resample, must vouch for the positive label."""
        tally = self.summarise.open(summary)
        if whole:
            tally = tally.bind(lambda opened: summary._as_whole().map(lambda _: opened))
        return tally.bind(self.apply)

    def apply(self, tally: Tally) -> Outcome[Score]:
        return judged(self.name, lambda: self.formula(tally))

    def __repr__(self) -> str:
        return f"<metric {self.name}>"
