import gc
import os
import threading
import tracemalloc

import numpy as np
import pytest
from joblib.externals.loky import get_reusable_executor
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import MAE, raising_without, thirds


@pytest.fixture(scope="module", autouse=True)
def _stop_workers():
    yield
    get_reusable_executor(reuse=True).shutdown()


def run(trainer=fw.predict_mean, **keywords):
    return fw.evaluate(trainer, range(6), range(6), thirds(6), MAE, **keywords)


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


def test_a_trainer_that_cannot_be_sent_fails():
    lock = threading.Lock()
    assert run(lambda x, y: lock, n_jobs=2).failure().exception_type == "PicklingError"


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_an_interrupt_passes_through(n_jobs):
    with pytest.raises(KeyboardInterrupt):
        run(raising_without(0, KeyboardInterrupt()), n_jobs=n_jobs)


def test_a_worker_that_dies_gives_a_failure_and_the_next_run_works():
    home = os.getpid()
    problem = run(lambda x, y: os.getpid() == home or os._exit(1), n_jobs=2).failure()
    assert problem.exception_type == "TerminatedWorkerError"
    assert run(n_jobs=2) == run()


@pytest.mark.parametrize("n_jobs", [0, 1.5, None, True])
def test_n_jobs_must_be_a_count(n_jobs):
    assert run(n_jobs=n_jobs).failure().argument == "n_jobs"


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
    tracemalloc.start()
    try:
        evaluation = fw.evaluate(hoarder, x, x[:, 0], folds, {"metric": metric}).unwrap()
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        gc.enable()
    assert len(evaluation.results) == 20
    assert peak < 2 * x.nbytes
