import gc
import os
import sys
import threading
import tracemalloc
from dataclasses import replace

import joblib
import numpy as np
import pytest
import sklearn
from joblib.externals.loky import get_reusable_executor
from returns.result import Success
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_validate

import foldwise as fw
from foldwise.columns.labels import Labels
from foldwise.evaluation.compact import parked
from foldwise.support.arrays import BLOCK
from tests.evaluation.helpers import MAE, raising_without, thirds


@pytest.fixture(scope="module", autouse=True)
def _stop_workers():
    yield
    get_reusable_executor(reuse=True).shutdown()


def run(trainer=fw.predict_mean, **keywords):
    return fw.evaluate(trainer, range(6), range(6), thirds(6), MAE, **keywords)


def traced(function, *arguments, **keywords):
    """What a call returns, and the bytes that it had allocated at its peak."""
    tracemalloc.start()
    try:
        return function(*arguments, **keywords), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


# Workers are slow to start, so the tests that destroy them come first and last.
def test_a_worker_that_dies_gives_a_failure_and_the_next_run_works(monkeypatch):
    home = os.getpid()
    with monkeypatch.context() as patched:
        patched.delitem(sys.modules, "sklearn")  # Or each worker would import it, only to die.
        problem = run(lambda x, y: os.getpid() == home or os._exit(1), n_jobs=2).failure()
    assert problem.exception_type == "TerminatedWorkerError"
    assert run(n_jobs=2) == run()


def test_workers_give_the_serial_result_closures_included():
    random, shift = np.random.RandomState(0), 3
    # Large enough for joblib to send the columns as memory maps.
    x, y, weights = random.rand(150_000, 2), random.rand(150_000), random.rand(150_000)
    trainer = fw.map_predictions(fw.predict_mean, lambda made: made + shift)
    metrics = MAE | {"own": lambda actual, made, weights=None: Success(made[0] * shift)}
    folds, context = fw.k_fold(len(y), 5, seed=0).unwrap(), fw.RowContext(weights=weights)
    serial, parallel = (
        fw.evaluate(
            trainer, x, y, folds, metrics, weights=weights, context=context, n_jobs=n_jobs
        ).unwrap()
        for n_jobs in (1, 2)
    )
    assert parallel == serial
    assert parallel.pooled("MAE") == serial.pooled("MAE")
    assert not parallel.results[0].test.flags.writeable


def test_folds_do_run_elsewhere_and_predictors_come_back():
    def trainer(x, y):
        return fw.predict_constant(os.getpid())(x, y)

    evaluation = run(trainer, n_jobs=2, keep_predictors=True).unwrap()
    assert evaluation.results[0].predictor([0]).unwrap()[0] != os.getpid()


@pytest.mark.parametrize("backend", ["loky", "threading", "multiprocessing", "sequential"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded, use of fork:DeprecationWarning")
def test_every_backend_gives_the_serial_result_under_the_callers_settings(backend):
    def trainer(x, y):
        return fw.predict_constant(sklearn.get_config()["working_memory"])(x, y)

    with sklearn.config_context(working_memory=7), joblib.parallel_config(backend=backend):
        assert run(trainer, n_jobs=2).unwrap() == run(fw.predict_constant(7)).unwrap()
        failed = run(raising_without(3, ValueError("singular")), n_jobs=2).failure()
    assert (failed.fold, failed.cause.message) == (1, "singular")


def test_there_are_never_more_workers_than_folds_to_train(tmp_path):
    asked = []

    class Counting(joblib.parallel.ThreadingBackend):
        def configure(self, n_jobs=1, *arguments, **keywords):
            asked.append(n_jobs)
            return super().configure(n_jobs, *arguments, **keywords)

    kept = fw.checkpoint(tmp_path, key="mean")
    run(checkpoint=kept).unwrap()
    for path in list(tmp_path.rglob("*.fold"))[1:]:
        path.unlink()
    with joblib.parallel_config(backend=Counting()):
        assert run(n_jobs=6) == run(n_jobs=6, checkpoint=kept) == run(n_jobs=6, checkpoint=kept)
    assert asked == [3, 2]


def test_workers_report_the_same_first_failure():
    trainer = raising_without(3, ValueError("singular"))
    problem = run(trainer, n_jobs=2).failure()
    assert problem == run(trainer).failure()
    assert isinstance(problem.cause.exception, ValueError)


def test_an_unpicklable_exception_keeps_its_type_message_and_traceback():
    def doomed(x, y):
        error = RuntimeError("stuck")
        error.lock = threading.Lock()
        raise error

    cause = run(doomed, n_jobs=2).failure().cause
    assert (cause.exception_type, cause.message, cause.exception) == ("RuntimeError", "stuck", None)
    assert "in doomed" in cause.traceback


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupt_passes_through(n_jobs):
    with pytest.raises(KeyboardInterrupt):
        run(raising_without(0, KeyboardInterrupt()), n_jobs=n_jobs)


def test_a_trainer_that_cannot_be_sent_fails():
    lock = threading.Lock()
    assert run(lambda x, y: lock, n_jobs=2).failure().exception_type == "PicklingError"


@pytest.mark.parametrize("n_jobs", [0, 1.5, None, True])
def test_n_jobs_must_be_a_count(n_jobs):
    assert run(n_jobs=n_jobs).failure().argument == "n_jobs"


@pytest.mark.parametrize("name", ["progress", "training_scores", "keep_predictors"])
def test_a_flag_must_be_true_or_false(name):
    for value in (np.array([1, 2]), 0, None):
        assert run(**{name: value}).failure().argument == name


def test_progress_is_silent_unless_asked_for(capsys):
    quiet = run()
    assert capsys.readouterr() == ("", "")
    assert run(progress=True) == quiet
    shown = capsys.readouterr()
    assert (shown.out, "3/3" in shown.err) == ("", True)


@pytest.mark.parametrize(
    "metric", [fw.max_error, fw.r2_score, lambda a, p: 1 / 0], ids=["sound", "fails", "raises"]
)
def test_memory_is_that_of_one_fold_not_of_all(metric):
    def hoarder(x, y):
        return Success(lambda rows: Success(x[: len(rows), 0]))

    x, folds = np.zeros((2000, 250)), fw.k_fold(2000, 20, seed=0).unwrap()
    gc.disable()  # A cycle that held a fold's rows would be freed only by luck.
    try:
        evaluation, peak = traced(fw.evaluate, hoarder, x, x[:, 0], folds, {"metric": metric})
    finally:
        gc.enable()
    assert len(evaluation.unwrap().results) == 20
    assert peak < 2 * x.nbytes


def test_a_classifier_takes_no_more_memory_than_in_scikit_learn():
    y = np.random.RandomState(0).randint(2, size=5 * BLOCK)
    x, folds = y[:, np.newaxis] / 2, fw.k_fold(len(y), 5, seed=0).unwrap()
    model, pairs = DummyClassifier(), [(fold.train, fold.test) for fold in folds]
    trainer = fw.from_estimator(model)
    trainer(x[:9], y[:9]).unwrap()  # Whatever a first fit imports is no part of the peak.
    ours, our_peak = traced(fw.evaluate, trainer, x, y, folds, {"accuracy": fw.accuracy})
    theirs, their_peak = traced(cross_validate, model, x, y, cv=pairs)
    assert ours.unwrap().scores("accuracy").unwrap() == pytest.approx(theirs["test_score"])
    assert our_peak <= their_peak


@pytest.mark.parametrize("top", [1, 255, 256, 2**40, -1])
def test_a_parked_fold_comes_back_as_it_was(top):
    rows, keys = np.arange(BLOCK) * 300 + 70_000, np.resize([0, top], BLOCK)
    result = replace(run().unwrap().results[0], test=rows, predicted=Labels(keys))
    back = parked(result)()
    assert back == result
    assert (back.test.dtype, back.predicted.keys.dtype) == (rows.dtype, keys.dtype)
