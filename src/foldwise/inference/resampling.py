"""Drawing resamples, and leaving units out, as counts of cells."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from foldwise.columns.encoding import first_rows
from foldwise.columns.partition import split_by
from foldwise.inference.cells import Cells, joint_codes
from foldwise.support.arrays import Floats, Indices, totals_by

# One draw from a multinomial costs about as much as drawing this many units one by one.
_UNITS_A_KIND = 12
_MOST_LEFT_OUT, _MOST_IN_ALL, _ENOUGH_FOR_SKEW = 1_000, 3_000, 3
_UNITS_A_CALL = 300
_WORTH_A_THREAD = 30_000


@dataclass(frozen=True, eq=False)
class Stratum:
    """Units that are resampled among themselves.

    Units of one kind share a cell for every metric, so `examples` can stand for them.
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
    """One or two metrics, which see the same resamples, and the strata that those come from."""

    cells: Sequence[Cells]
    strata: Sequence[Stratum]

    @property
    def is_coarse(self) -> bool:
        return all(len(each.examples) * _UNITS_A_KIND <= len(each.units) for each in self.strata)

    def draws(self, generator: np.random.Generator) -> Iterator[list[Indices]]:
        """Resample after resample: for each metric, the counts of its cells."""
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

    def omissions(
        self, stratum: Stratum, generator: np.random.Generator
    ) -> Iterator[tuple[Indices, int]]:
        """The units for a jackknife to leave out, and how many such omissions each stands for.

        With too many kinds it leaves out random blocks, which estimates the same skewness.
        """
        most = min(_MOST_LEFT_OUT, max(_MOST_IN_ALL // len(self.strata), _ENOUGH_FOR_SKEW))
        if len(stratum.examples) <= most:
            return zip(stratum.examples[:, np.newaxis], stratum.sizes.tolist(), strict=True)
        blocks = np.array_split(generator.permutation(stratum.units), most)
        return ((block, 1) for block in blocks)


def design_of(cells: Sequence[Cells], stratum_of_unit: Indices | None) -> Design:
    """The design for these metrics; without strata, all units are in one."""
    kinds = joint_codes(*(each.of_unit for each in cells))
    if stratum_of_unit is None:
        return Design(cells, [_stratum(np.arange(len(kinds)), kinds)])
    members = split_by(stratum_of_unit)
    return Design(cells, [_stratum(units, joint_codes(kinds[units])) for units in members])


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
