"""The designs that measure the default interval of the two correlations.

A population is a function from a generator and a number of rows to the truth and two equally good
predictions. A correlation's true value is its value on a very large sample.
"""

from functools import cache, partial
from itertools import product

import numpy as np

import foldwise as fw
from tests.benchmarks.measuring import Design

METRICS = {"Pearson": fw.pearson_correlation, "Spearman": fw.spearman_correlation}


def normal(rho, generator, rows):
    truth, *noises = generator.normal(size=(3, rows))
    return np.array([truth, *(rho * truth + np.sqrt(1 - rho**2) * each for each in noises)])


def long_tails(generator, rows):
    truth, *noises = generator.standard_t(5, (3, rows))
    return truth, *(truth + each / 2 for each in noises)


def uneven_errors(generator, rows):
    truth, *noises = generator.normal(size=(3, rows))
    return truth, *(truth * (1 + each) for each in noises)


def strays(generator, rows):
    """Nearly perfect, but 2% of the predictions have nothing to do with the truth."""
    truth, *guesses = normal(0.99, generator, rows)
    is_stray = generator.random((2, rows)) < 0.02
    return truth, *np.where(is_stray, generator.normal(size=(2, rows)), guesses)


def same_marks(generator, rows):
    """Marks from 1 to 5, of which 3% are given at random and the rest are exact."""
    truth, *others = generator.integers(1, 6, (3, rows))
    return truth, *np.where(generator.random((2, rows)) < 0.03, others, truth)


POPULATIONS = {
    **{f"normal, {rho}": partial(normal, rho) for rho in (0, 0.5, 0.9, 0.99)},
    "t(5)": long_tails,
    "lognormal": lambda *draw: np.exp(0.7 * normal(0.8, *draw)),
    "marks from 1 to 5": lambda *draw: (normal(0.9, *draw) + 3.5).round().clip(1, 5),
    "uneven errors": uneven_errors,
    "strays": strays,
    "same marks": same_marks,
}


@cache
def true_value(population, name):
    actual, first, _ = POPULATIONS[population](np.random.default_rng(0), 2_000_000)
    return METRICS[name](actual, first).unwrap()


def trial(population, rows, generator, _):
    actual, first, second = POPULATIONS[population](generator, rows)
    for name, metric in METRICS.items():
        yield name, fw.confidence_interval(metric, actual, first), true_value(population, name)
        yield f"{name}, compared", fw.compare(metric, actual, first, second), 0


STUDIES = {
    "correlations": [
        Design(f"{population}, {rows} rows", partial(trial, population, rows))
        for population, rows in product(POPULATIONS, (30, 100, 1000))
    ]
}
