"""The evaluations in `format_1`, each with what it must open to, worked out by hand.

`python -m tests.storage.specimens` writes the files that are missing. Never write one again: it
stands for the files that users have. The trainer is `echo`, so the features are the predictions.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from returns.result import Failure, Success

import foldwise as fw
from tests.evaluation.helpers import attached, echo, halves
from tests.storage.kinds import ANYTHING, CHANCES, KINDS, MARKS

FOLDER = Path(__file__).with_name("format_1")


@dataclass(frozen=True)
class Specimen:
    """Four rows in two halves. `more` has the further columns of `predictions()`.

    If the truth and the predictions were not given as plain lists, `given` makes them as they were.
    """

    actual: list
    predicted: list
    metric: object
    scores: tuple
    more: dict = field(default_factory=dict)
    given: Callable | None = None

    def evaluation(self):
        y, x = self.given(self) if self.given else (self.actual, self.predicted)
        metrics, weights = {"score": self.metric}, self.more.get("weight")
        return fw.evaluate(echo, x, y, halves(4), metrics, weights=weights).unwrap()


def of_labels(first, second, given=None):
    actual, predicted = [first, second, second, first], [first, first, second, first]
    return Specimen(actual, predicted, fw.accuracy, (0.5, 1), given=given)


def held_in(container):
    return lambda it: (container(it.actual), container(it.predicted))


def predicting(column):
    return lambda it: (it.actual, column)


def as_tensors(specimen):
    import torch

    return torch.tensor(specimen.actual), torch.tensor(specimen.predicted, dtype=torch.bfloat16)


def by_query(_):
    relevance, scores = [0, 1, 1, 1, 1], [0.75, 0.5, 0.25, 0.25, 0.25]
    return fw.by_query(list("ppqrs"), relevance, scores, items=list("abaaa")).unwrap()


NO, YES = [0.9, 0.25, 0.5, 0.0], [0.1, 0.75, 0.5, 1.0]
SETS = [frozenset(each) for each in ("a", "ab", "", "b")]
ONLY_A = [frozenset("a")] * 4

SPECIMENS = {
    "text": of_labels("007", "7"),
    "text-in-pandas": of_labels("007", "7", held_in(pd.Series)),
    "whole-numbers": of_labels(7, 2**53 + 1, held_in(np.array)),
    "booleans": of_labels(True, False),
    "dates": of_labels(date(2024, 2, 29), date(1969, 12, 31)),
    "weighted-numbers": Specimen(
        [1.0, 2.0, 4.0, 8.0],
        [1.5, 1.0, 4.0, 6.0],
        fw.mean_absolute_error,
        ((0.5 + 3 * 1) / 4, (0 + 2) / 2),
        {"weight": [1.0, 3.0, 1.0, 1.0]},
        held_in(np.array),
    ),
    "tensors": Specimen([1, 2, 4, 8], [1.5, 1.0, 4.0, 6.0], fw.max_error, (1, 2), {}, as_tensors),
    "probabilities": Specimen(
        ["no", "yes", "yes", "yes"],
        ["no", "yes", "no", "yes"],
        fw.probability_metric(fw.brier_score, positive="yes"),
        ((0.1**2 + 0.25**2) / 2, 0.5**2 / 2),
        {"score_no": NO, "score_yes": YES},
        predicting(KINDS["probabilities"]),
    ),
    "class-scores": Specimen(
        [7, 3, 7, 3],
        [3, 3, 7, 7],
        fw.score_metric(fw.roc_auc, positive=7),
        (0.5, 0.5),
        {"score_7": [1, 1, 0, 0], "score_3": [0, 1, 0, 1]},
        predicting(KINDS["class scores"]),
    ),
    "logits": Specimen(
        ["no", "no", "no", "yes"],
        ["yes", "no", "no", "no"],
        fw.multiclass_log_loss,
        (1000 / 2, (math.log(2) + 3000) / 2),
        {"score_no": [0.0, 1.0, 0.5, 1.0], "score_yes": [1.0, 0.0, 0.5, 0.0]},
        predicting(fw.from_logits([1000, -1000, 0, -3000], classes=["no", "yes"]).unwrap()),
    ),
    "label-sets": Specimen(
        ONLY_A, SETS, fw.hamming_loss, (1 / 4, 3 / 4), {}, predicting(KINDS["label sets"])
    ),
    "label-scores": Specimen(
        ONLY_A,
        SETS,
        fw.hamming_loss,
        (1 / 4, 3 / 4),
        {"score_a": NO, "score_b": YES},
        predicting(KINDS["label scores"]),
    ),
    "several-outputs": Specimen(
        MARKS,
        CHANCES,
        fw.output_average(fw.mean_absolute_error),
        ((0.1 + 0.1 + 0.75 + 0.25) / 4, (0.5 + 0.5) / 4),
        given=held_in(np.array),
    ),
    "bounds": Specimen(
        [1, 5, 3, 4],
        [{"low": low, "high": low + 2} for low in range(4)],
        fw.interval_coverage,
        (0.5, 1),
        given=lambda it: (it.actual, pd.DataFrame(it.predicted)),
    ),
    "draws": Specimen(
        [3, 3, 2, 2],
        [[1, 2, 6], [1, 2, 6], [0, 0, 0], [2, 2, 2]],
        fw.crps(),
        (8 / 9, 1),
        given=held_in(np.array),
    ),
    "ranked-lists": Specimen(
        [{"a"}, {"a": 2, "b": 1}, {"c"}, {"a"}],
        [["b", "a"], ["a"], [], ["a", "b"]],
        fw.mean_reciprocal_rank(),
        ((1 / 2 + 1) / 2, (0 + 1) / 2),
    ),
    "queries": Specimen(
        [{"a": 0, "b": 1}, {"a": 1}, {"a": 1}, {"a": 1}],
        [{"a": 0.75, "b": 0.5}, {"a": 0.25}, {"a": 0.25}, {"a": 0.25}],
        fw.mean_reciprocal_rank(),
        ((1 / 2 + 1) / 2, 1),
        given=by_query,
    ),
    "clusters": Specimen(list("abbc"), [0, 1, 5, 5], fw.v_measure, (1, 0)),
}

DAYS = [date(2024, 1, day) for day in range(1, 6)] * 2
SERIES = ["north"] * 5 + ["south"] * 5
MASE = {"MASE": fw.mean_absolute_scaled_error()}


def forecast():
    folds = fw.rolling_origin(DAYS, horizon=2, step=1, window=2, series=SERIES).unwrap()
    return fw.evaluate(echo, [0] * 10, [1, 2, 4, 8, 16, 0, 5, 10, 15, 20], folds, MASE).unwrap()


CUSTOM = fw.Custom("Too few seasons.")
PROBLEMS = [
    fw.LengthMismatch("predicted", 1, "actual", 2),
    fw.EmptyInput("actual"),
    fw.BadColumn("actual", "is a table"),
    fw.BadValue("weights", 1, "is negative"),
    fw.BadLabel("positive", ("007", 7), "does not occur"),
    fw.BadArgument("level", "is too high"),
    fw.BadSplitCount(9, 2, 4, "groups"),
    fw.Undefined("The AUC", "there is one class"),
    fw.TooLarge("classes", 11, 10, "merge some"),
    fw.Raised("mine", "ValueError", "singular", "Traceback: in mine", None),
    fw.FoldFailed(1, 3, CUSTOM),
    fw.PartFailed("batch", 3, CUSTOM),
    CUSTOM,
]
CHOICE = fw.Choice("depth 2", 0.75, ("A note on the choice.",))
INTERVAL = fw.Interval(0.5, 0.125, 0.875, 0.9, "mine", 1000, 2, 3, ("Too few rows.",))


def evidence():
    def trainer(x, y):
        return Success(fw.with_choice(Success, CHOICE))

    metrics = {"recall": fw.classification_metric(fw.recall, positive=1)} | {
        type(each).__name__: lambda actual, predicted, each=each: Failure(each) for each in PROBLEMS
    }
    y, context = [1, 0, 0, 0], fw.RowContext(groups=list("abcc"), times=[3, 1, 4, 1])
    run = fw.evaluate(trainer, y, y, halves(4), metrics, context=context, training_scores=True)
    timed = {"fit_seconds": 1.5, "predict_seconds": 0.25, "_reused": True}
    made = replace(
        run.unwrap(), results=tuple(replace(each, **timed) for each in run.unwrap().results)
    )
    return attached(made, {"recall": Success(INTERVAL), "Custom": Failure(CUSTOM)})


def values():
    """One prediction, which is a dict of every kind of column."""
    trainer = fw.map_predictions(echo, lambda _: KINDS)
    return fw.evaluate(trainer, range(2), range(2), [fw.Fold([0], [1])], ANYTHING).unwrap()


def main():
    makers = {name: each.evaluation for name, each in SPECIMENS.items()}
    for name, make in (
        makers | {each.__name__: each for each in (forecast, evidence, values)}
    ).items():
        if not (path := FOLDER / f"{name}.foldwise").exists():
            fw.save_evaluation(make(), path).unwrap()


if __name__ == "__main__":
    main()
