"""The matrix at a threshold, and the best threshold for any formula."""

import math

import numpy as np
import pytest

import foldwise as fw
from tests.metrics.helpers import close

ACTUAL, SCORES = [1, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0], list(range(12, 0, -1))


def shifted_in_place(matrix):
    count = matrix.true_positive
    count += 1
    return matrix.true_positive / count - matrix.false_positive / 10


FORMULAS = [
    fw.f1_score,
    fw.matthews_correlation,
    fw.cohen_kappa,
    lambda m: min(fw.precision(m), fw.recall(m)),
    lambda m: math.sqrt(fw.recall(m) * fw.specificity(m)),
    lambda m: fw.recall(m) if fw.precision(m) > 0.7 else 0.0,
    lambda m: np.mean([fw.precision(m), fw.recall(m)]),
    lambda m: np.where(m.false_positive < 2, fw.recall(m), 0).sum(),
    # On bare arrays these two give wrong values, but right ones at both ends and in the middle.
    lambda m: fw.recall(m) * np.all([m.false_positive <= 1, m.false_negative <= 2]),
    lambda m: (m.true_positive == 2) + (m.false_positive == 0) + 0.0,
    shifted_in_place,
]


@pytest.mark.parametrize("formula", FORMULAS)
def test_any_formula_is_judged_at_every_threshold(formula):
    thresholds = [None, *SCORES]
    matrices = [
        fw.ConfusionMatrix(
            sum(ACTUAL[:n]), n - sum(ACTUAL[:n]), sum(ACTUAL[n:]), ACTUAL[n:].count(0)
        )
        for n in range(13)
    ]
    values = [float(formula(matrix)) for matrix in matrices]
    curve = fw.threshold_curve(formula, ACTUAL, SCORES, positive=1).unwrap()
    assert curve.values.tolist() == close(values)
    for goal, pick in (("maximise", max), ("minimise", min)):
        best = fw.best_threshold(formula, ACTUAL, SCORES, positive=1, goal=goal).unwrap()
        first = values.index(pick(values))
        assert (best.threshold, best.matrix) == (thresholds[first], matrices[first])
        at_best = fw.confusion_at_threshold(ACTUAL, SCORES, positive=1, threshold=best.threshold)
        assert at_best.unwrap() == best.matrix


@pytest.mark.parametrize(
    "formula",
    [
        fw.f1_score,
        fw.matthews_correlation,
        fw.cohen_kappa,
        fw.f_beta(2),
        lambda m: np.sqrt(fw.recall(m)),
    ],
)
def test_plain_arithmetic_is_not_called_for_each_threshold(formula):
    calls = []

    def counted(matrix):
        calls.append(matrix)
        return formula(matrix)

    fw.threshold_curve(counted, np.arange(500) % 2, np.arange(500), positive=1).unwrap()
    assert len(calls) < 10


@pytest.mark.parametrize(
    ("scores", "threshold"),
    [
        (np.array([2**53 + 1, 2**53]), np.int64(2**53 + 1)),
        (np.array([2**53 + 1, 2**53]), 2**53 + 1),
        (np.array([2.0**53 + 2, 2.0**53]), 2**53 + 1),
        (np.uint8([3, 2]), 2.5),
        ([0.5, 0.4], 0.5),
    ],
)
def test_neither_score_nor_threshold_is_rounded(scores, threshold):
    matrix = fw.confusion_at_threshold([1, 0], scores, positive=1, threshold=threshold).unwrap()
    assert matrix == fw.ConfusionMatrix(1, 0, 0, 1)
