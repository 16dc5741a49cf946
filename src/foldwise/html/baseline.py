"""What a guess that ignores the features would score, which gives a score its scale."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from foldwise.columns.class_scores import ClassScores, Probabilities
from foldwise.columns.labels import Labels, recoded
from foldwise.html.models import quoted
from foldwise.html.readings import Amounts, Classes
from foldwise.html.review import Review
from foldwise.metrics.core.scoring import score_all
from foldwise.support.tables import label_text


@dataclass(frozen=True)
class Baseline:
    """`guess` completes "predicting ...". `beaten` is `None` if there is no interval."""

    guess: str
    score: float
    beaten: bool | None


def baseline_of(review: Review) -> Baseline | None:
    """The best constant that the main metric can score, on the rows that were held out."""
    held = review.first.predictions(review.metric).value_or(None)
    reading, sign = review.reading, 1 if review.goal == "maximise" else -1
    if held is None or reading is None or review.goal is None:
        return None
    metric = {review.metric: review.first.metrics[review.metric]}
    guesses = (
        _numbers(reading) if isinstance(reading, Amounts) else _classes(reading, held.predicted)
    )
    scores = {
        guess: score.value
        for guess, constant in guesses
        for score in [
            score_all(metric, held.actual, constant, reading.weights)[review.metric].value_or(None)
        ]
        if score and not score.zero_over_zero
    }
    if not scores:
        return None
    guess = max(scores, key=lambda each: sign * scores[each])
    worst = review.estimate.interval.map(lambda it: min(sign * it.low, sign * it.high))
    return Baseline(
        guess, scores[guess], worst.map(lambda end: end > sign * scores[guess]).value_or(None)
    )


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
