"""How many rows a test needs, planned from a pilot.

On n units an interval reaches about z √(V / n) + U / n each way. V is the variance of one unit's
influence, and U is how far one unit that was not seen could pull. The pilot gives both.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.evidence.contest import Contest
from foldwise.evidence.judged import Judged, evidence_of
from foldwise.evidence.pairing import paired
from foldwise.inference.checks import valid_level
from foldwise.inference.distributions import normal_quantile, normal_reach
from foldwise.inference.sampling import carriers
from foldwise.inference.scored import Scored
from foldwise.inference.study import Study
from foldwise.metrics.core.influence import Influence, norm
from foldwise.metrics.core.means import hill_indices
from foldwise.problems import Problem, Undefined
from foldwise.results import Outcome, collect, ensure
from foldwise.support.arrays import widened
from foldwise.support.options import real_number

# The pilot's variance is raised by this many of its own standard errors. A pilot that understates a
# score's variance mostly understates that error too, unless the score is a share or a difference.
_CAUTION, _MORE_CAUTION = 1.3, 2.2
_FEWEST_UNITS = 20
_FEWEST_CARRIERS = 3
_LONG_TAIL = 0.17
_MOST_UNITS = 10**12


def rows_for_width(report: Judged, name: str, *, width: float, level: float = 0.95) -> Outcome[int]:
    """How many rows in all would make a metric's interval this narrow, from end to end.

    If the rows come in groups, or are several samples of each item, it is the number of those. The
    `report` is a pilot, whose own luck is allowed for, so the plan errs on the high side. It fails
    where the pilot cannot support a number: on too few rows, on a long tail, across folds or in
    time, and for a metric that has to be resampled.

    >>> pilot = fw.metric_report({"accuracy": fw.accuracy}, [1] * 200, [1] * 160 + [0] * 40)
    >>> fw.rows_for_width(pilot.unwrap(), "accuracy", width=0.05)
    <Success: 1169>
    """
    return Result.do(
        count
        for confidence in valid_level(level)
        for wanted in real_number("width", width, "above 0", lambda it: it > 0)
        for evidence in evidence_of("report", report)
        for spread, unseen in paired([evidence], name).bind(_pilot)
        for count in _units(2 * normal_reach(confidence) * spread, 2 * unseen, wanted)
    )


def rows_for_difference(
    first: Judged,
    second: Judged,
    name: str,
    *,
    difference: float,
    power: float = 0.8,
    level: float = 0.95,
) -> Outcome[int]:
    """How many rows in all would show a true `difference` between two models, with this `power`.

    The two reports are a pilot on the same rows, which shows how often and how far the models
    disagree. Groups and failures are as in `rows_for_width`.

    >>> new, old = ([1] * 160 + [0] * 40, [0] * 20 + [1] * 155 + [0] * 25)
    >>> pilots = [fw.item_report({"right": it}, goal="maximise").unwrap() for it in (new, old)]
    >>> fw.rows_for_difference(*pilots, "right", difference=0.03)
    <Success: 1889>
    """
    return Result.do(
        count
        for confidence in valid_level(level)
        for gap in real_number("difference", difference, "other than 0", bool).map(abs)
        for chance in real_number("power", power, "from 0.5 to under 1", lambda it: 0.5 <= it < 1)
        for one in evidence_of("first", first)
        for other in evidence_of("second", second)
        for spread, unseen in paired([one, other], name).bind(_pilot)
        for count in _units(
            (normal_reach(confidence) + normal_quantile(chance)) * spread, unseen, gap
        )
    )


@np.errstate(all="ignore")
def _pilot(contest: Contest) -> Outcome[tuple[float, float]]:
    """√V and U, for one model's score or for the difference of two."""
    evidence = contest.evidence
    return Result.do(
        made
        for _ in ensure(
            not evidence.across_folds and evidence.facts.times is None,
            _unplanned(
                "more rows would not be like these, across folds or in time; use a plain test set"
            ),
        )
        for study in contest.rows.map(lambda rows: rows.study)
        for influences in collect(map(_influence, study.models))
        for made in _spread(influences, study, is_long=_has_a_long_tail(study, evidence.of_marks))
    )


def _influence(model: Scored) -> Outcome[Influence]:
    problem = _unplanned("this metric has no closed form; plan by one that has, such as a mean")
    return Failure(problem) if model.influence is None else Success(model.influence)


def _spread(
    influences: Sequence[Influence], study: Study, *, is_long: bool
) -> Outcome[tuple[float, float]]:
    sampling, pulls = study.sampling, [each.by_row() for each in influences]
    by_row = sampling.within_strata(pulls[0] if len(pulls) == 1 else pulls[0] - pulls[1])
    by_unit = sampling.by_unit(by_row)
    units, carrying = len(by_unit), carriers(by_unit)
    if units >= _FEWEST_UNITS and not by_row.any():
        what = "the score" if len(pulls) == 1 else "the difference between the models"
        return Failure(_unplanned(f"{what} is the same on every row; enlarge the pilot"))
    if units < _FEWEST_UNITS or is_long or carrying < _FEWEST_CARRIERS:
        few = f"it needs a pilot of {_FEWEST_UNITS} or more rows or groups"
        tail = "a few rows carry nearly all the variance, as in a long tail or with rare mistakes"
        why = few if units < _FEWEST_UNITS else f"{tail}, and a larger test would meet worse ones"
        return Failure(_unplanned(f"{why}; enlarge the pilot"))
    # The relative standard error of a variance is √(Σx⁴ / (Σx²)² - 1 / n).
    doubt = math.sqrt(max(1 / carrying - 1 / units, 2 / units))
    caution = _CAUTION if len(influences) > 1 or influences[0].share else _MORE_CAUTION
    spread = max(norm(by_unit), norm(by_row)) * math.sqrt(units * math.exp(caution * doubt))
    return Success((spread, units * float(sum(influences[0].unseen)) / 2))


def _has_a_long_tail(study: Study, of_marks: bool) -> bool:
    """Whether the errors of a score with no bound trail off far more slowly than normal ones."""

    def is_long(model: Scored) -> bool:
        actual, predicted = model.sample.actual, model.sample.predicted
        if not (isinstance(actual, np.ndarray) and isinstance(predicted, np.ndarray)):
            return False
        if actual.dtype == bool or actual.shape != predicted.shape or actual.ndim > 1:
            return False
        errors = widened(predicted) - (np.median(predicted) if of_marks else actual)
        index, normal = hill_indices(np.abs(errors))
        return index - normal > _LONG_TAIL

    is_bounded = all(map(math.isfinite, study.models[0].bounds))
    return not is_bounded and any(map(is_long, study.models))


def _units(reach: float, unseen: float, wanted: float) -> Outcome[int]:
    """The n at which reach / √n + unseen / n is what is wanted."""
    half = reach / wanted / 2  # In units of what is wanted, so that the data's scale drops out.
    root = half + math.sqrt(half * half + unseen / wanted)
    if not root * root <= _MOST_UNITS:
        return Failure(_unplanned(f"it would take over {_MOST_UNITS:,} rows; ask for less"))
    return Success(max(math.ceil(root * root), _FEWEST_UNITS))


def _unplanned(reason: str) -> Problem:
    return Undefined("The number of rows", reason)
