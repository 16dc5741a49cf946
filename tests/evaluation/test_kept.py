"""What an evaluation keeps for the code above it."""

import numpy as np
import pytest
from returns.result import Success
from scipy import sparse

import foldwise as fw
from tests.evaluation.helpers import MAE, attached, context_of, echo, halves


def test_groups_and_times_are_kept_as_copies():
    groups, times = ["a", "a", "b", "b"], np.arange(4)
    context = fw.RowContext(groups=groups, times=times)
    run = fw.evaluate(fw.predict_mean, range(4), range(4), halves(4), MAE, context=context).unwrap()
    groups[0], times[0] = "z", 9
    assert (list(context_of(run).groups), list(context_of(run).times)) == (
        ["a", "a", "b", "b"],
        [0, 1, 2, 3],
    )


def test_each_result_counts_its_training_rows():
    folds = fw.time_series_split(6, 2, gap=1).unwrap()
    run = fw.evaluate(fw.predict_mean, range(6), range(6), folds, MAE).unwrap()
    assert [result._training_rows for result in run.results] == [1, 3]


def test_folds_that_differ_only_in_their_training_rows_are_other_ground():
    first, again, other = (
        fw.evaluate(fw.predict_mean, range(3), range(3), [fw.Fold([row], [2])], MAE).unwrap()
        for row in (0, 0, 1)
    )
    assert fw.compare_evaluations(first, again, "MAE").unwrap()
    assert "folds" in str(fw.compare_evaluations(first, other, "MAE").failure())


def test_sparse_truth_is_compared_by_value():
    metrics = {"none": lambda actual, predicted: Success(0.0)}
    first, again, other = (
        fw.evaluate(echo, range(2), sparse.eye_array(2) * size, halves(2), metrics).unwrap()
        for size in (1, 1, 2)
    )
    assert fw.compare_evaluations(first, again, "none").unwrap()
    assert "truth" in str(fw.compare_evaluations(first, other, "none").failure())


@pytest.mark.parametrize("hold", [list, np.array])
def test_gaps_in_the_truth_are_the_same_gaps(hold):
    metrics = {"none": lambda actual, predicted: Success(0.0)}
    first, again = (
        fw.evaluate(echo, range(2), hold([1.0, float("nan")]), halves(2), metrics).unwrap()
        for _ in range(2)
    )
    assert fw.compare_evaluations(first, again, "none").unwrap()


def test_a_zero_over_zero_mark_hides_no_note_of_the_interval():
    metrics = {"recall": fw.classification_metric(fw.recall, positive=1)}
    run = fw.evaluate(echo, [1, 0, 0, 0], [1, 0, 0, 0], halves(4), metrics).unwrap()
    interval = fw.Interval(0.5, 0, 1, 0.95, "mine", zero_over_zero=1, notes=("Too few rows.",))
    noted = attached(run, {"recall": Success(interval)})
    assert str(noted).splitlines()[-2:] == [
        "* recall had a 0/0 rate, counted as 0, in 1 of 2 folds; .pooled('recall') is 1.0000.",
        "recall: Too few rows.",
    ]
    assert noted.to_dict()["interval_notes"] == ["Too few rows."] * 2
