"""A frame whose columns are named after the classes is read by name, however they are written."""

import enum

import pandas as pd
import pytest

import foldwise as fw


class Answer(enum.Enum):
    NO = "n"
    YES = "y"


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        ([1, 0], [0.0, 1.0]),
        ([1, 0], [False, True]),
        (["1", "0"], [0.0, 1.0]),
        (["1.0", "0.0"], [0, 1]),
        (["True", "False"], [False, True]),
        ([1, 0], ["0", "1"]),
        (["YES", "NO"], list(Answer)),
        (["y", "n"], list(Answer)),
        ([Answer.YES, Answer.NO], list(Answer)),
    ],
)
def test_columns_are_matched_to_their_classes(names, classes):
    made = fw.probabilities(pd.DataFrame([[0.9, 0.1]], columns=names), classes=classes).unwrap()
    assert made.scores_for(classes[1]).unwrap().tolist() == [0.9]


def test_a_rotation_of_three_is_undone():
    frame = pd.DataFrame([[2, 3, 1]], columns=["b", "c", "a"])
    assert fw.class_scores(frame, classes=["a", "b", "c"]).unwrap().matrix.tolist() == [[1, 2, 3]]
