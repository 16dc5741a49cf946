"""Whatever comes in, out comes a failure that explains itself or a finite value. Nothing warns."""

import datetime
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from returns.result import Failure
from scipy import sparse

import foldwise as fw
from tests.metrics.catalogue import ROWS, SMAPE, STRUCTURES, generate
from tests.metrics.helpers import refusal

EXTREMES = [0, 1, -1, -0.0, 0.5, 2, 5e-324, 1e-200, 1e200, 1.7e308, -1.7e308, 2**53 + 1, 2**64 - 1]
CELLS = [
    *EXTREMES,
    *(None, math.nan, math.inf, -math.inf, pd.NA, pd.NaT, np.ma.masked, True, 10**400, 1j),
    *("", "a", b"a", (), (1, 2), [], [1], [1, 2], {1}, {None}, {}, object(), Ellipsis),
    *(Decimal("0.5"), Decimal("1e999"), Fraction(1, 3), datetime.date(2020, 1, 1)),
    *(
        np.int8(-128),
        np.float16(6e4),
        np.complex64(1),
        np.True_,
        np.longdouble(1),
        np.array([1, 2]),
    ),
    *(np.datetime64("2020"), np.datetime64("NaT", "s"), np.timedelta64(1, "D")),
]
COLUMNS = [
    *(None, 3, "abc", b"abc", {1, 2, 3}, {0: 1}, range(3), iter([1]), list, len, [], [[], [], []]),
    *(np.array(1), np.empty((3, 0)), np.ones((3, 2)), np.ones((3, 1, 1)), np.ma.masked_all(3)),
    *(
        np.ones(3, kind)
        for kind in ("?", "u1", "u8", "f2", "g", "c8", "S1", "U1", "m8[s]", "i4,i4")
    ),
    *(np.array([-(2**63), 2**63 - 1, 0]), np.array([6e4, 6e4, -6e4], "f2"), np.empty(0, "U1")),
    *(pd.Series([1, None, 0], dtype="Int8"), pd.Series([[1], [0], []]), pd.DataFrame()),
    *(pd.Series([1, 0, 1], index=[2, 1, 0]), pd.Series([1, 0, 1], index=[[0, 1, 2]])),
    *(pd.Series([0, 1, 1]), pd.Series(pd.date_range("2020", periods=3, tz="UTC"))),
    *(pl.Series([None] * 3), pl.Series([{"a": 1}] * 3), pl.Series([b"a"] * 3)),
    *(pa.nulls(3), pa.array([[1], [2], [1, 2]]), pa.table({"a": [1], "b": [2]})),
    *(sparse.csr_matrix(np.eye(3)), fw.label_sets(np.eye(3), classes=[0, 1, 2]).unwrap()),
    fw.label_sets([], classes=[0]).unwrap(),
    fw.probabilities(np.eye(3), classes=[0, 1, 2]).unwrap(),
    fw.probabilities([[1]] * 3, classes=["a"]).unwrap(),
    fw.class_scores([[1.7e308, -1.7e308]] * 3, classes=[0, 1]).unwrap(),
]


def spoiled(column, chance):
    how = chance.randrange(6)
    if how == 0:
        return chance.choice(COLUMNS)
    if how == 1:
        return [chance.choice(EXTREMES) for _ in range(3)]
    if how == 2:
        return [chance.choice(CELLS)] * 3
    if how == 3 and isinstance(column, list):
        return chance.sample([*column[:2], chance.choice(CELLS)], 3)
    return column


def junk(kind, name, calls=150):
    chance = random.Random(name)
    sound = [generate(kind, seed, rows=3).columns() for seed in range(5)]
    for _ in range(calls):
        actual, predicted = chance.choice(sound)
        weights = spoiled([1, 2, 3], chance) if chance.random() < 0.3 else None
        yield spoiled(actual, chance), spoiled(predicted, chance), weights


def assert_sound(result):
    if isinstance(result, Failure):
        problem = result.failure()
        assert isinstance(problem, fw.Problem)
        assert str(problem).endswith(".")
        assert not isinstance(problem, fw.Raised), problem.traceback
        return
    made = result.unwrap()
    if isinstance(made, fw.Report):
        assert "raised" not in str(made)
        numbers = [each for each in made.to_dict()["value"] if each is not None]
    else:
        numbers = [made] if isinstance(made, float | int) else vars(made).values()
    for number in numbers:
        assert not isinstance(number, float | np.ndarray) or np.isfinite(number).all(), made


@pytest.mark.parametrize("row", ROWS, ids=str)
def test_metrics_withstand_junk(row):
    for actual, predicted, weights in junk(row.kind, str(row)):
        assert_sound(row.metric(actual, predicted, weights=weights))


@pytest.mark.parametrize("name", STRUCTURES)
def test_tables_curves_and_reports_withstand_junk(name):
    kind, function = STRUCTURES[name]
    for actual, predicted, weights in junk(kind, name):
        assert_sound(function(actual, predicted, weights=weights))


@pytest.mark.parametrize(
    "labels",
    [
        [0, 1],
        np.array([0, 1], "u1"),
        np.array([True, False]),
        np.array(["a", "b"]),
        [(1, 2), ()],
        np.array([0, 1], "M8[D]"),
    ],
    ids=repr,
)
def test_any_positive_label_is_answered(labels):
    scored = fw.class_scores(np.eye(2), classes=labels).unwrap()
    for positive in CELLS:
        assert_sound(fw.confusion_matrix(labels, labels, positive=positive))
        assert_sound(fw.binary_report(labels, scored, positive=positive))
        assert_sound(fw.score_metric(fw.roc_auc, positive=positive)(labels, scored))
        assert_sound(fw.confusion_table(labels, labels).unwrap().count(positive, positive))


@pytest.mark.parametrize("make", [fw.class_scores, fw.probabilities, fw.label_sets])
def test_matrices_withstand_junk(make):
    for matrix in [*COLUMNS, *([[cell, 0]] for cell in CELLS)]:
        assert_sound(make(matrix, classes=[0, 1]).map(len).map(float))
    for classes in [*COLUMNS, *([cell, 0, 1] for cell in CELLS)]:
        assert_sound(make(np.eye(3), classes=classes).map(len).map(float))


def test_queries_and_outputs_withstand_junk():
    for first, second, third in junk("numbers", "three columns", calls=400):
        assert_sound(
            fw.by_query(first, second, second, items=third).bind(lambda it: fw.ndcg()(*it))
        )
        assert_sound(fw.pass_at_k(first, second, k=1).map(sum))
        each = fw.per_output(fw.max_error, first, second, weights=third)
        assert_sound(each.bind(lambda values: next(iter(values.values()))))
    for cell in CELLS:
        for row in ([cell], [cell, "a"], {"a": cell}, pd.Series([cell], dtype=object)):
            assert_sound(fw.ndcg()([row], [["a"]]))
            assert_sound(fw.ndcg()([{"a"}], [row]))
        assert_sound(fw.output_average(fw.max_error, output_weights={0: cell})(*RANKED))


MATRIX, SCORED = fw.ConfusionMatrix(3, 2, 1, 4), ([0, 1], [0.25, 0.75])
CHANCES = fw.probabilities([[0.75, 0.25], [0.5, 0.5]], classes=[0, 1]).unwrap()
RANKED = [[0, 1]], [[0.25, 0.75]]
SETTINGS = [
    ("beta", -1, lambda x: fw.f_beta(x)(MATRIX)),
    (
        "false_positive",
        1e308,
        lambda x: fw.expected_cost(false_positive=x, false_negative=1)(MATRIX),
    ),
    (
        "max_false_positive_rate",
        0,
        lambda x: fw.partial_auc(max_false_positive_rate=x)(*SCORED, positive=1),
    ),
    ("precision", 1.1, lambda x: fw.recall_at_precision(x)(*SCORED, positive=1)),
    ("specificity", -0.1, lambda x: fw.recall_at_specificity(x)(*SCORED, positive=1)),
    ("threshold", math.nan, lambda x: fw.confusion_at_threshold(*SCORED, positive=1, threshold=x)),
    ("goal", "max", lambda x: fw.best_threshold(fw.recall, *SCORED, positive=1, goal=x)),
    ("bins", 0, lambda x: fw.binned_roc_auc(bins=x)(*SCORED, positive=1)),
    ("high", 0, lambda x: fw.binned_roc_auc(high=x)(*SCORED, positive=1)),
    ("bins", 2.5, lambda x: fw.expected_calibration_error(bins=x)(*SCORED, positive=1)),
    ("spacing", "even", lambda x: fw.calibration_curve(*SCORED, positive=1, spacing=x)),
    ("clip", 0.5, lambda x: fw.log_loss(*SCORED, positive=1, clip=x)),
    ("clip", 0, lambda x: fw.multiclass_log_loss([0, 1], CHANCES, clip=x)),
    ("k", 0, lambda x: fw.top_k_accuracy(x)([0, 1], CHANCES)),
    ("penalty", "cubic", lambda x: fw.ordinal_kappa(classes=[0, 1], penalty=x)([0, 1], [0, 1])),
    ("quantile", 2, lambda x: fw.pinball_loss(quantile=x)(*SCORED)),
    ("quantile", 1, lambda x: fw.d2_pinball_score(quantile=x)(*SCORED)),
    ("delta", 0, lambda x: fw.huber_loss(delta=x)(*SCORED)),
    ("power", 0.5, lambda x: fw.tweedie_deviance(power=x)(*SCORED)),
    ("power", 0.5, lambda x: fw.d2_tweedie_score(power=x)(*SCORED)),
    ("season", 0, lambda x: fw.mean_absolute_scaled_error([1, 2, 4], season=x)(*SCORED)),
    ("k", 0, lambda x: fw.ndcg(k=x)(*RANKED)),
    ("k", None, lambda x: fw.precision_at(x)(*RANKED)),
    ("k", 0, lambda x: fw.pass_at_k([3], [1], k=x).map(sum)),
    ("gain", "squared", lambda x: fw.ndcg(gain=x)(*RANKED)),
    ("if_none_relevant", "one", lambda x: fw.recall_at(1, if_none_relevant=x)(*RANKED)),
    ("ties", "first", lambda x: fw.coverage_error(ties=x)(*RANKED)),
    ("level", 80, lambda x: fw.interval_score(level=x)([1], [[0, 2]])),
    ("fair", "yes", lambda x: fw.crps(fair=x)([1], [[0, 2]])),
    ("quantile", [0.5, 2], lambda x: fw.pinball_loss(quantile=x)([1], [[0, 2]])),
    ("metric", fw.recall, lambda x: fw.output_average(x)(*RANKED)),
    ("output_weights", [1], lambda x: fw.output_average(fw.max_error, output_weights=x)(*RANKED)),
    ("if_zero_over_zero", 2, lambda x: getattr(fw, SMAPE)(*SCORED, if_zero_over_zero=x)),
]


@pytest.mark.parametrize(("argument", "bad", "call"), SETTINGS, ids=[each[0] for each in SETTINGS])
def test_settings_are_checked(argument, bad, call):
    assert refusal(call(bad), fw.BadArgument).argument == argument
    for setting in CELLS:
        assert_sound(call(setting))
