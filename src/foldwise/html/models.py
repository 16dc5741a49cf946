"""A model as the page sees it, whether it was cross-validated or scored on one test set."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from returns.result import Result, Success

from foldwise.columns.column import Column
from foldwise.columns.rows import take_rows
from foldwise.estimates import Interval
from foldwise.evaluation.evaluation import Evaluation
from foldwise.evaluation.fold_result import value_of
from foldwise.inference.confidence import confidence_interval
from foldwise.inference.folds.held_out import Pooled, Predictions, pooled
from foldwise.inference.folds.mean_interval import mean_interval
from foldwise.inference.scored import Judge
from foldwise.metrics.core.traits import Traits, traits_of
from foldwise.reports.report import Line, Report
from foldwise.reports.source import groups_behind, predictions_behind
from foldwise.results import Outcome
from foldwise.support.arrays import Indices

Source: TypeAlias = Evaluation[object, object] | Report


@dataclass(frozen=True)
class Estimate:
    """One metric of one model. `marked` says that a rate in it was 0/0."""

    value: Outcome[float]
    interval: Outcome[Interval]
    marked: bool


@dataclass(frozen=True, eq=False)
class Model:
    """`name` is `None` if the model came alone. `level` and `groups` are for its intervals."""

    name: str | None
    source: Source
    level: float
    groups: Column[object] | None
    _estimates: dict[str, Estimate] = field(default_factory=dict)

    @property
    def label(self) -> str:
        """The name in a table or a legend."""
        return "model" if self.name is None else self.name

    @property
    def called(self) -> str:
        """The name in a sentence."""
        return "the model" if self.name is None else quoted(self.name)

    @cached_property
    def metrics(self) -> Mapping[str, Judge]:
        if isinstance(self.source, Evaluation):
            return self.source._metrics
        return {name: self.line(name).evidence.metric for name in self.source.names}

    @property
    def across_folds(self) -> bool:
        """Whether there are several folds. A single one is a test set like any other."""
        return isinstance(self.source, Evaluation) and len(self.source.results) > 1

    @cached_property
    def numbered_groups(self) -> Outcome[Indices | None]:
        return groups_behind(self.source, self.groups)

    def traits(self, metric: str) -> Traits:
        return traits_of(self.metrics[metric])

    def value(self, metric: str) -> Outcome[float]:
        source = self.source
        return source.mean(metric) if isinstance(source, Evaluation) else source.value(metric)

    def estimate(self, metric: str) -> Estimate:
        """It is kept, as an interval may have taken a bootstrap."""
        if metric not in self._estimates:
            self._estimates[metric] = self._estimate(metric)
        return self._estimates[metric]

    def estimate_of(self, line: Line) -> Estimate:
        """For a line of a report, which may be that of one class."""
        data = line.evidence
        interval = self._attached(line.interval) or confidence_interval(
            data.metric,
            data.actual,
            data.predicted,
            level=self.level,
            groups=self.groups,
            weights=data.weights,
        )
        marked = line.score.map(lambda score: score.zero_over_zero).value_or(False)
        return Estimate(value_of(line.score), interval, marked)

    def line(self, metric: str) -> Line:
        """The line of a report for a metric that it has."""
        assert isinstance(self.source, Report)
        return self.source._line(metric, None).unwrap()

    def predictions(self, metric: str) -> Outcome[Predictions]:
        """What the metric was given, with one prediction for each row."""
        if isinstance(self.source, Report):
            return predictions_behind(self.source, metric)
        return self._held_out

    def test_set(self, metric: str) -> Outcome[Pooled]:
        """The metric on all the predictions, with their groups."""
        return Result.do(
            scored
            for groups in self.numbered_groups
            for held in predictions_behind(self.source, metric)
            for scored in pooled(replace(held, groups=groups))
        )

    @cached_property
    def _held_out(self) -> Outcome[Predictions]:
        """Unlike `held_out`, this does not need the metric, which a loaded evaluation lacks."""
        run = self.source
        assert isinstance(run, Evaluation)
        (_, rows), truth, metric = run._tested(), run._truth, self.metrics[run.names[0]]
        return Result.do(
            Predictions(
                metric, rows, take_rows(truth, rows), joined, truth, run._weights
            ).once_each()
            for joined in run._predicted()
        )

    def _estimate(self, metric: str) -> Estimate:
        run = self.source
        if isinstance(run, Report):
            return self.estimate_of(self.line(metric))
        interval = self._attached(run.interval(metric)) or (
            mean_interval(run, metric, level=self.level, groups=self.groups)
            if self.across_folds
            else self.test_set(metric).bind(lambda scored: scored.interval(self.level, 1.0))
        )
        return Estimate(run.mean(metric), interval, bool(run.zero_over_zero(metric).value_or(0)))

    def _attached(self, interval: Outcome[Interval] | None) -> Outcome[Interval] | None:
        made = None if interval is None else interval.value_or(None)
        return Success(made) if made and made.level == self.level else None


def quoted(name: object) -> str:
    """A name in a sentence, where it must not read as one of our words."""
    return f"“{name}”"
