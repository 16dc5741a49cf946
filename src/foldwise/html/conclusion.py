"""The top of the page: the news, worst first, and what to distrust."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from foldwise.estimates import heading, span
from foldwise.evidence.standings import Leaderboard, verdict_of
from foldwise.html.doubts import doubts_of
from foldwise.html.models import quoted
from foldwise.html.parts import BETTER, Remark, capital, joined
from foldwise.html.review import Review
from foldwise.inference.comparison import Verdict
from foldwise.reports.audit.findings import FindingKind
from foldwise.results import is_success
from foldwise.support.tables import figure

_HARMLESS = {FindingKind.MISSING_CLASS, FindingKind.IDENTIFIER}


@dataclass(frozen=True)
class Conclusion:
    """The `bad` news comes before the `other`, and the first of all is the headline."""

    bad: list[str]
    other: list[str]
    sentences: list[str]
    doubts: list[Remark]


def conclusion_of(review: Review) -> Conclusion:
    """The conclusion, in plain words."""
    bad, other = (list(map(capital, news(review))) for news in (_bad_news, _other_news))
    sentences = [*_score(review), *_guess(review), *_others(review)]
    return Conclusion(bad, other, list(map(capital, sentences)), doubts_of(review))


def _bad_news(review: Review) -> Iterator[str]:
    audit, file, first = review.request.audit, review.request.file, review.first.called
    if audit and {each.kind for each in audit.findings} - _HARMLESS:
        yield "do not rely on these scores: the audit found a leak."
    if not is_success(review.estimate.value):
        yield f"there is no verdict, as {review.metric} could not be computed."
    if _fails_to_beat(review):
        subject = f"even the best model, {first}," if review.board else first
        yield f"{subject} {_short_of_the_guess(review)} a guess."
    yield from file.unmet if file else ()


def _short_of_the_guess(review: Review) -> str:
    if review.against_guess is Verdict.WORSE:
        return "is worse than"
    lead = review.estimate.value.unwrap() - (review.guess.score if review.guess else 0)
    return "is not clearly better than" if review.sign * lead > 0 else "does no better than"


def _fails_to_beat(review: Review) -> bool:
    return review.against_guess not in (None, Verdict.BETTER)


def _other_news(review: Review) -> Iterator[str]:
    first, metric, value = review.first.called, review.metric, review.estimate.value
    if not is_success(value) or _fails_to_beat(review):
        return
    if review.board:
        rivals = review.board.standings[1:]
        if close := [
            review.model(each.name).called for each in rivals if verdict_of(each) != "worse"
        ]:
            yield f"{first} scores best, but it is not shown to be better than {joined(close, 2)}."
        else:
            yield f"{first} is the best model, and its lead is unlikely to be luck."
    elif len(review.models) > 1 and review.goal is None:
        yield f"the models are not ranked, as {metric} does not say which way is better."
    else:
        beats = ", clearly better than a guess" * (review.against_guess is Verdict.BETTER)
        yield f"{first} has {metric} {figure(value.unwrap())}{beats}."


def _score(review: Review) -> Iterator[str]:
    value, made = review.estimate.value.value_or(None), review.estimate.made
    if value is None:
        return
    way = f", where {BETTER[review.sign]}" if review.sign else ""
    whole_name = f", {quoted(review.first.label)}," * bool(review.first.alias)
    scores = f"{review.first.called}{whole_name} scores {figure(value)}"
    reach = f", with a {heading(made)} from {span(made)}" if made else ""
    yield f"By {review.metric}{way}, {scores}{reach}."


def _guess(review: Review) -> Iterator[str]:
    if guess := review.guess:
        yield f"A guess, predicting {guess.words}, scores {figure(guess.score)}."
    if review.board and review.against_guess is Verdict.BETTER:
        yield f"{review.first.called} is clearly better than that."


def _others(review: Review) -> Iterator[str]:
    if review.board is not None:
        yield from _verdicts(review, review.board)
    elif len(review.models) > 1 and review.goal is None and not review.request.file:
        yield 'To rank them, pass goal="maximise" or goal="minimise".'


def _verdicts(review: Review, board: Leaderboard) -> Iterator[str]:
    wording = {
        "worse": "{} is shown to be better than {}.",
        "not shown worse": "This data cannot tell {} from {}: the difference may be luck.",
        "no worse": "{} scores exactly as {}.",
        "not tested": "{} could not be tested against {}.",
    }
    for verdict, sentence in wording.items():
        alike = (each.name for each in board.standings if verdict_of(each) == verdict)
        if names := [review.model(each).called for each in alike]:
            yield sentence.format(review.first.called, joined(names))
    yield from board.notes
