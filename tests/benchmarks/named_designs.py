"""The designs on which the methods that you choose by name are measured."""

import foldwise as fw
from tests.benchmarks.default_designs import design
from tests.benchmarks.measuring import Design
from tests.benchmarks.populations import binary


def intervals(label, metric, columns, truths, seed, groups):
    actual, predicted, _ = columns
    if label == "AUC":
        for method in ("delong", "logit"):
            made = fw.roc_auc_interval(actual, predicted, positive=1, method=method)
            yield f"roc_auc_interval, {method}", made, truths[0]
    elif label == "accuracy":
        yield "rate_interval", fw.rate_interval(metric, actual, predicted), truths[0]
    else:
        made = fw.bootstrap(metric, actual, predicted, resamples=999, seed=seed)
        yield f"bootstrap, {label}", made, truths[0]


def tests(label, metric, columns, truths, seed, groups):
    if label == "AUC":
        yield "compare_roc_auc", fw.compare_roc_auc(*columns, positive=1), 0
    elif label == "accuracy":
        yield "compare_accuracy", fw.compare_accuracy(*columns), 0
    else:
        made = fw.paired_bootstrap(metric, *columns, resamples=999, seed=seed)
        yield f"paired_bootstrap, {label}", made, 0


def shuffling(generator, seed):
    """A model of noise, and least squares on a useless feature."""
    x, y = generator.normal(size=(60, 1)), generator.normal(size=60)
    settings = {"goal": "minimise", "permutations": 39, "seed": seed}
    yield "permutation_test", fw.permutation_test(fw.mean_squared_error, y, x[:, 0], **settings), 0
    folds = fw.k_fold_sequential(60, 2).unwrap()
    made = fw.refit_permutation_test(
        fw.linear_regression, x, y, folds, fw.mean_squared_error, **settings
    )
    yield "refit_permutation_test", made, 0


STUDIES = {
    "named": [
        design(intervals, "balanced", binary, 240, ["accuracy", "AUC", "F1"]),
        design(
            intervals,
            "10% positives, AUC 0.95",
            binary,
            200,
            ["accuracy", "AUC"],
            share=0.1,
            auc=0.95,
        ),
        design(tests, "equal models", binary, 240, ["accuracy", "AUC", "F1"], equal=True),
    ],
    "shuffles": [Design("no signal, 60 rows", shuffling)],
}
