"""Labels come back as the caller's values, however they were stored."""

import enum
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.containers import CONTAINERS
from tests.metrics.helpers import refusal

Size = enum.Enum("Size", ["SMALL", "LARGE"])
Rank = enum.IntEnum("Rank", ["LOW", "HIGH"])
Answer = enum.StrEnum("Answer", {"YES": "y", "NO": "n"})
Mixin = enum.Enum("Mixin", {"YES": "y", "NO": "n"}, type=str)


@pytest.mark.parametrize("container", CONTAINERS)
@pytest.mark.parametrize(
    "labels", [["a", "é"], [-3, 7], [0, 2], [False, True], [1.0, 4.0]], ids=repr
)
def test_labels_are_python_values(container, labels):
    if container == "pandas categorical" and labels[0] is False:
        column = pd.Series(labels[::-1], dtype="category")
    else:
        column = CONTAINERS[container](labels[::-1])
    classes = fw.confusion_table(column, column).unwrap().classes
    assert [(type(each), each) for each in classes] == [(type(each), each) for each in labels]


@pytest.mark.parametrize("kind", [Size, Rank, Answer, Mixin])
@pytest.mark.parametrize(
    "pack",
    [
        list,
        lambda v: np.array(v, object),
        lambda v: pd.Series(v, dtype=object),
    ],
)
def test_enum_members_come_back_in_their_own_order(kind, pack):
    first, second = kind
    column = pack([second, first, second])
    classes = fw.confusion_table(column, column).unwrap().classes
    assert all(found is member for found, member in zip(classes, kind, strict=True))
    assert fw.confusion_matrix(column, column, positive=second).unwrap().cells == (2, 0, 0, 1)


@pytest.mark.parametrize("positive", [Answer.YES, Mixin.YES, np.str_("y")])
def test_a_positive_that_equals_text_finds_it_in_an_array(positive):
    labels = np.array(["y", "n", "n"])
    assert fw.confusion_matrix(labels, labels, positive=positive).unwrap().cells == (1, 0, 0, 2)


@pytest.mark.parametrize(
    ("labels", "positive"),
    [
        (np.array(["a", "b"]), "a\0"),
        (np.uint8([0, 1]), 257),
        (np.array([True, False]), 2),
        ([(1, 2), (3, 4)], np.int64(1)),
    ],
)
def test_a_positive_is_not_squeezed_into_the_labels_dtype(labels, positive):
    problem = refusal(fw.confusion_matrix(labels, labels, positive=positive), fw.BadLabel)
    assert not isinstance(problem.label, np.generic)


def test_large_integers_stay_distinct_across_dtypes():
    actual = np.int64([2**53, 2**53 + 1])
    for predicted in (np.uint64([2**53, 2**53]), np.float64([2**53, 2**53])):
        assert fw.accuracy(actual, predicted) == Success(0.5)
        assert fw.macro_average(fw.recall)(actual, predicted) == Success(0.5)


@pytest.mark.parametrize(
    "values",
    [
        np.int8([-128, 127, 0]),
        np.uint8([255, 0, 128]),
        np.uint64([2**64 - 1, 2**64 - 3, 2**64 - 4]),
        np.int64([-(2**63), 2**63 - 1, 0]),
        np.arange(40) * 10**9,
        np.arange(900) * 7.0,
        np.arange(300, 600),
        np.array(["", "a", "ab", "é"]),
    ],
    ids=lambda values: f"{len(values)} {values.dtype}",
)
def test_every_way_of_numbering_labels_counts_alike(values):
    actual, predicted = np.random.default_rng(0).choice(values[1:], (2, 5000))
    actual[1] = values[0]  # A label too rare for a sample of the rows to meet.
    table = fw.confusion_table(actual, predicted).unwrap()
    counts = table.to_array().unwrap()
    found = {(table.classes[i], table.classes[j]): counts[i, j] for i, j in np.argwhere(counts)}
    assert found == Counter(zip(actual.tolist(), predicted.tolist(), strict=True))


def test_a_duration_is_not_a_number():
    refusal(fw.accuracy(np.ones(1, "m8[ns]"), [1]), fw.BadLabel, "a timedelta64")
