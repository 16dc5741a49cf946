"""The truth of every row, against which the predictions for some of them are scored."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeAlias, cast

from returns.result import Success
from typing_extensions import TypeVar

from foldwise.columns.column import Column
from foldwise.columns.rows import count_rows, take_rows
from foldwise.evidence.blame import among_all
from foldwise.metrics.core.definition import view_of
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.history import Known
from foldwise.metrics.core.protocols import Metric
from foldwise.metrics.core.scoring import score_all, score_one
from foldwise.results import Outcome, attempt
from foldwise.support.arrays import Floats, Indices
from foldwise.training.fitting import context_rows
from foldwise.training.types import RowContext

P = TypeVar("P")
T_co = TypeVar("T_co", covariant=True, default=object)

Positions: TypeAlias = Callable[[], Indices]
"""Positions that are found only while they are needed, since they are as large as a column."""


TAKING = "Taking rows"


@dataclass(frozen=True, eq=False)
class Truth(Generic[T_co]):
    """Columns that describe the same rows. `weights` weigh the scoring."""

    y: Column[T_co]
    weights: Floats | None = None
    context: RowContext | None = None

    @property
    def n_rows(self) -> int:
        return count_rows("y", self.y).value_or(0)  # A sparse matrix has no len().

    def at(self, rows: Indices) -> tuple[Column[T_co], Floats | None]:
        return take_rows(self.y, rows), self.weights_at(rows)

    def weights_at(self, rows: Indices) -> Floats | None:
        return None if self.weights is None else self.weights.take(rows)

    def actual(self, metric: object, rows: Indices, trained: Positions) -> Outcome[Column[T_co]]:
        """The truth that a metric is handed. One such as MASE adds what the fold trained on."""
        view = view_of(metric)
        if view is None:
            return Success(take_rows(self.y, rows))
        viewed = attempt(TAKING, lambda: view(self._known(trained()), self._known(rows)))
        return cast("Outcome[Column[T_co]]", viewed)  # Only that metric's own reader sees it.

    def score(
        self, metric: Metric[T_co, P], rows: Indices, actual: Column[T_co], predicted: P
    ) -> Outcome[Score]:
        scored = score_one(metric, actual, predicted, self.weights_at(rows), is_part=True)
        return scored.alt(among_all(rows))

    def scores(
        self,
        metrics: Mapping[str, Metric[T_co, P]],
        rows: Indices,
        predicted: P,
        trained: Positions,
    ) -> dict[str, Outcome[Score]]:
        """Each metric's own result. Those that take the plain truth share their summaries."""
        plain = {name: metric for name, metric in metrics.items() if view_of(metric) is None}
        truth, weights = self.at(rows)
        shared = score_all(plain, truth, predicted, weights, is_part=True)

        def score(name: str, metric: Metric[T_co, P]) -> Outcome[Score]:
            if name in shared:
                return shared[name].alt(among_all(rows))
            viewed = self.actual(metric, rows, trained)
            return viewed.bind(lambda actual: self.score(metric, rows, actual, predicted))

        return {name: score(name, metric) for name, metric in metrics.items()}

    def _known(self, rows: Indices) -> Known:
        context = context_rows(self.context, rows) or RowContext()
        return Known(take_rows(self.y, rows), context.groups, context.times)


def value_of(score: Outcome[Score]) -> Outcome[float]:
    """The number alone, without the mark of a 0/0 rate."""
    return score.map(lambda each: each.value)
