"""The predictions behind one metric of an evaluation or of a report, for a closer look."""

from __future__ import annotations

import numpy as np
from returns.result import Result

from foldwise.columns.alignment import same_order
from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import an_instance
from foldwise.inference.folds.held_out import Predictions, held_out, numbered_groups
from foldwise.inference.folds.scores import groups_of
from foldwise.reports.report import Report
from foldwise.results import Outcome
from foldwise.support.arrays import Indices


def predictions_behind(
    source: Evaluation[object, object] | Report, name: str
) -> Outcome[Predictions]:
    """Every held-out prediction of an evaluation, or the one test set of a report."""
    if isinstance(source, Evaluation):
        return held_out(source, name)
    return Result.do(
        Predictions(
            it.metric, np.arange(source.rows), it.actual, it.predicted, it.actual, it.weights
        )
        for _ in an_instance("evaluation", source, Evaluation, Report)
        for it in source._line(name, None).map(lambda line: line.evidence)
    )


def groups_behind(
    source: Evaluation[object, object] | Report, given: object
) -> Outcome[Indices | None]:
    """A number for each row's group: as given, or as an evaluation kept them."""
    if isinstance(source, Evaluation):
        return groups_of(source, given)
    return numbered_groups(given, source._lines[0].evidence.actual).bind(
        lambda numbered: same_order(y=source._given, groups=given).map(lambda _: numbered)
    )
