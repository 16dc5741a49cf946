import copy
import pickle
import sys

import numpy as np
import pytest

import foldwise as fw


def fitted(x, y, max_depth=None):
    return fw.decision_tree(max_depth=max_depth)(x, y).unwrap()


def test_the_threshold_is_midway_and_belongs_to_the_low_side():
    assert list(fitted([0, 2, 10], list("aab"))([6, 6.001]).unwrap()) == ["a", "b"]


@pytest.mark.parametrize("x", [[1 + 2**-52, 1 + 2**-51], [1e308, 1.7e308], [0, 5e-324]])
def test_any_two_floats_can_be_separated(x):
    assert list(fitted(x, [0, 1])(x).unwrap()) == [0, 1]


def test_depth_is_a_limit_and_a_first_split_need_not_gain():
    x, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert [list(fitted(x, y, depth)(x).unwrap()) for depth in (0, 1, 2)] == [[0] * 4, [0] * 4, y]
    assert fw.decision_tree(max_depth=-1)(x, y).failure().argument == "max_depth"


def test_rows_that_cannot_be_told_apart_take_their_majority():
    assert list(fitted([1, 1, 1], list("bab"))([1]).unwrap()) == ["b"]


def test_a_tree_may_be_deeper_than_the_stack():
    # With alternating labels, the best split always peels off one row.
    x = np.arange(sys.getrecursionlimit() + 200)
    predictor = fitted(x, x % 2)
    node, depth = predictor.tree[0], 0
    while hasattr(node, "children"):
        node, depth = predictor.tree[node.children[1]], depth + 1
    assert depth > sys.getrecursionlimit()
    restored = pickle.loads(pickle.dumps(predictor))
    assert list(restored(x).unwrap()) == list(x % 2)
    assert restored == predictor == copy.deepcopy(predictor) != fitted(x, x % 2, 3)
    assert hash(restored) == hash(predictor)
    assert "value=0.5" in repr(predictor)
    with pytest.raises(AttributeError):
        predictor.tree[0].children = ()
