"""How the rows came to be, which turns their influences into a variance.

Independent rows add their squared influences. Rows in groups first add up within each group. Rows
of fixed strata first lose their stratum's mean, since how the strata differ is then no error.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from returns.result import Result

from foldwise.columns.alignment import same_length, same_order
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import count_rows
from foldwise.inference.distributions import student_factor
from foldwise.inference.scored import Scored
from foldwise.metrics.core.influence import effective_count, norm
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome, collect, ensure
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
    """The weights of so many rows, and their groups and strata, numbered with none left out.

    `inflation` multiplies every variance, for a dependence that the rows cannot show.
    """

    length: int
    weights: Numbers | None = None
    groups: Indices | None = None
    strata: Indices | None = None
    inflation: float = 1.0

    @property
    def is_simple(self) -> bool:
        """Whether the rows were drawn one by one, from one population."""
        return self.groups is None and self.strata is None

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
        error, evidence = norm(by_row), carriers(by_row)
        seen = (norm(self.by_unit(by_row)) / error) ** 2 if error else 0.0
        copies = census.rows / census.units
        return max((evidence * seen + _PRIOR_ROWS * copies) / (evidence + _PRIOR_ROWS), 1.0)

    def enough(self) -> Outcome[None]:
        """Fail on one row or one group, which has nothing to differ from."""
        unit, several = (
            ("row", self.length > 1) if self.groups is None else ("group", self.groups.any())
        )
        reason = f"one {unit} cannot show how much {unit}s differ; pass two or more"
        return ensure(several, Undefined("The interval", reason))

    def named(self, method: str) -> str:
        """The name of a method that has allowed for this sampling."""
        ways = {"by group": self.groups, "within strata": self.strata}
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


def sampling_of(scored: Scored, groups: object = None, strata: object = None) -> Outcome[Sampling]:
    """The sampling of the rows that count, from columns that have a label for every row given."""

    def numbered(argument: str, column: object) -> Outcome[Indices | None]:
        if column is None:
            return OK
        labels = labels_beside(argument, column, actual=scored.actual)
        return labels.map(lambda read: read.take(scored.rows).observed()[0])

    return Result.do(
        Sampling(len(scored.sample), scored.sample.weights, of_groups, of_strata)
        for of_groups in numbered("groups", groups)
        for of_strata in numbered("strata", strata)
    )


def labels_beside(argument: str, column: object, **truth: object) -> Outcome[Labels[object]]:
    """A label for each row of the truth, which is passed under its own name."""
    return Result.do(
        labels
        for labels in read_labels(argument, column)
        for lengths in collect(count_rows(name, each) for name, each in truth.items())
        for _ in same_length(**dict(zip(truth, lengths, strict=True)), **{argument: len(labels)})
        for _ in same_order(**truth, **{argument: column})
    )
