"""Small folds, and trainers that show what they were given."""

from returns.result import Success

import foldwise as fw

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


def raising_without(row, error):
    """A trainer, for x = range(n), that raises in the fold that holds out this row."""

    def train(x, y):
        if row not in x:
            raise error
        return fw.predict_mean(x, y)

    return train
