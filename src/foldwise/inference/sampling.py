"""How the rows came to be, which turns their influences into a variance.

Independent rows add their squared influences. Rows in groups first add up within each group. Rows
of fixed strata first lose their stratum's mean, since how the strata differ is then no error.
Rows in time add up at each time, and `streaks` has the variance of that series.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Failure, Result

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.column import Column
from foldwise.columns.encoding import encode
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows
from foldwise.columns.times import read_times, time_ranks
from foldwise.inference.distributions import student_factor
from foldwise.inference.scored import Scored
from foldwise.inference.streaks import FEWEST_TIMES, streak_error
from foldwise.metrics.core.influence import effective_count, norm
from foldwise.problems import Undefined, counted
from foldwise.results import OK, Outcome, ensure
from foldwise.support.arrays import Floats, Indices, Mask, Numbers, widened

FEW_GROUPS = 10
# Until some rows show otherwise, the rows of a group are taken to be copies of one another. That
# belief counts for this many rows.
_PRIOR_ROWS = 0.5


@dataclass(frozen=True)
class Census:
    """The effective numbers of rows, and of the independent `units` that they come in."""

    rows: float
    units: float

    def penalty(self, level: float) -> float:
        """The factor on a variance for having the units' degrees of freedom, and not the rows'."""
        if self.units >= self.rows:
            return 1.0
        return student_factor(level, self.units) / student_factor(level, self.rows)


@dataclass(frozen=True, eq=False)
class Sampling:
    """The weights of so many rows, and their groups, strata and times, numbered without gaps.

    `inflation` multiplies every variance, for a dependence that the rows cannot show.
    """

    length: int
    weights: Numbers | None = None
    groups: Indices | None = None
    strata: Indices | None = None
    times: Indices | None = None
    inflation: float = 1.0

    @property
    def is_simple(self) -> bool:
        """Whether the rows were drawn one by one, from one population."""
        return self.groups is None and self.strata is None and self.times is None

    def at(self, rows: Indices) -> Sampling:
        """The sampling of these rows, among which one may come twice."""
        groups, strata, times = (
            None if codes is None else encode(codes.take(rows))[0]
            for codes in (self.groups, self.strata, self.times)
        )
        weights = None if self.weights is None else self.weights.take(rows)
        return Sampling(len(rows), weights, groups, strata, times, self.inflation)

    @property
    def heaviest(self) -> float:
        """How many times the usual weight an unseen row has, if it is of the heaviest stratum."""
        if self.strata is None or self.weights is None:
            return 1.0
        weights = widened(self.weights)
        each = np.bincount(self.strata, weights) / np.bincount(self.strata)
        return max(float(each.max() * effective_count(weights) / weights.sum()), 1.0)

    def within_strata(self, by_row: Floats) -> Floats:
        """Each influence less its stratum's mean, unless that has only one unit to go by."""
        if self.strata is None:
            return by_row
        sizes = np.bincount(self.strata)
        units = sizes if self.groups is None else self._groups_in_each(self.strata, self.groups)
        means = np.bincount(self.strata, by_row) / sizes * (units > 1)
        scales = np.sqrt(units / np.maximum(units - 1, 1))
        return widened((by_row - means.take(self.strata)) * scales.take(self.strata))

    def by_unit(self, amounts: Floats) -> Floats:
        """The total for each of the things that were drawn independently: rows, or groups."""
        return amounts if self.groups is None else widened(np.bincount(self.groups, amounts))

    def streak_error(self, by_row: Floats) -> float:
        """The standard error that allows for streaks in time, and 0 for rows that have no times."""
        return 0.0 if self.times is None else streak_error(widened(np.bincount(self.times, by_row)))

    def streak_effect(self, by_row: Floats, *, is_rate: bool) -> float:
        """The variance in time over that of independent rows, and 0 for rows that have no times.

        A rate with few mistakes cannot show their streaks. So as with groups, its ratio is shrunk
        towards that of streaks which last √T of the T times.
        """
        if self.times is None:
            return 0.0
        seen = (self.streak_error(by_row) / (norm(by_row) or 1)) ** 2
        return _shrunk(seen, carriers(by_row), math.sqrt(self.times.max() + 1)) if is_rate else seen

    def census(self, classes: Sequence[Mask] = ()) -> Census:
        """Of all the rows, or of one of the `classes` if its groups are what is scarce."""
        if self.weights is None and self.groups is None:
            return Census(self.length, self.length)
        weights = np.ones(self.length) if self.weights is None else widened(self.weights)
        whole, *parts = (
            Census(effective_count(amounts), effective_count(self.by_unit(amounts)))
            for amounts in (weights, *(weights * among for among in classes))
        )
        # A rare class whose rows are in separate groups has lost nothing by the grouping.
        clustered = (part for part in parts if 0 < 2 * part.units <= part.rows)
        return min([whole, *clustered], key=lambda each: each.units)

    def design_effect(self, by_row: Floats, census: Census) -> float:
        """The variance of the groups over that of independent rows, and never less than 1.

        With m rows to carry the variance, the ratio r that is seen is shrunk towards c, that of
        groups of copies: (m r + c / 2) / (m + 1 / 2).
        """
        if self.groups is None:
            return 1.0
        seen = (norm(self.by_unit(by_row)) / (norm(by_row) or 1)) ** 2
        return max(_shrunk(seen, carriers(by_row), census.rows / census.units), 1.0)

    def enough(self) -> Outcome[None]:
        """Fail on one row or one group, which has nothing to differ from, and on too few times."""
        if self.times is not None and (count := int(self.times.max()) + 1) < FEWEST_TIMES:
            reason = (
                f"errors may run in streaks, and {counted(count, 'time')} cannot show how long "
                f"those last; test on {FEWEST_TIMES} or more"
            )
            return Failure(Undefined("The interval", reason))
        unit, several = (
            ("row", self.length > 1) if self.groups is None else ("group", self.groups.any())
        )
        reason = f"one {unit} cannot show how much {unit}s differ; pass two or more"
        return ensure(several, Undefined("The interval", reason))

    def named(self, method: str) -> str:
        """The name of a method that has allowed for this sampling."""
        ways = {"by group": self.groups, "within strata": self.strata, "in time": self.times}
        return ", ".join([method, *(way for way, codes in ways.items() if codes is not None)])

    def notes(self, census: Census, enough: int = FEW_GROUPS) -> tuple[str, ...]:
        """A sentence if the groups are too few, or the weights too uneven, to show much."""
        return (*self._on_weights(), *self._on_groups(round(census.units), enough))

    def _on_groups(self, worth: int, enough: int) -> Iterator[str]:
        if self.groups is not None and worth < enough:
            count = int(self.groups.max()) + 1
            uneven = "" if worth == count else f", so uneven that they count as about {worth}"
            yield (
                f"There are only {count} groups{uneven}, too few to tell how much groups differ; "
                f"test on {enough} or more of like size."
            )

    def _on_weights(self) -> Iterator[str]:
        count = math.inf if self.weights is None else effective_count(self.weights)
        if count < min(FEW_GROUPS, self.length / 3):
            yield (
                f"The weights are so uneven that the rows count as about {count:.0f}, too few to "
                "tell how much rows differ; cap the largest weights."
            )

    @staticmethod
    def _groups_in_each(strata: Indices, groups: Indices) -> Indices:
        size = int(groups.max()) + 1
        return np.bincount(np.unique(strata * size + groups) // size)


def carriers(influence: Floats) -> float:
    """How many rows carry the variance, (Σx²)² / Σx⁴: about the number of mistakes, if rare."""
    error = norm(influence)
    return effective_count(np.square(influence / error)) if error else 0.0


@dataclass(frozen=True, eq=False)
class Facts:
    """What the caller has said of the rows: columns with a value for each row of the truth."""

    groups: Column[object] | None = None
    strata: Column[object] | None = None
    times: Column[object] | None = None
    ids: Column[object] | None = None

    def sampling(self, rows: int, truth: Mapping[str, object]) -> Outcome[Sampling]:
        """A repeated id is several samples of one item, and so a group, unless groups are given."""

        def numbered(argument: str, column: object) -> Outcome[Indices | None]:
            if column is None:
                return OK
            return Result.do(
                codes
                for codes in (_ranks if argument == "times" else _codes)(argument, column)
                for _ in same_length(**{next(iter(truth)): rows, argument: len(codes)})
                for _ in same_order(**{**truth, argument: column})
            )

        return Result.do(
            Sampling(rows, None, _repeated(ids) if groups is None else groups, strata, times)
            for groups in numbered("groups", self.groups)
            for strata in numbered("strata", self.strata)
            for times in numbered("times", self.times)
            for ids in numbered("ids", self.ids)
        )

    def over(self, others: Facts) -> Facts:
        """These facts, and the others' wherever these say nothing."""
        return replace(others, **{key: it for key, it in vars(self).items() if it is not None})


def sampling_of(
    scored: Scored, facts: Facts, truth: Mapping[str, object] | None = None
) -> Outcome[Sampling]:
    """The sampling of the rows that count, from facts about every row that was given."""
    return Result.do(
        replace(
            whole if len(scored.rows) == rows else whole.at(scored.rows),
            weights=scored.sample.weights,
        )
        for rows in count_rows("actual", scored.actual)
        for whole in facts.sampling(rows, truth or {"actual": scored.actual})
    )


def _shrunk(seen: float, rows: float, prior: float) -> float:
    return (rows * seen + _PRIOR_ROWS * prior) / (rows + _PRIOR_ROWS)


def _codes(argument: str, column: object) -> Outcome[Indices]:
    return read_labels(argument, column).map(lambda labels: encode(labels.coded()[0])[0])


def _ranks(argument: str, column: object) -> Outcome[Indices]:
    return read_times(argument, column).map(time_ranks)


def _repeated(ids: Indices | None) -> Indices | None:
    return None if ids is None or ids.max(initial=-1) + 1 == len(ids) else ids
