import numpy as np
import pandas as pd
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor, kneighbors_graph
from sklearn.svm import SVC

import foldwise as fw
from tests.evaluation.helpers import MAE, halves

RANDOM = np.random.RandomState(0)
X = RANDOM.normal(size=(24, 2))
Y, LABELS = X[:, 0] + RANDOM.normal(size=24), [0, 1] * 12
SEARCH = {"split": lambda rows: fw.k_fold(len(rows), 2, seed=0)}


def ridges(kernel):
    each = {str(a): fw.from_estimator(KernelRidge(kernel=kernel, alpha=a)) for a in (0.1, 9)}
    search = fw.best_of(each, fw.max_error, goal="minimise", **SEARCH)
    return fw.map_predictions(search, np.abs)


@pytest.mark.parametrize("container", [np.asarray, np.ndarray.tolist, pd.DataFrame])
def test_a_precomputed_kernel_scores_as_its_features_do_in_a_nested_search(container):
    ours, theirs = (
        fw.evaluate(ridges(kernel), x, Y, halves(24), MAE, training_scores=True).unwrap()
        for kernel, x in (("precomputed", container(X @ X.T)), ("linear", X))
    )
    assert ours.scores("MAE").unwrap() == pytest.approx(theirs.scores("MAE").unwrap())
    assert ours.training_scores("MAE").unwrap() == pytest.approx(
        theirs.training_scores("MAE").unwrap()
    )


@pytest.mark.filterwarnings("ignore:Precomputed sparse input was not sorted")
def test_a_sparse_graph_of_distances_is_cut_as_scikit_learn_cuts_it():
    graph = kneighbors_graph(X, 23, mode="distance")
    model, folds = KNeighborsRegressor(2, metric="precomputed"), halves(24)
    cv = [(fold.train, fold.test) for fold in folds]
    theirs = cross_val_score(model, graph, Y, cv=cv, scoring="neg_mean_absolute_error")
    ours = fw.cross_validate(fw.from_estimator(model), graph, Y, folds, fw.mean_absolute_error)
    assert ours.unwrap() == pytest.approx(-theirs)


def test_a_threshold_is_tuned_on_a_kernel():
    def threshold(kernel, x):
        model = fw.from_decision_estimator(SVC(kernel=kernel))
        tuned = fw.tune_threshold(model, fw.f1_score, positive=1, goal="maximise", **SEARCH)
        return fw.evaluate(tuned, x, LABELS, halves(24), MAE).unwrap().results[0].choices[0].chosen

    assert threshold("precomputed", X @ X.T) == pytest.approx(threshold("linear", X))


def test_wide_features_are_not_taken_for_a_kernel():
    failed = fw.evaluate(ridges("precomputed"), np.ones((24, 30)), Y, halves(24), MAE)
    assert "a column for each of the 24 rows" in str(failed.failure())
