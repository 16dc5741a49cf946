"""Small folds, and trainers that show what they were given."""

import json
import pickle
from contextlib import contextmanager
from dataclasses import replace

from returns.result import Success

import foldwise as fw
from foldwise.evidence.judged import evidence_in, holding

MAE = {"MAE": fw.mean_absolute_error}


def halves(n_samples):
    return fw.k_fold_sequential(n_samples, 2).unwrap()


def thirds(n_samples):
    return fw.k_fold_sequential(n_samples, 3).unwrap()


def as_lists(folds):
    return [(fold.train.tolist(), fold.test.tolist()) for fold in folds.unwrap()]


def echo(x, y):
    """A trainer whose prediction is its features."""
    return Success(Success)


class Recording:
    """A trainer that notes each call's arguments, and then trains another."""

    def __init__(self, trainer=fw.predict_mean):
        self.trainer, self.calls = trainer, []

    def __call__(self, x, y, *, context=None):
        self.calls.append((x, y, context))
        return self.trainer(x, y)


class Journal:
    """A trainer, for x = range(n), whose calls and faults are in files, so it never changes."""

    def __init__(self, folder):
        self.log, self.fault = folder / "log", folder / "fault"
        self.log.write_text("")

    def __call__(self, x, y, *, context=None):
        with self.log.open("a") as log:
            print(list(x), file=log)
        if self.fault.exists():
            return raising_without(*pickle.loads(self.fault.read_bytes()))(x, y)
        return fw.predict_mean(x, y)

    def calls(self):
        """The features of each fit since this was last asked."""
        lines = self.log.read_text().splitlines()
        self.log.write_text("")
        return list(map(json.loads, lines))

    @contextmanager
    def raising_without(self, row, error):
        self.fault.write_bytes(pickle.dumps((row, error)))
        yield self
        self.fault.unlink()
        self.calls()


def raising_without(row, error):
    """A trainer, for x = range(n), that raises in the fold that holds out this row."""

    def train(x, y):
        if row not in x:
            raise error
        return fw.predict_mean(x, y)

    return train


OWN_MAE = {"MAE": fw.row_metric(lambda actual, predicted: abs(actual - predicted), goal="minimise")}


def attached(run, intervals):
    """The evaluation, with made-up intervals."""
    evidence = evidence_in(run)
    entries = (replace(it, interval=intervals.get(it.name)) for it in evidence.entries)
    return holding(run, replace(evidence, entries=tuple(entries)))


def context_of(run):
    return evidence_in(run).truth.context
