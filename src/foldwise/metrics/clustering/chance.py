"""The mutual information that two groupings of given sizes have on average, by chance.

Shuffled, a class of a rows and a cluster of b, among n, share a hypergeometric number k, which
adds k/n ln(k n / (a b)). The plain sum runs over every class, cluster and k. For speed, this one
takes each pair of sizes once, and only the k that are not vanishingly unlikely.
"""

from __future__ import annotations

import numpy as np
from returns.result import Failure, Success

from foldwise.metrics.core.ragged import of_like_size
from foldwise.problems import TooLarge
from foldwise.results import Outcome
from foldwise.support.arrays import Floats, Numbers, widened

_MOST_TERMS = 2_000_000_000
_MOST_IN_A_PAIR = 10_000_000
_ADVICE = "use smaller weights, or normalised_mutual_information"
# Overlaps that together have a chance below e to the minus this are left out.
_NEGLIGIBLE = 40


def expected_information(classes: Numbers, clusters: Numbers) -> Outcome[float]:
    """From the sizes of the classes and of the clusters, which are whole numbers."""
    (firsts, of_first), (seconds, of_second) = (
        np.unique(widened(sizes), return_counts=True) for sizes in (classes, clusters)
    )
    a, b = (each.ravel() for each in np.meshgrid(firsts, seconds))
    times, rows = np.outer(of_second, of_first).ravel(), float(classes.sum())
    lows, highs = _likely_overlaps(a, b, rows)
    widths = (highs - lows + 1).astype(np.intp)
    for terms, most in ((widths.max(), _MOST_IN_A_PAIR), (widths.sum(), _MOST_TERMS)):
        if terms > most:
            return Failure(TooLarge("terms in the expectation", int(terms), most, _ADVICE))
    parts = (
        times[some]
        @ _expected(a[some, None], b[some, None], rows, lows[some, None], widths[some].max())
        for some in of_like_size(widths)
    )
    return Success(float(sum(parts)))


def _likely_overlaps(a: Floats, b: Floats, rows: float) -> tuple[Floats, Floats]:
    """The least and the greatest overlap to count, by Bernstein's inequality."""
    mean, third = a * b / rows, _NEGLIGIBLE / 3
    reach = third + np.sqrt(third**2 + 2 * _NEGLIGIBLE * mean)
    least, greatest = np.maximum(a + b - rows, 0), np.minimum(a, b)
    return np.maximum(np.floor(mean - reach), least), np.minimum(np.ceil(mean + reach), greatest)


@np.errstate(divide="ignore")  # An overlap past the greatest has the chance 0.
def _expected(a: Floats, b: Floats, rows: float, lows: Floats, width: int) -> Floats:
    """What each pair adds. Each chance follows from the one before, so no factorial is formed."""
    shared = lows + np.arange(width)
    steps = np.maximum(a - shared, 0) * (b - shared) / ((shared + 1) * (rows - a - b + shared + 1))
    logs = np.zeros(shared.shape)
    np.cumsum(np.log(np.abs(steps[:, :-1])), axis=1, out=logs[:, 1:])
    chances = np.exp(logs - logs.max(axis=1, keepdims=True))
    information = shared / rows * np.log(np.maximum(shared, 1) * (rows / (a * b)))
    expected: Floats = (chances * information).sum(axis=1) / chances.sum(axis=1)
    return expected
