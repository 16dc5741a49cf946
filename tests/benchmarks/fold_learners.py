"""Populations to draw from, and quick learners, for the simulation across folds.

A learner takes training rows and gives a function from features to the chance of class 1, or to
a number.
"""

import numpy as np
from scipy.special import expit

ROWS_A_GROUP = 5
USEFUL = 5  # Any further features are noise.


def noise(generator, rows, columns, grouped):
    """Of variance 1. The rows of a group are consecutive, and share half of that variance."""
    own = generator.normal(size=(rows, columns))
    if not grouped:
        return own
    shared = generator.normal(size=(rows // ROWS_A_GROUP, columns))
    return (own + np.repeat(shared, ROWS_A_GROUP, axis=0)) / 2**0.5


def draw(generator, rows, features, positives, grouped):
    """Two normal classes whose best AUC is 0.85; or, without `positives`, a line of R² 0.56."""
    x = noise(generator, rows, features, grouped)
    if positives is None:
        return x, x[:, :USEFUL].sum(axis=1) / 2 + noise(generator, rows, 1, grouped)[:, 0]
    size = ROWS_A_GROUP if grouped else 1
    y = np.repeat(generator.uniform(size=rows // size) < positives, size).astype(int)
    x[:, :USEFUL] += 0.65 * y[:, None]
    return x, y


def baseline(x, y):
    mean = y.mean()
    return lambda new: np.full(len(new), mean)


def centroids(x, y):
    if y.min() == y.max():
        return baseline(x, y)
    negative, positive = x[y == 0].mean(axis=0), x[y == 1].mean(axis=0)
    middle, odds = (negative + positive) / 2, np.log(y.mean() / (1 - y.mean()))
    return lambda new: expit((new - middle) @ (positive - negative) + odds)


def stump(x, y):
    """The one cut that most lowers the squared error, which for two classes is Gini's choice."""
    order = np.argsort(x, axis=0)
    sums, sizes = np.cumsum(y[order], axis=0)[:-1], np.arange(1, len(y))[:, None]
    below, above = sums / sizes, (y.sum() - sums) / (len(y) - sizes)
    gain = sizes * (len(y) - sizes) * (below - above) ** 2
    cut = row, column = np.unravel_index(gain.argmax(), gain.shape)
    threshold = x[order[row : row + 2, column], column].mean()
    return lambda new: np.where(new[:, column] <= threshold, below[cut], above[cut])


def one_neighbour(x, y):
    lengths = (x**2).sum(axis=1) / 2
    return lambda new: y[(new @ x.T - lengths).argmax(axis=1)].astype(float)


def ridge(x, y):
    centre, mean = x.mean(axis=0), y.mean()
    centred, penalty = x - centre, x.shape[1] / 5 * np.eye(x.shape[1])
    slopes = np.linalg.solve(centred.T @ centred + penalty, centred.T @ (y - mean))
    return lambda new: (new - centre) @ slopes + mean


def cut_at_a_sixth(x, y):
    """It says 1 wherever the chance is above 1/6."""
    chances = centroids(x, y)
    return lambda new: 1.0 * (chances(new) > 1 / 6)


def tuned_cut(x, y):
    """The cut that costs least on the training rows, if a miss costs five false alarms."""
    chances = centroids(x, y)
    order = np.argsort(-chances(x))
    cut = chances(x)[order][np.cumsum(np.where(y[order] == 1, 5, -1)).argmax()]
    return lambda new: 1.0 * (chances(new) >= cut)
