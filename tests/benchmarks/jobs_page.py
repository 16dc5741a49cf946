"""The size and the cost of the page, for a million rows and for a thousand classes."""

import time

import numpy as np
from returns.result import Success

import foldwise as fw

ROWS = 1_000_000


def two_classes(generator):
    y, noise = (generator.random(ROWS) < 0.2).astype(int), generator.normal(size=(2, ROWS))
    folds = fw.k_fold(ROWS, 5, seed=0).unwrap()
    metrics = {"AUC": fw.score_metric(fw.roc_auc, positive=1), "accuracy": fw.accuracy}
    logits = {"weak": y + noise[0], "strong": 2 * y + noise[1]}
    scores = {name: fw.from_logits(each, classes=[0, 1]).unwrap() for name, each in logits.items()}
    return {
        name: fw.evaluate(lambda *_: Success(Success), each, y, folds, metrics)
        for name, each in scores.items()
    }


def amounts(generator):
    """Even noise fills the picture of the residuals, which is then as large as it can be."""
    return fw.regression_report(*generator.uniform(1, 2, (2, ROWS))).unwrap()


def many_classes(generator):
    y, guess = generator.integers(1000, size=(2, ROWS))
    return fw.multiclass_report(y, np.where(generator.random(ROWS) < 0.7, y, guess)).unwrap()


CASES = {
    "two classifiers in five folds": two_classes,
    "a regression report": amounts,
    "a report of 1,000 classes": many_classes,
}


def row(name):
    scored, started = CASES[name](np.random.default_rng(0)), time.process_time()
    size = len(fw.html_report(scored).unwrap().encode())
    assert size < 2_000_000
    return f"| {name} | {size / 1000:.0f} kB | {time.process_time() - started:.1f} s |"


def main():
    print("| a million rows | size | time |", "|---|---|---|", *map(row, CASES), sep="\n")


if __name__ == "__main__":
    main()
