"""One score for the held-out rows of all the folds together."""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Result

from foldwise.evidence.absent import Absent
from foldwise.evidence.blame import among_all
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.held_out import Predictions
from foldwise.evidence.truth import value_of
from foldwise.inference.sampling import Sampling
from foldwise.metrics.core.scoring import score_one
from foldwise.problems import Undefined
from foldwise.results import OK, Outcome
from foldwise.support.arrays import Indices, first_true


def pooled_score(evidence: Evidence, name: str) -> Outcome[float]:
    """The metric once, on all held-out rows."""
    return in_row_order(evidence, name).bind(score_of)


def in_row_order(evidence: Evidence, name: str) -> Outcome[Predictions]:
    """The prediction for each held-out row. It needs the metric itself."""
    order = np.argsort(evidence.tested)
    weighted = Sampling(evidence.rows, evidence.truth.weights)
    return Result.do(
        Predictions(metric, evidence.tested, actual, predicted, weighted).take(order)
        for entry in evidence.entry(name)
        for metric in entry.at_hand
        for actual in evidence.actual(entry)
        for _ in once_each(evidence.tested[order])
        for predicted in evidence.predicted(entry)
    )


def score_of(held: Predictions) -> Outcome[float]:
    """The metric on these predictions."""
    score = score_one(held.metric, held.actual, held.predicted, held.weights, is_part=True)
    return value_of(score).alt(among_all(held.rows))


def once_each(ascending: Indices) -> Outcome[None]:
    """Fail if a row was held out twice."""
    twice = first_true(ascending[1:] == ascending[:-1])
    if twice is None:
        return OK
    reason = f"row {ascending[twice]} is held out more than once; use the mean over the folds"
    return Failure(Undefined("One prediction for each row", reason))


def pooled_figure(evidence: Evidence, entry: Entry) -> float | None:
    """The pooled score that the note on a 0/0 rate quotes, and that a saved evaluation keeps."""
    if isinstance(entry.metric, Absent):
        return entry.metric.pooled
    is_quoted = evidence.training and entry.zero_over_zero
    return pooled_score(evidence, entry.name).value_or(None) if is_quoted else None
