"""Where a model does worse: one metric, with its interval, in each subgroup of the rows."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
from returns.result import Result, Success

from foldwise.columns.column import Column
from foldwise.columns.partition import split_by
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.held_out import Predictions
from foldwise.evidence.judged import Judged, evidence_of
from foldwise.inference.checks import valid_level
from foldwise.metrics.core.traits import traits_of
from foldwise.problems import TooLarge, counted
from foldwise.reports.subgroups.flags import p_values
from foldwise.reports.subgroups.part import FEWEST_ROWS, Part
from foldwise.reports.subgroups.partition import Partition, name_of_label, partition_by, plain_label
from foldwise.reports.subgroups.table import Subgroup, SubgroupReport
from foldwise.results import OK, Outcome, ensure
from foldwise.support.options import Goal, goal_sign

_MOST_RESAMPLED = 200
_NO_GOAL = (
    'Nothing is flagged, as this metric declares no goal; pass goal="maximise" or "minimise".'
)


def subgroup_report(
    evaluation: Judged,
    name: str,
    by: object,
    *,
    goal: Goal | None = None,
    level: float = 0.95,
    groups: Column[object] | None = None,
) -> Outcome[SubgroupReport]:
    """One metric in each subgroup, with its interval, and a flag where it is worse than the rest.

    `by` is a column with a value for each row of the truth; its gaps are a subgroup of their own.
    Several columns, as a mapping, a list or a data frame, are crossed. For an evaluation it may
    also be "fold", "horizon" or "series", and for evidence with strata "stratum". A value pools all
    the subgroup's predictions, but a row counts once as evidence. The flags are one-sided tests
    with Holm's correction, so luck flags something in at most 1 - `level` of reports. `groups` are
    as in `mean_interval`. It fails on bad arguments and past 10,000 subgroups, or 200 if the metric
    has to be resampled. A subgroup whose metric fails keeps that failure.

    >>> predicted, site = [1] * 76 + [0] * 24, ["north"] * 60 + ["south"] * 40
    >>> report = fw.metric_report({"accuracy": fw.accuracy}, [1] * 100, predicted).unwrap()
    >>> by_site = fw.subgroup_report(report, "accuracy", site).unwrap()
    >>> [(each.label, each.value.unwrap(), each.flagged) for each in by_site.subgroups]
    [('north', 1.0, False), ('south', 0.4, True)]
    """
    return Result.do(
        _report(name, whole, partition, goal, confidence)
        for confidence in valid_level(level)
        for _ in (OK if goal is None else goal_sign(goal))
        for evidence in evidence_of("evaluation", evaluation, groups)
        for whole, partition in divided(evidence, name, by)
    )


def divided(evidence: Evidence, name: str, by: object) -> Outcome[tuple[Part, Partition]]:
    """All the predictions behind a metric, and the subgroup of each."""
    return Result.do(
        (whole, partition)
        for predictions in evidence.behind(name)
        for partition in partition_by(by, evidence)
        for whole in Success(Part(_grouped(predictions, partition), evidence.plan))
        for _ in _affordable(whole, len(partition.labels))
    )


def _affordable(whole: Part, count: int) -> Outcome[None]:
    """An interval with no closed form scores each subgroup a thousand times."""
    if count <= _MOST_RESAMPLED:
        return OK
    closed = whole.pooled.map(lambda it: not it.all[0].is_resampled).value_or(True)
    advice = "this metric has to be resampled in each; merge some, or use by_subgroup() for values"
    return ensure(closed, TooLarge("subgroups", count, _MOST_RESAMPLED, advice))


def _grouped(predictions: Predictions, partition: Partition) -> Predictions:
    """If every subgroup lies within one group, it is that very group which is asked about."""
    groups = predictions.sampling.groups
    if groups is None:
        return predictions
    pairs = partition.codes * (groups.max() + 1) + groups[predictions.rows]
    nested = len(np.unique(pairs)) == len(partition.labels)
    ungrouped = replace(predictions, sampling=replace(predictions.sampling, groups=None))
    return ungrouped if nested else predictions


def _report(
    name: str,
    whole: Part,
    partition: Partition,
    goal: Goal | None,
    level: float,
) -> SubgroupReport:
    traits = traits_of(whole.predictions.metric)
    parts, sign = list(map(whole.take, split_by(partition.codes))), traits.sign(goal).value_or(0)
    tests = p_values(parts, whole, sign, level) if sign else [None] * len(parts)
    subgroups = tuple(
        _subgroup(label, part, p_value, level)
        for label, part, p_value in zip(partition.labels, parts, tests, strict=True)
    )
    notes = (*(_on_flags(tests) if sign else [_NO_GOAL]), *traits.notes(name, goal))
    overall = whole.score.map(lambda it: it.value)
    return SubgroupReport(name, partition.headings, overall, subgroups, goal or traits.goal, notes)


def _subgroup(
    label: tuple[Hashable, ...], part: Part, p_value: float | None, level: float
) -> Subgroup:
    score = part.score
    return Subgroup(
        plain_label(label),
        name_of_label(label),
        part.rows,
        score.map(lambda it: it.value),
        score.map(lambda it: it.zero_over_zero).value_or(False),
        part.interval(level),
        p_value,
        p_value is not None and p_value <= round(1 - level, 15),
    )


def _on_flags(tests: Sequence[float | None]) -> list[str]:
    tested = sum(p_value is not None for p_value in tests)
    method = f"p is for being worse than the rest, corrected for {counted(tested, 'test')}."
    untested = (
        f"A subgroup is not tested if it has under {FEWEST_ROWS} rows (of each class, for AUC and "
        "its kin) or a 0/0 rate, or if it or the rest has no interval."
    )
    return [method] * (tested > 0) + [untested] * (tested < len(tests))
