import pytest
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import Recording, echo

WRAPPERS = [
    fw.fill_gaps,
    lambda trainer: fw.preprocess(echo, trainer),
    lambda trainer: fw.map_inputs(trainer, list),
    lambda trainer: fw.map_predictions(trainer, list),
    lambda trainer: fw.cut_at(trainer, positive=1, threshold=0.5),
]


def scorer(x, y):
    return Success(lambda rows: fw.probabilities(rows, classes=["a", "b", "c"]))


@pytest.mark.parametrize("wrap", WRAPPERS)
def test_the_context_is_forwarded_and_weights_are_never_dropped(wrap):
    inner, context = Recording(), fw.RowContext(weights=[1, 2], groups=["g", "h"], times=[5, 6])
    wrap(inner)([1, 2], [0, 1], context=context).unwrap()
    assert inner.calls == [([1, 2], [0, 1], context)]
    assert wrap(echo)([1, 2], [0, 1], context=context).failure().argument == "context.weights"
    assert callable(wrap(echo)([1, 2], [0, 1], context=fw.RowContext(groups=[1, 2])).unwrap())


def test_mappings_apply_on_their_own_side():
    inner = Recording(echo)
    doubled = fw.map_inputs(inner, lambda x: [2 * row for row in x])
    trainer = fw.map_predictions(doubled, lambda made: [each + 1 for each in made])
    assert trainer([1, 2], [0, 0]).unwrap()([10]).unwrap() == [21]
    assert inner.calls[0][0] == [2, 4]


def test_a_mapping_that_raises_is_named():
    problem = fw.map_inputs(echo, lambda x: 1 / 0)([1], [1]).failure()
    assert "map_inputs raised ZeroDivisionError" in str(problem)


def test_a_cut_includes_its_threshold_and_otherwise_takes_the_best_rival():
    rows = [[0.5, 0.25, 0.25], [0.3, 0.2, 0.5], [0.7, 0.1, 0.2]]
    made = fw.cut_at(scorer, positive="b", threshold=0.25)([], []).unwrap()(rows).unwrap()
    assert (list(made), made.matrix.tolist()) == (["b", "c", "a"], rows)
    assert isinstance(made, fw.Probabilities)


@pytest.mark.parametrize(
    ("trainer", "positive", "threshold", "argument"),
    [
        (scorer, "B", 0.5, "positive"),
        (scorer, "b", float("nan"), "threshold"),
        (echo, "b", 0.5, "predicted"),
    ],
)
def test_a_cut_that_cannot_be_made_fails(trainer, positive, threshold, argument):
    predictor = fw.cut_at(trainer, positive=positive, threshold=threshold)([], []).unwrap()
    assert predictor([[1, 0, 0]]).failure().argument == argument
