import pickle

import numpy as np
import pytest
from sklearn.naive_bayes import GaussianNB

import foldwise as fw
from tests.evaluation.helpers import MAE, halves

X, Y = np.array([[0.0], [5], [1], [6], [2], [7], [3], [4]]), [0, 1] * 4
BAYES = fw.from_probabilistic_estimator(GaussianNB(var_smoothing=0.1))
SEARCH = {"goal": "maximise", "split": lambda rows: fw.k_fold_sequential(len(rows), 2)}


@pytest.mark.parametrize(
    "trainer",
    [
        fw.predict_constant(1),
        fw.predict_majority,
        fw.predict_mean,
        fw.linear_regression,
        fw.decision_tree(max_depth=2),
        fw.from_estimator(GaussianNB(), fit_params=lambda rows: {}),
        fw.fill_gaps(BAYES),
        fw.map_inputs(BAYES, np.sqrt),
        fw.map_predictions(BAYES, list),
        fw.preprocess(fw.linear_regression, fw.decision_tree(max_depth=1)),
        fw.cut_at(BAYES, positive=1, threshold=0.01),
        fw.tune_threshold(BAYES, lambda matrix: matrix.true_positive, positive=1, **SEARCH),
        fw.best_of({"bayes": BAYES}, fw.accuracy, **SEARCH),
    ],
)
def test_every_built_in_predictor_pickles(trainer):
    predictor = trainer(X, Y).unwrap()
    copy = pickle.loads(pickle.dumps(predictor))
    assert list(copy(X).unwrap()) == list(predictor(X).unwrap())
    assert fw.choices_of(copy) == fw.choices_of(predictor)


def test_a_users_own_tuner_records_its_choice():
    def tuner(x, y):
        return fw.predict_mean(x, y).map(lambda made: fw.with_choice(made, fw.Choice(x[0, 0], 0.5)))

    evaluation = fw.evaluate(fw.fill_gaps(tuner), X, Y, halves(8), MAE).unwrap()
    assert [each.choices for each in evaluation.results] == [
        (fw.Choice(2, 0.5),),
        (fw.Choice(0, 0.5),),
    ]


def test_a_choice_must_be_a_choice():
    chosen = fw.with_choice(fw.predict_mean(X, Y).unwrap(), "mean")
    assert chosen(X).failure().argument == "choice"
