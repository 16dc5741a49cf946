"""No public function changes its arguments, or returns a value that the caller can change later.

Each call borrows its data. What it returns is pickled, all that was lent is overwritten, and the
value is pickled again: the bytes must be the same.
"""

import inspect
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from cloudpickle import dumps
from returns.result import Result, Success
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

import foldwise as fw
from tests.columns.stand_ins import Tensor
from tests.evaluation.helpers import echo
from tests.metrics.catalogue import ROWS, STRUCTURES, generate

# Each wraps an array without copying it.
VIEWS = {
    "numpy": lambda array: array,
    "pandas": lambda array: (pd.Series if array.ndim == 1 else pd.DataFrame)(array, copy=False),
    "polars": lambda array: pl.Series(array) if array.ndim == 1 else pl.DataFrame(array),
    "arrow": lambda array: pa.array(array) if array.ndim == 1 else array,
    "tensor": Tensor,
}
CONTAINERS = (*VIEWS, "list")


class Lender:
    """Makes the caller's data in one kind of container, and remembers all that it made."""

    def __init__(self, container):
        self.container, self.lent = container, []

    def __call__(self, values):
        if not isinstance(values, list | np.ndarray):
            return values
        if len(values) and isinstance(values[0], set | dict | list):
            return self.itself([row.copy() for row in values])
        if self.container == "list":
            return self.itself(np.asarray(values).tolist())
        return VIEWS[self.container](self.itself(np.array(values, order="F")))

    def itself(self, thing):
        self.lent.append((thing, dumps(thing)))
        return thing

    def changed(self):
        return [thing for thing, before in self.lent if dumps(thing) != before]

    def overwrite_all(self):
        for thing, _ in self.lent:
            overwrite(thing)


def overwrite(thing):
    if isinstance(thing, np.ndarray):
        thing[...] = thing == 0
    elif sparse.issparse(thing):
        for part in (thing.data, thing.indices, thing.indptr):
            overwrite(part)
    elif isinstance(thing, list | set | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            overwrite(item)
        thing.clear()
    elif hasattr(thing, "get_params"):
        vars(thing).clear()


def value_of(made):
    return (
        made.alt(lambda problem: pytest.fail(str(problem))).unwrap()
        if isinstance(made, Result)
        else made
    )


def is_owned(call, container):
    lend = Lender(container)
    made = value_of(call(lend))
    assert not lend.changed()
    before = dumps(made)
    lend.overwrite_all()
    return dumps(made) == before


def handed_out(value):
    """All that can be had from a value by its items, attributes and methods of no arguments."""
    if isinstance(value, Result):
        parts = [value.value_or(None)]
    elif isinstance(value, Mapping):
        parts = list(value.values())
    else:
        parts = list(value[:3]) if isinstance(value, Sequence) and type(value) is not str else []
    if type(value).__name__ in fw.__all__ and not callable(value):
        names = {name for name in dir(value) if not name.startswith("_")}
        if isinstance(value, fw.FoldResult):
            names.remove("predicted")  # It is in the predictor's own container, perhaps a list.
        members = [getattr(value, name) for name in names]
        parts += [each() if takes_nothing(each) else each for each in members]
    return [value, *(each for part in parts if part is not value for each in handed_out(part))]


def takes_nothing(member):
    return inspect.ismethod(member) and not inspect.signature(member).parameters


def is_frozen(made):
    parts = handed_out(made)
    before = dumps(made)
    for part in parts:
        if not isinstance(part, np.ndarray) or part.flags.writeable:
            overwrite(part)
    return dumps(made) == before


RANDOM = np.random.default_rng(0)
N = 24
ORDER, LABELS, GROUPS = np.arange(N), np.arange(N) % 2, np.arange(N) // 4
GUESSES, SCORES, WEIGHTS = RANDOM.integers(0, 2, N), RANDOM.random(N), RANDOM.integers(1, 4, N) / 1
X = np.column_stack([LABELS + RANDOM.normal(size=N), SCORES])
CHANCES = np.column_stack([1 - SCORES, SCORES])
FOLDS = fw.k_fold_sequential(N, 3).unwrap()
LOGISTIC = fw.from_probabilistic_estimator(LogisticRegression())


def in_two(rows):
    return fw.k_fold_sequential(len(rows), 2)


def job(lend, trainer=fw.predict_majority):
    return trainer, lend(X), lend(LABELS), lend.itself(list(FOLDS))


def context(lend):
    return fw.RowContext(weights=lend(WEIGHTS), groups=lend(GROUPS), times=lend(ORDER))


def evaluation(lend, **options):
    metrics = lend.itself({"error": fw.mean_absolute_error})
    made = fw.evaluate(echo, lend(SCORES), lend(LABELS), FOLDS, metrics, **options)
    return made.unwrap()


def evaluations(lend):
    return lend.itself({"first": evaluation(lend), "second": evaluation(lend)})


def report(lend):
    columns = lend(LABELS), lend(GUESSES)
    return fw.binary_report(*columns, positive=1, scores=lend(SCORES), weights=lend(WEIGHTS))


def trained(lend, trainer):
    """The trainer, which keeps its settings, and a predictor, which keeps what it learned."""
    return trainer, trainer(lend(X), lend(LABELS), context=context(lend)).unwrap()


def adapted(adapter):
    return lambda lend: trained(lend, adapter(lend.itself(LogisticRegression())))


def saved_and_loaded(lend):
    with tempfile.TemporaryDirectory() as folder:
        fw.save_evaluation(evaluation(lend), Path(folder, "saved")).unwrap()
        metrics = lend.itself({"error": fw.mean_absolute_error})
        return fw.load_evaluation(Path(folder, "saved"), metrics=metrics)


def with_rows(function, *columns, before=(), **options):
    def call(lend):
        named = inspect.signature(function).parameters
        extra = {"weights": WEIGHTS, "groups": GROUPS}
        lent = {name: lend(column) for name, column in extra.items() if name in named}
        return function(*before, *map(lend, columns), **(lent | options))

    return call


PAIR, TRIPLE, RIGHT = (LABELS, GUESSES), (LABELS, GUESSES, 1 - GUESSES), (fw.accuracy,)
DRAWS = {"method": "bca", "resamples": 50, "groups": None}
COUNTED = {"weights": None, "groups": None}
CALLS = {
    "class_scores": lambda lend: fw.class_scores(
        lend(CHANCES), classes=lend([0, 1]), predicted=lend(GUESSES)
    ),
    "probabilities": lambda lend: fw.probabilities(
        lend(CHANCES), classes=lend([0, 1]), predicted=lend(GUESSES)
    ),
    "from_logits": lambda lend: fw.from_logits(lend(X), classes=lend([0, 1])),
    "label_sets": lambda lend: fw.label_sets(lend(np.eye(2)), classes=lend([0, 1])),
    "label_sets, sparse": lambda lend: fw.label_sets(
        lend.itself(sparse.csr_array((np.ones(2), ORDER[:2].copy(), ORDER[:3].copy()))),
        classes=lend([0, 1]),
    ),
    "by_query": lambda lend: fw.by_query(
        lend(GROUPS), lend(LABELS), lend(SCORES), items=lend(ORDER)
    ),
    "pass_at_k": lambda lend: fw.pass_at_k(lend(GROUPS + 2), lend(LABELS), k=1),
    "Fold": lambda lend: fw.Fold(lend([0, 1]), lend([2, 3])),
    "k_fold": lambda _: fw.k_fold(N, 2, seed=0),
    "k_fold_sequential": lambda _: fw.k_fold_sequential(N, 2),
    "leave_one_out": lambda _: fw.leave_one_out(3),
    "holdout": lambda _: fw.holdout(N, test_share=0.5, seed=0),
    "time_series_split": lambda _: fw.time_series_split(N, 2),
    "java_order": lambda _: fw.java_order(N, seed=0),
    "k_fold_in_order": lambda lend: fw.k_fold_in_order(lend(ORDER), 2),
    "folds_from_ids": lambda lend: fw.folds_from_ids(lend(GROUPS)),
    "folds_from_ids, narrow": lambda lend: fw.folds_from_ids(lend(GROUPS.astype(np.uint8))),
    "leave_one_group_out": lambda lend: fw.leave_one_group_out(lend(GROUPS)),
    "group_k_fold": lambda lend: fw.group_k_fold(lend(GROUPS), 2),
    "group_holdout": lambda lend: fw.group_holdout(lend(GROUPS), test_share=0.5, seed=0),
    "stratified_k_fold": lambda lend: fw.stratified_k_fold(lend(LABELS), 2, seed=0),
    "stratified_holdout": lambda lend: fw.stratified_holdout(lend(LABELS), test_share=0.5, seed=0),
    "stratified_group_k_fold": lambda lend: fw.stratified_group_k_fold(
        lend(LABELS), lend(GROUPS), 2, seed=0
    ),
    "timestamp_split": lambda lend: fw.timestamp_split(lend(ORDER / 1), 2),
    "purged_k_fold": lambda lend: fw.purged_k_fold(lend(ORDER), lend(ORDER + 1), 3),
    "rolling_origin": lambda lend: fw.rolling_origin(
        lend(ORDER // 2), horizon=2, step=2, series=lend(LABELS)
    ),
    "repeated": lambda lend: fw.repeated(
        lambda _: Success(lend.itself(list(FOLDS))), seeds=lend.itself([0, 1])
    ),
    "from_splitter": lambda lend: fw.from_splitter(
        lend.itself(GroupKFold(2)), lend(X), lend(LABELS), groups=lend(GROUPS)
    ),
    "macro_average": lambda lend: fw.macro_average(fw.recall, classes=lend([0, 1]), only=lend([1])),
    "micro_average": lambda lend: fw.micro_average(fw.recall, classes=lend([0, 1]), only=lend([1])),
    "weighted_average": lambda lend: fw.weighted_average(fw.recall, classes=lend([0, 1])),
    "per_row_average": lambda lend: fw.per_row_average(fw.recall, classes=lend([0, 1])),
    "ordinal_kappa": lambda lend: fw.ordinal_kappa(classes=lend([0, 1]), penalty="linear"),
    "mean_absolute_scaled_error": lambda lend: fw.mean_absolute_scaled_error(lend(SCORES)),
    "root_mean_squared_scaled_error": lambda lend: fw.root_mean_squared_scaled_error(lend(SCORES)),
    "pinball_loss": lambda lend: fw.pinball_loss(quantile=lend([0.25, 0.75])),
    "output_average": lambda lend: fw.output_average(fw.max_error, output_weights=lend([1.0, 2.0])),
    "per_output": lambda lend: fw.per_output(fw.max_error, lend(X), lend(CHANCES)),
    "confusion_table": lambda lend: fw.confusion_table(*map(lend, PAIR), classes=lend([0, 1])),
    "decision_curve": lambda lend: fw.decision_curve(
        lend(LABELS), lend(SCORES), positive=1, thresholds=lend([0.25, 0.5])
    ),
    "binary_report": report,
    "metric_report": lambda lend: fw.metric_report(
        lend.itself({"own": lambda actual, predicted: Success(0.0)}), *map(lend, PAIR)
    ),
    "summarise_batches": lambda lend: fw.summarise_batches(
        fw.median_absolute_error, [(lend(SCORES), lend(WEIGHTS))]
    ),
    "predict_constant": lambda lend: fw.predict_constant(lend.itself({"a"})),
    "predict_majority": lambda lend: trained(lend, fw.predict_majority),
    "predict_mean": lambda lend: trained(lend, fw.predict_mean),
    "linear_regression": lambda lend: trained(lend, fw.linear_regression),
    "decision_tree": lambda lend: trained(lend, fw.decision_tree(max_depth=2)),
    "fill_gaps": lambda lend: trained(lend, fw.fill_gaps(fw.linear_regression)),
    "preprocess": lambda lend: trained(
        lend, fw.preprocess(lambda x, y: Success(Success), fw.predict_mean)
    ),
    "map_inputs": lambda lend: trained(lend, fw.map_inputs(fw.predict_mean, np.asarray)),
    "map_predictions": lambda lend: trained(lend, fw.map_predictions(fw.predict_mean, list)),
    "cut_at": lambda lend: trained(lend, fw.cut_at(LOGISTIC, positive=1, threshold=0.5)),
    "tune_threshold": lambda lend: trained(
        lend, fw.tune_threshold(LOGISTIC, fw.f1_score, positive=1, split=in_two)
    ),
    "best_of": lambda lend: trained(
        lend, fw.best_of(lend.itself({"only": fw.predict_majority}), fw.accuracy, split=in_two)
    ),
    "from_estimator": adapted(fw.from_estimator),
    "from_estimator, with parameters": lambda lend: fw.from_estimator(
        LogisticRegression(), fit_params=lend.itself({"verbose": False})
    ),
    "from_probabilistic_estimator": adapted(fw.from_probabilistic_estimator),
    "from_decision_estimator": adapted(fw.from_decision_estimator),
    "evaluate": lambda lend: evaluation(
        lend, weights=lend(WEIGHTS), training_scores=True, keep_predictors=True
    ),
    "evaluate, in context": lambda lend: fw.evaluate(
        *job(lend), {"right": fw.accuracy}, context=context(lend), keep_predictors=True
    ),
    "evaluate, of sets": lambda lend: fw.evaluate(
        echo, lend([{0}, {1}] * 12), lend([{0, 1}] * N), FOLDS, {"same": fw.exact_match}
    ),
    "evaluate, of a buffer": lambda lend: fw.evaluate(
        lambda x, y: Success(lambda x: Success(lend(SCORES[: len(x)]))),
        *job(lend)[1:],
        {"error": fw.max_error},
    ),
    "cross_validate": lambda lend: fw.cross_validate(*job(lend), fw.accuracy),
    "iter_cross_validate": lambda lend: tuple(
        value_of(fw.iter_cross_validate(*job(lend), fw.accuracy))
    ),
    "learning_curve": lambda lend: fw.learning_curve(
        *job(lend), {"right": fw.accuracy}, weights=lend(WEIGHTS), seed=0, shares=lend([0.5, 1.0])
    ),
    "save_evaluation": saved_and_loaded,
    "load_evaluation": saved_and_loaded,
    "confidence_interval": with_rows(fw.confidence_interval, *PAIR, before=RIGHT),
    "compare": with_rows(fw.compare, *TRIPLE, before=RIGHT),
    "confidence_interval, by BCa": with_rows(fw.confidence_interval, *PAIR, before=RIGHT, **DRAWS),
    "compare, by BCa": with_rows(fw.compare, *TRIPLE, before=RIGHT, **DRAWS),
    "permutation_test": with_rows(
        fw.permutation_test, *PAIR, before=RIGHT, permutations=20, seed=0, weights=None
    ),
    "refit_permutation_test": lambda lend: fw.refit_permutation_test(
        echo, *map(lend, PAIR), FOLDS, fw.accuracy, permutations=20, seed=0
    ),
    "confidence_interval, by Wilson": with_rows(
        fw.confidence_interval, *PAIR, before=RIGHT, method="wilson", **COUNTED
    ),
    "compare, by DeLong": with_rows(
        fw.compare, LABELS, *X.T, before=(fw.roc_auc,), positive=1, method="delong", **COUNTED
    ),
    "mean_of": with_rows(fw.mean_of, SCORES),
    "compare_means": with_rows(fw.compare_means, *X.T),
    "item_report": lambda lend: fw.item_report(
        {"mark": lend(SCORES)}, goal="maximise", ids=lend(GROUPS), weights=lend(WEIGHTS)
    ),
    "mean_interval": lambda lend: fw.mean_interval(evaluation(lend), "error", groups=lend(GROUPS)),
    "compare_evaluations": lambda lend: fw.compare_evaluations(
        evaluation(lend), evaluation(lend), "error", groups=lend(GROUPS)
    ),
    "leaderboard": lambda lend: fw.leaderboard(evaluations(lend), "error", groups=lend(GROUPS)),
    "with_intervals": lambda lend: fw.with_intervals(evaluation(lend)),
    "with_intervals, of a report": lambda lend: fw.with_intervals(
        fw.metric_report({"right": fw.accuracy}, *map(lend, PAIR)).unwrap(), groups=lend(GROUPS)
    ),
    "subgroup_report": lambda lend: fw.subgroup_report(
        evaluation(lend), "error", lend(LABELS), groups=lend(GROUPS)
    ),
    "compare_subgroups": lambda lend: fw.compare_subgroups(
        report(lend).unwrap(), "accuracy", lend(LABELS), reference=1, groups=lend(GROUPS)
    ),
    "worst_rows": lambda lend: fw.worst_rows(evaluation(lend), "error"),
    "html_report": lambda lend: fw.html_report(lend.itself({"only": report(lend).unwrap()})),
    "audit": lambda lend: fw.audit(*job(lend)[1:], groups=lend(LABELS), times=lend(ORDER)),
}

# These hold what is put in them, as a tuple does. Those that foldwise makes are met in CALLS.
RECORDS = """
    Audit BinnedCounts CalibrationCurve Checkpoint Choice ClassScores Comparison ConfusionMatrix
    ConfusionTable DecisionCurve DetCurve Evaluation Finding FitRows FoldResult GainCurve
    HeldOut Interval Leaderboard LearningCurve LiftCurve OperatingPoint PrecisionRecallCurve
    Probabilities Report RocCurve RocPoint RowContext Sample ScoreCounts Standing Subgroup
    SubgroupComparison SubgroupDifference
    SubgroupReport Summariser Summary SummaryTable ThresholdCurve TrainingRows WorstRows
"""
TYPES = """
    Column ContextTrainer FindingKind Formula Metric Metrics Number Outcome Predictor Problem
    ScoreFunction SummaryMetric Trainer Verdict WeightedMetric
"""
# These give a number, or pass on settings, functions and values as they are. They keep no data.
NO_DATA = """
    FLOATS LABELS auc cases checkpoint choices_of declare estimator_of proportion_interval
    or_raise rows_for_difference rows_for_width to_scorer traverse with_choice
"""


def test_every_public_name_is_under_the_law_or_exempt():
    """A new function needs a line in CALLS or in the catalogue of metrics."""
    covered = {name.partition(",")[0] for name in CALLS} | {row.export for row in ROWS}
    covered |= STRUCTURES.keys() | {case.__name__ for case in get_args(fw.Problem)}
    assert set(fw.__all__) - covered == set((RECORDS + TYPES + NO_DATA).split())


@pytest.mark.parametrize("name", CALLS)
def test_what_is_returned_shares_nothing_with_what_was_passed(name):
    assert [each for each in CONTAINERS if not is_owned(CALLS[name], each)] == []


@pytest.mark.parametrize("name", CALLS)
def test_what_is_returned_cannot_be_changed_in_place(name):
    assert is_frozen(value_of(CALLS[name](Lender("numpy"))))


def scoring(kind, function, weighted):
    def call(lend):
        actual, predicted = generate(kind, seed=0).columns()
        weights = lend(np.arange(len(actual)) % 3 + 1.0) if weighted else None
        return function(lend(actual), lend(predicted), weights=weights)

    return call


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_a_summary_owns_its_rows(row):
    for weighted in (False, True):
        summarise = getattr(row.metric, "summarise", row.metric)
        assert is_owned(scoring(row.kind, summarise, weighted), "numpy")


@pytest.mark.parametrize("name", STRUCTURES)
def test_tables_curves_and_reports_own_their_rows(name):
    for weighted in (False, True):
        call = scoring(*STRUCTURES[name], weighted)
        assert is_owned(call, "numpy")
        assert is_frozen(call(Lender("numpy")))


@pytest.mark.parametrize("container", CONTAINERS)
def test_the_law_sees_a_value_that_only_borrows(container):
    assert not is_owned(context, container)


def test_the_law_sees_a_value_that_can_be_changed_in_place():
    assert not is_frozen(context(Lender("numpy")))
