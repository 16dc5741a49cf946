"""A real cluster of two worker processes, on loopback."""

import operator
import os
import threading
from functools import reduce

import dask
import dask.dataframe as dd
import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from distributed import Client, LocalCluster

import foldwise as fw
from tests.evaluation.helpers import MAE, Journal, raising_without, thirds

# By default Dask would kill three more workers by trying the fatal fold again.
SETTINGS = {"distributed.scheduler.allowed-failures": 0}


@pytest.fixture(scope="module")
def client():
    with (
        dask.config.set(SETTINGS),
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as connected,
    ):
        yield connected


def on_cluster(*arguments, **keywords):
    with joblib.parallel_config(backend="dask"):
        return fw.evaluate(*arguments, n_jobs=-1, **keywords)


def test_the_cluster_gives_the_serial_result(client):
    random, shift = np.random.RandomState(0), 2
    trainer = fw.map_predictions(fw.linear_regression, lambda made: made + shift)
    job = (trainer, random.rand(600, 3), random.rand(600), fw.k_fold(600, 6, seed=0).unwrap(), MAE)
    assert on_cluster(*job).unwrap() == fw.evaluate(*job).unwrap()


def test_the_folds_run_on_its_workers(client):
    def trainer(x, y):
        return fw.predict_constant(os.getpid())(x, y)

    evaluation = on_cluster(trainer, range(6), range(6), thirds(6), MAE).unwrap()
    assert set(evaluation.out_of_fold().unwrap().predicted) <= set(client.run(os.getpid).values())


@pytest.mark.parametrize(
    ("metric", "column"),
    [
        (fw.classification_metric(fw.f1_score, positive=1), "label"),
        (fw.root_mean_squared_error, "score"),
        (fw.plain_score_metric(fw.roc_auc, positive=1), "score"),
    ],
    ids=["F1", "RMSE", "AUC"],
)
def test_summaries_of_partitions_merge_to_the_answer_in_memory(client, metric, column):
    actual = np.repeat([0, 1], [700, 300])  # Sorted, so that most partitions have one class.
    score = (np.random.RandomState(0).rand(1000) + 0.3 * actual).round(2)
    frame = pd.DataFrame({"actual": actual, "score": score, "label": (score > 0.7).astype(int)})

    def summarise(part):
        return metric.summarise(part["actual"], part[column]).unwrap()

    parts = dd.from_pandas(frame, npartitions=5).to_delayed()
    summaries = client.gather(client.compute([dask.delayed(summarise)(part) for part in parts]))
    merged = metric.finish(reduce(operator.add, summaries)).unwrap()
    assert merged == pytest.approx(metric(actual, frame[column]).unwrap(), rel=1e-13)


def test_failures_come_back_as_they_would_here(client):
    job = (raising_without(2, ValueError("singular")), range(6), range(6), thirds(6), MAE)
    assert on_cluster(*job).failure() == fw.evaluate(*job).failure()


def test_scikit_learns_settings_reach_its_workers(client):
    def trainer(x, y):
        import sklearn

        return fw.predict_constant(sklearn.get_config()["working_memory"])(x, y)

    with sklearn.config_context(working_memory=7):
        evaluation = on_cluster(trainer, range(6), range(6), thirds(6), MAE).unwrap()
    assert set(evaluation.out_of_fold().unwrap().predicted) == {7}


def test_the_caller_stores_the_folds_so_the_workers_need_no_disk(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The workers stay where they were, and cannot find "folds".
    job, kept = (range(6), range(6), thirds(6), MAE), fw.checkpoint("folds", key="mean")
    with Journal(tmp_path).raising_without(0, ValueError()) as trainer:
        assert on_cluster(trainer, *job, checkpoint=kept).failure().fold == 0
    assert len(list(tmp_path.rglob("*.fold"))) == 2
    resumed = on_cluster(trainer, *job, checkpoint=kept).unwrap()
    assert "2 of 3 folds were reused" in str(resumed)
    assert fw.evaluate(trainer, *job, checkpoint=kept).unwrap() == resumed
    assert (resumed, len(trainer.calls())) == (fw.evaluate(fw.predict_mean, *job).unwrap(), 1)


def test_what_cannot_be_sent_either_way_gives_a_failure(client):
    lock = threading.Lock()
    for change in (lambda made: lock, lambda made: threading.Lock()):
        trainer = fw.map_predictions(fw.predict_mean, change)
        problem = on_cluster(trainer, range(6), range(6), thirds(6), MAE).failure()
        assert problem.source == "Running the folds"


def test_a_worker_that_dies_gives_a_failure(client):
    home = os.getpid()

    def fatal(x, y):
        return os._exit(1) if os.getpid() != home and 0 not in y else fw.predict_mean(x, y)

    problem = on_cluster(fatal, np.zeros((600, 3)), range(600), thirds(600), MAE).failure()
    assert "died" in str(problem)
    client.wait_for_workers(2, timeout=60)
