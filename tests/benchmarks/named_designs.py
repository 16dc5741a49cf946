"""The designs on which the methods that you choose by name are measured."""

import foldwise as fw
from tests.benchmarks.default_designs import design
from tests.benchmarks.measuring import Design
from tests.benchmarks.populations import binary

METHODS = {"AUC": ["delong", "logit"], "accuracy": ["wilson"], "F1": ["percentile", "bca"]}


def intervals(label, metric, columns, truths, seed, groups):
    for method in METHODS[label]:
        made = fw.confidence_interval(metric, *columns[:2], method=method, seed=seed)
        yield f"{method}, {label}", made, truths[0]


def tests(label, metric, columns, truths, seed, groups):
    method = METHODS[label][0]
    yield f"compared by {method}", fw.compare(metric, *columns, method=method, seed=seed), 0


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
        design(tests, "equal models", binary, 240, ["AUC", "F1"], equal=True),
    ],
    "shuffles": [Design("no signal, 60 rows", shuffling)],
}
