import numpy as np
import pytest

import foldwise as fw
from tests.evaluation.helpers import Recording, halves


def run(folds, trainer=fw.predict_mean):
    return fw.cross_validate(trainer, range(4), [0, 2, 4, 8], folds, fw.max_error)


def test_own_folds_need_not_use_every_row():
    assert run([fw.Fold([1, 0], [3]), fw.Fold([0, 1, 3], [2])]).unwrap() == pytest.approx(
        (7, 2 / 3)
    )


@pytest.mark.parametrize(
    ("fold", "words"),
    [
        (fw.Fold([0, 1], [1, 2]), "overlap at row 1"),
        (fw.Fold([0, 1], [4]), "has row 4"),
        (fw.Fold([-1], [0]), "has row -1"),
        (fw.Fold([], [0]), "train is empty"),
        (fw.Fold([0], []), "test is empty"),
        (fw.Fold([0, 0, 1], [2]), "row 0 twice"),
        (fw.Fold([True, True, False, False], [2]), "not a mask"),
        (fw.Fold([0.5], [2]), "whole row positions"),
        (fw.Fold([[0], [1]], [2]), "flat"),
        (fw.Fold(None, "ab"), "whole row positions"),
        ((np.array([0]), np.array([1])), "must be a Fold"),
    ],
)
def test_an_unsound_fold_is_named_before_anything_trains(fold, words):
    trainer = Recording()
    problem = run([fw.Fold([0], [1]), fold], trainer).failure()
    assert (problem.fold, trainer.calls) == (1, [])
    assert words in str(problem)


@pytest.mark.parametrize("rows", [3, 5])
def test_folds_made_for_other_rows_fail(rows):
    assert isinstance(run(halves(rows)).failure(), fw.LengthMismatch)
    assert isinstance(run(list(halves(rows))).failure().cause, fw.LengthMismatch)


@pytest.mark.parametrize("folds", [[], 2, None, fw.Fold([0], [1]), fw.k_fold_sequential(4, 2)])
def test_what_is_not_some_folds_fails(folds):
    assert run(folds).failure().argument == "folds"
