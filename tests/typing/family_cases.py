"""As wiring_cases.py, for rankings, forecasts, several outputs and clusterings."""

from typing import assert_type

import numpy as np
import numpy.typing as npt
import pandas as pd
import polars as pl

import foldwise as fw

Rows = list[list[float]]
Scored = fw.Outcome[float]


def own(actual: fw.Column[float], predicted: fw.Column[float]) -> Scored:
    return fw.max_error(actual, predicted)


def families(reals: list[float], rows: Rows, frame: pd.DataFrame, table: pl.DataFrame) -> None:
    array: npt.NDArray[np.float64] = np.zeros((2, 2))
    judged, folds = [{"a": 2}], fw.rolling_origin(reals, horizon=2, step=1).unwrap()
    assert_type(fw.ndcg(k=5)(judged, [["a"]]), Scored)
    fw.ndcg()([{1, 2}], [{1: 0.5}])
    fw.ndcg()(array, array)
    fw.ndcg()(*fw.by_query(reals, reals, reals).unwrap())
    fw.compare(fw.recall_at(3), judged, [["a"]], [["b"]])
    fw.pass_at_k(10, [1, 2], k=3).bind(fw.mean_of)
    fw.ndcg()(reals, reals)  # wrong
    fw.ndcg()(judged, [{"a"}])  # wrong
    fw.ndcg(if_none_relevant="drop")  # wrong

    fw.crps()(reals, rows)
    fw.crps()(array, array)
    fw.interval_coverage(reals, frame)
    fw.interval_coverage(reals, [(0.0, 1.0)])
    fw.pinball_loss(quantile=[0.1, 0.9])(reals, table)
    fw.evaluate(fw.linear_regression, rows, reals, folds, {"MASE": fw.mean_absolute_scaled_error()})
    fw.symmetric_mean_absolute_percentage_error(reals, reals, if_zero_over_zero="skip")
    fw.crps()(reals, reals)  # wrong
    fw.pinball_loss(quantile=0.5)(reals, rows)  # wrong
    fw.cross_validate(fw.linear_regression, rows, reals, folds, fw.interval_coverage)  # wrong

    by_variance = fw.output_average(fw.r2_score, output_weights="variance")
    fw.evaluate(fw.from_estimator(object()), array, frame, folds, {"R²": by_variance})
    fw.output_average(own, output_weights={"price": 1})(array, table)
    fw.per_output(fw.max_error, rows, frame)
    fw.adjusted_rand_index(["a"], [0])
    fw.output_average(fw.multiclass_log_loss)  # wrong
