"""A metric with a view is handed what each fold trained on, wherever an evaluation scores."""

from dataclasses import replace

import numpy as np
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import MAE, Recording

Y = [1, 2, 4, 8, 16, 32]
FOLDS = fw.rolling_origin(range(6), horizon=2, step=2, series=["a"] * 6).unwrap()
ZERO = fw.predict_constant(0)


def in_units_of_the_last(trained, scored):
    return Success(np.array(scored.y) / trained.y[-1])


# The first fold ends on 2 and tests 4 and 8; the second ends on 8 and tests 16 and 32.
SCALED = replace(fw.mean_absolute_error, view=in_units_of_the_last)


def test_each_fold_is_seen_through_its_own_training_rows():
    run = fw.evaluate(ZERO, Y, Y, FOLDS, MAE | {"scaled": SCALED}, training_scores=True).unwrap()
    assert run.scores("MAE") == Success((6, 24))
    assert run.scores("scaled") == fw.cross_validate(ZERO, Y, Y, FOLDS, SCALED) == Success((3, 3))
    assert run.training_scores("scaled") == Success((3 / 4, 15 / 32))


def test_rows_keep_their_folds_view_when_they_are_pooled_or_scored_later():
    run = fw.evaluate(ZERO, Y, Y, FOLDS, MAE).unwrap().with_metric("scaled", SCALED).unwrap()
    assert run.pooled("scaled") == Success(3)
    by_parity = run.by_subgroup("scaled", ["even", "odd"] * 3).unwrap()
    assert dict(by_parity) == {"even": Success(2), "odd": Success(4)}
    assert run.out_of_fold().unwrap().actual == [4, 8, 16, 32]


def test_the_folds_times_and_series_fill_what_the_context_lacks():
    trainer = Recording()
    fw.evaluate(trainer, Y, Y, FOLDS, MAE, context=fw.RowContext(groups=list("uvwxyz"))).unwrap()
    fw.evaluate(trainer, Y, Y, FOLDS, MAE).unwrap()
    told = [(list(context.groups), list(context.times)) for _, _, context in trainer.calls[::2]]
    assert told == [(["u", "v"], [0, 1]), (["a", "a"], [0, 1])]
