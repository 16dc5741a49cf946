"""What to distrust: every reason that the page has to doubt its own conclusion."""

from __future__ import annotations

from collections.abc import Iterator

from foldwise.evidence.standings import gap_in
from foldwise.html.baseline import Baseline
from foldwise.html.models import quoted
from foldwise.html.parts import Remark, capital, joined
from foldwise.html.review import Review
from foldwise.problems import counted
from foldwise.reports.audit.findings import HEADINGS
from foldwise.results import is_success, problem_in
from foldwise.support.tables import figure

_MOST_OF_A_KIND = 4


def doubts_of(review: Review, baseline: Baseline | None) -> list[Remark]:
    """The first few doubts of each kind, and last those that are no cause for alarm."""
    kinds = (
        _scale(review, baseline),
        *(kind(review) for kind in (_audited, _failures, _intervals, _subgroups)),
    )
    doubts = (each for kind in kinds for each in _few(list(kind)))
    return sorted(doubts, key=lambda doubt: not doubt.alarming)


def _scale(review: Review, baseline: Baseline | None) -> Iterator[Remark]:
    if baseline and baseline.side in (0, -1):
        sentence = (
            f"Predicting {baseline.guess} scores {figure(baseline.score)} with no features, and "
            f"the interval of {review.first.called} does not clear that."
        )
        yield Remark("Worse than a guess" if baseline.side else "Close to a guess", sentence)
    least, most = review.first.metrics[review.metric].traits.bounds
    perfect = most if review.sign > 0 else least
    if review.goal and review.estimate.value.value_or(None) == perfect:
        sentence = "A perfect score more often comes from a leak or few rows than from a model."
        yield Remark("A perfect score", sentence)


def _audited(review: Review) -> Iterator[Remark]:
    if review.audit is None:
        sentence = "No audit came with these scores, so nothing here rules out a leak in the data."
        yield Remark("Not audited", sentence, alarming=False)
        return
    for finding in review.audit.findings:
        yield Remark(HEADINGS[finding.kind], finding.sentence, "audit")


def _failures(review: Review) -> Iterator[Remark]:
    for name, problem in review.failed.items():
        yield Remark("A model failed", f"{quoted(name)} has no scores. {problem}")
    for model in review.models:
        if why := problem_in(model.source.value(review.metric)):
            sentence = capital(f"{model.called} has no {review.metric}. {why}")
            yield Remark("A score failed", sentence, "metrics")
    first = review.first
    others = [name for name in first.metrics if name != review.metric]
    if failed := [name for name in others if not is_success(first.source.value(name))]:
        sentence = f"For {first.called}, {joined(failed)} could not be computed."
        yield Remark("A score failed", sentence, "metrics")


def _intervals(review: Review) -> Iterator[Remark]:
    estimate, metric = review.estimate, review.metric
    if estimate.marked:
        yield Remark("A rate of 0/0", f"In {metric}, a rate was 0/0 and counted as 0.", "metrics")
    if (
        is_success(estimate.value)
        and estimate.interval
        and (problem := problem_in(estimate.interval))
    ):
        yield Remark("No interval", f"Nothing says how far {metric} may be off. {problem}")
    tests = [each.against_best for each in review.board.standings] if review.board else []
    intervals = [estimate.made, *(gap_in(it).made for it in tests if it)]
    notes = (note for each in intervals if each for note in each.notes)
    for note in dict.fromkeys(notes):
        yield Remark("A weak interval", note, "metrics")


def _subgroups(review: Review) -> Iterator[Remark]:
    for report in review.subgroups.value_or(()):
        overall = report.overall.map(lambda it: f", against {figure(it)} overall").value_or("")
        for each in sorted(report.flagged, key=lambda it: it.p_value or 0):
            sentence = (
                f"Where {', '.join(report.by)} is {quoted(each.name)} "
                f"({counted(each.rows, 'row')}), {report.metric} is "
                f"{figure(each.value.unwrap())}{overall}. That is unlikely to be luck."
            )
            yield Remark("A weak subgroup", sentence, "subgroups")


def _few(doubts: list[Remark]) -> list[Remark]:
    if len(doubts) <= _MOST_OF_A_KIND + 1:
        return doubts
    more = f"There are {len(doubts) - _MOST_OF_A_KIND:,} more of this kind."
    return [*doubts[:_MOST_OF_A_KIND], Remark("And more", more, doubts[-1].anchor)]
