"""Scores keyed by class, and indicator matrices as sets."""

import numpy as np
import pandas as pd
import pytest
from returns.result import Success
from scipy import sparse

import foldwise as fw
from tests.metrics.helpers import refusal


def test_the_label_is_the_top_score_and_the_first_class_on_a_tie():
    assert list(fw.class_scores([[1, 1], [0, 2]], classes=["z", "a"]).unwrap()) == ["z", "a"]


def test_given_labels_overrule_the_top_score():
    made = fw.probabilities([[0.9, 0.1]], classes=["a", "b"], predicted=["b"]).unwrap()
    assert fw.accuracy(["b"], made) == Success(1.0)
    assert made.scores_for("b").unwrap().tolist() == [0.1]


def test_the_matrix_is_a_read_only_copy():
    matrix = np.eye(2)
    made = fw.probabilities(matrix, classes=[0, 1]).unwrap()
    assert not np.shares_memory(made.matrix, matrix)
    assert (made.matrix.flags.writeable, matrix.flags.writeable) == (False, True)


@pytest.mark.parametrize(
    ("matrix", "predicted", "case", "fragment"),
    [
        ([[1, 0], [0.5, 0.6]], None, fw.BadValue, "row 1 adds up to 1.1"),
        ([[1, 0], [-0.5, 1.5]], None, fw.BadValue, "row 1 holds a number outside"),
        ([[1, 0], [1, None]], None, fw.BadValue, "row 1 is missing"),
        ([[1, 0], [1]], None, fw.BadValue, "row 1"),
        ([[1, 0, 0]], None, fw.BadColumn, "3 columns"),
        (pd.DataFrame({"b": [1], "x": [0]}), None, fw.BadColumn, "disagree"),
        ([[1, 0]], ["c"], fw.BadLabel, "'c' in predicted"),
        ([[1, 0]], ["a", "a"], fw.LengthMismatch, "predicted"),
    ],
)
def test_unsound_probabilities_fail(matrix, predicted, case, fragment):
    refusal(fw.probabilities(matrix, classes=["a", "b"], predicted=predicted), case, fragment)


@pytest.mark.parametrize(
    "pack", [list, np.array, np.bool_, pd.DataFrame, sparse.csr_matrix, sparse.csc_array]
)
def test_indicators_become_sets(pack):
    sets = fw.label_sets(pack([[0, 1, 0], [0, 0, 0], [1, 1, 0]]), classes=list("cab")).unwrap()
    assert list(sets) == [{"a"}, set(), {"a", "c"}]
    assert fw.hamming_loss(sets, [set(), set(), set()]).unwrap() == 3 / 9  # "b" counts, unused.


def test_unsound_sets_fail_at_their_row():
    refusal(fw.label_sets([[1], [0.7]], classes=["a"]), fw.BadValue, "matrix at row 1", "0 or 1")
    sound = [{1}, set(), {2}]
    refusal(
        fw.exact_match([{1, 2}, set(), {None}], sound), fw.BadValue, "actual at row 2", "missing"
    )
    refusal(fw.exact_match(sound, [{1}, 2, {2}]), fw.BadValue, "predicted at row 1", "not a set")
    refusal(fw.macro_average(fw.recall)(sound, [1, 1, 2]), fw.BadColumn, "both")
    refusal(fw.macro_average(fw.recall, classes=[1])(sound, sound), fw.BadLabel, "2 in actual")
