"""The top of the page: which model is best, whether that is shown, and what to distrust."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from foldwise.estimates import heading, span
from foldwise.html.baseline import Baseline, baseline_of
from foldwise.html.models import quoted
from foldwise.html.parts import Remark, joined
from foldwise.html.review import Review
from foldwise.inference.standings import Leaderboard, verdict_of
from foldwise.problems import counted
from foldwise.reports.audit.findings import HEADINGS, FindingKind
from foldwise.results import is_success, problem_in
from foldwise.support.tables import figure

_MOST_OF_A_KIND = 4
_AGAINST_A_GUESS = {
    1: ", clearly better than a guess",
    0: ", not clearly better than a guess",
    -1: ", which is worse than a guess",
    None: "",
}


@dataclass(frozen=True)
class Conclusion:
    """`warning` qualifies the `headline`, and `doubts` are the reasons to distrust it."""

    headline: str
    warning: str
    sentences: list[str]
    doubts: list[Remark]


def conclusion_of(review: Review) -> Conclusion:
    """The conclusion, in plain words."""
    baseline = baseline_of(review)
    kinds = (_audited, _failures, _intervals, _subgroups)
    doubts = [
        *_scale(review, baseline),
        *(each for kind in kinds for each in _few(list(kind(review)))),
    ]
    scale = [
        f"For scale, predicting {it.guess} scores {figure(it.score)}." for it in [baseline] if it
    ]
    sentences = [*_score(review), *_others(review), *scale]
    ordered = sorted(doubts, key=lambda doubt: not doubt.alarming)
    return Conclusion(_capital(_headline(review, baseline)), _warning(review), sentences, ordered)


def _headline(review: Review, baseline: Baseline | None) -> str:
    first, metric, value = review.first.called, review.metric, review.estimate.value
    if not is_success(value):
        return f"there is no verdict, as {metric} could not be computed."
    if review.board is None:
        if len(review.models) > 1 and review.goal is None:
            return f"the models are not ranked, as {metric} does not say which way is better."
        scale = _AGAINST_A_GUESS[baseline.side if baseline else None]
        return f"{first} has {metric} {figure(value.unwrap())}{scale}."
    close = [quoted(it.name) for it in review.board.standings[1:] if verdict_of(it) != "worse"]
    if close:
        return f"{first} scores best, but it is not shown to be better than {joined(close, 2)}."
    return f"{first} is the best model, and its lead is unlikely to be luck."


def _warning(review: Review) -> str:
    found = {each.kind for each in review.audit.findings} if review.audit else set()
    if found - {FindingKind.MISSING_CLASS, FindingKind.IDENTIFIER}:
        return "Do not rely on this yet: the audit found a leak, so the scores may be too good."
    return ""


def _score(review: Review) -> Iterator[str]:
    value, made = review.estimate.value.value_or(None), review.estimate.interval.value_or(None)
    if value is None:
        return
    way = {"maximise": ", where higher is better", "minimise": ", where lower is better", None: ""}
    scores = f"{review.first.called} scores {figure(value)}"
    reach = f", with a {heading(made)} from {span(made)}" if made else ""
    yield (f"By {review.metric}{way[review.goal]}, {scores}{reach}.")


def _others(review: Review) -> Iterator[str]:
    if review.board is not None:
        yield from _verdicts(review.board)
    elif len(review.models) > 1 and review.goal is None:
        yield 'To rank them, pass goal="maximise" or goal="minimise".'


def _verdicts(board: Leaderboard) -> Iterator[str]:
    wording = {
        "worse": "It is shown to be better than {}.",
        "not shown worse": "This data cannot tell it from {}: the gap may be luck.",
        "no worse": "It scores exactly as {}.",
        "not tested": "It could not be tested against {}.",
    }
    for verdict, sentence in wording.items():
        if names := [quoted(each.name) for each in board.standings if verdict_of(each) == verdict]:
            yield sentence.format(joined(names))
    yield from board.notes


def _scale(review: Review, baseline: Baseline | None) -> Iterator[Remark]:
    if baseline and baseline.side in (0, -1):
        sentence = (
            f"Predicting {baseline.guess} scores {figure(baseline.score)} with no features, and "
            f"the interval of {review.first.called} does not clear that."
        )
        yield Remark("Worse than a guess" if baseline.side else "Close to a guess", sentence)
    least, most = review.first.traits(review.metric).bounds
    if review.goal and review.estimate.value.value_or(None) == (
        most if review.goal == "maximise" else least
    ):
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
        if why := problem_in(model.value(review.metric)):
            sentence = f"{_capital(model.called)} has no {review.metric}. {why}"
            yield Remark("A score failed", sentence, "metrics")
    first = review.first
    others = [name for name in first.metrics if name != review.metric]
    if failed := [name for name in others if not is_success(first.value(name))]:
        sentence = f"For {first.called}, {joined(failed)} could not be computed."
        yield Remark("A score failed", sentence, "metrics")


def _intervals(review: Review) -> Iterator[Remark]:
    estimate, metric = review.estimate, review.metric
    if estimate.marked:
        yield Remark("A rate of 0/0", f"In {metric}, a rate was 0/0 and counted as 0.", "metrics")
    if is_success(estimate.value) and (problem := problem_in(estimate.interval)):
        yield Remark("No interval", f"Nothing says how far {metric} may be off. {problem}")
    tests = [each.against_best for each in review.board.standings] if review.board else []
    intervals = [estimate.interval, *(it.map(lambda test: test.difference) for it in tests if it)]
    notes = (note for each in intervals for note in each.map(lambda it: it.notes).value_or(()))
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


def _capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]
