"""A simulated design, and what many data sets drawn from it show about each method."""

import zlib
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Design:
    """`trial(generator, seed)` draws one data set, and yields `(method, result, truth)` for each.

    A result holds an `Interval` or a `Comparison`.
    """

    name: str
    trial: Callable


@dataclass(frozen=True)
class Measured:
    """Shares of the data sets, and the median width over the estimate's own central 95% range.

    A refusal counts as a miss. `significant` is for comparisons: it is the rate of false alarms if
    the `truth` is 0, and otherwise the power. So is `flatters`, the share of intervals that lie
    wholly on the first model's side of the truth: no margin can pass a worse model more often than
    that.
    """

    truth: float
    coverage: float
    width: float
    noted: float
    refused: float
    significant: float | None
    flatters: float | None = None


def measure(design, trials):
    """Each method's record. A data set depends only on the design's name and its own number."""
    results, truths = defaultdict(list), defaultdict(list)
    for seed in range(trials):
        generator = np.random.default_rng([seed, zlib.crc32(design.name.encode())])
        for method, result, truth in design.trial(generator, seed):
            results[method].append(result.value_or(None))
            truths[method].append(truth)
    return {method: _measured(results[method], truths[method]) for method in results}


def _measured(results, truths):
    answered = [(made, truth) for made, truth in zip(results, truths, strict=True) if made]
    if not answered:
        return Measured(np.mean(truths), 0.0, np.nan, 0.0, 1.0, None)
    intervals = [getattr(made, "difference", made) for made, _ in answered]
    estimate, low, high = np.array([(each.estimate, each.low, each.high) for each in intervals]).T
    truth = np.array([truth for _, truth in answered])
    tests = [made.significant for made, _ in answered if hasattr(made, "significant")]
    goal = getattr(answered[0][0], "goal", None)
    flattering = low > truth if goal == "maximise" else high < truth
    own_range = np.ptp(np.quantile(estimate - truth, [0.025, 0.975]))
    return Measured(
        truth=truth.mean(),
        coverage=np.count_nonzero((low <= truth) & (truth <= high)) / len(results),
        width=np.median(high - low) / (own_range or 1),
        noted=sum(bool(each.notes) for each in intervals) / len(results),
        refused=1 - len(answered) / len(results),
        significant=sum(tests) / len(results) if tests else None,
        flatters=np.count_nonzero(flattering) / len(results) if goal else None,
    )
