"""DeLong's variance of AUC: that of the rows' influences, taken within each class."""

from __future__ import annotations

import math
from functools import reduce
from typing import Literal, TypeAlias

import numpy as np
from returns.result import Failure, Result

from foldwise.estimates import Interval
from foldwise.inference.checks import denoised, varies
from foldwise.inference.comparison import Comparison
from foldwise.inference.difference import agreeing
from foldwise.inference.distributions import bessel, normal_below, normal_reach
from foldwise.inference.study import Study
from foldwise.inference.textbook.conditions import counting_rows, unsuited
from foldwise.metrics.core.influence import norm
from foldwise.metrics.core.traits import UNIT
from foldwise.metrics.scores.areas import WIN_RATE
from foldwise.problems import Undefined
from foldwise.results import Outcome, ensure

DeLong: TypeAlias = Literal["delong", "logit"]
_FEW = Undefined("DeLong's variance", "it needs at least two positive and two negative rows")


def delong_interval(study: Study, level: float, method: DeLong) -> Outcome[Interval]:
    """The normal interval, or with "logit" the same on the log odds, where AUC is nearer normal."""
    auc = study.models[0].estimate.value

    def interval(error: float) -> Interval:
        reach = normal_reach(level) * error
        if method == "delong":
            return Interval(auc, max(auc - reach, 0.0), min(auc + reach, 1.0), level, "DeLong")
        centre, reach = math.log(auc / (1 - auc)), reach / (auc * (1 - auc))
        low, high = ((1 + math.tanh(end / 2)) / 2 for end in (centre - reach, centre + reach))
        return Interval(auc, low, high, level, "DeLong, logit")

    return _error(study, method, "the scores separate the classes perfectly or are all tied").map(
        interval
    )


def delong_test(study: Study, level: float) -> Outcome[Comparison]:
    """The paired, two-sided test of two AUCs."""
    first, second = (model.estimate.value for model in study.models)
    difference = denoised(first - second, 1)

    def test(error: float) -> Outcome[Comparison]:
        reach, z = normal_reach(level) * error, difference / error
        interval = Interval(difference, difference - reach, difference + reach, level, "DeLong")
        return agreeing(
            Comparison(interval, z, 2 * normal_below(-abs(z)), "paired DeLong test"), UNIT
        )

    return _error(study, "delong", "the difference is the same on every row").bind(test)


def _error(study: Study, method: DeLong, why_nil: str) -> Outcome[float]:
    """The standard error of the one model's AUC, or of the first's less the second's."""
    own = [
        each.influence
        for each in study.models
        if each.definition.shape is WIN_RATE and each.influence
    ]
    # A metric of each model's own mistakes, as `top_label` makes, has other positives for each.
    if not own or not np.array_equal(own[0].classes, own[-1].classes):
        return Failure(unsuited(method, "roc_auc"))
    by_row = reduce(np.subtract, (each.by_row() for each in own))
    classes = [by_row[among] for among in own[0].classes]
    error = math.sqrt(sum(bessel(len(each)) * norm(each) ** 2 for each in classes))
    return Result.do(
        error
        for _ in counting_rows(method, study.sampling)
        for _ in ensure(min(map(len, classes)) > 1, _FEW)
        for _ in varies("DeLong's method", error, 1, why_nil)
    )
