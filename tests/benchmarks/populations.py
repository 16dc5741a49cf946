"""Large tables of truths and predictions, from which a simulation draws its test sets.

Rows are drawn with replacement, so a metric's value on the whole table is exactly its true value.
Each row has an `actual` and what two models say of it. The models are equally good, unless the
second is given more noise.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy import special, stats

import foldwise as fw

NOISES = {
    "normal": lambda normal: normal,
    "t(5)": lambda normal: stats.t.ppf(special.ndtr(normal), 5) * 0.6**0.5,
    "lognormal": lambda normal: np.exp(normal) - np.exp(0.5),
}


@dataclass(frozen=True)
class Population:
    """`outputs` holds, under each kind of prediction, an array for each of the two models."""

    actual: np.ndarray
    outputs: dict
    group_size: int = 1
    weights: np.ndarray | None = None
    _truths: dict = field(default_factory=dict)

    def draw(self, generator, rows, uneven=False):
        """The positions of some rows, in whole groups or else in a random part of each."""
        count, size = rows // self.group_size, self.group_size
        starts = size * generator.integers(len(self.actual) // size, size=count)
        groups, within = np.divmod(np.arange(count * size), size)
        kept = within < (generator.integers(1, size + 1, count)[groups] if uneven else size)
        return (starts[groups] + within)[kept], groups[kept] if size > 1 else None

    def columns(self, kind, rows=slice(None)):
        """The truth and the two predictions, as a metric of this kind takes them."""
        predictions = [each[rows] for each in self.outputs[kind]]
        if kind == "matrix":
            classes = range(predictions[0].shape[1])
            predictions = [fw.probabilities(each, classes=classes).unwrap() for each in predictions]
        return self.actual[rows], *predictions

    def truths(self, metric, kind):
        """The metric's true value for each model."""
        if id(metric) not in self._truths:
            actual, *predictions = self.columns(kind)
            options = {} if self.weights is None else {"weights": self.weights}
            self._truths[id(metric)] = [metric(actual, p, **options).unwrap() for p in predictions]
        return self._truths[id(metric)]


def binary(share=0.5, auc=0.8, noise="normal", spread=1, levels=0, worse=0, **sampling):
    """`spread` widens the positives' scores, and `levels` rounds all scores to so many values."""
    draws = _Draws(**sampling)
    actual = (draws.normal() < special.ndtri(share)).astype(int)
    shift = special.ndtri(auc) * np.hypot(1, spread)
    errors = [each * np.where(actual, spread, 1) for each in draws.two(worse, noise)]
    scores = [shift * (actual - 0.5) + each for each in errors]
    if levels:
        edges = np.linspace(-2, 2, levels + 1)
        scores = [(np.digitize(each, edges[1:-1]) + 0.5) * 4 / levels - 2 for each in scores]
    chances = [
        special.expit(np.clip(shift * each + special.logit(share), -30, 30)) for each in scores
    ]
    labels = [(each > 0).astype(int) for each in scores]
    return draws.population(
        actual, {"labels": labels, "scores": chances}, errors[0] * (0.5 - actual)
    )


def numbers(noise="normal", r2=0.7, worse=0, **sampling):
    """The first model's error is the `noise`, and it explains about `r2` of the variance."""
    draws = _Draws(**sampling)
    actual = draws.normal() / (1 - r2) ** 0.5
    errors = draws.two(worse, noise)
    return draws.population(actual, {"numbers": [actual + each for each in errors]}, errors[0])


def multiclass(classes=3, lead=1.5, decay=1, worse=0, **sampling):
    """Each class is `decay` times as common as the last, and the true one's score has a `lead`."""
    draws, shares = _Draws(**sampling), decay ** np.arange(classes, dtype=float)
    shares /= shares.sum()
    actual = np.digitize(special.ndtr(draws.normal()), shares.cumsum()[:-1])
    marks = actual[:, np.newaxis] == np.arange(classes)
    logits = [
        lead * (lead * marks + each) + np.log(shares)
        for each in draws.two(worse, "normal", classes)
    ]
    outputs = {
        "labels": [each.argmax(axis=1) for each in logits],
        "matrix": [special.softmax(each, axis=1) for each in logits],
    }
    return draws.population(actual, outputs, 1.0 * (outputs["labels"][0] != actual))


@dataclass(frozen=True)
class _Draws:
    """The rows of a group share half of their variance. Weights are "random" or "by error"."""

    group_size: int = 1
    weights: str | None = None
    size: int = 200_000
    generator: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def normal(self, *columns):
        shared = self.generator.normal(size=(self.size // self.group_size, *columns))
        own = self.generator.normal(size=(self.size, *columns))
        return (shared.repeat(self.group_size, axis=0) + own) / 2**0.5

    def two(self, worse, noise, *columns):
        """Errors that share half of their variance."""
        shared, one, other = (self.normal(*columns) for _ in range(3))
        first, second = (NOISES[noise]((shared + own) / 2**0.5) for own in (one, other))
        return first, second * (1 + worse)

    def population(self, actual, outputs, errors):
        weights = self.generator.exponential(size=self.size) if self.weights else None
        if self.weights == "by error":
            weights = 1 + 4 * (errors > np.quantile(errors, 0.6))
        return Population(actual, outputs, self.group_size, weights)


def mirrored(population):
    """The table followed by itself with the models swapped, so that they are exactly as good."""
    outputs = {
        kind: [np.concatenate(pair), np.concatenate(pair[::-1])]
        for kind, pair in population.outputs.items()
    }
    weights = None if population.weights is None else np.tile(population.weights, 2)
    return Population(np.tile(population.actual, 2), outputs, population.group_size, weights)
