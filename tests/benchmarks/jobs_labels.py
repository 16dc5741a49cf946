"""Races for sets of labels and for very many classes, in the form of workloads.py."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn import metrics

import foldwise as fw
from tests.benchmarks.workloads import Race

MACRO_F1 = fw.macro_average(fw.f1_score)
CLASSES, A_ROW = 1_000, 3


def indicators(codes):
    starts = np.arange(0, codes.size + 1, A_ROW)
    marks = np.ones(codes.size, np.int8)
    return sparse.csr_matrix((marks, codes.ravel(), starts), shape=(len(codes), CLASSES))


def multilabel(ours, theirs, rows):
    """Each third of the classes gives a row one label. Our time includes `label_sets`."""
    generator, third = np.random.default_rng(0), CLASSES // A_ROW
    actual, other = generator.integers(third, size=(2, rows, A_ROW)) + np.arange(A_ROW) * third
    predicted = np.where(generator.random(actual.shape) < 0.7, actual, other)
    matrices = indicators(actual), indicators(predicted)

    def score():
        return ours(*(fw.label_sets(each, classes=range(CLASSES)).unwrap() for each in matrices))

    return Race(lambda: score().unwrap(), {"scikit-learn": partial(theirs, *matrices)})


def many_classes(classes):
    """Ten rows a class, so that a tenth of the size is a tenth of the classes."""
    generator = np.random.default_rng(0)
    actual, other = generator.integers(classes, size=(2, 10 * classes))
    predicted = np.where(generator.random(len(actual)) < 0.7, actual, other)
    peer = partial(metrics.f1_score, actual, predicted, average="macro")
    return Race(lambda: MACRO_F1(actual, predicted).unwrap(), {"scikit-learn": peer})


SKLEARN_F1 = partial(metrics.f1_score, average="macro", zero_division=0)

JOBS = {
    "multilabel macro F1": (partial(multilabel, MACRO_F1, SKLEARN_F1), [10**6]),
    "Hamming loss": (partial(multilabel, fw.hamming_loss, metrics.hamming_loss), [10**6]),
    "macro F1, by classes": (many_classes, [10**5]),
}
