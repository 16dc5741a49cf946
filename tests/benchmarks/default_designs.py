"""The designs on which `confidence_interval`, `compare` and their kin for means are measured."""

from functools import lru_cache, partial
from itertools import product

import numpy as np
from returns.result import Success

import foldwise as fw
from tests.benchmarks.measuring import Design
from tests.benchmarks.populations import binary, mirrored, multiclass, numbers

SIZES = (50, 200, 2000)


def of_labels(formula):
    return fw.classification_metric(formula, positive=1), "labels"


def of_scores(function):
    return fw.plain_score_metric(function, positive=1), "scores"


def own_error(actual, predicted):
    """A plain function, of which foldwise knows nothing."""
    return Success(float(np.abs(np.subtract(actual, predicted)).mean()))


METRICS = {
    "accuracy": (fw.accuracy, "labels"),
    "precision": of_labels(fw.precision),
    "F1": of_labels(fw.f1_score),
    "Matthews": of_labels(fw.matthews_correlation),
    "AUC": of_scores(fw.roc_auc),
    "average precision": of_scores(fw.average_precision),
    "log loss": of_scores(fw.log_loss),
    "Brier": of_scores(fw.brier_score),
    "calibration error": of_scores(fw.expected_calibration_error(bins=10)),
    "calibration slope": of_scores(fw.calibration_slope),
    "calibration intercept": of_scores(fw.calibration_intercept),
    "net benefit": of_scores(fw.net_benefit(threshold=0.2)),
    "top-label calibration error": (fw.top_label(fw.expected_calibration_error()), "matrix"),
    "one-vs-rest average precision": (fw.one_vs_rest(fw.average_precision), "matrix"),
    "precision at recall": of_scores(fw.precision_at_recall(0.8)),
    "partial AUC": of_scores(fw.partial_auc(max_false_positive_rate=0.2)),
    "recall at specificity": of_scores(fw.recall_at_specificity(0.9)),
    "MAE": (fw.mean_absolute_error, "numbers"),
    "MSE": (fw.mean_squared_error, "numbers"),
    "R²": (fw.r2_score, "numbers"),
    "median error": (fw.median_absolute_error, "numbers"),
    "a plain function": (own_error, "numbers"),
    "macro F1": (fw.macro_average(fw.f1_score), "labels"),
    "weighted F1": (fw.weighted_average(fw.f1_score), "labels"),
    "balanced accuracy": (fw.multiclass_balanced_accuracy, "labels"),
    "multiclass Matthews": (fw.multiclass_matthews_correlation, "labels"),
    "quadratic kappa": (fw.ordinal_kappa(classes=range(10), penalty="quadratic"), "labels"),
    "multiclass log loss": (fw.multiclass_log_loss, "matrix"),
    "one-vs-rest AUC": (fw.one_vs_rest(fw.roc_auc), "matrix"),
}
OF_LABELS = ["accuracy", "precision", "F1", "Matthews"]
OF_SCORES = ["AUC", "average precision", "log loss", "Brier"]
OF_NUMBERS = ["MAE", "MSE", "R²", "median error"]
OF_CLASSES = [
    "weighted F1",
    "balanced accuracy",
    "multiclass Matthews",
    "quadratic kappa",
]
OF_RISKS = ["calibration error", "calibration slope", "calibration intercept", "net benefit"]
OF_MATRICES = [
    "multiclass log loss",
    "one-vs-rest AUC",
    "one-vs-rest average precision",
    "top-label calibration error",
]
USUAL = {
    binary: ["accuracy", "F1", *OF_SCORES],
    numbers: ["MAE", "MSE", "R²"],
    multiclass: ["macro F1"],
}

BALANCES = {
    "balanced": {},
    "10% positives": {"share": 0.1, "auc": 0.85},
    "near-perfect": {"auc": 0.995},
}
SCORES = {"normal": {}, "t(5)": {"noise": "t(5)"}, "unequal spreads": {"spread": 2}}
CLASSES = {
    "3 classes": {},
    "3 classes, near-perfect": {"lead": 3},
    "5 uneven classes": {"classes": 5, "decay": 0.6, "lead": 2},
    "10 classes": {"classes": 10, "lead": 2.2},
}


@lru_cache(maxsize=1)
def population_of(make, settings, equal):
    population = make(**dict(settings))
    return mirrored(population) if equal else population


def design(judge, name, make, rows, metrics, *, equal=False, uneven=False, **settings):
    """`judge` yields the results for one metric, on `rows` drawn from what `make` gives."""

    def trial(generator, seed):
        population = population_of(make, tuple(settings.items()), equal)
        drawn, groups = population.draw(generator, rows, uneven)
        options = {"groups": groups}
        if population.weights is not None:
            options["weights"] = population.weights[drawn]
        for label in metrics:
            metric, kind = METRICS[label]
            columns, truths = population.columns(kind, drawn), population.truths(metric, kind)
            yield from judge(label, metric, columns, truths, seed=seed, **options)

    return Design(f"{name}, {rows} rows", trial)


def interval(label, metric, columns, truths, **options):
    yield label, fw.confidence_interval(metric, *columns[:2], **options), truths[0]


def briefly_resampled(label, metric, columns, truths, **options):
    """With 200 resamples and not 1,000, to save time."""
    attach = partial(fw.with_intervals, resamples=200, **options)
    report = fw.metric_report({label: metric}, *columns[:2]).bind(attach)
    yield label, report.bind(lambda made: made.interval(label)), truths[0]


def comparison(label, metric, columns, truths, **options):
    yield label, fw.compare(metric, *columns, **options), round(truths[0] - truths[1], 12)


def beside_named_tests(label, metric, columns, truths, **options):
    yield from comparison(label, metric, columns, truths, **options)
    gap = round(truths[0] - truths[1], 12)
    if label == "AUC":
        yield "DeLong", fw.compare(metric, *columns, method="delong"), gap


def means(label, metric, columns, truths, seed, **options):
    """Each row's own score, whose mean is the metric."""
    actual, *predictions = columns
    score = {
        "accuracy": np.equal,
        "Brier": lambda a, p: (a - p) ** 2,
        "MAE": lambda a, p: abs(a - p),
    }
    first, second = (score[label](actual, each) for each in predictions)
    yield f"mean_of, {label}", fw.mean_of(first, **options), truths[0]
    gap = round(truths[0] - truths[1], 12)
    yield f"compare_means, {label}", fw.compare_means(first, second, **options), gap


def usual(judge, name, rows, **settings):
    """One design for each kind of data."""
    return [
        design(judge, f"{make.__name__}, {name}", make, rows, metrics, **settings)
        for make, metrics in USUAL.items()
    ]


def independent_rows():
    for (balance, one), (scores, other), rows in product(BALANCES.items(), SCORES.items(), SIZES):
        metrics = OF_SCORES if other else OF_LABELS + OF_SCORES
        yield design(interval, f"{balance}, {scores}", binary, rows, metrics, **one, **other)
    for noise, rows in product(("normal", "t(5)"), SIZES):
        yield design(interval, f"{noise} errors", numbers, rows, OF_NUMBERS, noise=noise)
    for (name, settings), rows in product(CLASSES.items(), SIZES):
        yield design(interval, name, multiclass, rows, ["macro F1"], **settings)


def other_metrics():
    for balance, rows in (
        ("balanced", 50),
        ("balanced", 1000),
        ("10% positives", 200),
        ("near-perfect", 200),
    ):
        yield design(interval, balance, binary, rows, OF_RISKS, **BALANCES[balance])
    for rows in (200, 2000):
        yield design(interval, "miscalibrated", binary, rows, ["calibration error"], spread=2)
    for (name, settings), rows in zip(CLASSES.items(), (50, 200, 100, 200), strict=True):
        metrics = OF_CLASSES + (OF_MATRICES if rows < 200 else [])
        yield design(interval, name, multiclass, rows, metrics, **settings)


def resampled():
    for balance, rows, metric in (
        ("balanced", 50, "partial AUC"),
        ("10% positives", 200, "recall at specificity"),
        ("balanced", 100, "precision at recall"),
    ):
        yield design(briefly_resampled, balance, binary, rows, [metric], **BALANCES[balance])
    yield design(briefly_resampled, "t(5) errors", numbers, 50, ["a plain function"], noise="t(5)")


def weights_and_ties():
    for weights, rows in (("random", 50), ("random", 500), ("by error", 100)):
        yield from usual(interval, f"weights {weights}", rows, weights=weights)
    for balance, rows in product(BALANCES, (50, 500)):
        name, metrics = f"{balance}, five distinct scores", ["AUC", "average precision"]
        yield design(interval, name, binary, rows, metrics, levels=5, **BALANCES[balance])


def clusters(counts):
    for count, size, uneven in counts:
        name = f"{count} {'uneven ' * uneven}groups"
        yield from usual(interval, name, count * size, group_size=size, uneven=uneven)


def beyond_reach():
    for rows in SIZES:
        yield design(interval, "lognormal errors", numbers, rows, USUAL[numbers], noise="lognormal")
    for classes, rows in ((20, 500), (50, 500), (100, 500)):
        yield design(
            interval, f"{classes} classes", multiclass, rows, ["macro F1"], classes=classes, lead=3
        )


def equal_models():
    yield from usual(comparison, "equal", 50, equal=True)
    for balance, rows in (("10% positives", 50), ("10% positives", 400), ("near-perfect", 200)):
        settings, metrics = BALANCES[balance], USUAL[binary]
        yield design(comparison, balance, binary, rows, metrics, equal=True, **settings)
    yield from usual(comparison, "weights", 100, equal=True, weights="random")
    for count in (5, 30):
        yield from usual(comparison, f"{count} groups", count * 10, equal=True, group_size=10)


def equal_resampled():
    """Comparisons that have no closed form."""
    for make, metric in (
        (binary, "partial AUC"),
        (numbers, "median error"),
        (numbers, "a plain function"),
    ):
        yield design(comparison, f"equal, {metric}", make, 60, [metric], equal=True)


def unequal_models():
    for rows, worse in ((50, 1.0), (200, 0.5), (2000, 0.15)):
        yield design(beside_named_tests, "balanced", binary, rows, ["accuracy", "AUC"], worse=worse)
    yield design(comparison, "t(5) errors", numbers, 100, USUAL[numbers], noise="t(5)", worse=0.3)
    yield design(comparison, "3 classes", multiclass, 200, USUAL[multiclass], worse=0.3)


def items():
    samplings = {
        "independent": (50, {}),
        "weighted": (200, {"weights": "random"}),
        "10 groups": (100, {"group_size": 10}),
        "50 groups": (200, {"group_size": 4}),
    }
    for name, (rows, settings) in samplings.items():
        scores = ["accuracy", "Brier"]
        yield design(means, name, binary, rows, scores, equal=True, auc=0.9, **settings)
        yield design(means, f"{name} errors", numbers, rows, ["MAE"], equal=True, **settings)


STUDIES = {
    "independent_rows": list(independent_rows()),
    "other_metrics": list(other_metrics()),
    "resampled": list(resampled()),
    "weights_and_ties": list(weights_and_ties()),
    "clusters": list(clusters([(10, 10, False), (30, 10, True), (100, 4, False)])),
    "few_clusters": list(clusters([(3, 25, False)])),
    "beyond_reach": list(beyond_reach()),
    "equal_models": list(equal_models()),
    "equal_resampled": list(equal_resampled()),
    "unequal_models": list(unequal_models()),
    "items": list(items()),
}
