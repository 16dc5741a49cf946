"""The guess to beat: a model that ignores the features, on the same rows and folds as the others.

It is the best constant for the metric, chosen on each fold's training rows. Where the folds follow
time, it is the last value of each series if that does better.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.matrices import read_matrix
from foldwise.columns.read_labels import read_labels
from foldwise.columns.rows import take_rows
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.pairing import paired
from foldwise.inference.comparison import Comparison
from foldwise.metrics.core.scoring import columns_read_by, formula_of
from foldwise.metrics.core.traits import LOSS, UNIT
from foldwise.reports import constants
from foldwise.reports.constants import Constant, Loss
from foldwise.reports.readings import Amounts, Classes, Reading
from foldwise.results import Outcome, guarded, problem_in
from foldwise.support.arrays import Indices, widened
from foldwise.support.options import Goal
from foldwise.training.types import RowContext

# Past this many folds, one constant is chosen on all the rows, which can only favour the guess.
_MOST_FOLDS = 20
_OF_FORECASTS = ("mean_absolute_scaled_error", "root_mean_squared_scaled_error")


@dataclass(frozen=True, eq=False)
class Guess:
    """`words` complete "predicting ...". The `evidence` has one entry, which has this `score`.

    If a constant `is_perfect`, as "always positive" is by recall, no model can beat it.
    """

    words: str
    evidence: Evidence
    score: float
    is_perfect: bool = False

    def is_made_by(self, entry: Entry) -> bool:
        """Whether a model is this very guess, as a baseline may be."""
        return entry.is_same_as(self.evidence.entries[0])


def guess_for(evidence: Evidence, name: str, goal: Goal, reading: Reading) -> Guess | None:
    """The guess that is hardest to beat by this metric, if the predictions admit of any."""
    entry = evidence.entry(name).value_or(None)
    if entry is None or problem_in(entry.at_hand) or not _has_a_guess(evidence, entry, reading):
        return None
    trial = _Trial(evidence, entry, entry.traits.sign(goal).value_or(1), reading)
    made = guarded("The guess", lambda: list(filter(None, trial.guesses()))).value_or([])
    return max(made, key=lambda each: trial.sign * each.score, default=None)


def against_guess(
    model: Evidence, guess: Guess, level: float, *, among: int
) -> Outcome[Comparison]:
    """The model less the guess. It was picked as the best `among` so many, hence Bonferroni."""
    contest = paired([model, guess.evidence], guess.evidence.names[0])
    return contest.bind(lambda it: it.corrected((0, 1), level, among))


def _has_a_guess(evidence: Evidence, entry: Entry, reading: Reading) -> bool:
    """A constant is no rival to a forecast, so one that has no last value has no guess."""
    if isinstance(reading, Classes) and not _is_a_spread(evidence, entry):
        return True
    if evidence.facts.times is not None or formula_of(entry.metric) in _OF_FORECASTS:
        in_folds = evidence.training is not None and evidence.memory.order is not None
        return in_folds and isinstance(reading, Amounts)
    return isinstance(reading, Amounts) or _is_a_spread(evidence, entry)


def _is_a_spread(evidence: Evidence, entry: Entry) -> bool:
    """Whether a loss was given an interval, quantiles or draws for each number."""
    is_a_loss = entry.traits == LOSS and columns_read_by(entry.metric) and not evidence.of_marks
    return bool(is_a_loss) and _width(entry) is not None and _outputs(evidence.truth.y) == 1


def _outputs(column: object) -> int | None:
    return read_matrix("column", column).map(lambda it: it.values.shape[1]).value_or(None)


def _width(entry: Entry) -> int | None:
    """The columns of the predictions, if they are a matrix."""
    first = entry.predicted[0]
    width = None if isinstance(first, ClassScores) else _outputs(take_rows(first, np.zeros(1, int)))
    return None if width == 1 else width


@dataclass(frozen=True, eq=False)
class _Trial:
    """Guesses in the place of the predictions of an `entry`. `sign` makes greater the better."""

    evidence: Evidence
    entry: Entry
    sign: int
    reading: Reading

    def guesses(self) -> Iterator[Guess | None]:
        """Where classes are even, the commonest in training is the one that the test rows lack.

        So if the label changes from fold to fold, the best fixed one is tried too.
        """
        training, count = self.evidence.training, len(self.evidence.tests)
        chosen = []
        if training and count <= _MOST_FOLDS:
            chosen = [self._best(training.train(number)) for number in range(count)]
            yield self._constant(chosen)
        if not chosen or len({each.words for each, _ in chosen if each.is_label}) > 1:
            yield self._constant([self._best(np.arange(self.evidence.rows))] * count)
        if last := self._last_rows():
            several = (self.evidence.truth.context or RowContext()).groups is not None
            words = "the last known value" + " of each series" * several
            yield self._scored(words, [take_rows(self.evidence.truth.y, rows) for rows in last])

    def _constant(self, chosen: Sequence[tuple[Constant, float]]) -> Guess | None:
        first, *others = dict.fromkeys(constant.words for constant, _ in chosen)
        words = "each fold's best constant" if others else f"{first} for every row"
        pairs = zip(chosen, self.evidence.tests, strict=True)
        made = self._scored(words, [constant.column(len(test)) for (constant, _), test in pairs])
        bounds = self.entry.traits.bounds
        least, rounding = -self.sign * bounds[self.sign > 0], 1e-12 * (bounds == UNIT)
        is_perfect = all(math.isclose(loss, least, abs_tol=rounding) for _, loss in chosen)
        return made and replace(made, is_perfect=is_perfect)

    def _scored(self, words: str, predicted: Sequence[object]) -> Guess | None:
        entry, evidence = self.entry, self.evidence
        own = evidence.rescored(
            replace(entry, predicted=tuple(predicted)), entry.name, entry.metric
        )
        value = evidence.attached(own).value
        return value.map(partial(Guess, words, replace(evidence, entries=(own,)))).value_or(None)

    def _best(self, rows: Indices) -> tuple[Constant, float]:
        truth, metric = self.evidence.truth, self.entry.metric
        viewed = truth.actual(metric, rows, lambda: rows)

        def loss(constant: Constant) -> float:
            score = viewed.bind(
                lambda it: truth.score(metric, rows, it, constant.column(len(rows)))
            )
            return score.map(lambda it: -self.sign * it.value).value_or(math.inf)

        best = self._chosen(rows, loss)
        return best, loss(best)

    def _chosen(self, rows: Indices, loss: Loss) -> Constant:
        (actual, weights), reading = self.evidence.truth.at(rows), self.reading
        if not isinstance(reading, Classes) or _is_a_spread(self.evidence, self.entry):
            values = widened(read_matrix("actual", actual).unwrap().values)
            return constants.best_numbers(values, weights, _width(self.entry), loss)
        truth, pair = read_labels("actual", actual).unwrap(), columns_read_by(self.entry.metric)
        like = self.entry.predicted[0]
        labels = constants.labels_of(actual, truth, weights, reading.positive)
        if isinstance(like, ClassScores):
            return constants.best_of([*labels, constants.shares_of(truth, weights, like)], loss)
        if reading.labels is None or (pair and pair.second == "scores"):
            is_positive = widened(truth.matches(reading.positive))
            return constants.best_of(constants.chances_of(is_positive, weights), loss)
        return constants.best_of(labels, loss)

    def _last_rows(self) -> list[Indices] | None:
        """For each fold's test rows, the latest training row of the same series, or else of any."""
        training, order = self.evidence.training, self.evidence.memory.order
        if training is None or order is None:
            return None
        groups = (self.evidence.truth.context or RowContext()).groups
        series = np.zeros_like(order) if groups is None else _codes(groups)
        found = []
        for number, test in enumerate(training.tests):
            train = training.train(number)
            if order[train].max() >= order[test].min():
                return None
            newest = train[np.argsort(order[train], kind="stable")[::-1]]
            seen, firsts = np.unique(series[newest], return_index=True)
            latest = np.full(series.max() + 1, newest[0])
            latest[seen] = newest[firsts]
            found.append(latest[series[test]])
        return found


def _codes(column: object) -> Indices:
    return read_labels("groups", column).unwrap().observed()[0]
