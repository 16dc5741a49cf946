import pytest

import foldwise as fw
from tests.evaluation.helpers import MAE, Recording, halves


def curve(trainer=fw.predict_mean, **keywords):
    return fw.learning_curve(trainer, range(20), range(20), halves(20), MAE, seed=0, **keywords)


def test_samples_are_nested_and_end_in_the_plain_evaluation():
    trainer = Recording()
    made = curve(trainer, shares=[0.01, 0.3, 1]).unwrap()
    small, middle, whole = (set(x) for x, _, _ in trainer.calls[::2])
    assert made.sizes == (1, 3, 10)
    assert small < middle < whole == set(range(10, 20))
    assert all(each.folds[0].test.tolist() == list(range(10)) for each in made.evaluations)
    assert str(made).splitlines()[-1].split() == ["10", "10.0000", "2.5000"]


def test_weights_are_thinned_with_their_rows():
    trainer = Recording()
    curve(trainer, shares=[0.5], context=fw.RowContext(weights=range(20))).unwrap()
    assert [context.weights for _, _, context in trainer.calls] == [x for x, _, _ in trainer.calls]


@pytest.mark.parametrize("shares", [[], [0], [1, 0.5], [0.5, 0.5], [2]])
def test_shares_must_ascend_to_at_most_one(shares):
    assert curve(shares=shares).failure().argument == "shares"


def test_a_failure_names_its_share():
    assert curve(lambda x, y: 1 / 0).failure().name == 0.1


def test_the_notes_on_a_trainers_choices_are_printed_once():
    def trainer(x, y):
        choice = fw.Choice("mean", 0.0, ("The goal was contrary.",))
        return fw.predict_mean(x, y).map(lambda predictor: fw.with_choice(predictor, choice))

    folds, metrics = fw.k_fold_sequential(8, 2).unwrap(), {"worst": fw.max_error}
    curve = fw.learning_curve(trainer, range(8), range(8), folds, metrics, seed=0).unwrap()
    assert str(curve).count("The goal was contrary.") == 1
