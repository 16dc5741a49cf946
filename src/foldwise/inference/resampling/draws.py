"""Drawing resamples, as counts of how often each kind of unit came up.

A unit is a row or a group. Where the metric knows only a few kinds of row, a multinomial draws
their counts at once, which has the same distribution as drawing the rows one by one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from foldwise.columns.encoding import encode, first_rows
from foldwise.columns.partition import split_by
from foldwise.inference.scored import Scored
from foldwise.metrics.core.finite import Score
from foldwise.results import Outcome
from foldwise.support.arrays import Array, Floats, Indices, totals_by

# One draw from a multinomial costs about as much as drawing this many units one by one.
_UNITS_A_KIND = 12
_UNITS_A_CALL = 300
_WORTH_A_THREAD = 30_000


@dataclass(frozen=True, eq=False)
class Cells:
    """The cell of each unit, within which a model's metric cannot tell units apart.

    `score` takes a count for each cell, and `scores`, if there is one, many rows of such counts.
    """

    of_unit: Indices
    size: int
    score: Callable[[Indices], Outcome[Score]]
    scores: Callable[[Indices], Outcome[Floats]] | None = None


@dataclass(frozen=True, eq=False)
class Stratum:
    """Units that are resampled among themselves.

    Units of one kind share a cell for every model, so `examples` can stand for them.
    """

    units: Indices
    examples: Indices
    sizes: Indices

    @property
    def urn(self) -> tuple[int, Floats]:
        """How many to draw, and the chance of each kind."""
        return len(self.units), self.sizes / len(self.units)


@dataclass(frozen=True, eq=False)
class Design:
    """Some models, which see the same resamples, and the strata that those come from."""

    cells: Sequence[Cells]
    strata: Sequence[Stratum]

    @property
    def is_coarse(self) -> bool:
        return all(len(each.examples) * _UNITS_A_KIND <= len(each.units) for each in self.strata)

    def draws(self, generator: np.random.Generator) -> Iterator[list[Indices]]:
        """Resample after resample: for each model, the counts of its cells."""
        if self.is_coarse:
            return self._by_kind(generator)
        is_large = len(self.cells[0].of_unit) >= _WORTH_A_THREAD
        return _one_ahead(self._one_by_one(generator)) if is_large else self._one_by_one(generator)

    def draw_all(self, generator: np.random.Generator, resamples: int) -> list[Indices]:
        """As `draws`, a row a resample, for a coarse design with a handful of cells."""
        times = np.hstack([generator.multinomial(*each.urn, resamples) for each in self.strata])
        examples = _joined([stratum.examples for stratum in self.strata])
        return [
            times @ np.eye(each.size, dtype=np.intp)[each.of_unit[examples]] for each in self.cells
        ]

    def _by_kind(self, generator: np.random.Generator) -> Iterator[list[Indices]]:
        examples = _joined([stratum.examples for stratum in self.strata])
        urns = [stratum.urn for stratum in self.strata]
        while True:
            yield self.counts(examples, _joined([generator.multinomial(*urn) for urn in urns]))

    def _one_by_one(self, generator: np.random.Generator) -> Iterator[list[Indices]]:
        sizes = [len(stratum.units) for stratum in self.strata]
        spans = [
            (end - size, end, size) for size, end in zip(sizes, accumulate(sizes), strict=True)
        ]
        order = _joined([stratum.units for stratum in self.strata])
        lined_up = Design([replace(each, of_unit=each.of_unit[order]) for each in self.cells], ())
        if len(order) < _UNITS_A_CALL * len(spans):  # One call gives the very same draws.
            starts, ends, _ = np.repeat(spans, sizes, axis=0).T
            spans = [(starts, ends, len(order))]
        while True:
            yield lined_up.counts(_joined([generator.integers(*span) for span in spans]))

    def counts(self, units: Indices, times: Indices | None = None) -> list[Indices]:
        return [totals_by(each.of_unit.take(units), each.size, times) for each in self.cells]


def design_of(models: Sequence[Scored], groups: Indices | None, strata: Indices | None) -> Design:
    """`groups` and `strata` are those of the rows. Without strata, all units are in one."""
    cells = [_cells_of(model, groups) for model in models]
    kinds = _joint_codes(*(each.of_unit for each in cells))
    if strata is None:
        return Design(cells, [_stratum(np.arange(len(kinds)), kinds)])
    members = split_by(
        strata if groups is None else encode(strata[first_rows(groups, len(kinds))])[0]
    )
    return Design(cells, [_stratum(units, _joint_codes(kinds[units])) for units in members])


def _cells_of(model: Scored, groups: Indices | None) -> Cells:
    """Each unit is a cell of its own, unless the metric declares kinds of row."""
    metric, sample, rows = model.definition, model.sample, np.arange(len(model.sample))
    if metric.kinds and groups is None and sample.weights is None:
        kinds = metric.kinds(sample)
        return Cells(
            kinds.of_row, kinds.size, lambda it: metric.apply(kinds.tally(it)), kinds.scores
        )

    def score(counts: Indices) -> Outcome[Score]:
        return model.score(
            sample.take(np.repeat(rows, counts if groups is None else counts[groups]))
        )

    size = len(rows) if groups is None else int(groups.max()) + 1
    return Cells(np.arange(size), size, score)


def _joint_codes(*columns: Array) -> Indices:
    """A number for each distinct combination, in the order of the columns' own codes."""
    joint = encode(columns[0])[0]
    for column in columns[1:]:
        joint = encode(joint * (int(column.max()) + 1) + column.astype(np.intp))[0]
    return joint


def _stratum(units: Indices, kinds: Indices) -> Stratum:
    sizes = np.bincount(kinds)
    return Stratum(units, units[first_rows(kinds, len(sizes))], sizes)


def _one_ahead(draws: Iterator[list[Indices]]) -> Iterator[list[Indices]]:
    """The same endless draws, each made on another thread while the one before is scored."""
    with ThreadPoolExecutor(1) as pool:
        upcoming = pool.submit(draws.__next__)
        while True:
            drawn, upcoming = upcoming.result(), pool.submit(draws.__next__)
            yield drawn


def _joined(parts: list[Indices]) -> Indices:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)
