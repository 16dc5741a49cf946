"""What stands in for a metric in loaded evidence, if it is the user's own: a file holds no code."""

from __future__ import annotations

from dataclasses import dataclass

from returns.result import Failure

from foldwise.estimates import Interval
from foldwise.metrics.core.traits import Traits
from foldwise.problems import BadArgument, Problem, shown
from foldwise.results import Outcome


@dataclass(frozen=True)
class Absent:
    """It has the metric's traits, and what was worked out with the metric while that was there.

    `formula` is the metric's own name, unless it was a plain function, so that two files with
    different metrics under one name are not compared. `pooled` is the score that the note on a 0/0
    rate quotes, and `interval` is that of the mean. `is_own` says that no built-in metric could
    stand for it. The command, which cannot be given such a metric, lets it be compared
    `by_folds_alone`.
    """

    name: str
    formula: str | None
    traits: Traits
    pooled: float | None
    interval: Interval | None
    is_own: bool = False
    by_folds_alone: bool = False

    @property
    def problem(self) -> Problem:
        reason = (
            "is needed for this, and the file does not hold it; "
            f"pass metrics={{{shown(self.name)}: ...}} to load_evaluation()"
        )
        return BadArgument(f"The metric {shown(self.name)}", reason)

    def __call__(
        self, actual: object, predicted: object, /, *, weights: object = None
    ) -> Outcome[float]:
        return Failure(self.problem)
