"""Resuming trains only what is missing, and never reuses a fold of another run."""

import enum
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import joblib
import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldwise as fw
from tests.evaluation.helpers import MAE, Journal, Recording, halves, raising_without, thirds
from tests.storage.kinds import KINDS, echoed, spelled


@pytest.fixture
def run(tmp_path):
    def evaluate(trainer=fw.predict_mean, *, key="model", **changes):
        job = {"x": range(6), "y": [1, 2, 4, 8, 16, 32], "folds": thirds(6), "metrics": MAE}
        kept = fw.checkpoint(tmp_path / "made" / "here", key=key) if key else None
        return fw.evaluate(trainer, **job | changes, checkpoint=kept)

    return evaluate


@pytest.fixture
def trainer(tmp_path):
    return Journal(tmp_path)


def test_after_a_failure_only_the_missing_folds_are_trained(run, trainer):
    with trainer.raising_without(4, ValueError("singular")):
        assert run(trainer).failure().fold == 2
    resumed = run(trainer).unwrap()
    assert trainer.calls() == [[0, 1, 2, 3]]
    assert resumed == run(key=None).unwrap()
    assert str(resumed).endswith("2 of 3 folds were reused from a checkpoint.")


def test_an_interrupt_keeps_the_folds_that_finished(run, trainer):
    with trainer.raising_without(2, KeyboardInterrupt()), pytest.raises(KeyboardInterrupt):
        run(trainer)
    assert "1 of 3 folds was reused" in str(run(trainer).unwrap())


def test_other_metrics_need_no_training_even_for_the_training_rows(run, trainer):
    assert "reused" not in str(run(trainer, training_scores=True).unwrap())
    other = {"metrics": {"worst": fw.max_error}, "training_scores": True}
    assert run(trainer, **other).unwrap() == run(key=None, **other).unwrap()
    assert run(trainer).unwrap() == run(key=None).unwrap()
    assert len(trainer.calls()) == 3


def test_training_scores_that_were_never_made_need_training(run):
    run().unwrap()
    assert run(training_scores=True).unwrap() == run(key=None, training_scores=True).unwrap()


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_prediction_is_resumed_as_it_was(kind, tmp_path):
    first, again = (echoed(KINDS[kind], checkpoint=fw.checkpoint(tmp_path, key="k")) for _ in "12")
    assert "2 of 2 folds were reused" in str(again)
    assert spelled(again.results[1].predicted) == spelled(first.results[1].predicted)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"x": [0, 1, 2, 3, 4, 6]}, "other features (x);"),
        ({"y": [1, 2, 4, 8, 16, 33]}, "other truth (y);"),
        ({"folds": fw.k_fold(6, 3, seed=0).unwrap()}, "other folds;"),
        ({"folds": [fw.Fold(each.train[1:], each.test) for each in thirds(6)]}, "other folds;"),
        ({"weights": [1, 1, 1, 1, 1, 2]}, "other weights;"),
        ({"context": fw.RowContext(weights=[1, 1, 1, 1, 1, 2])}, "other context.weights;"),
        ({"context": fw.RowContext(groups=list("aabbcc"))}, "other context.groups;"),
        ({"x": [0] * 6, "y": [0] * 6}, "other features (x), other truth (y);"),
    ],
)
def test_folds_from_other_data_are_never_reused(run, trainer, change, named):
    first = run(trainer).unwrap()
    assert named in str(run(trainer, **change).failure())
    assert run(trainer).unwrap() == first
    assert len(trainer.calls()) == 3
    assert run(key="another", **change).unwrap() == run(key=None, **change).unwrap()


@pytest.mark.parametrize(
    "wrap",
    [
        fw.from_estimator,
        lambda model: fw.from_estimator(make_pipeline(StandardScaler(), model)),
        lambda model: fw.fill_gaps(fw.map_inputs(fw.from_estimator(model), lambda x: x * 2)),
    ],
    ids=["bare", "pipeline", "combinators"],
)
def test_folds_from_an_estimator_with_other_parameters_are_never_reused(run, wrap):
    x = np.arange(6.0)[:, np.newaxis]
    first = run(wrap(Ridge(alpha=1.0)), x=x).unwrap()
    assert "another trainer;" in str(run(wrap(Ridge(alpha=2.0)), x=x).failure())
    again = run(wrap(Ridge(alpha=1.0)), x=x.copy()).unwrap()
    assert (again, "3 of 3 folds were reused" in str(again)) == (first, True)


def test_a_run_that_stored_nothing_does_not_claim_the_key(run):
    run(raising_without(0, ValueError("a slip")), x=range(6)).failure()
    assert run(x=range(1, 7)).unwrap() == run(key=None).unwrap()


def test_keys_that_differ_only_in_symbols_or_case_are_apart(run, tmp_path):
    for key in ("a/b", "a_b", "A_B", "../..", "é" * 300):
        assert "reused" not in str(run(key=key).unwrap())
    assert len(list((tmp_path / "made" / "here").iterdir())) == 5


def test_a_damaged_or_misplaced_fold_is_trained_again(run, trainer, tmp_path):
    first = run(trainer).unwrap()
    one, two, three = sorted(tmp_path.rglob("*.fold"))
    one.write_bytes(one.read_bytes()[:-30])
    two.write_bytes(three.read_bytes())
    assert run(trainer).unwrap() == first
    assert len(trainer.calls()) == 3 + 2


def test_two_runs_at_once_keep_to_their_own_folds(run, tmp_path):
    def in_step(x, y):
        (tmp_path / f"started-{max(y) > 5}").touch()
        assert waited_for(lambda: len(list(tmp_path.glob("started-*"))) == 2)
        return fw.predict_mean(x, y)

    truths = ([6] * 5 + [7], range(6))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda y: run(in_step, y=y).unwrap(), truths))
    for y in truths:
        again = run(in_step, y=y).unwrap()
        assert (again, "3 of 3 folds" in str(again)) == (run(key=None, y=y).unwrap(), True)


def test_a_fold_is_stored_while_an_earlier_one_still_runs(run, tmp_path):
    def first_is_slow_and_fails(x, y):
        if 0 not in x and waited_for(lambda: len(list(tmp_path.rglob("*.fold"))) == 2):
            raise ValueError("the others are stored")
        return fw.predict_mean(x, y)

    with joblib.parallel_config(backend="threading"):
        assert run(first_is_slow_and_fails, n_jobs=2).failure().fold == 0


def waited_for(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def test_what_cannot_be_resumed_fails_before_any_training(run, tmp_path):
    trainer, grades = Recording(), list(enum.IntEnum("Grade", "A B C D E F"))
    assert run(trainer, keep_predictors=True).failure().argument == "keep_predictors"
    assert run(trainer, key=7).failure().argument == "key"
    assert ".name" in str(run(trainer, y=grades).failure())
    assert "features (x)" in str(run(trainer, x=[threading.Lock()] * 6).failure())
    (tmp_path / "file").touch()
    for kept, words in [
        (str(tmp_path), "must be made by checkpoint("),
        (fw.checkpoint(tmp_path / "file", key="k"), "cannot be written"),
    ]:
        failed = fw.evaluate(trainer, range(4), range(4), halves(4), MAE, checkpoint=kept)
        assert words in str(failed.failure())
    assert not trainer.calls
