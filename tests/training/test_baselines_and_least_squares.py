import numpy as np
import pandas as pd
import pytest

import foldwise as fw


def predictions(trainer, x, y, new, **context):
    return list(trainer(x, y, context=fw.RowContext(**context)).unwrap()(new).unwrap())


def test_the_baselines():
    x = [0, 0, 0]
    assert predictions(fw.predict_constant(("a", 1)), x, x, [0, 0]) == [("a", 1)] * 2
    assert predictions(fw.predict_mean, x, [1, 2, 6], [0]) == [3]
    assert predictions(fw.predict_mean, x, [1, 2, 6], [0], weights=[2, 2, 0]) == [1.5]
    assert predictions(fw.predict_mean, x, [1e308] * 3, [0]) == [1e308]
    assert predictions(fw.predict_majority, x, list("cbc"), [0]) == ["c"]
    assert predictions(fw.predict_majority, x, list("cbc"), [0], weights=[1, 2, 1]) == ["b"]


@pytest.mark.parametrize("container", [list, np.array, pd.DataFrame])
def test_the_mean_of_each_output(container):
    y, context = container([[1, 10], [2, 20], [6, 0]]), fw.RowContext(weights=[1, 1, 2])
    predictor = fw.predict_mean([0] * 3, y, context=context).unwrap()
    assert predictor([0, 0]).unwrap().tolist() == [[3.75, 7.5]] * 2
    assert predictions(fw.predict_mean, [0, 0], container([[1], [2]]), [0]) == [1.5]
    assert fw.predict_mean([0, 0], container([[1, 2], [3, np.nan]])).failure().row == 1
    # The errors are 3 and 0 for the first row, 1.5 and 15 for the second, and 4.5 and 15.
    folds, error = fw.leave_one_out(3).unwrap(), fw.output_average(fw.mean_absolute_error)
    assert fw.cross_validate(fw.predict_mean, [0] * 3, y, folds, error).unwrap() == (
        1.5,
        8.25,
        9.75,
    )


def test_longley_matches_the_certified_fit(data_dir):
    table = pd.read_csv(data_dir / "longley.csv")
    x = table.drop(columns=["y", "fitted"])
    fitted = predictions(fw.linear_regression, x, table["y"], x)
    assert fitted == pytest.approx(list(table["fitted"]), rel=1e-11)
    assert fw.r2_score(table["y"], fitted).unwrap() == pytest.approx(0.995479004577296, abs=1e-14)


def test_collinear_constant_and_distant_columns_do_no_harm():
    x = [[step, 2 * step, 0.1, 1e12 + step] for step in range(5)]
    new = [[10, 20, 0.1, 1e12 + 10]]
    assert predictions(fw.linear_regression, x, [1, 4, 7, 10, 13], new) == pytest.approx([31])


@pytest.mark.parametrize("trainer", [fw.linear_regression, fw.decision_tree(max_depth=1)])
def test_features_must_be_numbers_in_the_columns_trained_on(trainer):
    assert trainer([[1, 2], [3, None]], [0, 1]).failure().row == 1
    assert trainer([[1, "a"], [3, "b"]], [0, 1]).failure().argument == "x, column 1,"
    assert isinstance(trainer([[1], [2]], [0]).failure(), fw.LengthMismatch)
    assert isinstance(trainer([], []).failure(), fw.EmptyInput)
    frame = pd.DataFrame({"a": [0, 1], "b": [5, 3]})
    predictor = trainer(frame, [0, 1]).unwrap()
    assert "trained on 'a', 'b'" in str(predictor(frame[["b", "a"]]).failure())
    assert "trained on 2" in str(predictor(np.ones((1, 3))).failure())


def test_a_prediction_that_overflows_fails():
    predictor = fw.linear_regression([0, 1], [0, 1e300]).unwrap()
    assert "infinite" in str(predictor([1e300]).failure())
