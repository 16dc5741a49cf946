import contextlib
import dataclasses
import pickle
import traceback
from typing import get_args

import pytest
from returns.primitives.exceptions import UnwrapFailedError
from returns.result import Failure, Success

import foldwise as fw

INNER = fw.Custom("No history.")
PROBLEMS = [
    fw.LengthMismatch(argument="predicted", length=2, reference="actual", expected=3),
    fw.EmptyInput("actual"),
    fw.BadColumn("actual", "is a set"),
    fw.BadValue("actual", 4, "is missing"),
    fw.BadLabel("positive", "Yes", "does not occur"),
    fw.BadArgument("level", "must be below 1"),
    fw.BadSplitCount(11, 2, 10),
    fw.Undefined("AUC", "there is one class"),
    fw.TooLarge("classes", 6000, 5000, "use an average"),
    fw.Raised("The trainer", "ValueError", "no", "Traceback...", ValueError("no")),
    fw.FoldFailed(1, 3, INNER),
    fw.PartFailed("batch", 7, INNER),
    INNER,
]
each_problem = pytest.mark.parametrize("problem", PROBLEMS, ids=lambda each: type(each).__name__)


def test_every_case_is_covered_here():
    assert {type(problem) for problem in PROBLEMS} == set(get_args(fw.Problem))


@each_problem
def test_unwrapping_shows_the_sentence(problem):
    with pytest.raises(UnwrapFailedError) as caught:
        Failure(problem).unwrap()
    assert str(problem).endswith(".")
    assert str(problem) in "".join(traceback.format_exception(caught.value))


@each_problem
def test_failures_survive_pickling(problem):
    copy = pickle.loads(pickle.dumps(Failure(problem)))
    assert copy == Failure(problem)
    assert str(copy.failure()) == str(problem)
    assert hash(copy) == hash(Failure(problem))


@each_problem
def test_problems_are_frozen_yet_pass_through_a_context_manager(problem):
    @contextlib.contextmanager
    def scope():
        yield

    with pytest.raises(dataclasses.FrozenInstanceError):
        setattr(problem, dataclasses.fields(problem)[0].name, None)
    with pytest.raises(type(problem)), scope():
        raise dataclasses.replace(problem)


def test_successes_that_hold_arrays_compare_and_pickle():
    curve = fw.roc_curve([1, 0, 1], [0.9, 0.5, 0.1], positive=1)
    assert pickle.loads(pickle.dumps(curve)) == curve
    assert curve != fw.roc_curve([1, 0, 0], [0.9, 0.5, 0.1], positive=1)


def test_traverse_draws_nothing_after_a_failure():
    items = iter([1, 2, 3, 4])
    result = fw.traverse(lambda n: Failure(INNER) if n == 2 else Success(n), items)
    assert result == Failure(INNER)
    assert list(items) == [3, 4]


def test_traverse_keeps_order_and_takes_long_inputs():
    assert fw.traverse(Success, range(100_000)) == Success(tuple(range(100_000)))
    assert fw.traverse(Success, []) == Success(())


def test_the_split_count_sentence_states_the_range():
    assert "from 2 to 10" in str(fw.k_fold(10, 11, seed=0).failure())


@each_problem
def test_control_characters_are_shown_escaped(problem):
    hostile = "\x1b[31mred\r\n\x9b\u202e"
    texts = {
        field.name: hostile
        for field in dataclasses.fields(problem)
        if isinstance(getattr(problem, field.name), str)
    }
    spoiled = dataclasses.replace(problem, **texts) if texts else fw.Custom(hostile)
    for each in (spoiled, fw.FoldFailed(0, 1, spoiled)):
        assert str(each).isprintable()
        assert r"\x1b[31mred\r\n\x9b\u202e" in str(each)
