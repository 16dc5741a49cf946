"""The predictions behind one metric of an evaluation or of a report, for a closer look."""

from __future__ import annotations

import numpy as np
from returns.result import Result

from foldwise.evaluation.evaluation import Evaluation
from foldwise.inference.checks import an_instance
from foldwise.inference.predictions import Predictions, held_out
from foldwise.reports.report import Report
from foldwise.results import Outcome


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
