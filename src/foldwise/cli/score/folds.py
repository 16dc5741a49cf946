"""`--fold`: out-of-fold predictions, judged as the cross-validation that made them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from returns.result import Result, Success

import foldwise as fw
from foldwise.cli.output.measures import Run
from foldwise.cli.score.rows import for_each
from foldwise.cli.task import Label, Rows
from foldwise.columns.labels import Labels
from foldwise.columns.rows import take_rows
from foldwise.evidence.judged import evidence_in
from foldwise.results import Outcome, ensure
from foldwise.splits.folds import holding_out
from foldwise.support.arrays import Indices


@dataclass(frozen=True)
class Replay:
    """The `items`, the first row of each, and the `folds`, with each one's `rows` of the file."""

    items: Rows
    firsts: Indices
    folds: Sequence[fw.Fold]
    rows: Sequence[Indices]

    def of(self, report: fw.Report) -> Outcome[Run]:
        """The report's metrics and predictions, fold by fold."""
        evidence = evidence_in(report)
        metrics = {it.name: it.metric for it in evidence.entries if it.label is None}
        # The last metric has any probabilities, where the first has only their labels.
        (predicted,) = evidence.entries[len(metrics) - 1].predicted
        saved = (take_rows(predicted, rows) for rows in self.rows)

        def trainer(*_: object) -> Outcome[fw.Predictor[Any, Any]]:  # Any: as in `Run`.
            """Folds run in order, and two of them may test the same items."""
            return Success(lambda _: Success(next(saved)))

        actual = take_rows(evidence.truth.y, self.firsts)
        return fw.evaluate(
            trainer, self.firsts, actual, self.folds, metrics, weights=self.items.weights
        )


def replay_of(rows: Rows, folds: Labels[Label], actual: fw.Column[object]) -> Outcome[Replay]:
    """Each fold is taken to have trained on every item that it did not test."""
    ids = Labels[Label](np.arange(rows.count)) if rows.ids is None else rows.ids
    codes, count = ids.observed()[0], np.bincount(folds.keys)
    parts = np.split(np.lexsort((codes, folds.keys)), count.cumsum()[:-1])
    untrained = fw.Custom("A fold of --fold has every item, so it had none to train on.")
    return Result.do(
        Replay(
            items, firsts, [holding_out(np.isin(codes[firsts], codes[it])) for it in parts], parts
        )
        for items, firsts in for_each("id", ids, rows, {"--actual": actual})
        for _ in ensure(count.max() < len(firsts), untrained)
    )
