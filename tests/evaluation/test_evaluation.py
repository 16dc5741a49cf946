import pickle
from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pytest
from returns.result import Success
from scipy import sparse

import foldwise as fw
from tests.evaluation.helpers import MAE, Recording, echo, halves, thirds

X, Y = [1, 1, 2, 6, 9, 0], [0, 0, 0, 0, 0, 3]  # Echoed, the errors are 1, 1; 2, 6; 9, 3.


@pytest.fixture
def evaluation():
    return fw.evaluate(echo, X, Y, thirds(6), MAE).unwrap()


def test_the_summaries(evaluation):
    assert evaluation.scores("MAE").unwrap() == (1, 4, 6)
    assert str(evaluation).splitlines() == [
        "3 folds of 6 rows",
        "metric    mean  spread  minimum  maximum",
        "MAE     3.6667  2.5166   1.0000   6.0000",
    ]
    assert pickle.loads(pickle.dumps(evaluation)) == evaluation


@pytest.mark.parametrize(
    "method", ["scores", "mean", "spread", "minimum", "pooled", "training_scores", "zero_over_zero"]
)
def test_an_unknown_name_lists_the_known(evaluation, method):
    assert "one of 'MAE'" in str(getattr(evaluation, method)("mae").failure())


def test_one_fit_a_fold_serves_every_metric_and_those_added_later():
    trainer = Recording(echo)
    first = fw.evaluate(trainer, X, Y, thirds(6), MAE | {"MSE": fw.mean_squared_error}).unwrap()
    second = first.with_metric("worst", fw.max_error).unwrap()
    assert second.scores("worst").unwrap() == (1, 6, 9)
    assert (len(trainer.calls), first.names) == (3, ("MAE", "MSE"))
    for name in ("MAE", 3, []):
        assert first.with_metric(name, fw.max_error).failure().argument == "name"


def test_one_undefined_metric_hides_no_other_and_is_skipped_only_on_request():
    def scorer(x, y):
        return Success(lambda rows: fw.probabilities([[1 - p, p] for p in rows], classes=[0, 1]))

    metrics = {"accuracy": fw.accuracy, "AUC": fw.score_metric(fw.roc_auc, positive=1)}
    x, y = [0.2, 0.9, 0.8, 0.4, 0.7, 0.6], [0, 1, 1, 1, 0, 1]
    evaluation = fw.evaluate(scorer, x, y, thirds(6), metrics).unwrap()
    assert evaluation.scores("accuracy").unwrap() == (1, 0.5, 0.5)
    assert evaluation.mean("AUC").failure().fold == 1
    assert evaluation.mean("AUC", skip_failed=True).unwrap() == 0.5
    assert evaluation.pooled("AUC").unwrap() == 0.75
    assert "AUC: In fold 2 of 3" in str(evaluation)
    for frame in (pd.DataFrame, pl.DataFrame):
        assert frame(evaluation.to_dict()).shape == (6, 8)
    assert evaluation.to_dict()["value"] == [1, 1, 0.5, None, 0.5, 0]


def test_zero_over_zero_folds_are_counted_and_point_to_the_pooled_score():
    y, f1 = [1, 0, 0, 0, 0] * 2, {"F1": fw.classification_metric(fw.f1_score, positive=1)}
    evaluation = fw.evaluate(echo, y, y, fw.leave_one_out(10).unwrap(), f1).unwrap()
    assert evaluation.mean("F1").unwrap() == 0.2
    assert evaluation.zero_over_zero("F1").unwrap() == 8
    assert "0.2000*" in str(evaluation)
    assert "in 8 of 10 folds; .pooled('F1') is 1.0000" in str(evaluation)


def test_a_row_held_out_twice_cannot_be_pooled():
    evaluation = fw.evaluate(echo, X, Y, [*halves(6), fw.Fold([0], [4])], MAE).unwrap()
    assert "row 4 is held out more than once" in str(evaluation.pooled("MAE").failure())
    assert evaluation.scores("MAE").unwrap() == pytest.approx((4 / 3, 6, 9))


def test_rows_never_held_out_are_left_out_and_one_fold_has_no_spread():
    evaluation = fw.evaluate(echo, X, Y, [fw.Fold([0], [5, 3])], MAE).unwrap()
    held = evaluation.out_of_fold().unwrap()
    assert (held.rows.tolist(), held.actual, held.predicted) == ([3, 5], [0, 3], [6, 0])
    assert isinstance(evaluation.spread("MAE").failure(), fw.Undefined)
    assert evaluation.by_subgroup("MAE", list("zzzbza")).unwrap() == {
        "a": Success(3),
        "b": Success(6),
    }


def test_subgroups(evaluation):
    scores = evaluation.by_subgroup("MAE", list("ababab")).unwrap()
    assert [scores["a"].unwrap(), scores["b"].unwrap()] == pytest.approx([4, 10 / 3])
    assert isinstance(evaluation.by_subgroup("MAE", ["a"]).failure(), fw.LengthMismatch)


def test_training_scores_and_predictors_are_opt_in(evaluation):
    assert evaluation.training_scores("MAE").failure().argument == "training_scores"
    assert evaluation.results[0].predictor is None
    kept = fw.evaluate(
        fw.predict_mean, X, Y, halves(6), MAE, training_scores=True, keep_predictors=True
    ).unwrap()
    assert kept.training_scores("MAE").unwrap() == pytest.approx((4 / 3, 0))
    assert list(kept.results[0].predictor([0]).unwrap()) == [1]
    assert min(kept.results[0].fit_seconds, kept.results[0].predict_seconds) > 0


def test_the_evidence_is_safe_from_reused_buffers_and_later_changes():
    buffer, y = np.zeros(2), np.array(Y)

    def predictor(rows):
        buffer[:] = rows
        return Success(buffer)

    evaluation = fw.evaluate(lambda x, y: Success(predictor), X, y, thirds(6), MAE).unwrap()
    y[:] = 99
    assert evaluation.pooled("MAE").unwrap() == pytest.approx(22 / 6)


def test_a_record_of_ones_own_is_scored_but_never_mistaken_for_rows():
    band = namedtuple("Band", "low high")
    trainer = fw.map_predictions(echo, lambda rows: band(min(rows), max(rows)))
    width = {"width": lambda actual, made: Success(made.high - made.low)}
    evaluation = fw.evaluate(trainer, X, Y, thirds(6), width).unwrap()
    assert evaluation.scores("width").unwrap() == (0, 4, 9)
    assert "cannot be joined" in str(evaluation.out_of_fold().failure())


def test_the_truth_may_be_sparse():
    y, misses = sparse.eye(4, format="csr"), {"misses": lambda a, p: Success((a != p).nnz)}
    evaluation = fw.evaluate(echo, y, y, halves(4), misses).unwrap()
    assert str(evaluation).startswith("2 folds of 4 rows")
    assert evaluation.pooled("misses").unwrap() == 0
