"""Rankings, forecasts, several outputs and clusterings, against the libraries made for them."""

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
import scoringrules
from sklearn import metrics
from utilsforecast import losses

import foldwise as fw
from tests.evaluation.helpers import echo

every_seed = pytest.mark.parametrize("seed", range(4))


def near(expected):
    return pytest.approx(expected, rel=1e-9, abs=1e-12)


ZERO = {"if_none_relevant": "zero"}
TREC = {
    "map": fw.mean_average_precision(**ZERO),
    "map_cut_5": fw.mean_average_precision(k=5, **ZERO),
    "recip_rank": fw.mean_reciprocal_rank(**ZERO),
    "ndcg": fw.ndcg(**ZERO),
    "ndcg_cut_5": fw.ndcg(k=5, **ZERO),
    "P_10": fw.precision_at(10, **ZERO),
    "recall_5": fw.recall_at(5, **ZERO),
    "success_5": fw.hit_rate_at(5, **ZERO),
}


@every_seed
def test_retrieval_agrees_with_pytrec_eval(seed):
    random = np.random.default_rng(seed)

    def some_items(values):
        items = random.choice(25, random.integers(1, 20), replace=False)
        return {f"d{item}": value for item, value in zip(items, values.tolist(), strict=False)}

    # pytrec_eval crashes on a query whose grades are all negative.
    judged = {f"q{i}": some_items(random.integers(-2, 4, 25)) | {"z": 0} for i in range(40)}
    scored = {query: some_items(random.permutation(25) / 4) for query in judged}
    theirs = pytrec_eval.RelevanceEvaluator(judged, set(TREC)).evaluate(scored)
    for name, metric in TREC.items():
        ours = metric(list(judged.values()), list(scored.values())).unwrap()
        assert ours == near(np.mean([theirs[query][name] for query in judged])), name
    strict = pytrec_eval.RelevanceEvaluator(judged, {"map"}, relevance_level=2).evaluate(scored)
    ours = fw.mean_average_precision(min_grade=2, **ZERO)([*judged.values()], [*scored.values()])
    assert ours.unwrap() == near(np.mean([strict[query]["map"] for query in judged]))


@every_seed
def test_rankings_of_matrices_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    grades, scores = random.integers(-3, 3, (40, 4)).clip(0), random.integers(0, 4, (40, 4))
    marks, weights = grades > 0, random.random(40)
    marks[0], last = True, {"ties": "last", **ZERO}
    precision = fw.label_ranking_average_precision(ties="last", if_none_relevant="one")
    for ours, theirs, truth, settings in [
        (fw.ndcg(**ZERO), metrics.ndcg_score, grades, {}),
        (fw.ndcg(k=2, **ZERO), metrics.ndcg_score, grades, {"k": 2}),
        (fw.ndcg(k=3, normalise=False, **ZERO), metrics.dcg_score, grades, {"k": 3}),
        (precision, metrics.label_ranking_average_precision_score, marks, {}),
        (fw.label_ranking_loss(**last), metrics.label_ranking_loss, marks, {}),
        (fw.coverage_error(**last), metrics.coverage_error, marks, {}),
    ]:
        expected = theirs(truth, scores, sample_weight=weights, **settings)
        assert ours(truth, scores, weights=weights).unwrap() == near(expected), ours


@pytest.mark.parametrize(("season", "window"), [(1, None), (4, 12)])
def test_errors_by_series_and_fold_agree_with_utilsforecast(season, window):
    random = np.random.default_rng(season)
    # The series start at different times and differ in scale, and the rows are in no order.
    parts = [
        pd.DataFrame(
            {"unique_id": name, "ds": range(start, 30), "y": y[start:], "m": y[start:] + 1}
        )
        for name, start, scale in [("a", 0, 1), ("b", 3, 100), ("c", 7, 0.1)]
        for y in [random.normal(size=30).cumsum() * scale]
    ]
    frame = pd.concat(parts).sample(frac=1, random_state=0, ignore_index=True)
    frame["m"] += random.normal(size=len(frame))
    folds = fw.rolling_origin(
        frame.ds, horizon=4, step=2, window=window, n_splits=3, series=frame.unique_id
    ).unwrap()
    ours = {
        "mase": fw.mean_absolute_scaled_error(season=season),
        "rmsse": fw.root_mean_squared_scaled_error(season=season),
        "wape": fw.weighted_absolute_percentage_error,
    }
    run = fw.evaluate(echo, frame.m, frame.y, folds, ours).unwrap()
    for name in ours:
        theirs = []
        for fold in folds:
            history = {"seasonality": season, "train_df": frame.iloc[fold.train].sort_values("ds")}
            settings = {} if name == "wape" else history
            table = getattr(losses, name)(frame.iloc[fold.test], ["m"], **settings)
            theirs += table.sort_values("unique_id").m.tolist()
        report = fw.subgroup_report(run, name, ["fold", "series"]).unwrap()
        assert report.to_dict()["value"] == near(theirs), name


@every_seed
def test_distributions_agree_with_scoringrules(seed):
    random = np.random.default_rng(seed)
    truth, draws = random.normal(size=30).round(1), random.normal(size=(30, 2 + 5 * seed)).round(1)
    for fair, estimator in [(False, "nrg"), (True, "fair")]:
        expected = scoringrules.crps_ensemble(truth, draws, estimator=estimator).mean()
        assert fw.crps(fair=fair)(truth, draws).unwrap() == near(expected)
    ends, levels = np.sort(draws[:, :2]), np.linspace(0.1, 0.8, draws.shape[1])
    expected = scoringrules.interval_score(truth, *ends.T, 0.2).mean()
    assert fw.interval_score(level=0.8)(truth, ends).unwrap() == near(expected)
    expected = scoringrules.quantile_score(truth[:, None], draws, levels).mean()
    assert fw.pinball_loss(quantile=levels)(truth, draws).unwrap() == near(expected)
    frame = pd.DataFrame(ends, columns=["m-lo-80", "m-hi-80"]).assign(y=truth, unique_id=0)
    expected = losses.coverage(frame, ["m"], 80).m.item()
    assert fw.interval_coverage(truth, ends).unwrap() == near(expected)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (fw.mean_absolute_error, metrics.mean_absolute_error),
        (fw.root_mean_squared_error, metrics.root_mean_squared_error),
        (fw.median_absolute_error, metrics.median_absolute_error),
        (fw.mean_absolute_percentage_error, metrics.mean_absolute_percentage_error),
        (fw.mean_squared_log_error, metrics.mean_squared_log_error),
        (fw.r2_score, metrics.r2_score),
        (fw.explained_variance, metrics.explained_variance_score),
        (fw.d2_pinball_score(quantile=0.5), metrics.d2_absolute_error_score),
    ],
)
def test_several_outputs_agree_with_scikit_learn(ours, theirs):
    random = np.random.default_rng(0)
    columns, weights = random.random((2, 31, 3)) * [1, 5, 20], random.random(31)
    choices = [(None, "uniform_average"), ([1, 0, 3], [1, 0, 3])]
    if ours in (fw.r2_score, fw.explained_variance):
        choices.append(("variance", "variance_weighted"))
    for mine, other in choices:
        value = fw.output_average(ours, output_weights=mine)(*columns, weights=weights).unwrap()
        assert value == near(theirs(*columns, sample_weight=weights, multioutput=other))
    each = [it.unwrap() for it in fw.per_output(ours, *columns, weights=weights).unwrap().values()]
    assert each == near(theirs(*columns, sample_weight=weights, multioutput="raw_values"))


@pytest.mark.parametrize(
    ("rows", "classes", "clusters"), [(8, 2, 3), (60, 30, 40), (500, 3, 400), (20_000, 4, 7)]
)
def test_clusterings_agree_with_scikit_learn(rows, classes, clusters):
    random = np.random.default_rng(rows)
    actual = (random.random(rows) ** 3 * classes).astype(int)
    predicted = np.where(random.random(rows) < 0.5, actual, random.integers(clusters, size=rows))
    for ours, theirs in [
        (fw.adjusted_rand_index, metrics.adjusted_rand_score),
        (fw.adjusted_mutual_information, metrics.adjusted_mutual_info_score),
        (fw.normalised_mutual_information, metrics.normalized_mutual_info_score),
        (fw.v_measure, metrics.v_measure_score),
        (fw.homogeneity, metrics.homogeneity_score),
        (fw.completeness, metrics.completeness_score),
    ]:
        assert ours(actual.astype(str), predicted).unwrap() == near(theirs(actual, predicted)), ours
