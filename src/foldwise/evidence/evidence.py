"""Truth, predictions and metrics, with all that is known of their rows.

An `Evaluation` and a `Report` each hold one of these. A test set is one fold with no training.
"""

from __future__ import annotations

import statistics
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.columns.item_values import ItemValues
from foldwise.columns.listing import same_cells
from foldwise.columns.rows import copy_rows, join_rows, take_rows
from foldwise.estimates import Estimate, Interval
from foldwise.evidence.absent import Absent
from foldwise.evidence.blame import fold_by_fold
from foldwise.evidence.held_out import Predictions
from foldwise.evidence.training import Training
from foldwise.evidence.truth import TAKING, Truth, value_of
from foldwise.inference.resampling.resamples import Plan
from foldwise.inference.sampling import Facts, Sampling
from foldwise.inference.scored import Judge
from foldwise.metrics.core.definition import view_of
from foldwise.metrics.core.finite import Score
from foldwise.metrics.core.scoring import same_step
from foldwise.metrics.core.traits import Traits, traits_of
from foldwise.problems import BadArgument, Undefined, listed, shown
from foldwise.results import Outcome, collect, guarded, is_success
from foldwise.splits.folds import Memory
from foldwise.support.arrays import Indices
from foldwise.support.records import Caching
from foldwise.support.tables import label_text

# Each held-out row has also trained the models that predict the others, so their errors are
# related. In simulation that multiplies the variance of a score by between 1 and about 2.
SHARED_TRAINING = 1.75

_OWN_NAMES = Undefined(
    "One score of all the folds' rows",
    "each fold's model names its clusters in its own way; use the mean over the folds",
)


@dataclass(frozen=True)
class Entry:
    """One metric, with what it was given and what it gave in each fold.

    With a `label`, it is for that class alone. It has an `interval` once that has been asked for.
    """

    name: str
    metric: Judge = field(compare=False)
    predicted: tuple[object, ...] = field(compare=False)
    scores: tuple[Outcome[Score], ...]
    label: Hashable | None = None
    interval: Outcome[Interval] | None = None

    @property
    def title(self) -> str:
        return self.name if self.label is None else f"{self.name} of {label_text(self.label)}"

    @property
    def traits(self) -> Traits:
        return traits_of(self.metric)

    @property
    def zero_over_zero(self) -> int:
        """In how many folds a rate was 0/0."""
        return sum(each.unwrap().zero_over_zero for each in self.scores if is_success(each))

    @property
    def at_hand(self) -> Outcome[Judge]:
        """The metric itself, which a file may have lacked."""
        return (
            Failure(self.metric.problem)
            if isinstance(self.metric, Absent)
            else Success(self.metric)
        )

    def is_same_as(self, other: Entry) -> bool:
        """Equal scores are not enough: two models can be wrong on as many rows, but on others."""
        return self.scores == other.scores and all(
            same_step(ours, theirs) or same_cells(ours, theirs)
            for ours, theirs in zip(self.predicted, other.predicted, strict=True)
        )

    def without_intervals(self) -> Entry:
        metric = self.metric
        bare = replace(metric, interval=None) if isinstance(metric, Absent) else metric
        return replace(self, metric=bare, interval=None)


@dataclass(frozen=True)
class Evidence(Caching):
    """One model's `entries`, one for each metric, and the `truth` that they were scored against.

    `told` has the groups, strata, times and ids that the caller gave, and `plan` says how to
    resample. `order` keeps the truth's pandas index or queries, to check later columns against.
    Evidence `of_marks` has no truth, so the rows' positions stand in for one.
    """

    truth: Truth[object] = field(compare=False)
    entries: tuple[Entry, ...]
    order: object = field(compare=False)
    training: Training | None = field(default=None, compare=False)
    told: Facts = field(default=Facts(), compare=False)
    plan: Plan = field(default=Plan(), compare=False)
    of_marks: bool = False

    @property
    def rows(self) -> int:
        return self.truth.n_rows

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.entries if each.label is None)

    @property
    def tests(self) -> tuple[Indices, ...]:
        return self.training.tests if self.training else (np.arange(self.rows),)

    @property
    def tested(self) -> Indices:
        """The row of each prediction, fold by fold."""
        return self.training.tested if self.training else np.arange(self.rows)

    @property
    def fold_numbers(self) -> Indices:
        """The fold of each prediction."""
        return np.repeat(np.arange(len(self.tests)), list(map(len, self.tests)))

    @property
    def across_folds(self) -> bool:
        """Whether there are several folds. A single one is a test set like any other."""
        return self.training is not None and len(self.training.tests) > 1

    @cached_property
    def memory(self) -> Memory:
        return self.training.memory(self.truth.context) if self.training else Memory()

    @property
    def facts(self) -> Facts:
        """What was told, and what the folds remember."""
        return self.told.over(Facts(groups=self.memory.groups, times=self.memory.order))

    @cached_property
    def sampling(self) -> Outcome[Sampling]:
        return self.facts.sampling(self.rows, {"y": None}).map(
            lambda it: replace(it, weights=self.truth.weights, inflation=self._inflation)
        )

    def entry(self, name: str, label: Hashable | None = None) -> Outcome[Entry]:
        for each in self.entries:
            if each.name == name and each.label == label:
                return Success(each)
        known = listed((each.title for each in self.entries), most=30)
        asked = shown(name) if label is None else f"{shown(name)} of {shown(label)}"
        return Failure(BadArgument("name", f"must be one of {known}, not {asked}"))

    def replacing(self, old: Entry, new: Entry) -> Evidence:
        return replace(self, entries=tuple(new if it is old else it for it in self.entries))

    def by_fold(self, entry: Entry) -> list[Outcome[float]]:
        """Each fold's score. A problem names its fold, unless this is a plain test set."""
        scores = (
            fold_by_fold(value_of, entry.scores) if self.training else map(value_of, entry.scores)
        )
        return list(scores)

    def attached(self, entry: Entry) -> Estimate:
        """The mean over the folds, with the interval that the entry has, if any."""
        value = collect(self.by_fold(entry)).map(statistics.mean)
        return Estimate(value, entry.interval, entry.zero_over_zero > 0)

    def held_out(self, entry: Entry) -> Outcome[Predictions]:
        """All the predictions, with the truth that the entry's metric is handed for each."""
        return Result.do(
            Predictions(entry.metric, self.tested, actual, predicted, sampling)
            for sampling in self.sampling
            for actual in self.actual(entry)
            for predicted in self.predicted(entry)
        )

    def behind(self, name: str) -> Outcome[Predictions]:
        """Every prediction behind one metric, for a closer look. It needs the metric itself."""
        return Result.do(
            held
            for entry in self.entry(name)
            for _ in entry.at_hand
            for held in self.held_out(entry)
        )

    def predicted(self, entry: Entry) -> Outcome[object]:
        return join_rows(entry.predicted) if self.across_folds else Success(entry.predicted[0])

    def actual(self, entry: Entry) -> Outcome[Column[object]]:
        if self.training is None:
            return Success(self.truth.y)
        if self.across_folds and not entry.traits.pools:
            return Failure(_OWN_NAMES)
        if view_of(entry.metric) is None:
            return Success(take_rows(self.truth.y, self.tested))
        return collect(
            self.truth.actual(entry.metric, test, partial(self.training.train, number))
            for number, test in enumerate(self.tests)
        ).bind(join_rows)

    def rescored(self, entry: Entry, name: str, metric: Judge) -> Entry:
        """The entry's predictions under another metric."""
        train = self.training.train if self.training else _untrained
        scores = (
            self.truth.scores({name: metric}, test, predicted, partial(train, number))[name]
            for number, (test, predicted) in enumerate(
                zip(self.tests, entry.predicted, strict=True)
            )
        )
        return Entry(name, metric, entry.predicted, tuple(scores))

    def telling(self, facts: Facts) -> Outcome[Evidence]:
        """With copies of these facts too, and without the intervals that did not know of them."""
        given = {key: column for key, column in vars(facts).items() if column is not None}
        if not given:
            return Success(self)
        truth = {"y" if self.training else "actual": self.order}
        return Result.do(
            replace(
                self,
                told=Facts(**copies).over(self.told),
                entries=tuple(each.without_intervals() for each in self.entries),
            )
            for _ in facts.sampling(self.rows, truth)
            for copies in guarded(
                TAKING, lambda: {k: copy_rows(given[k], self.rows) for k in given}
            )
        )

    @property
    def _inflation(self) -> float:
        """The factor on a variance for shared training rows. Folds that follow time have none."""
        return SHARED_TRAINING if self.across_folds and self.facts.times is None else 1.0


def facts_in(truth: object) -> Facts:
    """What a truth says of its own rows: that of a ranking names its queries."""
    return Facts(ids=truth.queries if isinstance(truth, ItemValues) else None)


def _untrained(_: int) -> Indices:
    return np.empty(0, np.intp)
