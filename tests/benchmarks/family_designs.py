"""The designs that measure the default interval of rankings, forecasts, outputs and clusterings.

A population is a function from a generator and a number of rows to the truth and two equally good
predictions. A metric's true value is its value on a very large sample.
"""

from functools import cache, partial
from itertools import product

import numpy as np
from returns.result import Success
from scipy.signal import lfilter

import foldwise as fw
from tests.benchmarks.measuring import Design

LARGE = 400_000
NOISES = {
    "normal": lambda generator, shape: generator.normal(size=shape),
    "t(5)": lambda generator, shape: generator.standard_t(5, shape),
    "lognormal": lambda generator, shape: generator.lognormal(size=shape) - 1,
}


def searches(skill, generator, rows):
    """Twenty items a query, of which a fifth of the queries have no relevant one."""
    grades = generator.choice(3, (rows, 20), p=[0.92, 0.05, 0.03])
    ease = skill * generator.uniform(0.5, 1.5, (rows, 1))
    return grades, *(ease * grades + generator.normal(size=(2, rows, 20)))


def forecasts(noise, generator, rows):
    """Ten draws about a known level, which are normal whatever the truth is."""
    level = generator.uniform(5, 15, rows)
    draws = level[:, np.newaxis] + generator.normal(size=(2, rows, 10))
    return level + NOISES[noise](generator, rows), *np.sort(draws)


def outputs(noise, generator, rows):
    """Three outputs on different scales, whose errors go together."""
    truth = generator.normal(size=(rows, 3))
    errors = NOISES[noise](generator, (2, rows, 3)) + NOISES[noise](generator, (2, rows, 1))
    return tuple(each * [1, 2, 5] for each in (truth, *(truth + errors / 3)))


def clusterings(setting, generator, rows):
    """Classes of uneven sizes. A row that is not kept with its class goes to any cluster."""
    classes, kept = setting
    shares = np.linspace(1, 3, classes)
    truth = generator.choice(classes, rows, p=shares / shares.sum())
    strays = generator.integers(classes, size=(2, rows))
    return truth, *np.where(generator.random((2, rows)) < kept, truth, strays)


SKIP, ENDS, ALL = {"if_none_relevant": "skip"}, np.s_[:, [0, -1]], np.s_[:]
RANKING = {
    "nDCG at 10": (fw.ndcg(k=10, **SKIP), ALL),
    "MAP": (fw.mean_average_precision(if_none_relevant="zero"), ALL),
    "MRR": (fw.mean_reciprocal_rank(**SKIP), ALL),
    "precision at 5": (fw.precision_at(5, **SKIP), ALL),
    "recall at 5": (fw.recall_at(5, **SKIP), ALL),
    "hit rate at 5": (fw.hit_rate_at(5, **SKIP), ALL),
    "ranking loss": (fw.label_ranking_loss(**SKIP), ALL),
    "coverage error": (fw.coverage_error(**SKIP), ALL),
}
FORECASTS = {
    "CRPS": (fw.crps(), ALL),
    "interval coverage": (fw.interval_coverage, ENDS),
    "interval score": (fw.interval_score(level=0.8), ENDS),
    "pinball loss": (fw.pinball_loss(quantile=[0.1, 0.9]), ENDS),
    "WAPE": (fw.weighted_absolute_percentage_error, np.s_[:, 5]),
}
OUTPUTS = {
    "MAE": (fw.output_average(fw.mean_absolute_error), ALL),
    "RMSE": (fw.output_average(fw.root_mean_squared_error), ALL),
    "R²": (fw.output_average(fw.r2_score), ALL),
    "R² by variance": (fw.output_average(fw.r2_score, output_weights="variance"), ALL),
}
CLUSTERING = {
    "adjusted Rand": (fw.adjusted_rand_index, ALL),
    "adjusted mutual information": (fw.adjusted_mutual_information, ALL),
    "V-measure": (fw.v_measure, ALL),
    "homogeneity": (fw.homogeneity, ALL),
}
METRICS = {searches: RANKING, forecasts: FORECASTS, outputs: OUTPUTS, clusterings: CLUSTERING}


@cache
def true_values(population, setting):
    actual, first, _ = population(setting, np.random.default_rng(0), LARGE)
    metrics = METRICS[population]
    return {name: it(actual, first[part]).unwrap() for name, (it, part) in metrics.items()}


def study(population, settings, sizes=(50, 200, 1000)):
    """An interval for each metric, and a comparison by the first."""
    metrics = METRICS[population]

    def trial(setting, rows, generator, seed):
        actual, first, second = population(setting, generator, rows)
        for name, (metric, part) in metrics.items():
            interval = fw.confidence_interval(metric, actual, first[part], seed=seed)
            yield name, interval, true_values(population, setting)[name]
        name, (metric, part) = next(iter(metrics.items()))
        yield (
            f"{name}, compared",
            fw.compare(metric, actual, first[part], second[part], seed=seed),
            0,
        )

    pairs = product(settings, sizes)
    return [Design(f"{each}, {rows} rows", partial(trial, each, rows)) for each, rows in pairs]


def questions(rate, rows, generator, _):
    """Ten attempts at questions whose chances of success follow Beta(1, rate)."""
    successes = generator.binomial(10, generator.beta(1, rate, rows))
    yield "pass at 3", fw.pass_at_k(10, successes, k=3).bind(fw.mean_of), 3 / (rate + 3)


def backtest(series, memory, generator):
    """Autoregressive series of 60 times, each forecast as its own long-run mean."""
    shocks = generator.normal(size=(series, 160)) * np.arange(1, series + 1)[:, np.newaxis]
    y = lfilter([1], [1, -memory], shocks)[:, 100:].ravel()
    names, times = np.divmod(np.arange(len(y)), 60)
    folds = fw.rolling_origin(times, horizon=4, step=2, initial=30, series=names).unwrap()
    metrics = {
        "MASE": fw.mean_absolute_scaled_error(),
        "RMSSE": fw.root_mean_squared_scaled_error(),
    }
    return fw.evaluate(lambda *_: Success(Success), np.zeros(len(y)), y, folds, metrics).unwrap()


@cache
def expected_scores(series, memory):
    runs = (backtest(series, memory, np.random.default_rng([1, seed])) for seed in range(400))
    means = [[run.mean(name).unwrap() for name in run.names] for run in runs]
    return np.mean(means, axis=0)


def rolling(series, memory, generator, _):
    run = backtest(series, memory, generator)
    for name, truth in zip(run.names, expected_scores(series, memory), strict=True):
        yield name, fw.mean_interval(run, name), truth


STUDIES = {
    "ranking": [
        *study(searches, (0.5, 1.5, 4)),
        *(
            Design(f"Beta(1, {rate}), {rows} rows", partial(questions, rate, rows))
            for rate, rows in product((0.2, 3, 50), (50, 200, 1000))
        ),
    ],
    "forecasts": study(forecasts, NOISES),
    "rolling-origin": [
        Design(f"{series} series, memory {memory}", partial(rolling, series, memory))
        for series, memory in product((1, 10), (0, 0.8))
    ],
    "outputs": study(outputs, NOISES),
    "clustering": study(
        clusterings, [(3, 0), (3, 0.5), (3, 0.95), (10, 0.1), (10, 0.7), (40, 0.7)]
    ),
}
