"""Telling a row that was copied from one that has a twin by coincidence.

Among a few coarse features, equal rows are expected. What chance does not explain is a row that
its first features already set apart from all others, and whose twin matches the rest as well.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foldwise.columns.encoding import encode, first_rows
from foldwise.reports.audit.features import Feature, feature_of
from foldwise.support.arrays import Array, Floats, Indices, Mask

_CHANCES = (0.1, 0.03, 0.01, 1e-3, 1e-5)
_EXCESS, _FALSE_ALARM = 4, 1e-4
_MOST_COPIES = 3
_MOST = 0.5
_LEAST_PATTERNS, _LEAST_ROWS = 20, 5
_PROSE = 30


class Copies(NamedTuple):
    """A number that equal rows share, and which rows may be copies."""

    patterns: Indices
    copied: Mask


def copies_in(features: Sequence[Feature], truth: Indices, classes: bool) -> Copies | None:
    """The rows that have a twin, if there are more than luck explains. `truth` codes the target."""
    patterns = patterns_in(features, len(truth))
    if patterns.max() + 1 == len(patterns):
        return None
    whole = joined(patterns, truth)
    if _twins_agree(patterns, truth) and _is_resampled(features, whole, truth if classes else None):
        return Copies(whole, np.bincount(whole)[whole] > 1)
    unlabelled = _stray_copies(features, patterns)
    return unlabelled or _stray_copies([*features, feature_of("y", truth)], whole)


def originals(copies: Sequence[Copies], truth: Indices) -> Mask:
    """All rows but those that are a copy of an earlier one, target and all."""
    kept = np.ones(len(truth), bool)
    for patterns, copied in copies:
        whole = joined(patterns, truth)
        kept &= ~copied | (first_rows(whole, whole.max() + 1)[whole] == np.arange(len(whole)))
    return kept


def _twins_agree(patterns: Indices, truth: Indices) -> bool:
    """Whether equal rows share their target, as copies do and the visits to one shop do not."""
    shuffled = np.random.default_rng(0).permutation(truth)
    seen, by_luck = (joined(patterns, each).max() - patterns.max() for each in (truth, shuffled))
    return bool(by_luck > _EXCESS * (seen + 1))


def _is_resampled(features: Sequence[Feature], patterns: Indices, classes: Indices | None) -> bool:
    """Whether most distinct rows have a twin against the odds.

    That may hold of all of them, of the commonest, or of those in the classes that are oversampled.
    Data that honestly has few distinct rows fills its grid of values, so no twin is unlikely.
    """
    counts = np.bincount(patterns)
    one_each, twinned = first_rows(patterns, len(counts)), counts > 1

    def stands_out(part: Mask) -> bool:
        elsewhere = twinned[~part].sum() / max((~part).sum(), 1)
        if part.sum() < _LEAST_ROWS or twinned[part].mean() <= max(_MOST, _EXCESS * elsewhere):
            return False
        chances = _chances_of_a_twin(features, one_each[part]).clip(elsewhere)
        unlikely = chances <= 1 / _EXCESS
        observed = int(twinned[part][unlikely].sum())
        return observed > _MOST * unlikely.sum() and _too_many(observed, chances[unlikely].sum())

    parts = [counts > 0, counts > np.sqrt(len(patterns))]
    if classes is not None:
        sizes, twins = np.bincount(classes[one_each]), np.bincount(classes[one_each], twinned)
        parts.append(((sizes >= _LEAST_ROWS) & (twins > _MOST * sizes))[classes[one_each]])
    return any(map(stands_out, parts))


def _stray_copies(features: Sequence[Feature], patterns: Indices) -> Copies | None:
    """Copies among rows of which most stand alone, or a file that was appended to itself."""
    counts = np.bincount(patterns)
    if _is_repeated_whole(counts):
        return Copies(patterns, np.ones(len(patterns), bool))
    if counts.max() == 1 or np.median(counts) > _MOST_COPIES:  # No twins, or few distinct rows.
        return None
    # A pattern that a great many rows have, such as all zeros, is a usual value and no copy.
    twinned = (counts > 1) & (counts <= max(np.sqrt(len(patterns)), _MOST_COPIES))
    chances = _chances_of_a_twin(features, first_rows(patterns, len(counts)))
    for limit in _CHANCES:
        # Luck makes threes and fours as it makes twos, so weaker evidence must come in twos.
        unlikely, telling = chances <= limit, twinned if limit == min(_CHANCES) else counts == 2
        if _too_many(int((telling & unlikely).sum()), chances[unlikely].sum()):
            return Copies(patterns, twinned[patterns])
    return None


def _is_repeated_whole(counts: Indices) -> bool:
    """Whether the counts share a factor. Those of a designed experiment do, but are all equal."""
    return len(counts) >= _LEAST_PATTERNS and 1 < np.gcd.reduce(counts) < counts.max()


def patterns_in(features: Sequence[Feature], rows: int) -> Indices:
    """Rows are equal if their 64-bit hashes are: among a million, one run in 10**7 errs."""
    factors = np.random.default_rng(0).integers(2**64, size=len(features), dtype=np.uint64) | 1
    hashes = np.zeros(rows, np.uint64)
    for feature, factor in zip(features, factors, strict=True):
        hashes += feature.codes * factor
    return encode(hashes)[0]


def joined(codes: Indices, others: Array) -> Indices:
    """A number that rows share if they agree in both."""
    return encode(codes * (int(others.max(initial=0)) + 1) + others)[0]


def _is_fine(feature: Feature) -> bool:
    """Whether a value says as much as two: prose, or a number with digits to spare."""
    sample = feature.values[:: len(feature.values) // 100 + 1]
    if sample.dtype.kind == "f":
        fine = [float(f"{value:.6g}") != value for value in sample.tolist()]
    else:
        fine = [isinstance(value, str | bytes) and len(value) >= _PROSE for value in sample]
    return 2 * sum(fine) > len(fine)


def _chances_of_a_twin(features: Sequence[Feature], rows: Indices) -> Floats:
    """For each of these distinct rows, a generous estimate of its chance of a twin by luck.

    The columns are taken from the most varied to the least. Once they have set a row apart, each
    further column multiplies its chance by that of agreeing there too. Columns depend on each
    other, so that is the highest of the rates among any rows, among those that agree in the last
    column, and among those that agree so far.
    """
    size = len(rows)
    fine = [each for each in features if 2 * len(each.values) > size and _is_fine(each)]
    columns = [each.codes[rows] for each in (*features, *fine)]
    chances, everyone = np.ones(size), _Crowds(np.arange(size), np.zeros(size, np.intp))
    so_far = last = everyone
    for column in sorted(columns, key=lambda each: int(np.square(np.bincount(each)).sum())):
        shares = (_fellows(column) + 1) / size
        usual = (column == np.bincount(column).argmax()).astype(np.intp)
        further = so_far.divided(column)
        rates = np.maximum(
            last.kept_in(last.divided(column), usual), so_far.kept_in(further, usual)
        )
        factors = np.maximum(shares.clip(shares.mean()), rates[usual])
        factors[so_far.rows] = 1
        chances *= factors
        so_far, last = further, everyone.divided(column)
    return chances


class _Crowds(NamedTuple):
    """The rows that agree with another, and a cell that those who agree share.

    Rows that stand alone can agree in nothing further, so they cost nothing further.
    """

    rows: Indices
    cells: Indices

    def divided(self, column: Array) -> _Crowds:
        cells = joined(self.cells, column[self.rows])
        crowded = _fellows(cells) > 0
        return _Crowds(self.rows[crowded], cells[crowded])

    def kept_in(self, divided: _Crowds, usual: Indices) -> Floats:
        """The share of pairs that still agree: without the commonest value, and with it."""
        before, after = (
            np.bincount(usual[each.rows], _fellows(each.cells), 2) for each in (self, divided)
        )
        shares: Floats = after / before.clip(1)
        return shares


def _fellows(codes: Array) -> Indices:
    """For each row, how many others have its code."""
    return np.bincount(codes)[codes] - 1


def _too_many(observed: int, expected: float) -> bool:
    from scipy.special import pdtrc

    return observed > _EXCESS * expected and bool(pdtrc(observed - 1, expected) < _FALSE_ALARM)
