"""Inputs that evaluation libraries have been known to get wrong."""

import math

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Success

import foldwise as fw
from tests.metrics.helpers import close, refusal


def test_unsigned_integers_do_not_wrap():
    assert fw.max_error(np.uint8([3]), np.uint8([23])) == Success(20)
    assert fw.mean_signed_error(np.uint64([23]), np.uint64([3])) == Success(-20)
    assert fw.max_error(np.int8([-128]), np.int8([127])) == Success(255)
    assert fw.max_error(np.int64([-(2**63)]), np.uint64([2**63])) == Success(2.0**64)


def test_narrow_floats_do_not_overflow():
    assert fw.mean_squared_error(np.float16([0]), np.float16([300])) == Success(90_000)


def test_mixed_widths_lose_no_digit():
    assert fw.mean_absolute_error(np.array([16777217]), np.float32([16777216])) == Success(1)
    assert fw.mean_absolute_error([2**60 + 1], [2.0**60]) == Success(1)


@pytest.mark.parametrize("scale", [1, 1.0, 1e-99, 1e140])
def test_products_of_counts_neither_overflow_nor_vanish(scale):
    matrix = fw.ConfusionMatrix(*(cell * 10**9 * scale for cell in (4, 1, 1, 4)))
    assert fw.matthews_correlation(matrix) == close(0.6)
    assert fw.cohen_kappa(matrix) == close(0.6)


@pytest.mark.parametrize(
    "metric",
    [
        fw.r2_score,
        fw.explained_variance,
        fw.d2_pinball_score(quantile=0.5),
        fw.d2_tweedie_score(power=0),
    ],
)
def test_a_constant_truth_has_nothing_to_explain(metric):
    refusal(metric([0.1] * 3, [0.1, 0.1, 0.2]), fw.Undefined, "actual is constant", "MAE")


def test_a_percentage_of_zero_fails():
    refusal(
        fw.mean_absolute_percentage_error([0, 10], [1, 10]), fw.BadValue, "actual at row 0", "MAE"
    )


@pytest.mark.parametrize("dtype", [np.float32, np.float64, int])
def test_certain_and_wrong_fails_unless_clipped(dtype):
    scores = np.zeros(2, dtype)
    refusal(fw.log_loss([1, 0], scores, positive=1), fw.BadValue, "scores at row 0", "clip=")
    clipped = fw.log_loss([1, 0], scores, positive=1, clip=1e-15)
    assert clipped.unwrap() == close(15 * math.log(10) / 2)


def test_a_score_outside_the_unit_interval_is_no_probability():
    result = fw.brier_score([1, 0], [1.2, 0.1], positive=1)
    refusal(result, fw.BadValue, "scores at row 0", "0 to 1", "roc_auc")


def test_the_positive_label_is_never_guessed():
    actual = ["fraud", "fraud", "ok", "ok"]
    assert fw.roc_auc(actual, [0.9, 0.8, 0.2, 0.1], positive="fraud") == Success(1.0)


def test_a_mistyped_positive_fails_listing_the_labels():
    result = fw.confusion_matrix(["yes", "no"], ["yes", "no"], positive="Yes")
    assert refusal(result, fw.BadLabel, "positive", "'yes'", "'no'").label == "Yes"
    refusal(fw.roc_auc(["yes", "no"], [1, 0], positive="Yes"), fw.BadLabel, "'yes'", "'no'")
    refusal(fw.confusion_matrix([0, 0], [0, 0], positive="1"), fw.BadLabel, "text", "a number")


def test_a_fold_without_positives_is_counted():
    matrix = fw.confusion_matrix(["no", "no"], ["no", "no"], positive="yes").unwrap()
    assert matrix == fw.ConfusionMatrix(0, 0, 0, 2)
    assert fw.f1_score(matrix) == 0.0


def test_one_class_has_no_auc():
    refusal(fw.roc_auc([1, 1, 1], [1, 2, 3], positive=1), fw.Undefined, "actual", "no negative row")
    refusal(fw.roc_auc([0, 0, 0], [1, 2, 3], positive=1), fw.Undefined, "actual", "no positive row")


@pytest.mark.parametrize("actual", [[1, 0, 1, 0], [0, 1, 1, 0]])
def test_ties_count_half_in_either_order(actual):
    assert fw.roc_auc(actual, [0.4, 0.4, 0.8, 0.1], positive=1) == Success(0.875)


def test_constant_scores_have_the_precision_of_chance():
    assert fw.average_precision([1] + [0] * 9, [0.5] * 10, positive=1) == Success(0.1)


def test_large_scores_are_never_transformed():
    assert fw.roc_auc([0, 0, 1, 1], np.float32([40, 41, 42, 43]), positive=1) == Success(1.0)


@pytest.mark.parametrize("pack", [list, np.array, pd.Series, pl.Series])
def test_text_is_not_compared_with_numbers(pack):
    result = fw.accuracy(pack(["1", "0"]), pack([1, 0]))
    refusal(result, fw.BadLabel, "1 in predicted", "'1' in actual", "one kind")


def test_a_column_holds_one_kind_of_label():
    refusal(fw.accuracy([1, "0"], ["1", "0"]), fw.BadValue, "actual at row 1", "one kind")


@pytest.mark.parametrize(
    "predicted",
    [
        [1.0, 0.0],
        [True, False],
        np.array([1, 0], object),
        np.array([True, False]),
        np.float32([1, -0.0]),
    ],
)
def test_equal_numbers_are_one_label(predicted):
    for actual in ([1, 0], np.array([1, 0])):
        assert fw.accuracy(actual, predicted) == Success(1.0)
        assert fw.macro_average(fw.f1_score)(actual, predicted) == Success(1.0)
        assert fw.confusion_matrix(actual, predicted, positive=1).unwrap().cells == (1, 0, 0, 1)


@pytest.mark.parametrize("pack", [list, np.array])
def test_fractions_are_not_labels(pack):
    result = fw.accuracy([1, 0], pack([0.8, 0.3]))
    refusal(result, fw.BadValue, "predicted at row 0", "look like scores", "threshold")


GAPS = [
    *([1, gap, None] for gap in (math.nan, None, pd.NA, pd.NaT, np.ma.masked, np.float32("nan"))),
    np.array([1, np.nan, np.nan]),
    np.array([1, None, 0]),
    np.ma.array([1, 0, 0], mask=[0, 1, 1]),
    *(
        pd.Series([1, None, 0], dtype=kind)
        for kind in (float, object, "Int8", "Float32", "boolean", "category", "int64[pyarrow]")
    ),
    pl.Series([1, None, 0]),
    pl.Series([1.0, math.nan, 0.0]),
    pa.array([1, None, 0]),
    pa.array([1.0, math.nan, 0.0]),
    pa.chunked_array([[1], [None, 0]]),
    pa.DictionaryArray.from_arrays([0, 1, 0], [1, None]),
]
TEXT_GAPS = [
    ["a", math.nan, "b"],
    np.array(["a", None, "b"], np.dtypes.StringDType(na_object=None)),
    np.ma.array(["a", "a", "b"], mask=[0, 1, 0]),
    *(pd.Series(["a", None, "b"], dtype=kind) for kind in (None, "string", "category")),
    *(pl.Series(["a", None, "b"], dtype=kind) for kind in (None, pl.Categorical)),
    pa.array(["a", None, "b"]),
]


@pytest.mark.parametrize("column", GAPS)
def test_a_missing_value_fails_wherever_it_is(column):
    sound = [1, 0, 1]
    refusal(fw.accuracy(column, sound), fw.BadValue, "actual at row 1 is missing", "fill")
    refusal(fw.max_error(sound, column), fw.BadValue, "predicted at row 1 is missing")
    refusal(fw.roc_auc(sound, column, positive=1), fw.BadValue, "scores at row 1 is missing")
    refusal(fw.accuracy(sound, sound, weights=column), fw.BadValue, "weights at row 1 is missing")


@pytest.mark.parametrize("column", TEXT_GAPS)
def test_a_gap_among_text_is_not_a_class(column):
    refusal(fw.accuracy(column, ["a", "a", "b"]), fw.BadValue, "actual at row 1 is missing")


@pytest.mark.parametrize("column", [[1, math.inf], np.float32([1, -np.inf])])
def test_an_infinite_value_fails(column):
    refusal(fw.roc_auc([1, 0], column, positive=1), fw.BadValue, "scores at row 1 is infinite")
    refusal(fw.max_error(column, [1, 0]), fw.BadValue, "actual at row 1 is infinite")
    refusal(
        fw.accuracy([1, 0], [1, 0], weights=column), fw.BadValue, "weights at row 1 is infinite"
    )


@pytest.mark.parametrize("pack", [list, np.array, pd.DataFrame])
def test_a_column_vector_is_a_column(pack):
    assert fw.mean_squared_error([1, 2, 3], pack([[1], [2], [3]])) == Success(0)


@pytest.mark.parametrize(
    "shaped",
    [
        [[1, 2, 3]],
        [[1], [2, 2], [3]],
        [[1], 2, 3],
        np.ones((3, 2)),
        np.ones((1, 3)),
        np.ones((3, 1, 1)),
        pd.DataFrame(np.eye(3)),
    ],
)
def test_any_other_shape_fails(shaped):
    refusal(fw.mean_squared_error([1, 2, 3], shaped), fw.BadColumn, "predicted has shape")


def test_series_in_another_order_fail_and_unrelated_ones_pair_by_position():
    actual = pd.Series([1, 2, 3], index=list("abc"))
    refusal(
        fw.mean_absolute_error(actual, actual[::-1]), fw.BadColumn, "predicted.loc[actual.index]"
    )
    refusal(fw.max_error(actual, [1, 2, 3], weights=actual[::-1]), fw.BadColumn, "weights.loc")
    assert fw.mean_absolute_error(actual, pd.Series([1, 2, 3])) == Success(0)


def test_negative_and_all_zero_weights_fail():
    refusal(
        fw.accuracy([0, 1], [0, 0], weights=[3, -1]), fw.BadValue, "weights at row 1", "0 or more"
    )
    refusal(fw.accuracy([0, 1], [0, 0], weights=[0, 0]), fw.BadColumn, "weights are all zero")


def test_a_row_of_zero_weight_leaves_no_point_on_a_curve():
    curve = fw.roc_curve([0, 1, 0], [0.1, 0.6, 0.9], positive=1, weights=[1, 1, 0]).unwrap()
    assert list(curve) == [fw.RocPoint(None, 0, 0), fw.RocPoint(0.6, 0, 1), fw.RocPoint(0.1, 1, 1)]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
@pytest.mark.parametrize("classes", [["y", "n"], ["n", "y"]])
def test_class_columns_are_read_by_name(frame, classes):
    predicted = fw.probabilities(
        frame({"y": [0.9, 0.1], "n": [0.1, 0.9]}), classes=classes
    ).unwrap()
    assert fw.multiclass_log_loss(["y", "n"], predicted).unwrap() == close(-math.log(0.9))
    binary = fw.probability_metric(fw.log_loss, positive="y")
    assert binary(["y", "n"], predicted).unwrap() == close(-math.log(0.9))


def test_a_class_unseen_in_training_has_probability_zero():
    actual, predicted = list("bcd"), fw.probabilities(np.eye(3), classes=list("abc")).unwrap()
    assert predicted.scores_for("d").unwrap().tolist() == [0, 0, 0]
    assert fw.accuracy(actual, predicted) == Success(0)
    refusal(fw.multiclass_log_loss(actual, predicted), fw.BadValue, "predicted at row 0", "clip=")
    assert fw.multiclass_brier_score(actual, predicted) == Success(2)
    # b and c each tie with one negative and lose to the other; d ties with both.
    assert fw.one_vs_rest(fw.roc_auc)(actual, predicted).unwrap() == close((0.25 + 0.25 + 0.5) / 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda *columns, classes: fw.confusion_table(*columns, classes=classes),
        lambda *columns, classes: fw.multiclass_report(*columns, classes=classes),
        lambda *columns, classes: fw.macro_average(fw.recall, classes=classes)(*columns),
        lambda *columns, classes: fw.ordinal_kappa(classes=classes, penalty="linear")(*columns),
    ],
)
def test_an_undeclared_label_fails(call):
    refusal(
        call(list("abc"), list("abb"), classes=["a", "b"]), fw.BadLabel, "'c' in actual", "declare"
    )
    refusal(call(list("abb"), list("abc"), classes=["a", "b"]), fw.BadLabel, "'c' in predicted")


def test_a_gap_in_an_ordinal_scale_keeps_its_room():
    kappa = fw.ordinal_kappa(classes=range(1, 6), penalty="quadratic")
    # The squared distances are 1 + 1 + 0 + 9; those of all 16 pairings add up to 96.
    assert kappa([1, 2, 5, 5], [2, 1, 5, 2]).unwrap() == close(1 - (11 / 4) / (96 / 16))
