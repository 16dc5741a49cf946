"""How the scores of two subgroups vary together, where they share groups, times or rows.

Two visits of one patient err alike, which steadies a difference between them. Applicants for one
post compete, which unsteadies it.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from foldwise.columns.encoding import encode
from foldwise.inference.distributions import normal_reach
from foldwise.inference.sampling import Sampling
from foldwise.inference.scored import Scored
from foldwise.inference.streaks import streak_penalty
from foldwise.metrics.core.influence import norm
from foldwise.reports.subgroups.part import Part
from foldwise.support.arrays import Floats, Indices, widened

_BLOCKS = 24


@dataclass(frozen=True)
class Covariance:
    """The `correlation` of two scores, as it was seen between these standard `errors`."""

    correlation: float = 0.0
    errors: tuple[float, float] = (0.0, 0.0)

    def correlation_of(self, first: float, second: float, level: float) -> float:
        """That of two errors, whose intervals reach so far.

        A reach may also allow for unseen rows or for few groups, and that part never cancels.
        """
        if self.correlation <= 0 or not (first and second):
            return self.correlation
        one, other = (normal_reach(level) * error for error in self.errors)
        return self.correlation * min(one / first, 1) * min(other / second, 1)


@np.errstate(all="ignore")
def covariance_of(parts: tuple[Part, Part]) -> Covariance:
    """From the influences, by var(a - b) = var(a) + var(b) - 2 cov(a, b). Both have a score."""
    models = [part.pooled.unwrap().all[0] for part in parts]
    rows = [part.predictions.rows[it.rows] for part, it in zip(parts, models, strict=True)]
    known, cut = parts[0].predictions.sampling, len(rows[0])
    units = np.arange(known.length) if known.groups is None else known.groups
    if known.times is None and not np.isin(units[rows[0]], units[rows[1]]).any():
        return Covariance()
    joint = replace(known, groups=units).at(np.concatenate(rows))
    ours, theirs = (each.influence for each in models)
    if not (ours and theirs):
        order = units if known.times is None else known.times
        return _by_jackknife(models, np.split(encode(order[np.concatenate(rows)])[0], [cut]))
    one, other = (
        part.predictions.sampling.at(own).within_strata(influence.by_row())
        for part, own, influence in zip(parts, rows, (ours, theirs), strict=True)
    )
    first, second, apart = (
        _error(joint, np.concatenate([a * one, b * other])) for a, b in ((1, 0), (0, 1), (1, -1))
    )
    if not (first and second):
        return Covariance()
    seen = (first / second + second / first - (apart / first) * (apart / second)) / 2
    return Covariance(min(max(seen, -1), _overlap(joint.times, cut)), (first, second))


def _error(sampling: Sampling, by_row: Floats) -> float:
    """That of the units or that of the streaks, whichever leaves more doubt, as in an interval."""
    return max(norm(sampling.by_unit(by_row)), streak_penalty(0.95) * sampling.streak_error(by_row))


def _overlap(times: Indices | None, cut: int) -> float:
    """The share of the times at which both have rows. At the others, no streak can cancel."""
    if times is None:
        return 1.0
    return len(np.intersect1d(times[:cut], times[cut:])) / (int(times.max()) + 1)


def _by_jackknife(models: Sequence[Scored], units: Sequence[Indices]) -> Covariance:
    """Leave out a block of the units from both. That is rough, so it may only widen an interval."""
    count = max(int(each.max()) for each in units) + 1
    blocks = min(count, _BLOCKS)

    def pulls(model: Scored, own: Indices) -> Floats:
        kept = (np.flatnonzero(own * blocks // count != block) for block in range(blocks))
        scores = (model.score(model.sample.take(each)).value_or(model.estimate) for each in kept)
        values = np.array([score.value for score in scores])
        return widened((values - values.mean()) / (norm(values - values.mean()) or 1))

    one, other = map(pulls, models, units)
    return Covariance(min(float(one @ other), 0.0))
