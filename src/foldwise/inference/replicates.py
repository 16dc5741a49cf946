"""The scores of all the resamples, and the plan that produces them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.arrays import Floats
from foldwise.columns.column import Column
from foldwise.inference.cells import cells_of
from foldwise.inference.checks import enough_draws, valid_level, varies
from foldwise.inference.resampling import Design, design_of
from foldwise.inference.subject import Subject
from foldwise.interval import Interval
from foldwise.options import valid_seed
from foldwise.problems import BadArgument, PartFailed, Problem, Raised, Undefined
from foldwise.progress import tracked
from foldwise.results import OK, Outcome, collect, ensure, problem_in

# Leaving out more would make the interval describe only the resamples that happened to work.
_MOST_UNDEFINED = 0.1


@dataclass(frozen=True, eq=False)
class Plan:
    """The caller's settings for a bootstrap."""

    resamples: int
    level: float
    seed: int
    stratified: bool = False
    groups: Column[object] | None = None
    progress: bool = False

    def design(self, subjects: Sequence[Subject]) -> Outcome[Design]:
        first = subjects[0]
        both = BadArgument("stratified", "cannot go with groups, as a group may span classes")
        few = Undefined("The bootstrap", "it needs two or more rows, or groups, to draw from")
        return Result.do(
            design_of(cells, strata)
            for level in valid_level(self.level)
            for _ in enough_draws("resamples", self.resamples, level)
            for _ in valid_seed(self.seed)
            for _ in ensure(self.groups is None or not self.stratified, both)
            for groups in (OK if self.groups is None else first.groups(self.groups))
            for strata in (first.classes() if self.stratified else OK)
            for cells in collect(cells_of(subject, groups) for subject in subjects)
            for _ in ensure(len(cells[0].of_unit) > 1, few)
        )

    def name(self, method: str) -> str:
        scheme = "stratified " if self.stratified else "" if self.groups is None else "group "
        return f"{method} {scheme}bootstrap"


@dataclass(frozen=True, eq=False)
class Replicates:
    """`values` has a row for each resample on which every metric was defined."""

    plan: Plan
    values: Floats
    zero_over_zero: int

    def interval(self, estimate: float, ends: Floats, method: str) -> Outcome[Interval]:
        """An interval with these ends, unless they meet."""
        plan, (low, high) = self.plan, ends.tolist()
        undefined = plan.resamples - len(self.values)
        made = Interval(
            estimate,
            low,
            high,
            plan.level,
            plan.name(method),
            plan.resamples,
            undefined,
            self.zero_over_zero,
        )
        why = "nearly every resample scores the same (for a rate, use rate_interval)"
        size = float(np.abs(np.median(self.values, axis=0)).max())
        return varies("The bootstrap", high - low, size, why).map(lambda _: made)


def replicate(design: Design, plan: Plan) -> Outcome[Replicates]:
    """Score each resample as it is drawn, so that memory never holds rows times resamples."""
    draws = islice(design.draws(np.random.default_rng(plan.seed)), plan.resamples)
    values = np.empty((plan.resamples, len(design.cells)))
    defined = marked = 0
    shown = tracked(draws, total=plan.resamples, unit="resample", show=plan.progress)
    for number, drawn in enumerate(shown):
        result = collect(
            cells.score(counts) for cells, counts in zip(design.cells, drawn, strict=True)
        )
        problem = problem_in(result)
        if problem is None:
            scores = result.unwrap()
            values[defined] = [score.value for score in scores]
            defined, marked = defined + 1, marked + any(score.zero_over_zero for score in scores)
        elif isinstance(problem, Raised):  # A fault in the metric, not a property of the resample.
            return Failure(PartFailed("resample", number, problem))
        elif number + 1 - defined > _MOST_UNDEFINED * plan.resamples:
            return Failure(_too_many(number + 1 - defined, number + 1, problem))
    return Success(Replicates(plan, values[:defined], marked))


def _too_many(undefined: int, drawn: int, problem: Problem) -> Undefined:
    reason = (
        f"the metric had no value on {undefined} of the first {drawn} resamples, past the limit of "
        f"a tenth; for a rare class pass stratified=True. The last said: {str(problem).rstrip('.')}"
    )
    return Undefined("The bootstrap", reason)
