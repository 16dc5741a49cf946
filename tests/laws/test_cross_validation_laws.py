import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from returns.result import Failure

import foldwise as fw
from tests.evaluation.helpers import MAE, echo, halves
from tests.laws.test_split_laws import JUNK

ROWS = st.lists(st.tuples(st.integers(-9, 9), st.integers(0, 3)), min_size=4, max_size=20)
TRAINERS = [
    fw.predict_mean,
    fw.predict_majority,
    fw.linear_regression,
    fw.decision_tree(max_depth=3),
]


@given(ROWS, st.integers(2, 4), st.sampled_from(TRAINERS))
def test_lazy_eager_evaluated_and_by_hand_agree(rows, n_splits, trainer):
    x, y = np.array(rows).T
    folds, metric = fw.k_fold(len(y), n_splits, seed=0).unwrap(), fw.mean_absolute_error
    models = [(trainer(x[fold.train], y[fold.train]).unwrap(), fold.test) for fold in folds]
    by_hand = tuple(metric(y[test], model(x[test]).unwrap()).unwrap() for model, test in models)
    lazy = fw.iter_cross_validate(trainer, x, y, folds, metric)
    assert tuple(score.unwrap() for score in lazy) == by_hand
    assert fw.cross_validate(trainer, x, y, folds, metric).unwrap() == by_hand
    assert fw.evaluate(trainer, x, y, folds, MAE).unwrap().scores("MAE").unwrap() == by_hand


@given(ROWS, st.integers(2, 4), st.integers(0, 99))
def test_held_out_predictions_return_to_row_order(rows, n_splits, seed):
    x, y = map(list, zip(*rows, strict=True))
    evaluation = fw.evaluate(echo, x, y, fw.k_fold(len(y), n_splits, seed=seed).unwrap(), MAE)
    held = evaluation.unwrap().out_of_fold().unwrap()
    assert (held.predicted, held.actual) == (x, y)
    assert evaluation.unwrap().pooled("MAE") == fw.mean_absolute_error(y, x)


@pytest.mark.parametrize("trainer", [*TRAINERS, fw.fill_gaps(fw.linear_regression)])
@given(rows=ROWS, data=st.data())
def test_a_whole_weight_is_so_many_copies_of_the_row(trainer, rows, data):
    x, y = np.array(rows).T
    counts = [1, *data.draw(st.lists(st.integers(0, 3), min_size=len(y) - 1, max_size=len(y) - 1))]
    weighted = trainer(x, y, context=fw.RowContext(weights=counts)).unwrap()
    copied = trainer(x.repeat(counts), y.repeat(counts)).unwrap()
    assert list(weighted(x).unwrap()) == pytest.approx(list(copied(x).unwrap()), abs=1e-9)


def assert_explained(result):
    if isinstance(result, Failure):
        assert isinstance(result.failure(), fw.Problem)
    assert str(result.value_or(result))


@pytest.mark.parametrize("run", [fw.evaluate, fw.learning_curve])
def test_junk_in_any_argument_never_raises(run):
    sound = {"trainer": fw.linear_regression, "x": range(8), "y": range(8), "folds": halves(8)}
    sound |= {"metrics": MAE, "weights": None, "context": None}
    sound |= {"seed": 0, "shares": [1]} if run is fw.learning_curve else {}
    for junk in JUNK:
        for name in sound:
            assert_explained(run(**sound | {name: junk}))
        for name in ("weights", "groups", "times"):
            assert_explained(run(**sound | {"context": fw.RowContext(**{name: junk})}))


@pytest.mark.parametrize("trainer", [*TRAINERS, fw.fill_gaps(fw.linear_regression)])
def test_trainers_and_predictors_never_raise_on_junk(trainer):
    predictor = trainer(range(8), range(8)).unwrap()
    for junk in JUNK:
        assert_explained(trainer(junk, range(8)))
        assert_explained(trainer(range(8), junk))
        assert_explained(trainer(range(8), range(8), context=junk))
        assert_explained(predictor(junk))
