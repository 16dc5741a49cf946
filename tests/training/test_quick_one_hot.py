"""A tree grown on category numbers is the tree that the plain search grows on the one-hot table."""

import numpy as np
import pytest

import foldwise as fw
from foldwise.training.gini import TreeTrainer
from foldwise.training.tree import Branch, Leaf, Question

CATEGORIES = {0: 1, 1: 2, 3: 7, 4: 3}  # By position. Column 2 holds numbers.


def one_hot(x):
    """The table, and for each of its columns the feature and the category that it stands for."""
    meanings = [
        (at, category)
        for at in range(x.shape[1])
        for category in (range(1, CATEGORIES[at] + 1) if at in CATEGORIES else [None])
    ]
    columns = [x[:, at] if it is None else x[:, at] == it for at, it in meanings]
    return np.column_stack(columns), meanings


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(30))
def test_every_node_is_the_same(seed, weighted):
    draw = np.random.default_rng(seed)
    rows, depth = draw.integers(2, 80), [None, 3][seed % 2]
    x = draw.integers([CATEGORIES.get(at, 4) + 1 for at in range(5)], size=(rows, 5))
    y = draw.integers(draw.integers(2, 6), size=rows)
    weights = np.r_[1, draw.choice([0, 0.1, 0.3, 7], rows - 1)] if weighted else None
    context, (table, meanings) = fw.RowContext(weights=weights), one_hot(x)

    def translated(node):
        if isinstance(node, Leaf):
            return node
        at, category = meanings[node.question.feature]
        if category is None:
            return Branch(Question(at, np.less_equal, node.question.value), node.children)
        return Branch(Question(at, np.not_equal, category), node.children)

    plain = fw.decision_tree(max_depth=depth)(table, y, context=context).unwrap()
    quick = TreeTrainer(depth, frozenset(CATEGORIES))(x, y, context=context).unwrap()
    assert quick.tree == tuple(map(translated, plain.tree))
    assert quick(x).unwrap() == plain(table).unwrap()
