"""Agreement with scikit-learn, to 1e-12, wherever both are defined."""

from functools import partial

import numpy as np
import pytest
from sklearn import metrics as sk
from sklearn.calibration import calibration_curve

import foldwise as fw
from tests.metrics.helpers import close

CLASSES = [0, 1, 2, 3]
# The longer one spans three blocks.
SIZES = [(200, False), (200, True), (70_000, False), (70_000, True)]


def generated(rows, weighted):
    random = np.random.default_rng(rows + weighted)
    return random, random.uniform(0.1, 3, rows) if weighted else None


def binary(formula):
    return fw.classification_metric(formula, positive=1)


def likelihood_ratio(which):
    return lambda *columns, **weights: sk.class_likelihood_ratios(*columns, **weights)[which]


def brier(actual, matrix, sample_weight):
    """scikit-learn before 1.7 has only the binary score, of which this is the sum."""
    each = (
        sk.brier_score_loss(actual == k, matrix[:, k], sample_weight=sample_weight) for k in CLASSES
    )
    return sum(each)


def d2_brier(actual, matrix, sample_weight):
    shares = np.average(np.eye(4)[actual], axis=0, weights=sample_weight)
    baseline = brier(actual, np.tile(shares, (len(actual), 1)), sample_weight)
    return 1 - brier(actual, matrix, sample_weight) / baseline


RATES = [
    (fw.precision, partial(sk.precision_score, zero_division=0)),
    (fw.recall, partial(sk.recall_score, zero_division=0)),
    (fw.f1_score, partial(sk.f1_score, zero_division=0)),
    (fw.f_beta(0.5), partial(sk.fbeta_score, beta=0.5, zero_division=0)),
    (fw.jaccard_index, partial(sk.jaccard_score, zero_division=0)),
]
AVERAGES = {"macro": fw.macro_average, "micro": fw.micro_average, "weighted": fw.weighted_average}
AVERAGED = [
    (average(formula), partial(theirs, average=name))
    for name, average in AVERAGES.items()
    for formula, theirs in RATES
]
BINARY = [
    *((binary(formula), theirs) for formula, theirs in RATES),
    (binary(fw.specificity), partial(sk.recall_score, pos_label=0)),
    (binary(fw.negative_predictive_value), partial(sk.precision_score, pos_label=0)),
    (
        binary(fw.selection_rate),
        lambda _, flags, sample_weight: np.average(flags, weights=sample_weight),
    ),
    (binary(fw.error_rate), sk.zero_one_loss),
    (binary(fw.balanced_accuracy), sk.balanced_accuracy_score),
    (binary(fw.youden_j), partial(sk.balanced_accuracy_score, adjusted=True)),
    (binary(fw.matthews_correlation), sk.matthews_corrcoef),
    (binary(fw.cohen_kappa), sk.cohen_kappa_score),
    (binary(fw.positive_likelihood_ratio), likelihood_ratio(0)),
    (binary(fw.negative_likelihood_ratio), likelihood_ratio(1)),
]
MULTICLASS = [
    *AVERAGED,
    (fw.accuracy, sk.accuracy_score),
    (fw.multiclass_balanced_accuracy, sk.balanced_accuracy_score),
    (fw.multiclass_matthews_correlation, sk.matthews_corrcoef),
    (fw.multiclass_cohen_kappa, sk.cohen_kappa_score),
    *(
        (
            fw.ordinal_kappa(classes=CLASSES, penalty=penalty),
            partial(sk.cohen_kappa_score, weights=penalty),
        )
        for penalty in ("linear", "quadratic")
    ),
]
MULTILABEL = [
    *AVERAGED,
    *(
        (fw.per_row_average(formula), partial(theirs, average="samples"))
        for formula, theirs in RATES
    ),
    (fw.hamming_loss, sk.hamming_loss),
    (fw.exact_match, sk.accuracy_score),
]
SCORES = [
    (fw.roc_auc, sk.roc_auc_score),
    (fw.average_precision, sk.average_precision_score),
    *(
        (fw.partial_auc(max_false_positive_rate=rate), partial(sk.roc_auc_score, max_fpr=rate))
        for rate in (0.003, 0.25, 1)
    ),
    (fw.log_loss, sk.log_loss),
    (fw.brier_score, sk.brier_score_loss),
    (fw.hinge_loss, sk.hinge_loss),
]
MATRICES = [
    (fw.one_vs_rest(fw.roc_auc), partial(sk.roc_auc_score, multi_class="ovr")),
    (
        fw.one_vs_rest(fw.roc_auc, by_support=True),
        partial(sk.roc_auc_score, multi_class="ovr", average="weighted"),
    ),
    (fw.one_vs_rest(fw.average_precision), sk.average_precision_score),
    (fw.top_k_accuracy(2), partial(sk.top_k_accuracy_score, k=2)),
    (fw.multiclass_log_loss, sk.log_loss),
    (fw.multiclass_hinge_loss, sk.hinge_loss),
    (fw.multiclass_brier_score, brier),
    (fw.d2_log_loss_score, sk.d2_log_loss_score),
    (fw.d2_brier_score, d2_brier),
]
POWERS = (-1, 0, 1, 1.5, 2, 3)
NUMBERS = [
    (fw.mean_squared_error, sk.mean_squared_error),
    (fw.root_mean_squared_error, sk.root_mean_squared_error),
    (fw.mean_absolute_error, sk.mean_absolute_error),
    (fw.median_absolute_error, sk.median_absolute_error),
    (fw.max_error, lambda *columns, sample_weight: sk.max_error(*columns)),
    (fw.r2_score, sk.r2_score),
    (fw.explained_variance, sk.explained_variance_score),
    (fw.mean_absolute_percentage_error, sk.mean_absolute_percentage_error),
    (fw.mean_squared_log_error, sk.mean_squared_log_error),
    (fw.root_mean_squared_log_error, sk.root_mean_squared_log_error),
    (fw.pinball_loss(quantile=0.8), partial(sk.mean_pinball_loss, alpha=0.8)),
    (fw.d2_pinball_score(quantile=0.5), sk.d2_absolute_error_score),
    (fw.d2_pinball_score(quantile=0.25), partial(sk.d2_pinball_score, alpha=0.25)),
    *((fw.tweedie_deviance(power=p), partial(sk.mean_tweedie_deviance, power=p)) for p in POWERS),
    *((fw.d2_tweedie_score(power=p), partial(sk.d2_tweedie_score, power=p)) for p in POWERS),
]


def agree(pairs, our_columns, their_columns, weights, **keywords):
    for ours, theirs in pairs:
        expected = theirs(*their_columns, sample_weight=weights)
        assert ours(*our_columns, weights=weights, **keywords).unwrap() == close(expected), theirs


@pytest.mark.parametrize(("rows", "weighted"), SIZES)
@pytest.mark.parametrize(
    ("classes", "pairs"), [(2, BINARY), (4, MULTICLASS)], ids=["binary", "multiclass"]
)
def test_labels(classes, pairs, rows, weighted):
    random, weights = generated(rows, weighted)
    actual = np.minimum(*random.integers(0, classes, (2, rows)))
    predicted = np.where(random.random(rows) < 0.5, actual, random.integers(0, classes, rows))
    agree(pairs, (actual, predicted), (actual, predicted), weights)
    table = fw.confusion_table(actual, predicted, weights=weights).unwrap().to_array().unwrap()
    assert table == close(sk.confusion_matrix(actual, predicted, sample_weight=weights))


def test_averages_over_classes_that_only_one_column_has():
    columns = [0, 0, 1, 1, 2, 5], [0, 3, 1, 4, 1, 5]
    agree(AVERAGED, columns, columns, [1, 2, 3, 4, 5, 6])


@pytest.mark.parametrize(("rows", "weighted"), SIZES[:2])
def test_sets_of_labels(rows, weighted):
    random, weights = generated(rows, weighted)
    marks = random.random((2, rows, 4)) < [0.6, 0.3, 0.1, 0]
    sets = [fw.label_sets(side, classes=list("dbca")).unwrap() for side in marks]
    agree(MULTILABEL, sets, marks, weights)


@pytest.mark.parametrize(("rows", "weighted"), SIZES)
@pytest.mark.parametrize("decimals", [2, 15])
def test_scores(decimals, rows, weighted):
    random, weights = generated(rows, weighted)
    scores = random.uniform(0.01, 0.99, rows).round(decimals)
    columns = (random.random(rows) < scores**2).astype(int), scores
    agree(SCORES, columns, columns, weights, positive=1)


@pytest.mark.parametrize(("rows", "weighted"), SIZES[:2])
def test_scores_for_every_class(rows, weighted):
    random, weights = generated(rows, weighted)
    matrix = random.dirichlet([1, 2, 3, 4], rows)
    actual = (matrix * random.random((rows, 4))).argmax(axis=1)
    predicted = fw.probabilities(matrix[:, ::-1], classes=CLASSES[::-1]).unwrap()
    agree(MATRICES, (actual, predicted), (actual, matrix), weights)
    # scikit-learn takes no weights here.
    hand_and_till = (fw.one_vs_one(fw.roc_auc), partial(sk.roc_auc_score, multi_class="ovo"))
    agree([hand_and_till], (actual, predicted), (actual, matrix), None)


@pytest.mark.parametrize(("rows", "weighted"), SIZES)
def test_numbers(rows, weighted):
    random, weights = generated(rows, weighted)
    actual = np.sort(random.gamma(3, 2, rows))  # Sorted, so that the blocks' means differ.
    columns = actual, actual * random.lognormal(0.1, 0.3, rows)
    agree(NUMBERS, columns, columns, weights)


@pytest.mark.parametrize("weighted", [False, True])
def test_curves(weighted):
    random, weights = generated(500, weighted)
    scores = random.random(500).round(2)
    columns = (random.random(500) < scores).astype(int), scores
    ours, theirs = {"positive": 1, "weights": weights}, {"sample_weight": weights}

    roc = fw.roc_curve(*columns, **ours).unwrap()
    across, up, thresholds = sk.roc_curve(*columns, drop_intermediate=False, **theirs)
    assert (roc.false_positive_rates, roc.true_positive_rates) == (close(across), close(up))
    assert roc.thresholds.tolist() == thresholds[1:].tolist()

    curve = fw.precision_recall_curve(*columns, **ours).unwrap()
    precisions, recalls, thresholds = sk.precision_recall_curve(*columns, **theirs)
    assert (curve.precisions, curve.recalls) == (close(precisions[::-1]), close(recalls[::-1]))
    assert curve.thresholds.tolist() == thresholds[::-1].tolist()

    # scikit-learn trims the two ends of this one.
    det = {point.threshold: point for point in fw.det_curve(*columns, **ours).unwrap()}
    for alarms, misses, threshold in zip(*sk.det_curve(*columns, **theirs), strict=True):
        point = det[threshold if np.isfinite(threshold) else None]
        assert (point.false_positive_rate, point.false_negative_rate) == close((alarms, misses))


@pytest.mark.parametrize("spacing", ["uniform", "quantile"])
def test_calibration(spacing):
    random, _ = generated(500, False)
    scores = random.beta(2, 3, 500)
    actual = random.random(500) < scores
    curve = fw.calibration_curve(actual, scores, positive=True, spacing=spacing).unwrap()
    frequencies, probabilities = calibration_curve(actual, scores, n_bins=10, strategy=spacing)
    assert (curve.frequencies, curve.probabilities) == (close(frequencies), close(probabilities))
