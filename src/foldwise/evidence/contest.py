"""The interval of each of some entries, and the comparison of any two."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from returns.result import Failure, Result, Success

from foldwise.columns.encoding import encode
from foldwise.estimates import Estimate, Interval
from foldwise.evidence.absent import Absent
from foldwise.evidence.across_folds import (
    FoldScores,
    about_mean,
    corrected_t_test,
    more_doubtful,
    rows_test,
)
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.held_out import Pooled, pooled
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import agreeing, comparison_of, no_difference, noted
from foldwise.inference.intervals import settled
from foldwise.inference.multiplicity import corrected_level
from foldwise.metrics.core.traits import UNBOUNDED
from foldwise.problems import Problem
from foldwise.results import Outcome, collect, is_success

A = TypeVar("A")

_BY_FOLDS_ALONE = (
    "This tests the folds' scores alone, as the files hold neither this metric's code nor its "
    "settings; to test the rows too, load them in Python with metrics=."
)


@dataclass(frozen=True, eq=False)
class Contest:
    """Several models' `entries` for one metric, all on the rows and folds of the `evidence`.

    A model is named by its position among them. Each has a score in every fold, and they share any
    resamples. An interval needs only a contest of one.
    """

    evidence: Evidence
    entries: Sequence[Entry]

    @cached_property
    def folds(self) -> list[FoldScores]:
        """Each model's scores, on min(folds, groups) - 1 degrees of freedom."""
        training, sampling = self.evidence.training, self.evidence.sampling.value_or(None)
        tested, groups = self.evidence.tested, sampling.groups if sampling else None
        count = len(self.evidence.tests)
        units = count if groups is None else max(len(encode(groups[tested])[1]), 2)
        overlap = len(tested) / sum(training.sizes) if training else 0.0
        return [
            FoldScores(
                tuple(it.unwrap().value for it in each.scores), overlap, min(count, units) - 1
            )
            for each in self.entries
        ]

    @cached_property
    def rows(self) -> Outcome[Pooled]:
        return Result.do(
            made
            for _ in self._at_hand
            for models in collect(map(self.evidence.held_out, self.entries))
            for made in pooled(models, self.evidence.plan)
        )

    def interval(self, model: int, level: float) -> Outcome[Interval]:
        entry = self.entries[model]
        if saved := _saved(entry, level, in_time=self._in_time):
            return Success(saved)
        made = self.rows.bind(lambda rows: rows.interval(level, model))
        if not self.evidence.across_folds:
            return made
        folds = self.folds[model]
        return (
            made.bind(lambda rows: about_mean(folds, rows, in_time=self._in_time))
            .lash(lambda why: self._folds_alone(why, folds.interval(level)))
            .bind(lambda it: settled(it, entry.traits.bounds))
            .map(lambda it: replace(it, zero_over_zero=entry.zero_over_zero))
        )

    def comparison(self, first: int, second: int, level: float) -> Outcome[Comparison]:
        """Across folds, by the folds or by the rows, whichever leaves more doubt."""
        if self.entries[first].is_same_as(self.entries[second]):
            made: Outcome[Comparison] = Success(no_difference(level))
        elif self.evidence.across_folds:
            made = self._across_folds((first, second), level)
        else:
            made = self.rows.bind(lambda rows: comparison_of(rows.study, level, first, second))
        goal = next((each.traits.goal for each in self.entries if each.traits.goal), None)
        return made.map(lambda comparison: replace(comparison, goal=goal))

    def corrected(self, pair: tuple[int, int], level: float, factor: float) -> Outcome[Comparison]:
        """With its p-value multiplied by `factor`, and its interval widened to agree."""

        def scaled(test: Comparison) -> Outcome[Comparison]:
            difference, p_value = replace(test.difference, level=level), test.p_value * factor
            made = replace(test, difference=difference, p_value=min(p_value, 1.0))
            return agreeing(made, UNBOUNDED)

        return self.comparison(*pair, corrected_level(level, factor)).bind(scaled)

    def _across_folds(self, pair: tuple[int, int], level: float) -> Outcome[Comparison]:
        by_folds = corrected_t_test(self.folds[pair[0]], self.folds[pair[1]], level)

        def with_folds(by_rows: Comparison) -> Comparison:
            both = by_folds.map(lambda made: more_doubtful(made, by_rows))
            return by_rows if self._in_time else both.value_or(by_rows)

        if self._may_lack_the_metric:
            return by_folds.map(lambda made: noted(made, (_BY_FOLDS_ALONE,)))
        by_rows = self.rows.bind(lambda rows: rows_test(rows, pair, self.folds, level))
        return by_rows.map(with_folds).lash(lambda why: self._folds_alone(why, by_folds))

    def _folds_alone(self, why: Problem, made: Outcome[A]) -> Outcome[A]:
        """What the folds `made`, if the rows failed only because they give this metric no interval.

        If the metric is missing, or the rows are in time or badly described, `why` stands.
        """
        is_whole = is_success(self._at_hand) and is_success(self.evidence.sampling)
        return made.alt(lambda _: why) if is_whole and not self._in_time else Failure(why)

    @property
    def _may_lack_the_metric(self) -> bool:
        metrics = (each.metric for each in self.entries)
        return not self._in_time and all(
            isinstance(it, Absent) and it.by_folds_alone for it in metrics
        )

    @property
    def _at_hand(self) -> Outcome[object]:
        return collect(each.at_hand for each in self.entries)

    @property
    def _in_time(self) -> bool:
        return self.evidence.facts.times is not None


def interval_for(evidence: Evidence, entry: Entry, level: float) -> Outcome[Interval]:
    """The interval of one entry. It fails if any fold's score did."""
    if all(map(is_success, entry.scores)):
        return Contest(evidence, [entry]).interval(0, level)
    return Failure(evidence.attached(entry).value.failure())


def estimate_of(evidence: Evidence, entry: Entry, level: float) -> Estimate:
    """The value with the interval that is attached at this level, or else with a new one."""
    known = evidence.attached(entry)
    if known.made and known.made.level == level:
        return known
    return replace(known, interval=interval_for(evidence, entry, level))


def level_of(*evidence: Evidence) -> float:
    """That of the intervals that are attached, or else the usual."""
    made = (it.interval and it.interval.value_or(None) for each in evidence for it in each.entries)
    return next((interval.level for interval in made if interval), 0.95)


def _saved(entry: Entry, level: float, *, in_time: bool) -> Interval | None:
    """If it was loaded without its metric, any interval of this level that came with it.

    Those of format 1 took no account of time, and a method's name says if it did.
    """
    if not isinstance(entry.metric, Absent):
        return None
    saved = (entry.metric.interval, entry.interval and entry.interval.value_or(None))
    fitting = (it for it in saved if it and it.level == level)
    return next((it for it in fitting if "in time" in it.method or not in_time), None)
