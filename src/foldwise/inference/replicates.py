"""The scores of all the resamples, and the plan that produces them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.columns.column import Column
from foldwise.estimates import Interval
from foldwise.inference.cells import cells_of
from foldwise.inference.checks import ROUNDING, enough_draws, valid_level, varies
from foldwise.inference.resampling import Design, design_of
from foldwise.inference.subject import Subject
from foldwise.problems import BadArgument, PartFailed, Problem, Raised, Undefined
from foldwise.results import OK, Outcome, collect, ensure, problem_in
from foldwise.support.arrays import Floats, Indices, Mask
from foldwise.support.options import flag, valid_seed
from foldwise.support.progress import tracked

# Leaving out more would make the interval describe only the resamples that happened to work.
_MOST_UNDEFINED = 0.1
_PROBES = 8

_LIKE_AN_EXTREME = Undefined(
    "The bootstrap",
    "most resamples tie with the estimate and the rest all fall on one side, as with an extreme "
    "such as a maximum, which no resample can pass; use a metric that moves with every row",
)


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
            for _ in enough_draws("resamples", self.resamples, level, tails=len(subjects))
            for _ in valid_seed(self.seed)
            for _ in flag("stratified", self.stratified)
            for _ in ensure(self.groups is None or not self.stratified, both)
            for groups in (OK if self.groups is None else first.groups(self.groups))
            for strata in (first.strata() if self.stratified else OK)
            for cells in collect(cells_of(subject, groups) for subject in subjects)
            for _ in ensure(len(cells[0].of_unit) > 1, few)
        )

    @property
    def tails(self) -> list[float]:
        return [(1 - float(self.level)) / 2, (1 + float(self.level)) / 2]

    def name(self, method: str) -> str:
        scheme = "stratified " if self.stratified else "" if self.groups is None else "group "
        return f"{method} {scheme}bootstrap"


@dataclass(frozen=True, eq=False)
class Replicates:
    """For each resample on which all metrics were defined, their `values`, and if one was 0/0."""

    plan: Plan
    values: Floats
    marked: Mask

    @property
    def gaps(self) -> Floats:
        """The first metric less the second, on each resample."""
        return self.values[:, 0] - self.values[:, 1]

    def as_if_unmerged(self) -> Replicates:
        """The spread that the scores would have had if copies had counted; see `merges_copies`.

        Without its copies a resample is 1 - 1/e of the data, and has 1 / (e - 1) of the variance.
        """
        centre = self.values.mean(axis=0)
        return replace(self, values=centre + (self.values - centre) * math.sqrt(math.e - 1))

    def counted(self, interval: Interval) -> Interval:
        """The interval, with the count of the resamples and of those that were amiss."""
        resamples, marked = self.plan.resamples, int(self.marked.sum())
        undefined = resamples - len(self.values)
        return replace(interval, resamples=resamples, undefined=undefined, zero_over_zero=marked)

    @np.errstate(over="ignore")
    def not_extreme(self, subjects: Sequence[Subject]) -> Outcome[None]:
        """Fail if the metric acts as a maximum does, unless two subjects never differ."""
        unchanged = len(subjects) > 1 and not self.gaps.any()
        extreme = all(map(_acts_as_an_extreme, subjects, self.values.T))
        return ensure(unchanged or not extreme, _LIKE_AN_EXTREME)

    def interval(
        self, estimate: float, drawn: Floats, tails: list[float], method: str
    ) -> Outcome[Interval]:
        """The interval between two quantiles of what was drawn, unless it has no real width."""
        plan, (low, high) = self.plan, np.quantile(drawn, tails).tolist()
        notes = lopsided(estimate, drawn)
        made = Interval(estimate, low, high, float(plan.level), plan.name(method), notes=notes)
        # A perfect score of a few rows varies only by the resamples that missed them all.
        sound = drawn[~self.marked] if self.marked.mean() < 0.5 else drawn
        size = float(np.abs(np.quantile(self.values, 0.5, axis=0, method="lower")).max())
        why = "nearly every resample gives the same figure"
        return varies("The bootstrap", min(high - low, np.ptp(sound)), size, why).map(
            lambda _: self.counted(made)
        )


def share_below(estimate: float, values: Floats) -> float:
    """The share of the resamples that fall below the estimate, a tie counting as half."""
    slack = ROUNDING * abs(estimate)
    return float(np.mean(values < estimate - slack) + np.mean(values <= estimate + slack)) / 2


def lopsided(estimate: float, values: Floats) -> tuple[str, ...]:
    """A sentence if the resamples sit to one side of the estimate, by more than luck explains."""
    below = share_below(estimate, values)
    if abs(below - 0.5) <= 0.25 + 0.5 / math.sqrt(len(values)):
        return ()
    share, side = (below, "below") if below > 0.5 else (1 - below, "above")
    return (
        f"{share:.0%} of the resamples fall {side} the estimate, a sign that this metric is biased "
        "on so few rows; use more rows, or fewer classes or bins.",
    )


@np.errstate(all="ignore")
def merges_copies(subject: Subject, design: Design, seed: int) -> bool:
    """Whether a plain function takes a row or group that was drawn twice for one, as by an id."""
    if not subject.is_plain:
        return False

    def value(counts: Indices) -> float:
        return design.cells[0].score(counts).map(lambda score: score.value).value_or(math.nan)

    draws = islice(design.draws(np.random.default_rng(seed)), _PROBES)
    drawn, once = np.array([(value(each[0]), value(np.minimum(each[0], 1))) for each in draws]).T
    return bool(np.allclose(drawn, once, rtol=ROUNDING, atol=0) and np.ptp(drawn) > 0)


def replicate(design: Design, plan: Plan) -> Outcome[Replicates]:
    """The scores of all the resamples."""
    values = _all_at_once(design, plan)
    if values is None:
        return _in_turn(design, plan)
    for _ in tracked(values, total=plan.resamples, unit="resample", show=plan.progress):
        pass  # The work is done, but a bar that was asked for is still shown.
    return Success(Replicates(plan, values, np.zeros(plan.resamples, bool)))


def _all_at_once(design: Design, plan: Plan) -> Floats | None:
    """Confusion counts take little room. A count of 0, or a failure, needs a closer look."""
    scorers = [cells.score_many for cells in design.cells if cells.score_many]
    if len(scorers) < len(design.cells) or not design.is_coarse or len(design.strata) > 2:
        return None
    drawn = design.draw_all(np.random.default_rng(plan.seed), plan.resamples)
    if not all(counts.all() for counts in drawn):
        return None
    columns = collect(score(counts) for score, counts in zip(scorers, drawn, strict=True))
    return columns.map(np.column_stack).value_or(None)


def _in_turn(design: Design, plan: Plan) -> Outcome[Replicates]:
    """Score each resample as it is drawn, so that memory never holds rows times resamples."""
    draws = islice(design.draws(np.random.default_rng(plan.seed)), plan.resamples)
    values = np.empty((plan.resamples, len(design.cells)))
    marked, defined = np.empty(plan.resamples, bool), 0
    shown = tracked(draws, total=plan.resamples, unit="resample", show=plan.progress)
    for number, drawn in enumerate(shown):
        result = collect(
            cells.score(counts) for cells, counts in zip(design.cells, drawn, strict=True)
        )
        problem = problem_in(result)
        if problem is None:
            scores = result.unwrap()
            values[defined] = [score.value for score in scores]
            marked[defined] = any(score.zero_over_zero for score in scores)
            defined += 1
        elif isinstance(problem, Raised):  # A fault in the metric, not a property of the resample.
            return Failure(PartFailed("resample", number, problem))
        elif number + 1 - defined > _MOST_UNDEFINED * plan.resamples:
            return Failure(_too_many(number + 1 - defined, number + 1, problem))
    return Success(Replicates(plan, values[:defined], marked[:defined]))


def _acts_as_an_extreme(subject: Subject, values: Floats) -> bool:
    """A maximum gives itself away: 63% of resamples hold its row and tie, and none passes it.

    A metric that shows its steps has been judged by that already.
    """
    if not subject.is_plain:
        return False
    estimate = subject.estimate.value
    tied = np.isclose(values, estimate, rtol=ROUNDING, atol=0)
    others = values[~tied]
    one_sided = (others < estimate).all() or (others > estimate).all()
    return bool(len(others) and one_sided and tied.mean() > 0.5)


def _too_many(undefined: int, drawn: int, problem: Problem) -> Undefined:
    reason = (
        f"the metric had no value on {undefined} of the first {drawn} resamples, past the limit of "
        "a tenth; for a rare class use bootstrap() with stratified=True. "
        f"The last said: {str(problem).rstrip('.')}"
    )
    return Undefined("The bootstrap", reason)
