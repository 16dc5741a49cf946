"""What a guess that ignores the features would score, which gives a score its scale."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.labels import Labels, recoded
from foldwise.estimates import Interval
from foldwise.html.models import quoted
from foldwise.html.readings import Amounts, Classes
from foldwise.html.review import Review
from foldwise.results import problem_in
from foldwise.support.tables import label_text


@dataclass(frozen=True)
class Baseline:
    """`guess` completes "predicting ...". `side` is where the model's interval lies.

    That is 1 if all of it is better, -1 if all is worse, 0 if neither, and `None` if there is none.
    """

    guess: str
    score: float
    side: int | None


def baseline_of(review: Review) -> Baseline | None:
    """The best constant that the main metric can score, on the rows that were held out."""
    if review.goal is None or problem_in(review.estimate.value):
        return None
    sign, scores = review.sign, dict(_scores(review))
    if not scores:
        return None
    guess = max(scores, key=lambda each: sign * scores[each])

    def side(interval: Interval) -> int:
        return sign * ((interval.low > scores[guess]) - (interval.high < scores[guess]))

    return Baseline(guess, scores[guess], side(made) if (made := review.estimate.made) else None)


def _scores(review: Review) -> Iterator[tuple[str, float]]:
    reading, behind = review.reading, review.first.evidence.behind(review.metric)
    if reading is None or problem_in(behind):
        return
    held = behind.unwrap().once_each()
    guesses = (
        _numbers(reading) if isinstance(reading, Amounts) else _classes(reading, held.predicted)
    )
    for guess, constant in guesses:
        scored = replace(held, predicted=constant).scored().value_or(None)
        if scored and not scored.estimate.zero_over_zero:
            yield guess, scored.estimate.value


def _numbers(reading: Amounts) -> Iterator[tuple[str, object]]:
    values = reading.actual.values
    columns = values[:, 0] if values.shape[1] == 1 else values
    with np.errstate(all="ignore"):  # A sum may overflow, and the metric then refuses the mean.
        centres = {"mean": np.average(columns, 0, reading.weights), "median": np.median(columns, 0)}
    for name, centre in centres.items():
        yield f"the {name} for every row", np.broadcast_to(centre, columns.shape)


def _classes(reading: Classes, predicted: object) -> Iterator[tuple[str, object]]:
    truth, rows, commonest = reading.truth, len(reading.truth), reading.by_size()[0]
    labels = Labels(np.zeros(rows, np.intp), (commonest,))
    guess = f"{quoted(label_text(commonest))} for every row"
    if isinstance(predicted, ClassScores):
        kind = Probabilities if isinstance(predicted, Probabilities) else ClassScores
        codes = recoded(*truth.coded(), predicted.classes) + 1  # 0 is for a class with no scores.
        sizes = np.bincount(codes, reading.weights, len(predicted.classes) + 1)[1:]
        shares = np.broadcast_to(sizes / (sizes.sum() or 1), predicted.matrix.shape)
        yield "the same for every row", kind(labels, predicted.classes, shares)
        return
    if reading.labels is not None:
        yield guess, labels
    if reading.scores is not None and reading.positive is not None:
        share = np.average(truth.matches(reading.positive), weights=reading.weights)
        yield "the same for every row", np.full(rows, share)
