"""Who is treated worse: how far each subgroup lies from a reference, in one metric."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import partial

from returns.result import Result

from foldwise.columns.column import Column
from foldwise.columns.partition import split_by
from foldwise.evidence.held_out import Pooled
from foldwise.evidence.judged import Judged, evidence_of
from foldwise.inference.checks import valid_level
from foldwise.inference.multiplicity import holm_factors
from foldwise.metrics.core.finite import Score
from foldwise.problems import BadArgument, PartFailed, TooLarge, Undefined, listed, shown
from foldwise.reports.subgroups.contrast import Contrast
from foldwise.reports.subgroups.covariance import covariance_of
from foldwise.reports.subgroups.differences import SubgroupComparison, SubgroupDifference
from foldwise.reports.subgroups.part import FEWEST_ROWS, Part, rows_behind
from foldwise.reports.subgroups.partition import Partition, name_of_label, plain_label
from foldwise.reports.subgroups.report import divided
from foldwise.results import Outcome, ensure, guarded, is_success

_MOST_COMPARED = 1_000
_ALONE = BadArgument("by", "has only one subgroup, so there is none to compare with the reference")
_OF_NO_ROWS = Undefined(
    "The comparison", "a rate of 0/0 shows nothing; test on rows that it counts"
)
_TOO_FEW = Undefined(
    "The comparison",
    f"under {FEWEST_ROWS} rows (of each class, for AUC and its kin) cannot show how much rows "
    "differ; merge small subgroups",
)


def compare_subgroups(
    evidence: Judged,
    name: str,
    by: object,
    *,
    reference: Hashable,
    level: float = 0.95,
    groups: Column[object] | None = None,
) -> Outcome[SubgroupComparison]:
    """Each subgroup's score less that of the `reference`, and for a rate their ratio too.

    `by` and `groups` are as in `subgroup_report`, and a group may have rows in several subgroups.
    `reference` is a subgroup's label: a tuple if columns are crossed, and `None` for the gaps. The
    tests are two-sided, with Holm's correction, and each interval is widened to agree with its
    p-value. It fails on bad arguments, if the reference has no interval, and past 1,000 subgroups.
    Any other subgroup that cannot be compared keeps the reason.

    >>> predicted, site = [1] * 76 + [0] * 24, ["north"] * 60 + ["south"] * 40
    >>> report = fw.metric_report({"accuracy": fw.accuracy}, [1] * 100, predicted).unwrap()
    >>> found = fw.compare_subgroups(report, "accuracy", site, reference="north").unwrap().to_dict()
    >>> found["subgroup"], found["difference"], found["ratio"], found["significant"]
    (['south'], [-0.6], [0.4], [True])
    """
    return Result.do(
        table
        for confidence in valid_level(level)
        for known in evidence_of("evidence", evidence, groups)
        for whole, partition in divided(known, name, by)
        for place in _place_of(reference, partition)
        for table in _compared(name, whole, partition, place, confidence)
    )


def _place_of(reference: Hashable, partition: Partition) -> Outcome[int]:
    labels, count = list(map(plain_label, partition.labels)), len(partition.labels)
    reason = f"must be one of {listed(labels)}, not {shown(reference)}"
    places = {label: place for place, label in enumerate(labels)}
    return Result.do(
        place
        for _ in ensure(count > 1, _ALONE)
        for _ in ensure(
            count <= _MOST_COMPARED, TooLarge("subgroups", count, _MOST_COMPARED, "merge some")
        )
        for place in guarded("reference", lambda: places[reference]).alt(
            lambda _: BadArgument("reference", reason)
        )
    )


def _compared(
    name: str, whole: Part, partition: Partition, place: int, level: float
) -> Outcome[SubgroupComparison]:
    parts = dict(zip(partition.labels, map(whole.take, split_by(partition.codes)), strict=True))
    label, is_rate = partition.labels[place], whole.pooled.map(_is_rate).value_or(False)
    reference, against = parts.pop(label), name_of_label(label)
    testable = partial(_testable, level=level, is_rate=is_rate)

    def contrast(part: Part) -> Contrast:
        return Contrast(part, reference, covariance_of((part, reference)), level)

    def subgroup(own: tuple[Hashable, ...], contrast: Outcome[Contrast]) -> SubgroupDifference:
        part, called = parts[own], name_of_label(own)
        made = contrast.bind(Contrast.comparison)
        return SubgroupDifference(
            plain_label(own),
            called,
            part.rows,
            part.score.map(lambda it: it.value),
            part.score.map(lambda it: it.zero_over_zero).value_or(False),
            made.map(lambda it: replace(it, first=called, second=against)),
            contrast.bind(Contrast.ratio) if is_rate else None,
        )

    def table(score: Score) -> SubgroupComparison:
        contrasts = [testable(part).map(contrast) for part in parts.values()]
        subgroups = tuple(map(subgroup, parts, _corrected(contrasts)))
        return SubgroupComparison(name, partition.headings, against, score.value, subgroups)

    made = testable(reference).bind(lambda it: it.score).map(table)
    return made.alt(lambda why: PartFailed("reference", plain_label(label), why))


def _corrected(contrasts: Sequence[Outcome[Contrast]]) -> list[Outcome[Contrast]]:
    """Holm's correction, over those that can be tested."""
    tested = [each.unwrap() for each in contrasts if is_success(each)]
    factors = dict(zip(tested, holm_factors([each.p_value for each in tested]), strict=True))
    return [each.map(lambda it: replace(it, factor=factors[it])) for each in contrasts]


def _is_rate(scored: Pooled) -> bool:
    influence = scored.all[0].influence
    return bool(influence and influence.share)


def _testable(part: Part, level: float, *, is_rate: bool) -> Outcome[Part]:
    """The interval of a rate holds on any number of rows."""
    return Result.do(
        part
        for scored in part.pooled
        for _ in ensure(not scored.all[0].estimate.zero_over_zero, _OF_NO_ROWS)
        for _ in ensure(is_rate or rows_behind(scored.study.models[0]) >= FEWEST_ROWS, _TOO_FEW)
        for _ in part.interval(level)
    )
