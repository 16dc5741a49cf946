"""The confusion heat map."""

from itertools import pairwise

import pytest

import foldwise as fw
from foldwise import plots
from tests.plots.drawn import inside_figure, written


def cells(ax):
    return {text.get_position()[::-1]: text.get_text() for text in ax.texts}


def test_rows_are_actual_and_coloured_by_their_share():
    ax = plots.confusion(fw.ConfusionMatrix(3, 2, 1, 8))
    assert cells(ax) == {(0, 0): "3", (0, 1): "1", (1, 0): "2", (1, 1): "8"}
    assert ax.images[0].get_array().tolist() == [[0.75, 0.25], [0.2, 0.8]]
    assert [label.get_text() for label in ax.get_yticklabels()] == ["positive", "negative"]
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("actual", "predicted")


def test_weights_and_a_class_with_no_rows():
    table = fw.confusion_table(["a", "a"], ["a", "b"], weights=[1234.56, 0.12345]).unwrap()
    ax = plots.confusion(table)
    assert cells(ax) == {(0, 0): "1235", (0, 1): "0.123", (1, 0): "0", (1, 1): "0"}
    assert ax.images[0].get_array()[1].tolist() == [0, 0]


def test_twenty_long_labels_are_legible():
    names = [f"Complaint about billing and late refunds, kind {number:02}" for number in range(20)]
    ax = plots.confusion(fw.confusion_table(names, names).unwrap())
    ax.figure.draw_without_rendering()
    assert cells(ax) == {(number, number): "1" for number in range(20)}
    for labels in (ax.get_xticklabels(), ax.get_yticklabels()):
        assert [label.get_text().replace("\n", " ") for label in labels] == names
        assert all(inside_figure(label) and label.get_fontsize() >= 8 for label in labels)
        boxes = [label.get_window_extent() for label in labels]
        assert not any(first.overlaps(second) for first, second in pairwise(boxes))


def test_an_endless_label_keeps_its_ends_and_a_control_character_is_spelled_out():
    names = ["a" + "-" * 500 + "z", "b\tc"]
    ax = plots.confusion(fw.confusion_table(names, names).unwrap())
    endless, tabbed = (label.get_text() for label in ax.get_yticklabels())
    assert endless == f"a{'-' * 44}…\n…{'-' * 44}z"
    assert tabbed == r"b\tc"


def test_too_many_classes():
    ax = plots.confusion(fw.confusion_table(range(61), range(61)).unwrap())
    assert written(ax).startswith("61 classes is past the limit of 60")


@pytest.mark.parametrize("count", [-1, float("nan"), float("inf")])
def test_an_unsound_matrix(count):
    assert "negative or not finite" in written(plots.confusion(fw.ConfusionMatrix(count, 0, 0, 0)))
