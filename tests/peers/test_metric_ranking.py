"""The sort behind AUC changes method at 2,000 rows, and takes a second thread at 200,000.

scikit-learn is given each score's rank, so that its own rounding plays no part.
"""

import numpy as np
import pytest
from sklearn import metrics as sk

import foldwise as fw
from tests.metrics.helpers import close


def among(values, dtype=None):
    return lambda random, rows: random.choice(np.array(values, dtype), rows)


SCORES = {
    "distinct": lambda random, rows: random.normal(size=rows),
    "ties": lambda random, rows: random.normal(size=rows).round(1),
    "constant": among([0.5]),
    "signed zeros": among([-0.0, 0.0, 1, -1]),
    "neighbours": among([1, np.nextafter(1, 2), np.nextafter(1, 0), -1, np.nextafter(-1, 0)]),
    "huge": lambda random, rows: random.uniform(-1, 1, rows) * np.finfo(float).max,
    "tiny": among([0, 5e-324, -5e-324, 1e-323, 2.3e-308, -1e-310]),
    "huge and tiny": among([1e308, -1e308, 1e-300, 2e-300, 5e-324, 0]),
    "tiny beside one": among([1, 5e-324, 1e-323, 1.5e-323, 0]),
    "float32": lambda random, rows: random.normal(size=rows).astype(np.float32),
    "float16": among([-65504, 6e-8, 0, 1, 65504], np.float16),
    "long double": among(1 + np.arange(3) * np.finfo(np.longdouble).eps, np.longdouble),
    "int8": among([-128, 0, 127], np.int8),
    "bool": among([False, True]),
    "up to 2**53": among([2**53, 2**53 - 1, -(2**53)]),
    "past 2**53": among([2**53, 2**53 + 1, 2**63 - 1, -(2**63)]),
    "uint64": among([2**64 - 1, 2**64 - 2, 0], np.uint64),
    "strided": lambda random, rows: random.random(2 * rows)[::-2],
}


@pytest.mark.parametrize("rows", [1_999, 2_000, 200_001])
@pytest.mark.parametrize("name", SCORES)
def test_scores_are_ranked_exactly(name, rows):
    random = np.random.default_rng(rows)
    scores = SCORES[name](random, rows)
    distinct, ranks = np.unique(scores, return_inverse=True)
    actual = random.random(rows) < 0.1 + 0.6 * ranks / len(distinct)
    before = scores.copy()

    curve = fw.roc_curve(actual, scores, positive=True).unwrap()
    across, up, _ = sk.roc_curve(actual, ranks, drop_intermediate=False)
    assert curve.thresholds.tolist() == distinct[::-1].tolist()
    assert np.array_equal(curve.false_positive_rates, across)
    assert np.array_equal(curve.true_positive_rates, up)
    assert fw.roc_auc(actual, scores, positive=True).unwrap() == close(sk.auc(across, up))
    precision = fw.average_precision(actual, scores, positive=True).unwrap()
    assert precision == close(sk.average_precision_score(actual, ranks))
    assert np.array_equal(scores, before)


@pytest.mark.parametrize("decimals", [2, 15])
def test_batches_that_were_sorted_differently_merge(decimals):
    random = np.random.default_rng(0)
    scores = random.normal(size=9_000).round(decimals)
    actual = random.normal(size=9_000) < scores
    metric = fw.plain_score_metric(fw.roc_auc, positive=True)
    batches = zip(
        *(np.split(column, [3_000, 6_000, 6_100]) for column in (actual, scores)), strict=True
    )
    merged = fw.summarise_batches(metric, batches).bind(metric.finish).unwrap()
    assert merged == close(sk.roc_auc_score(actual, scores))
