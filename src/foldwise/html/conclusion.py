"""The top of the page: which model is best, whether that is shown, and what to distrust."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from foldwise.estimates import heading, span
from foldwise.evidence.standings import Leaderboard, verdict_of
from foldwise.html.baseline import Baseline, baseline_of
from foldwise.html.doubts import doubts_of
from foldwise.html.models import quoted
from foldwise.html.parts import BETTER, Remark, capital, joined
from foldwise.html.review import Review
from foldwise.reports.audit.findings import FindingKind
from foldwise.results import is_success
from foldwise.support.tables import figure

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
    sentences = [*_score(review), *_others(review)]
    if baseline:
        sentences.append(f"For scale, predicting {baseline.guess} scores {figure(baseline.score)}.")
    headline = capital(_headline(review, baseline))
    return Conclusion(headline, _warning(review), sentences, doubts_of(review, baseline))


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
    value, made = review.estimate.value.value_or(None), review.estimate.made
    if value is None:
        return
    way = f", where {BETTER[review.sign]}" if review.sign else ""
    scores = f"{review.first.called} scores {figure(value)}"
    reach = f", with a {heading(made)} from {span(made)}" if made else ""
    yield f"By {review.metric}{way}, {scores}{reach}."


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
