"""What saving, loading and a checkpoint cost, and how an evaluation's cost grows with its folds.

Run `python -m tests.benchmarks.jobs_storage` on an idle machine.
"""

import itertools
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from returns.result import Success

import foldwise as fw

TRUTHS = {
    "whole numbers": lambda codes: codes,
    "text in a list": lambda codes: np.array(["no", "yes"])[codes].tolist(),
    "text in pandas": lambda codes: pd.Series(np.array(["no", "yes"])[codes]),
}


def seconds(action, turns=3):
    def once():
        started = time.perf_counter()
        action()
        return time.perf_counter() - started

    return min(once() for _ in range(turns))


def job(rows, n_folds, *, truth="whole numbers", columns=1):
    """The arguments of `evaluate`, for a model whose probability is its first feature."""
    generator = np.random.default_rng(0)
    x = generator.random((rows, columns))
    y = TRUTHS[truth]((generator.random(rows) < x[:, 0]).astype(np.int64))
    classes = sorted(set(y))

    def trainer(x, y):
        return Success(
            lambda new: fw.probabilities(np.c_[1 - new[:, 0], new[:, 0]], classes=classes)
        )

    metrics = {"accuracy": fw.accuracy, "AUC": fw.score_metric(fw.roc_auc, positive=classes[1])}
    return trainer, x, y, fw.k_fold(rows, n_folds, seed=0).unwrap(), metrics


def round_trip(evaluation, folder):
    fw.save_evaluation(evaluation, folder / "run.foldwise").unwrap()
    return fw.load_evaluation(folder / "run.foldwise").unwrap()


def saving_row(truth, folder):
    evaluation = fw.evaluate(*job(10**6, 5, truth=truth)).unwrap()
    held = evaluation.out_of_fold().unwrap()
    arrays = (
        held.rows,
        np.array(list(held.actual)),
        held.predicted._labels.keys,
        held.predicted.matrix,
    )

    def numpy():
        np.savez(folder / "run.npz", *arrays)
        with np.load(folder / "run.npz") as file:
            return list(file.values())

    assert round_trip(evaluation, folder) == evaluation
    ours, theirs = seconds(lambda: round_trip(evaluation, folder)), seconds(numpy)
    return f"| {truth} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.1f} |"


def checkpoint_row(rows, folder):
    """The cost is measured with fits that take no time, so that their noise does not hide it."""
    arguments, keys = job(rows, 5, columns=20), map(str, itertools.count(rows))
    plain = seconds(lambda: fw.evaluate(*arguments).unwrap())
    kept = seconds(
        lambda: fw.evaluate(*arguments, checkpoint=fw.checkpoint(folder, key=next(keys))).unwrap()
    )
    return f"| {rows:,} | {kept - plain:.3f} s | {(kept - plain) / 5:.1%} |"


def growth_row(n_folds, folder):
    arguments, keys = job(200_000, n_folds), map(str, itertools.count(n_folds))
    evaluation = fw.evaluate(*arguments).unwrap()
    costs = (
        lambda: fw.evaluate(*arguments).unwrap(),
        lambda: fw.evaluate(*arguments, checkpoint=fw.checkpoint(folder, key=next(keys))).unwrap(),
        lambda: round_trip(evaluation, folder),
    )
    return f"| {n_folds:,} | {' | '.join(f'{seconds(each, 2):.3f} s' for each in costs)} |"


TABLES = {
    ("truth of 1,000,000 rows", "save and load", "np.savez and np.load", "ratio"): (
        saving_row,
        TRUTHS,
    ),
    ("rows of 20 columns", "a checkpoint adds", "to five folds of a second"): (
        checkpoint_row,
        (10**4, 10**5, 10**6),
    ),
    ("folds of 200,000 rows", "evaluate", "with a checkpoint", "save and load"): (
        growth_row,
        (5, 50, 500),
    ),
}


def main():
    for header, (row, settings) in TABLES.items():
        print(f"\n| {' | '.join(header)} |", "|---" * len(header) + "|", sep="\n")
        for setting in settings:
            with tempfile.TemporaryDirectory() as folder:
                print(row(setting, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
