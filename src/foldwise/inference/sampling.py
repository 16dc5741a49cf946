"""How much rows are worth as evidence, when they have weights or come in groups.

A row's *influence* is how far it pulls an estimate, its weight included. The influences add up to
0 and their squares to the estimate's variance, so every method here starts from them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foldwise.inference.distributions import normal_reach, student_reach
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure
from foldwise.support.arrays import Floats, Indices, Mask, Numbers

FEW_GROUPS = 10

# Until some rows show otherwise, the rows of a group are taken to be copies of one another. That
# belief counts for this many rows.
_PRIOR_ROWS = 0.5

# With this many mistakes in the data, its own variance and a cautious formula's count equally.
_CAUTION = 10


def shares_of(weights: Numbers | None, length: int) -> Floats | float:
    """Each row's share of all the weight."""
    return 1 / length if weights is None else weights / weights.sum()


def effective_count(weights: Numbers) -> float:
    """Kish's count: how many equal weights would give as steady a mean as these do."""
    if weights.dtype == bool:
        return float(np.count_nonzero(weights))
    total = weights.sum()
    return 1 / float(np.square(weights / total).sum()) if total else 0.0


def count_of(weights: Numbers | None, length: int) -> float:
    """The effective count of all the rows."""
    return length if weights is None else effective_count(weights)


def count_among(weights: Numbers | None, among: Mask) -> float:
    """The effective count of the marked rows."""
    return effective_count(among if weights is None else weights[among])


def norm(influence: Floats) -> float:
    """The root of the sum of squares, which is the standard error, at any scale of the data."""
    plain = math.sqrt(influence @ influence)
    if 1e-140 < plain < 1e140:
        return plain
    largest = float(np.abs(influence).max(initial=0))
    return largest * math.sqrt(np.square(influence / largest).sum()) if largest else 0.0


def deviation(values: Floats) -> float:
    """The standard deviation, at any scale of the data."""
    return norm(values - values.mean()) / math.sqrt(len(values))


def carriers(influence: Floats) -> float:
    """How many rows carry the variance: about the number of mistakes, where those are rare."""
    error = norm(influence)
    return effective_count(np.square(influence / error)) if error else 0.0


def tempered(seen: float, mistakes: float) -> float:
    """A variance over a cautious formula's, let below 1 only as far as `mistakes` bear it out.

    A sample that happens to hold few mistakes also shows too little variance.
    """
    return max(seen, (mistakes * seen + _CAUTION) / (mistakes + _CAUTION))


def unbiased(count: float) -> float:
    """Bessel's factor, for a variance that was measured about its own mean."""
    return count / (count - 1) if count > 2 else 2.0


def student_stretch(level: float, count: float) -> float:
    """The factor on a variance that makes a normal interval Student's, for a mean of `count`."""
    reach = student_reach(level, max(count - 1, 1))
    return unbiased(count) * (reach / normal_reach(level)) ** 2 if reach else 1.0


@dataclass(frozen=True)
class Census:
    """The effective numbers of rows and of groups that an estimate rests on."""

    rows: float
    groups: float

    def stretch(self, level: float) -> float:
        """What it costs to have only the groups' degrees of freedom, and not the rows'."""
        return max(student_stretch(level, self.groups) / student_stretch(level, self.rows), 1.0)


@dataclass(frozen=True, eq=False)
class Sampling:
    """The rows' weights, and their groups, numbered from 0 with none left out."""

    weights: Numbers | None = None
    groups: Indices | None = None

    def by_unit(self, amounts: Floats) -> Floats:
        """The total for each of the things that were drawn independently: rows, or groups."""
        if self.groups is None:
            return amounts
        return np.bincount(self.groups, amounts).astype(np.float64, copy=False)

    def census(self, length: int, classes: Sequence[Mask] = ()) -> Census:
        """Of all the rows, or of one of the `classes` if its groups are what is scarce."""
        if self.weights is None and self.groups is None:
            return Census(length, length)
        weights = np.ones(length) if self.weights is None else self.weights.astype(np.float64)
        whole, *parts = (
            Census(effective_count(amounts), effective_count(self.by_unit(amounts)))
            for amounts in (weights, *(weights * among for among in classes))
        )
        # A rare class whose rows are in separate groups has lost nothing by the grouping.
        clustered = (part for part in parts if 0 < 2 * part.groups <= part.rows)
        return min([whole, *clustered], key=lambda each: each.groups)

    def design_effect(self, influence: Floats, census: Census) -> float:
        """How many times greater the variance is for the rows' coming in groups."""
        error, evidence = norm(influence), carriers(influence)
        seen = (norm(self.by_unit(influence)) / error) ** 2 if error else 0.0
        copies = census.rows / census.groups
        return max((evidence * seen + _PRIOR_ROWS * copies) / (evidence + _PRIOR_ROWS), 1.0)

    def notes(self, census: Census, enough: int = FEW_GROUPS) -> tuple[str, ...]:
        """A sentence if there are too few groups to learn how much they differ."""
        if self.groups is None or round(census.groups) >= enough:
            return ()
        count, worth = int(self.groups.max()) + 1, round(census.groups)
        uneven = "" if worth == count else f", so uneven that they count as about {worth}"
        return (
            f"There are only {count} groups{uneven}, too few to tell how much groups differ; "
            f"test on {enough} or more of like size.",
        )


def weight_notes(weights: Numbers | None) -> tuple[str, ...]:
    """A sentence if a few rows hold nearly all the weight."""
    if weights is None or (count := effective_count(weights)) >= min(FEW_GROUPS, len(weights) / 3):
        return ()
    return (
        f"The weights are so uneven that the rows count as about {count:.0f}, too few to tell how "
        "much rows differ; cap the largest weights.",
    )


def enough_units(sampling: Sampling, length: int) -> Outcome[None]:
    """Fail on one row or one group, which has nothing to differ from."""
    groups = sampling.groups
    unit, several = ("row", length > 1) if groups is None else ("group", groups.any())
    reason = f"one {unit} cannot show how much {unit}s differ; pass two or more"
    return ensure(several, Undefined("The interval", reason))
