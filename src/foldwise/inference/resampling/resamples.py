"""The bootstrap: draw the units again with replacement, and score every model on each draw."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.estimates import Interval
from foldwise.inference.checks import ROUNDING, enough_draws
from foldwise.inference.resampling.batches import in_batches
from foldwise.inference.resampling.draws import Design, design_of
from foldwise.inference.sampling import Facts, Sampling, sampling_of
from foldwise.inference.scored import Scored
from foldwise.problems import BadArgument, PartFailed, Problem, Raised, Undefined
from foldwise.results import Outcome, collect, ensure, is_success, problem_in
from foldwise.support.arrays import Floats, Indices, Mask
from foldwise.support.options import flag, valid_seed
from foldwise.support.progress import tracked

RESAMPLES = 1_000
# Leaving out more would make the interval describe only the resamples that happened to work.
_MOST_UNDEFINED = 0.1
_CHECKED = 8
_LIKE_AN_EXTREME = Undefined(
    "The bootstrap",
    "most resamples tie with the estimate and the rest all fall on one side, as with an extreme "
    "such as a maximum, which no resample can pass; use a metric that moves with every row",
)


@dataclass(frozen=True)
class Plan:
    """The caller's settings for any resampling."""

    resamples: int = RESAMPLES
    seed: int = 0
    progress: bool = False


def read_plan(resamples: int, seed: int, progress: bool) -> Outcome[Plan]:
    """A plan with enough resamples to give a variance. Percentiles may ask for more."""
    return Result.do(
        Plan(count, state, progress)
        for count in enough_draws("resamples", resamples, level=0.95)
        for state in valid_seed(seed)
        for _ in flag("progress", progress)
    )


@dataclass(frozen=True, eq=False)
class Resamples:
    """Of so many `drawn`, those on which every model had a score: a row each, a column a model.

    `marked` says where a rate was 0/0. The spread rests on so many independent `units`.
    """

    values: Floats
    marked: Mask
    drawn: int
    method: str
    units: float

    def counted(self, interval: Interval) -> Interval:
        """The interval, with the count of the resamples and of those that were amiss."""
        undefined, marked = self.drawn - len(self.values), int(self.marked.sum())
        return replace(interval, resamples=self.drawn, undefined=undefined, zero_over_zero=marked)


@np.errstate(all="ignore")
def bootstrap(models: Sequence[Scored], sampling: Sampling, plan: Plan) -> Outcome[Resamples]:
    """Rows or whole groups are drawn, within any strata. Weights travel with their rows."""
    design = design_of(models, sampling.groups, sampling.strata)
    schemes = {"stratified ": sampling.strata, "group ": sampling.groups}
    method = "".join(word for word, codes in schemes.items() if codes is not None) + "bootstrap"
    method += "" if sampling.times is None else ", in time"
    units = sampling.census(models[0].classes).units
    return Result.do(
        Resamples(
            _unmerged(models[0], design, values, plan.seed), marked, plan.resamples, method, units
        )
        for _ in _roomy(design)
        for values, marked in _all_at_once(design, plan) or _in_turn(design, plan)
        for _ in ensure(not all(map(_acts_as_an_extreme, models, values.T)), _LIKE_AN_EXTREME)
    )


def default_resamples(
    models: Sequence[Scored], sampling: Sampling, plan: Plan
) -> Outcome[Resamples]:
    """Batches on much data. Else the bootstrap, which keeps the classes if it often loses one."""
    batched = in_batches(models, sampling.groups, plan.seed) if sampling.strata is None else None
    if batched is not None:
        count, method = len(batched), sampling.named("random batches")
        units = min(sampling.census(models[0].classes).units, count)
        return Success(Resamples(batched, np.zeros(count, bool), count, method, units))
    made = bootstrap(models, sampling, plan)
    if not (sampling.is_simple and isinstance(problem_in(made), Undefined)):
        return made
    by_class = sampling_of(models[0], Facts(strata=models[0].actual))
    return by_class.bind(lambda it: bootstrap(models, it, plan)).lash(lambda _: made)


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


def _in_turn(design: Design, plan: Plan) -> Outcome[tuple[Floats, Mask]]:
    """Score each resample as it is drawn, so that memory never holds rows times resamples."""
    draws = islice(design.draws(np.random.default_rng(plan.seed)), plan.resamples)
    values = np.empty((plan.resamples, len(design.cells)))
    marked, defined = np.empty(plan.resamples, bool), 0
    shown = tracked(draws, total=plan.resamples, unit="resample", show=plan.progress)
    for number, drawn in enumerate(shown):
        result = collect(it.score(counts) for it, counts in zip(design.cells, drawn, strict=True))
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
    return Success((values[:defined], marked[:defined]))


def _all_at_once(design: Design, plan: Plan) -> Outcome[tuple[Floats, Mask]] | None:
    """Confusion counts take little room. A count of 0, or a failure, needs a closer look."""
    scorers = [cells.scores for cells in design.cells if cells.scores]
    is_small = design.is_coarse and len(design.strata) <= 2 and len(scorers) <= 2
    if len(scorers) < len(design.cells) or not is_small or plan.progress:
        return None
    drawn = design.draw_all(np.random.default_rng(plan.seed), plan.resamples)
    columns = collect(score(counts) for score, counts in zip(scorers, drawn, strict=True))
    if not (is_success(columns) and all(counts.all() for counts in drawn)):
        return None
    return Success((np.column_stack(columns.unwrap()), np.zeros(plan.resamples, bool)))


def _roomy(design: Design) -> Outcome[None]:
    """Each stratum takes a unit's worth of variance away, so many small ones take most of it."""
    count, units = len(design.strata), len(design.cells[0].of_unit)
    reason = (
        f"need five or more rows or groups each on average, to be resampled, not {units} in {count}"
    )
    return ensure(count <= max(2, units / 5), BadArgument("strata", reason))


def _unmerged(model: Scored, design: Design, values: Floats, seed: int) -> Floats:
    """Restore the spread if a plain function takes a unit that was drawn twice for one, as by id.

    Without its copies a resample is 1 - 1/e of the data, and has 1 / (e - 1) of the variance.
    """
    if not model.is_plain:
        return values

    def value(counts: Indices) -> float:
        return design.cells[0].score(counts).map(lambda score: score.value).value_or(math.nan)

    draws = islice(design.draws(np.random.default_rng(seed)), _CHECKED)
    drawn, once = np.array([(value(each[0]), value(np.minimum(each[0], 1))) for each in draws]).T
    merges = np.allclose(drawn, once, rtol=ROUNDING, atol=0) and np.ptp(drawn) > 0
    centre = values.mean(axis=0)
    return centre + (values - centre) * math.sqrt(math.e - 1) if merges else values


def _acts_as_an_extreme(model: Scored, values: Floats) -> bool:
    """A maximum gives itself away: 63% of resamples hold its row and tie, and none passes it.

    A metric that shows its steps has declared as much.
    """
    if not model.is_plain:
        return False
    estimate = model.estimate.value
    tied = np.isclose(values, estimate, rtol=ROUNDING, atol=0)
    others = values[~tied]
    one_sided = (others < estimate).all() or (others > estimate).all()
    return bool(len(others) and one_sided and tied.mean() > 0.5)


def _too_many(undefined: int, drawn: int, problem: Problem) -> Undefined:
    reason = (
        f"the metric had no value on {undefined} of the first {drawn} resamples, past the limit of "
        "a tenth; for a rare class, pass the truth as strata= too. "
        f"The last said: {str(problem).rstrip('.')}"
    )
    return Undefined("The bootstrap", reason)
