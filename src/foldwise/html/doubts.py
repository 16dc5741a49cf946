"""What to distrust: every reason that the page has to doubt its own conclusion."""

from __future__ import annotations

from collections.abc import Iterator

from foldwise.evidence.standings import gap_in
from foldwise.html.models import quoted
from foldwise.html.parts import Remark, capital, joined
from foldwise.html.review import Review
from foldwise.reports.audit.findings import HEADINGS
from foldwise.results import is_success, problem_in
from foldwise.support.tables import figure

_MOST_OF_A_KIND = 4


def doubts_of(review: Review) -> list[Remark]:
    """The first few doubts of each kind, and last those that are no cause for alarm."""
    kinds = (_audited, _scale, _failures, _subgroups, _intervals, _notes)
    doubts = (each for kind in kinds for each in _few(list(kind(review))))
    return sorted(doubts, key=lambda doubt: not doubt.alarming)


def _scale(review: Review) -> Iterator[Remark]:
    if review.guess and review.guess.is_perfect:
        sentence = (
            f"Predicting {review.guess.words} can get a perfect {review.metric}, so that alone "
            "cannot show that a model is any good."
        )
        yield Remark("An easy metric", sentence, "metrics")
    elif review.is_perfect:
        sentence = "A perfect score more often comes from a leak or few rows than from a model."
        yield Remark("A perfect score", sentence)


def _audited(review: Review) -> Iterator[Remark]:
    if review.request.audit is None:
        sentence = "No audit came with these scores, so nothing here rules out a leak in the data."
        yield Remark("Not audited", sentence, alarming=False)
        return
    for finding in review.request.audit.findings:
        yield Remark(HEADINGS[finding.kind], finding.sentence, "audit")


def _failures(review: Review) -> Iterator[Remark]:
    for name, problem in review.failed.items():
        yield Remark("A model failed", f"{quoted(name)} has no scores. {problem}")
    for model in (it for it in review.models if problem_in(it.source.value(review.metric))):
        own = review.metric in model.metrics and review.estimate_of(model, review.metric)
        if own and (why := problem_in(own.value)):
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
        yield Remark("On the interval", note, "metrics", alarming=False)


def _subgroups(review: Review) -> Iterator[Remark]:
    for breakdown in review.breakdowns:
        if (report := breakdown.report.value_or(None)) is None:
            continue
        overall = report.overall.map(lambda it: f", against {figure(it)} overall").value_or("")
        for each in sorted(report.flagged, key=lambda it: it.p_value or 0):
            sentence = (
                f"Where {', '.join(report.by)} is {quoted(each.name)} "
                f"({review.counted(each.rows)}), {breakdown.whose} has {report.metric} "
                f"{figure(each.value.unwrap())}{overall}. That is unlikely to be luck."
            )
            yield Remark("A weak subgroup", sentence, "subgroups")


def _notes(review: Review) -> Iterator[Remark]:
    for note in review.request.file.notes if review.request.file else ():
        yield Remark("Note", note, "how-it-was-made", alarming=False)


def _few(doubts: list[Remark]) -> list[Remark]:
    if len(doubts) <= _MOST_OF_A_KIND + 1:
        return doubts
    more = f"There are {len(doubts) - _MOST_OF_A_KIND:,} more of this kind."
    return [
        *doubts[:_MOST_OF_A_KIND],
        Remark("And more", more, doubts[-1].anchor, doubts[-1].alarming),
    ]
