import pytest
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import MAE, Recording, echo, halves

X, Y, WEIGHTS = [0] * 4, [0, 10, 0, 10], [9, 1, 9, 1]
CONTEXT = fw.RowContext(weights=WEIGHTS)


def run(trainer=fw.predict_mean, metrics=MAE, **keywords):
    return fw.evaluate(trainer, X, Y, halves(4), metrics, **keywords)


@pytest.mark.parametrize(
    ("keywords", "predicted", "mse"),
    [
        ({}, 5, 25),
        ({"weights": WEIGHTS}, 5, 25),
        ({"context": CONTEXT}, 1, (1 + 81) / 2),
        ({"weights": WEIGHTS, "context": CONTEXT}, 1, (9 + 81) / 10),
    ],
)
def test_weights_reach_only_where_they_are_sent(keywords, predicted, mse):
    evaluation = run(metrics={"MSE": fw.mean_squared_error}, **keywords).unwrap()
    assert list(evaluation.results[0].predicted) == pytest.approx([predicted] * 2)
    assert evaluation.mean("MSE").unwrap() == pytest.approx(mse)


def test_scoring_weights_reach_every_score():
    evaluation = run(fw.predict_constant(0), weights=WEIGHTS, training_scores=True).unwrap()
    assert evaluation.scores("MAE") == evaluation.training_scores("MAE") == Success((1, 1))
    assert evaluation.pooled("MAE") == Success(1)
    assert evaluation.by_subgroup("MAE", list("aaab")).unwrap()["a"] == Success(10 / 19)
    assert evaluation.with_metric("MSE", fw.mean_squared_error).unwrap().mean("MSE") == Success(10)


def test_what_cannot_take_weights_is_refused():
    trainer = Recording()
    for metric in (lambda actual, predicted: Success(0), lambda *columns, **ignored: Success(0)):
        assert "weights" in str(run(trainer, {"own": metric}, weights=WEIGHTS).failure())
        assert "weights" in str(run(weights=WEIGHTS).unwrap().with_metric("own", metric).failure())
    assert not trainer.calls
    assert run(echo, context=CONTEXT).failure().cause.argument == "context.weights"


@pytest.mark.parametrize("weights", [[1, -1, 1, 1], [0] * 4, [1, None, 1, 1], [1, 1]])
def test_bad_weights_are_blamed_on_the_right_argument(weights):
    assert run(weights=weights).failure().argument == "weights"
    assert run(context=fw.RowContext(weights=weights)).failure().argument == "context.weights"


def test_the_context_is_cut_with_the_fold():
    trainer = Recording()
    run(trainer, context=fw.RowContext(weights=[1, 2, 3, 4], groups=list("abcd"), times=range(4)))
    cut = trainer.calls[0][2]
    assert (cut.weights, cut.groups, cut.times) == ([3, 4], ["c", "d"], [2, 3])
