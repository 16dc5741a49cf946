"""Races for rankings, clusterings and forecasts, in the form of workloads.py."""

from functools import partial

import numpy as np
import pytrec_eval
import scoringrules
from sklearn import metrics

import foldwise as fw
from tests.benchmarks.workloads import Race

ITEMS = 100
NDCG = fw.ndcg(k=10)


def graded(queries):
    """Grades and scores with no ties, which trec_eval would break by name, even in float32."""
    generator = np.random.default_rng(0)
    grades = generator.integers(4, size=(queries, ITEMS))
    return grades, (grades + 2 * generator.normal(size=grades.shape)).argsort().argsort() / 4


def by_pytrec_eval(judged, scored):
    values = pytrec_eval.RelevanceEvaluator(judged, {"ndcg_cut_10"}).evaluate(scored)
    return np.mean([each["ndcg_cut_10"] for each in values.values()])


def from_matrices(queries):
    grades, scores = graded(queries)
    peer = partial(metrics.ndcg_score, grades, scores, k=10)
    return Race(lambda: NDCG(grades, scores).unwrap(), {"scikit-learn": peer})


def from_a_long_table(queries):
    """pytrec_eval takes only dicts of text, so its time includes making those."""
    grades, scores = (each.ravel() for each in graded(queries))
    owners, items = np.divmod(np.arange(len(grades)), ITEMS)

    def peer():
        names = [str(item) for item in range(ITEMS)]
        judged, scored = (
            {str(query): dict(zip(names, row, strict=True)) for query, row in enumerate(rows)}
            for rows in (each.reshape(-1, ITEMS).tolist() for each in (grades, scores))
        )
        return by_pytrec_eval(judged, scored)

    def ours():
        return NDCG(*fw.by_query(owners, grades, scores, items=items).unwrap()).unwrap()

    return Race(ours, {"pytrec_eval": peer})


def from_dicts(queries):
    names = [f"d{item}" for item in range(ITEMS)]
    judged, scored = (
        {f"q{query}": dict(zip(names, row, strict=True)) for query, row in enumerate(rows.tolist())}
        for rows in graded(queries)
    )
    return Race(
        lambda: NDCG(list(judged.values()), list(scored.values())).unwrap(),
        {"pytrec_eval": partial(by_pytrec_eval, judged, scored)},
    )


def one_long_query(rows):
    """Half the rows in one query and the rest in tens, beside the same rows all in tens."""
    generator = np.random.default_rng(0)
    grades, scores = generator.integers(1, 4, size=rows), generator.random(rows)
    tens = np.arange(rows) // 10

    def score(owners):
        return NDCG(*fw.by_query(owners, grades, scores).unwrap()).unwrap()

    uneven = np.minimum(tens, rows // 20)
    return Race(partial(score, uneven), {}, {"even queries": partial(score, tens)})


def clusterings(ours, theirs, clusters, rows):
    generator = np.random.default_rng(0)
    actual, other = generator.integers(clusters, size=(2, rows))
    predicted = np.where(generator.random(rows) < 0.7, actual, other)
    peer = partial(theirs, actual, predicted)
    return Race(lambda: ours(actual, predicted).unwrap(), {"scikit-learn": peer})


def crps(rows):
    generator = np.random.default_rng(0)
    truth, draws = generator.normal(size=rows), generator.normal(size=(rows, 100))
    return Race(
        lambda: fw.crps()(truth, draws).unwrap(),
        {"scoringrules": lambda: scoringrules.crps_ensemble(truth, draws).mean()},
    )


JOBS = {
    "nDCG at 10, matrices": (from_matrices, [10**4]),
    "nDCG at 10, long table": (from_a_long_table, [10**4]),
    "nDCG at 10, dicts": (from_dicts, [10**4]),
    "nDCG at 10, one long query": (one_long_query, [2 * 10**6]),
    "adjusted Rand": (
        partial(clusterings, fw.adjusted_rand_index, metrics.adjusted_rand_score, 50),
        [10**6],
    ),
    "adjusted mutual information": (
        partial(
            clusterings, fw.adjusted_mutual_information, metrics.adjusted_mutual_info_score, 50
        ),
        [10**4, 10**5],
    ),
    "CRPS, 100 draws": (crps, [20_000]),
}
