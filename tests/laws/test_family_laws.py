"""Rankings, forecasts, outputs and clusterings go through folds and files as labels do."""

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import echo
from tests.metrics.catalogue import FAMILIES, generate
from tests.metrics.helpers import close

FOLDS, WEIGHTS = fw.k_fold(60, 3, seed=0).unwrap(), np.arange(60) % 3 + 1


@pytest.mark.parametrize("row", FAMILIES, ids=str)
def test_a_metric_is_cross_validated_saved_loaded_and_compared(row, tmp_path):
    data, metrics, path = generate(row.kind, 0, 60), {"it": row.metric}, tmp_path / "run.foldwise"
    actual, predicted = data.columns()
    run = fw.evaluate(echo, predicted, actual, FOLDS, metrics, weights=WEIGHTS).unwrap()
    by_hand = [row.metric(*data.take(f.test).columns(), weights=WEIGHTS[f.test]) for f in FOLDS]
    assert run.scores("it") == Success(close([each.unwrap() for each in by_hand]))

    fw.save_evaluation(run, path).unwrap()
    loaded = fw.load_evaluation(path, metrics=metrics).unwrap()
    assert loaded.predictions() == run.predictions()
    interval = fw.mean_interval(loaded, "it").unwrap()
    assert row.bounds[0] <= interval.low < run.mean("it").unwrap() < interval.high <= row.bounds[1]

    other = fw.evaluate(echo, predicted[::-1], actual, FOLDS, metrics, weights=WEIGHTS).unwrap()
    gap = run.mean("it").unwrap() - other.mean("it").unwrap()
    assert fw.compare_evaluations(loaded, other, "it").unwrap().difference.estimate == close(gap)
