"""The default interval and test for a metric that has no closed form."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Result, Success

from foldwise.estimates import Interval
from foldwise.inference.batches import in_batches
from foldwise.inference.cells import cells_of
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import Gap, Noise, noted, tested
from foldwise.inference.distributions import normal_reach
from foldwise.inference.ends import Ends
from foldwise.inference.method import Method
from foldwise.inference.of_influence import on_effective_count
from foldwise.inference.replicates import Plan, Replicates, lopsided, merges_copies, replicate
from foldwise.inference.resampling import design_of
from foldwise.inference.sampling import (
    Census,
    Sampling,
    count_among,
    deviation,
    student_stretch,
    unbiased,
    weight_notes,
)
from foldwise.inference.subject import Subject
from foldwise.metrics.core.shapes import OfRanks
from foldwise.problems import Undefined
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Floats, Indices, Mask

_IN_THE_TAILS = 20


def resampled_interval(
    subject: Subject, sampling: Sampling, plan: Plan, inflation: float
) -> Outcome[Interval]:
    """An interval from the spread of the resamples, placed about the estimate itself.

    A plain percentile interval would repeat any bias of the estimate; this one allows for it.
    """
    estimate = subject.estimate.value
    return Result.do(
        spread.drawn.counted(interval)
        for spread in _spread([subject], sampling, plan)
        for interval in _method(subject, spread, sampling).interval(
            estimate, subject.bounds, Sampling(), plan.level, inflation
        )
    )


def resampled_comparison(
    gap: Gap, first: Subject, second: Subject, sampling: Sampling, plan: Plan
) -> Outcome[Comparison]:
    """Student's test of the gap, with its standard error from resamples that the two share."""

    def compared(spread: _Spread) -> Outcome[Comparison]:
        drawn, gaps = spread.drawn, spread.drawn.gaps
        bias, error = float(gaps.mean()) - gap.estimate, deviation(gaps)
        error *= math.sqrt(unbiased(spread.count))
        # Any bias that the two do not share could pass for a difference.
        lean = bias if lopsided(gap.estimate, gaps) else 0.0
        noise = Noise(error, spread.census.groups, spread.count - 1, max(lean, 0), max(-lean, 0))
        return tested(gap, noise, plan.level, f"paired {spread.name}").map(
            lambda made: noted(
                replace(made, difference=drawn.counted(made.difference)),
                lopsided(gap.estimate, gaps) + _sampling_notes(sampling, spread),
            )
        )

    return _spread([first, second], sampling, plan).bind(compared)


@dataclass(frozen=True, eq=False)
class _Spread:
    """Scores that vary as the estimate would, and the `count` of independent things behind them."""

    drawn: Replicates
    name: str
    census: Census
    count: float


def _spread(subjects: Sequence[Subject], sampling: Sampling, plan: Plan) -> Outcome[_Spread]:
    first, groups = subjects[0], sampling.groups
    classes = _classes(first)
    census = sampling.census(len(first.sample), classes)
    batched = in_batches(subjects, groups, classes, plan)
    if batched is not None:
        name = "random batches" if groups is None else "random batches of groups"
        return Success(_Spread(batched, name, census, min(census.groups, len(batched.values))))

    def bootstrapped(strata: Indices | None) -> Outcome[_Spread]:
        scheme = replace(plan, stratified=strata is not None, groups=groups)
        return Result.do(
            _Spread(
                drawn.as_if_unmerged() if merges_copies(first, design, plan.seed) else drawn,
                scheme.name("").strip(),
                census,
                census.groups,
            )
            for cells in collect(cells_of(subject, groups) for subject in subjects)
            for design in Success(design_of(cells, strata))
            for drawn in replicate(design, scheme)
            for _ in drawn.not_extreme(subjects)
        )

    def keeping_classes(problem: object) -> Outcome[_Spread]:
        """Too many resamples had no value, as happens when they lose a rare class."""
        if groups is not None or not isinstance(problem, Undefined):
            return plain
        return first.strata().bind(bootstrapped).lash(lambda _: plain)

    plain = bootstrapped(None)
    return plain.lash(keeping_classes)


def _sampling_notes(sampling: Sampling, spread: _Spread) -> tuple[str, ...]:
    return weight_notes(sampling.weights) + sampling.notes(spread.census)


def _classes(subject: Subject) -> tuple[Mask, ...]:
    if not isinstance(subject.shape, OfRanks):
        return ()
    is_positive, _ = subject.shape.marks(subject.sample)
    return is_positive, ~is_positive


def _method(subject: Subject, spread: _Spread, sampling: Sampling) -> Method:
    estimate, values = subject.estimate.value, spread.drawn.values[:, 0]
    bias, (least, greatest) = float(values.mean()) - estimate, subject.bounds
    if math.isfinite(greatest - least):
        counts = [count_among(sampling.weights, each) for each in _classes(subject)]
        rows = min([spread.census.groups, *filter(None, counts)]) * (greatest - least)
        inner = on_effective_count(estimate, subject.bounds, deviation(values), rows, values.copy)

        def around(level: float, stretch: float) -> Ends:
            return inner.ends(level, stretch * student_stretch(level, spread.count))
    else:

        def around(level: float, stretch: float) -> Ends:
            return _percentiles(estimate, values, spread.count, level, stretch)

    notes = lopsided(estimate, values) + _sampling_notes(sampling, spread)
    return Method(spread.name, around, values.copy, notes=notes).allowing_for(bias)


def _percentiles(
    estimate: float, values: Floats, count: float, level: float, stretch: float
) -> Ends:
    """The percentiles, stretched to Student's and lengthened on the side of any skew."""
    centre, error, z = float(values.mean()), deviation(values), normal_reach(level)
    skew = float(np.mean(((values - centre) / error) ** 3)) if error else 0.0
    lean = max(min(skew, 1), -1) * error * (z * z + 2) / 6
    # Past its last few resamples a tail cannot be seen, and is taken to be a normal one.
    seen = min(level, max(0.95, 1 - _IN_THE_TAILS / len(values)))
    tails = np.quantile(values, [(1 - seen) / 2, (1 + seen) / 2]) - centre
    low, high = (tails * (z / normal_reach(seen) if seen < level else 1)).tolist()
    scale = math.sqrt(stretch * student_stretch(level, count))
    return estimate + scale * (low + min(lean, 0)), estimate + scale * (high + max(lean, 0))
