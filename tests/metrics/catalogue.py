"""One row for every metric, and data to feed it. The laws in tests/laws run over these rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from returns.result import Success

import foldwise as fw

CLASSES = (0, 1, 2)
POSITIVE = 1
SMAPE = "symmetric_mean_absolute_percentage_error"

UNIT, SIGNED, LOSS = (0, 1), (-1, 1), (0, math.inf)
SKILL, ANY = (-math.inf, 1), (-math.inf, math.inf)

# Kinds of data with a matrix on one side or both, and all the kinds that name no class.
TABLES = ("intervals", "outputs", "grades")
UNLABELLED = ("numbers", *TABLES)


@dataclass(frozen=True)
class Data:
    """Rows whose classes are 0, 1 and 2, which `names` turns into labels."""

    kind: str
    truth: tuple
    guess: tuple
    names: tuple = CLASSES

    def take(self, rows):
        truth, guess = (tuple(column[row] for row in rows) for column in (self.truth, self.guess))
        return replace(self, truth=truth, guess=guess)

    def columns(self):
        if self.kind in UNLABELLED:
            return list(self.truth), list(self.guess)
        actual = self._named(self.truth)
        if self.kind == "matrix":
            matrix = np.reshape(self.guess, (-1, len(CLASSES)))
            return actual, fw.probabilities(matrix, classes=self.names).unwrap()
        return actual, list(self.guess) if self.kind == "scores" else self._named(self.guess)

    def _named(self, column):
        if self.kind == "sets":
            return [{self.names[code] for code in codes} for codes in column]
        if self.kind == "queries":
            return [dict(zip(self.names, values, strict=True)) for values in column]
        return [self.names[code] for code in column]


def generate(kind, seed, rows=24):
    """Data with ties, in which every class occurs and every metric is defined."""
    random = np.random.default_rng(seed)
    labels = random.permutation(np.arange(rows) % 3)
    if kind == "labels":
        guess = np.where(random.random(rows) < 0.4, labels, random.integers(0, 3, rows))
        guess[labels.argmin()], guess[labels.argmax()] = POSITIVE, 0
        columns = labels.tolist(), guess.tolist()
    elif kind == "scores":
        columns = labels.tolist(), (random.integers(1, 12, rows) / 12).tolist()
    elif kind == "matrix":
        mass = random.integers(1, 5, (rows, 3))
        columns = labels.tolist(), (mass / mass.sum(axis=1, keepdims=True)).tolist()
    elif kind == "sets":
        marks = random.random((2, rows, 3)) < 0.45
        columns = [[np.flatnonzero(row).tolist() for row in side] for side in marks]
    elif kind in ("queries", "grades"):
        grades = random.integers(0, 2, (rows, 3)) * random.integers(1, 3, (rows, 3))
        grades[np.arange(rows), labels] += 1
        columns = grades.tolist(), (random.integers(0, 4, (rows, 3)) / 4).tolist()
    elif kind == "intervals":
        ends = np.sort(random.integers(1, 40, (rows, 2)) / 7)
        columns = (random.integers(1, 40, rows) / 7).tolist(), ends.tolist()
    elif kind == "outputs":
        columns = (random.integers(1, 40, (2, rows, 2)) / (7, 3)).tolist()
    else:
        columns = (random.integers(1, 40, (2, rows)) / 7).tolist()
    return Data(kind, *map(tuple, columns))


@dataclass(frozen=True)
class Row:
    """`make` takes the labels of classes 0, 1 and 2, and gives the metric.

    An `ordinal` row is exempt from the law that swapping two classes changes nothing. Metrics of
    numbers have no labels, and so are exempt from relabelling altogether. One that `counts_rows`
    takes only whole weights, whose scale then matters.
    """

    export: str
    kind: str
    bounds: tuple
    make: Callable
    variant: str = ""
    ordinal: bool = False
    counts_rows: bool = False

    @property
    def metric(self):
        return self.make(CLASSES)

    def allowed(self, weights):
        """The nearest weights that this metric takes."""
        return np.ceil(weights) if self.counts_rows else weights

    def __str__(self):
        return f"{self.export} {self.variant}".strip()


def _made(export, settings):
    return getattr(fw, export)(**settings) if settings else getattr(fw, export)


def _variant(settings):
    return ",".join(f"{key}={getattr(value, '__name__', value)}" for key, value in settings.items())


def ready(export, kind, bounds, **settings):
    return Row(export, kind, bounds, lambda _: _made(export, settings), _variant(settings))


def formula(export, bounds, **settings):
    def make(names):
        return fw.classification_metric(_made(export, settings), positive=names[POSITIVE])

    return Row(export, "labels", bounds, make)


def score(export, bounds, **settings):
    def make(names):
        return fw.plain_score_metric(_made(export, settings), positive=names[POSITIVE])

    return Row(export, "scores", bounds, make)


def wrapper(export, kind, bounds, function, variant=""):
    def make(names):
        return getattr(fw, export)(function, positive=names[POSITIVE])

    return Row(export, kind, bounds, make, variant)


def averages(export, kind):
    def declared(names):
        return getattr(fw, export)(fw.specificity, classes=names[::-1])

    return (
        Row(export, kind, UNIT, lambda _: getattr(fw, export)(fw.f1_score), kind),
        Row(export, kind, UNIT, declared, f"{kind} declared"),
    )


def some_classes(names):
    return fw.macro_average(fw.f1_score, classes=names, only=[names[POSITIVE]])


def ordinal(penalty):
    def make(names):
        return fw.ordinal_kappa(classes=names, penalty=penalty)

    return Row("ordinal_kappa", "labels", SIGNED, make, penalty, ordinal=True)


@fw.declare(goal=None, bounds=(0, 1))
def own_formula(matrix):
    return min(fw.precision(matrix), fw.recall(matrix))


def own_score_function(actual, scores, *, positive, weights=None):
    """The share of all score that goes to the positive rows."""
    mass = np.asarray(scores, float) * (1 if weights is None else weights)
    return Success(mass[[label == positive for label in actual]].sum() / mass.sum())


def own_row_values(actual, predicted):
    return np.abs(actual - predicted) ** 1.5


def own_totals(rows):
    return np.array([rows.total(np.abs(rows.predicted - rows.actual)), rows.total(rows.actual)])


@fw.define_metric(fw.Summariser(fw.FLOATS, own_totals), goal="minimise", bounds=LOSS)
def own_ratio(totals):
    return totals[0] / totals[1]


@fw.declare(goal="minimise", bounds=LOSS)
def own_error(actual, predicted, *, weights=None):
    return fw.mean_squared_error(actual, predicted, weights=weights)


def of_outputs(metric, bounds, **settings):
    return ready("output_average", "outputs", bounds, metric=metric, **settings)


def adjusted(export, bounds):
    return replace(ready(export, "labels", bounds), counts_rows=True)


# These also go through cross-validation and a file, in tests/laws/test_family_laws.py.
FAMILIES = (
    ready("ndcg", "queries", UNIT, k=2),
    ready("ndcg", "grades", UNIT, gain="exponential", if_none_relevant="skip"),
    ready("ndcg", "grades", LOSS, normalise=False),
    ready("mean_average_precision", "queries", UNIT, k=2),
    ready("mean_reciprocal_rank", "queries", UNIT, if_none_relevant="zero"),
    ready("precision_at", "grades", UNIT, k=2),
    ready("recall_at", "grades", UNIT, k=2),
    ready("hit_rate_at", "queries", UNIT, k=1),
    ready("label_ranking_average_precision", "grades", UNIT, ties="last"),
    ready("label_ranking_loss", "grades", UNIT, ties="mean"),
    ready("coverage_error", "grades", LOSS, ties="mean"),
    ready("weighted_absolute_percentage_error", "numbers", LOSS),
    ready("root_mean_squared_scaled_error", "numbers", LOSS, history=(1, 4, 2, 8)),
    Row(SMAPE, "numbers", (0, 2), lambda _: getattr(fw, SMAPE).if_zero_over_zero("skip"), "skip"),
    ready("interval_coverage", "intervals", UNIT),
    ready("interval_score", "intervals", LOSS, level=0.8),
    ready("pinball_loss", "intervals", LOSS, quantile=(0.1, 0.8)),
    ready("crps", "intervals", LOSS, fair=True),
    of_outputs(fw.root_mean_squared_error, LOSS),
    of_outputs(fw.median_absolute_error, LOSS, output_weights=(1, 3)),
    of_outputs(fw.r2_score, SKILL, output_weights="variance"),
    of_outputs(own_error, LOSS, output_weights={1: 1}),
    adjusted("adjusted_rand_index", (-0.5, 1)),
    adjusted("adjusted_mutual_information", SKILL),
    ready("normalised_mutual_information", "labels", UNIT),
    ready("v_measure", "labels", UNIT),
    ready("homogeneity", "labels", UNIT),
    ready("completeness", "labels", UNIT),
)

ROWS = (
    *FAMILIES,
    ready("row_metric", "numbers", LOSS, function=own_row_values, goal="minimise"),
    Row("define_metric", "numbers", LOSS, lambda _: own_ratio),
    formula("precision", UNIT),
    formula("recall", UNIT),
    formula("specificity", UNIT),
    formula("negative_predictive_value", UNIT),
    formula("false_positive_rate", UNIT),
    formula("false_negative_rate", UNIT),
    formula("error_rate", UNIT),
    formula("selection_rate", UNIT),
    formula("f1_score", UNIT),
    formula("f_beta", UNIT, beta=2),
    formula("jaccard_index", UNIT),
    formula("balanced_accuracy", UNIT),
    formula("youden_j", SIGNED),
    formula("matthews_correlation", SIGNED),
    formula("cohen_kappa", SIGNED),
    formula("positive_likelihood_ratio", LOSS),
    formula("negative_likelihood_ratio", LOSS),
    formula("expected_cost", (0, 5), false_positive=1, false_negative=5),
    wrapper("classification_metric", "labels", UNIT, own_formula),
    ready("accuracy", "labels", UNIT),
    ready("multiclass_balanced_accuracy", "labels", UNIT),
    ready("multiclass_matthews_correlation", "labels", SIGNED),
    ready("multiclass_cohen_kappa", "labels", SIGNED),
    ordinal("linear"),
    ordinal("quadratic"),
    *averages("macro_average", "labels"),
    *averages("micro_average", "labels"),
    *averages("weighted_average", "labels"),
    *averages("macro_average", "sets"),
    *averages("micro_average", "sets"),
    *averages("weighted_average", "sets"),
    *averages("per_row_average", "sets"),
    Row("macro_average", "labels", UNIT, some_classes, "only"),
    Row("macro_average", "sets", UNIT, some_classes, "sets only"),
    ready("macro_average", "labels", UNIT, formula=fw.precision, if_zero_over_zero=1),
    ready("per_row_average", "sets", UNIT, formula=fw.recall, if_zero_over_zero="skip"),
    ready("hamming_loss", "sets", UNIT),
    ready("exact_match", "sets", UNIT),
    score("roc_auc", UNIT),
    score("binned_roc_auc", UNIT, bins=5),
    score("partial_auc", UNIT, max_false_positive_rate=0.3),
    score("average_precision", UNIT),
    score("recall_at_precision", UNIT, precision=0.2),
    score("precision_at_recall", UNIT, recall=0.5),
    score("net_benefit", (-1, 1), threshold=0.5),
    score("calibration_slope", ANY),
    score("calibration_intercept", ANY),
    score("recall_at_specificity", UNIT, specificity=0.5),
    score("log_loss", LOSS),
    score("brier_score", UNIT),
    score("hinge_loss", LOSS),
    score("expected_calibration_error", UNIT, bins=4),
    wrapper("plain_score_metric", "scores", ANY, own_score_function),
    wrapper("score_metric", "matrix", UNIT, fw.roc_auc),
    wrapper("score_metric", "matrix", UNIT, own_score_function, "own"),
    wrapper("probability_metric", "matrix", LOSS, fw.log_loss.clipped(0.2)),
    ready("one_vs_rest", "matrix", UNIT, function=fw.roc_auc),
    ready("one_vs_rest", "matrix", UNIT, function=fw.average_precision, by_support=True),
    ready("one_vs_rest", "matrix", UNIT, function=fw.roc_auc, micro=True),
    ready("top_label", "matrix", UNIT, function=fw.brier_score),
    ready("one_vs_one", "matrix", UNIT, function=fw.roc_auc),
    ready("top_k_accuracy", "matrix", UNIT, k=2),
    ready("multiclass_log_loss", "matrix", LOSS),
    ready("multiclass_brier_score", "matrix", (0, 2)),
    ready("multiclass_hinge_loss", "matrix", LOSS),
    ready("d2_log_loss_score", "matrix", SKILL),
    ready("d2_brier_score", "matrix", SKILL),
    ready("mean_squared_error", "numbers", LOSS),
    ready("root_mean_squared_error", "numbers", LOSS),
    ready("mean_absolute_error", "numbers", LOSS),
    ready("median_absolute_error", "numbers", LOSS),
    ready("max_error", "numbers", LOSS),
    ready("mean_signed_error", "numbers", ANY),
    ready("r2_score", "numbers", SKILL),
    ready("explained_variance", "numbers", SKILL),
    ready("pearson_correlation", "numbers", SIGNED),
    ready("spearman_correlation", "numbers", SIGNED),
    ready("mean_absolute_percentage_error", "numbers", LOSS),
    ready(SMAPE, "numbers", (0, 2)),
    ready("mean_absolute_scaled_error", "numbers", LOSS, history=(1, 4, 2, 8)),
    ready("mean_squared_log_error", "numbers", LOSS),
    ready("root_mean_squared_log_error", "numbers", LOSS),
    ready("pinball_loss", "numbers", LOSS, quantile=0.8),
    ready("huber_loss", "numbers", LOSS, delta=1.5),
    ready("tweedie_deviance", "numbers", LOSS, power=1),
    ready("tweedie_deviance", "numbers", LOSS, power=2.5),
    ready("d2_pinball_score", "numbers", SKILL, quantile=0.25),
    ready("d2_tweedie_score", "numbers", SKILL, power=1.5),
)


def _positive(function, *first, **settings):
    def call(actual, scores, weights=None):
        return function(*first, actual, scores, positive=POSITIVE, weights=weights, **settings)

    return call


# These give a table, a curve or a report, not one number. Each has the kind of data it takes.
STRUCTURES = {
    "confusion_matrix": ("labels", _positive(fw.confusion_matrix)),
    "confusion_table": ("labels", fw.confusion_table),
    "confusion_at_threshold": ("scores", _positive(fw.confusion_at_threshold, threshold=0.5)),
    "roc_curve": ("scores", _positive(fw.roc_curve)),
    "precision_recall_curve": ("scores", _positive(fw.precision_recall_curve)),
    "det_curve": ("scores", _positive(fw.det_curve)),
    "gain_curve": ("scores", _positive(fw.gain_curve)),
    "lift_curve": ("scores", _positive(fw.lift_curve)),
    "threshold_curve": ("scores", _positive(fw.threshold_curve, fw.matthews_correlation)),
    "best_threshold": ("scores", _positive(fw.best_threshold, fw.f1_score, goal="maximise")),
    "calibration_curve": ("scores", _positive(fw.calibration_curve, bins=3, spacing="quantile")),
    "decision_curve": ("scores", _positive(fw.decision_curve)),
    "binary_report": ("labels", _positive(fw.binary_report)),
    "multiclass_report": ("matrix", fw.multiclass_report),
    "regression_report": ("numbers", fw.regression_report),
    "metric_report": (
        "numbers",
        lambda *columns, weights=None: fw.metric_report(
            {"R²": fw.r2_score}, *columns, weights=weights
        ),
    ),
}

# These give no one score of a truth and a prediction, and are tested with their families.
NOT_METRICS = {"auc", "declare", "summarise_batches", "pass_at_k", "per_output"}
