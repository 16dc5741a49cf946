import pickle

import numpy as np
import pandas as pd
import pytest
from returns.result import Failure, Success

import foldwise as fw
from tests.evaluation.helpers import MAE, Recording, echo, halves, raising_without, thirds


def run(trainer, metric=fw.max_error):
    return fw.cross_validate(trainer, range(6), range(6), thirds(6), metric)


def test_taking_one_score_trains_once():
    trainer = Recording()
    scores = fw.iter_cross_validate(trainer, range(6), range(6), thirds(6), fw.max_error)
    assert not trainer.calls
    assert next(scores).unwrap() == 3.5
    assert [x for x, _, _ in trainer.calls] == [[2, 3, 4, 5]]


@pytest.mark.parametrize("entry", [fw.cross_validate, fw.evaluate])
def test_a_fit_that_raises_names_its_fold_and_stops_the_rest(entry):
    error = ValueError("singular")
    trainer = Recording(raising_without(2, error))
    metric = MAE if entry is fw.evaluate else fw.max_error
    problem = entry(trainer, range(6), range(6), thirds(6), metric).failure()
    assert (problem.fold, problem.cause.exception, len(trainer.calls)) == (1, error, 2)
    assert str(problem) == "In fold 2 of 3 (folds[1]): The trainer raised ValueError: singular."
    assert pickle.loads(pickle.dumps(problem)) == problem


@pytest.mark.parametrize("stage", ["trainer", "predictor", "metric"])
def test_exceptions_are_kept_and_interrupts_pass(stage):
    def run_raising(error):
        def explode(*_):
            raise error

        trainers = {"trainer": explode, "predictor": lambda x, y: Success(explode), "metric": echo}
        return run(trainers[stage], explode)

    error = KeyError("k")
    assert run_raising(error).failure().cause.exception is error
    with pytest.raises(KeyboardInterrupt):
        run_raising(KeyboardInterrupt())


@pytest.mark.parametrize(
    ("trainer", "metric", "words"),
    [
        (lambda x, y: Failure(fw.Custom("Too few seasons.")), fw.max_error, "Too few seasons."),
        (lambda x, y: Success, fw.max_error, "must return Success"),
        (lambda x, y: Success(3), fw.max_error, "must give a predictor"),
        (lambda x, y: Success(list), fw.max_error, "must return Success"),
        (lambda x, y: Success(lambda x: Success([1])), lambda a, p: Success(1), "has 1 row"),
        (echo, lambda a, p: Success(float("nan")), "undefined"),
    ],
)
def test_a_broken_promise_is_explained(trainer, metric, words):
    assert words in str(run(trainer, metric).failure())


def test_a_bad_cell_is_named_by_its_row_in_the_whole_data():
    for row in (1, 4):  # In the first fold, one is tested and the other trained on.
        x = [None if each == row else each for each in range(6)]
        result = fw.cross_validate(fw.linear_regression, x, range(6), thirds(6), fw.max_error)
        assert result.failure().cause.row == row


def test_columns_must_describe_the_same_rows():
    series = pd.Series(range(6))
    (only,) = fw.iter_cross_validate(echo, range(5), series, thirds(6), fw.max_error)
    assert only.failure() == fw.LengthMismatch("x", 5, "y", 6)
    shuffled = fw.cross_validate(echo, series[::-1].to_frame(), series, thirds(6), fw.max_error)
    assert "another order" in str(shuffled.failure())


def test_the_positive_label_is_checked_against_all_of_y_and_no_fold():
    y = ["no", "maybe", "yes", "yes"]

    def f1(positive):
        metric = fw.classification_metric(fw.f1_score, positive=positive)
        return fw.cross_validate(echo, y, y, halves(4), metric)

    assert f1("yes").unwrap() == (0, 1)
    assert f1("Yes").failure().label == "Yes"


def test_a_trainer_that_scribbles_on_its_arrays_harms_nothing():
    def vandal(x, y):
        x[:], y[:] = -1, -1
        return echo(x, y)

    x, y = np.arange(6), np.arange(6)
    assert fw.cross_validate(vandal, x, y, thirds(6), fw.max_error).unwrap() == (0, 0, 0)
    assert x.tolist() == y.tolist() == list(range(6))
