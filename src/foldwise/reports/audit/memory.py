"""How much of a model's error shuffled folds hide, by letting it look a test row up.

A few quick models are scored twice on a sample of the rows: on honest folds, which keep groups
whole or go forward in time, and on folds of the same sizes with the rows shuffled. The share that
is hidden is 1 - (squared error when shuffled) / (squared error when honest).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from foldwise.columns.encoding import encode
from foldwise.reports.audit.features import Feature
from foldwise.reports.audit.giveaway import told_by_the_last
from foldwise.reports.audit.target import Classes, Target
from foldwise.support.arrays import Array, Floats, Indices, Mask, widened

_MOST_ROWS, _MOST_OF_A_GROUP, _MOST_COLUMNS, _MOST_CATEGORIES = 1000, 25, 200, 30
_NEIGHBOURS = (1, 3, 10)
_NEGLIGIBLE = 0.02
_STANDARD_ERRORS = 2.5
_WANDERING = 0.85

_Split = Callable[[Indices], Iterator[tuple[Mask, Mask]]]


def hidden_by_groups(
    groups: Indices, features: Sequence[Feature], target: Target, *, told: bool
) -> float:
    """The share that the best of the models hides. It may be `told` each row's group."""
    rows = _whole_groups(groups)
    members = encode(groups[rows])[0]
    x, y = _design(features, rows), _outputs(target, rows)
    apart = _distances(x, members) + (1e9 * (members[:, np.newaxis] != members) if told else 0)
    blocks = _random().permutation(members.max() + 1)[members] % 5
    honest, shuffled = (_errors(x, y, apart, _each_block, it) for it in _both_ways(blocks))
    return _hidden(honest, shuffled, members)


def hidden_by_time(times: Indices, features: Sequence[Feature], target: Target) -> float:
    """The share that is hidden over the whole period or, closer up, over its latest rows.

    A target that wanders, as a random walk does, flatters most the models that cannot extrapolate,
    such as trees. The nearest rows alone then stand for those.
    """
    wanders = told_by_the_last(target, times, np.zeros_like(times)) > _WANDERING

    def hidden(rows: Indices) -> float:
        x, y, ranks = _design(features, rows), _outputs(target, rows), encode(times[rows])[0]
        blocks, apart = (
            np.searchsorted(np.sort(ranks), ranks) * 6 // len(rows),
            _distances(x, ranks),
        )
        if len(np.unique(blocks)) < 6:
            return 0.0
        honest, shuffled = (_errors(x, y, apart, _forward, it) for it in _both_ways(blocks))
        local = slice(1 + 2 * len(_NEIGHBOURS) if wanders else None)
        return max(_hidden(honest, shuffled, ranks), _hidden(honest[local], shuffled[local], ranks))

    spread = _random().permutation(len(times))[:_MOST_ROWS]
    if len(times) <= 2 * _MOST_ROWS:
        return hidden(spread)
    return max(hidden(spread), hidden(np.argpartition(times, -_MOST_ROWS)[-_MOST_ROWS:]))


def _random() -> np.random.Generator:
    return np.random.default_rng(0)


def _whole_groups(groups: Indices) -> Indices:
    """Groups at random, with a few rows of each, until there are enough."""
    drawn = _random().permutation(groups.max() + 1)[groups]
    enough = np.searchsorted(np.cumsum(np.bincount(drawn).clip(max=_MOST_OF_A_GROUP)), _MOST_ROWS)
    rows = _random().permutation(np.flatnonzero(drawn <= enough))
    rows = rows[np.argsort(drawn[rows], kind="stable")]
    within = np.arange(len(rows)) - np.searchsorted(drawn[rows], drawn[rows])
    return rows.compress(within < _MOST_OF_A_GROUP)


def _both_ways(blocks: Indices) -> tuple[Indices, Indices]:
    return blocks, np.random.default_rng(1).permutation(blocks)


def _each_block(blocks: Indices) -> Iterator[tuple[Mask, Mask]]:
    return ((blocks != block, blocks == block) for block in np.unique(blocks))


def _forward(blocks: Indices) -> Iterator[tuple[Mask, Mask]]:
    return ((blocks < block, blocks == block) for block in range(2, 6))


def _design(features: Sequence[Feature], rows: Indices) -> Floats:
    """Numbers in standard units, with 0 for a gap, and categories as columns of 0 and 1."""

    def columns(feature: Feature) -> Floats:
        codes = feature.codes[rows]
        known = codes < len(feature.values)
        if not (feature.ordered and known.any()):
            return _indicators(codes)
        numbers = np.zeros(len(rows))
        numbers[known] = _standard(feature.values[codes[known]])
        return numbers[:, np.newaxis]

    parts = [np.zeros((len(rows), 1)), *map(columns, features[:_MOST_COLUMNS])]
    return np.hstack(sorted(parts, key=lambda part: part.shape[1]))[:, :_MOST_COLUMNS]


def _outputs(target: Target, rows: Indices) -> Floats:
    """Columns whose variances add up to 1, so that a guess has an error of about 1."""
    if not isinstance(target, Classes):
        return _standard(target.values[rows])[:, np.newaxis]
    classes = _indicators(target.codes[rows])
    return classes / (float(np.sqrt(classes.var(axis=0).sum())) or 1)


def _indicators(codes: Array) -> Floats:
    distinct, counts = np.unique(codes, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]
    return widened(codes[:, np.newaxis] == distinct[commonest[counts[commonest] > 1]])


def _standard(values: Array) -> Floats:
    """The wildest hundredth at each end is drawn in, so that no one row decides."""
    with np.errstate(all="ignore"):
        numbers = np.nan_to_num(values.astype(np.float64))
    numbers = numbers.clip(*np.quantile(numbers, [0.01, 0.99], method="nearest"))
    numbers = numbers / (np.abs(numbers).max() or 1)
    standard: Floats = (numbers - numbers.mean()) / (numbers.std() or 1)
    return standard


def _distances(x: Floats, keys: Indices) -> Floats:
    """Squared distances, in which a column counts by how little it moves within a group or step."""
    moves = np.square(np.diff(x[np.argsort(keys, kind="stable")], axis=0))
    together = np.diff(np.sort(keys)) == 0
    within = moves[together if together.mean() > 0.1 else slice(None)].mean(axis=0) / 2
    variance = x.var(axis=0) + 1e-12
    scaled = x / (within / variance + _NEGLIGIBLE)
    squares = np.square(scaled).sum(axis=1)
    # The jitter breaks ties at random, and not in favour of the rows that come first.
    distances: Floats = squares[:, np.newaxis] + squares - 2 * scaled @ scaled.T
    return distances + 1e-4 * _random().random(distances.shape)


def _errors(x: Floats, y: Floats, apart: Floats, split: _Split, blocks: Indices) -> Floats:
    """Each model's squared error on each row, or NaN for a row that is never tested."""
    errors = np.full((2 + 4 * len(_NEIGHBOURS), len(y)), np.nan)
    for train, test in split(blocks):
        nearest = _nearest(apart[test][:, train])
        mean = np.broadcast_to(y[train].mean(axis=0), y.shape)
        guesses = [
            guess
            for base in (mean, mean + _ridge(x, y - mean, train))
            for guess in _corrected(base[test], (y - base)[train][nearest])
        ]
        errors[:, test] = np.square(np.array(guesses) - y[test]).sum(axis=2)
    return errors


def _nearest(apart: Floats) -> Indices:
    count = min(max(_NEIGHBOURS), apart.shape[1])
    some = np.argpartition(apart, count - 1, axis=1)[:, :count]
    return np.take_along_axis(some, np.take_along_axis(apart, some, 1).argsort(axis=1), 1)


def _ridge(x: Floats, y: Floats, train: Mask) -> Floats:
    centred = x - x[train].mean(axis=0)
    known = centred[train]
    fitted: Floats = centred @ np.linalg.solve(
        known.T @ known + np.eye(x.shape[1]), known.T @ y[train]
    )
    return fitted


def _corrected(base: Floats, residuals: Floats) -> Iterator[Floats]:
    """A prediction alone, and with all or half of the mean residual of the nearest rows."""
    yield base
    for count in _NEIGHBOURS:
        correction = residuals[:, :count].mean(axis=1)
        yield from (base + correction, base + correction / 2)


def _hidden(honest: Floats, shuffled: Floats, units: Indices) -> float:
    """The best model each way. It is 0 unless the difference is beyond luck among the `units`."""
    ours, theirs = (each[np.nanmean(each, axis=1).argmin()] for each in (honest, shuffled))
    ratio = (np.nanmean(theirs) + _NEGLIGIBLE) / (np.nanmean(ours) + _NEGLIGIBLE)
    # Each row's influence on the difference of the two means, added up within its unit.
    pulls = [np.nan_to_num(it - np.nanmean(it)) / np.isfinite(it).sum() for it in (ours, theirs)]
    error = np.linalg.norm(np.bincount(units, pulls[0] - pulls[1]))
    return (
        float(1 - ratio)
        if np.nanmean(ours) - np.nanmean(theirs) > _STANDARD_ERRORS * error
        else 0.0
    )
