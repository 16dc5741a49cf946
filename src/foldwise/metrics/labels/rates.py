"""Formulas on a confusion matrix. A rate with a zero denominator is 0.0."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass

from returns.result import Failure, Result, Success

from foldwise.metrics.core.recipes import built_in, recorded
from foldwise.metrics.core.traits import CORRELATION, NOT_NEGATIVE, UNBOUNDED, UNIT, Traits, declare
from foldwise.metrics.labels.confusion import ConfusionMatrix, flaw_in
from foldwise.problems import Undefined
from foldwise.results import Outcome, guarded
from foldwise.support.options import real_number


@built_in
@declare(goal="maximise", bounds=UNIT)
def precision(matrix: ConfusionMatrix) -> float:
    """Of the rows predicted positive, the share that are: TP / (TP + FP).

    >>> fw.precision(fw.ConfusionMatrix(6, 2, 4, 8))
    0.75
    """
    return matrix.ratio(matrix.true_positive, matrix.predicted_positives)


@built_in
@declare(goal="maximise", bounds=UNIT)
def recall(matrix: ConfusionMatrix) -> float:
    """Of the positive rows, the share that were found: TP / (TP + FN). Also called sensitivity.

    >>> fw.recall(fw.ConfusionMatrix(6, 2, 4, 8))
    0.6
    """
    return matrix.ratio(matrix.true_positive, matrix.positives)


@built_in
@declare(goal="maximise", bounds=UNIT)
def specificity(matrix: ConfusionMatrix) -> float:
    """Of the negative rows, the share that were cleared: TN / (TN + FP).

    >>> fw.specificity(fw.ConfusionMatrix(6, 2, 4, 8))
    0.8
    """
    return matrix.ratio(matrix.true_negative, matrix.negatives)


@built_in
@declare(goal="maximise", bounds=UNIT)
def negative_predictive_value(matrix: ConfusionMatrix) -> float:
    """Of the rows predicted negative, the share that are: TN / (TN + FN).

    >>> fw.negative_predictive_value(fw.ConfusionMatrix(6, 2, 2, 8))
    0.8
    """
    return matrix.ratio(matrix.true_negative, matrix.predicted_negatives)


@built_in
@declare(goal="minimise", bounds=UNIT)
def false_positive_rate(matrix: ConfusionMatrix) -> float:
    """Of the negative rows, the share that were flagged: FP / (FP + TN).

    >>> fw.false_positive_rate(fw.ConfusionMatrix(6, 2, 4, 8))
    0.2
    """
    return matrix.ratio(matrix.false_positive, matrix.negatives)


@built_in
@declare(goal="minimise", bounds=UNIT)
def false_negative_rate(matrix: ConfusionMatrix) -> float:
    """Of the positive rows, the share that were missed: FN / (FN + TP).

    >>> fw.false_negative_rate(fw.ConfusionMatrix(6, 2, 4, 8))
    0.4
    """
    return matrix.ratio(matrix.false_negative, matrix.positives)


@built_in
@declare(goal="minimise", bounds=UNIT)
def error_rate(matrix: ConfusionMatrix) -> float:
    """The share of rows that were predicted wrongly: (FP + FN) / total.

    >>> fw.error_rate(fw.ConfusionMatrix(6, 2, 4, 8))
    0.3
    """
    return matrix.ratio(matrix.false_positive + matrix.false_negative, matrix.total)


@built_in
@declare(goal=None, bounds=UNIT)
def selection_rate(matrix: ConfusionMatrix) -> float:
    """The share of rows that were predicted positive: (TP + FP) / total. Neither way is better.

    Demographic parity asks that it be the same in every subgroup.

    >>> fw.selection_rate(fw.ConfusionMatrix(6, 2, 4, 8))
    0.4
    """
    return matrix.ratio(matrix.predicted_positives, matrix.total)


@built_in
@declare(goal="maximise", bounds=UNIT)
def f1_score(matrix: ConfusionMatrix) -> float:
    """The harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN).

    >>> fw.f1_score(fw.ConfusionMatrix(6, 1, 3, 8))
    0.75
    """
    return matrix.ratio(2 * matrix.true_positive, matrix.positives + matrix.predicted_positives)


@built_in
@declare(goal="maximise", bounds=UNIT)
def jaccard_index(matrix: ConfusionMatrix) -> float:
    """The overlap of the positive and the flagged rows: TP / (TP + FP + FN).

    >>> fw.jaccard_index(fw.ConfusionMatrix(6, 2, 4, 8))
    0.5
    """
    return matrix.ratio(matrix.true_positive, matrix.positives + matrix.false_positive)


@built_in
@declare(goal="maximise", bounds=UNIT)
def balanced_accuracy(matrix: ConfusionMatrix) -> float:
    """The mean of recall and specificity, so 0.5 is chance however rare the positives are.

    >>> fw.balanced_accuracy(fw.ConfusionMatrix(6, 2, 4, 8))
    0.7
    """
    return (recall(matrix) + specificity(matrix)) / 2


@built_in
@declare(goal="maximise", bounds=CORRELATION)
def youden_j(matrix: ConfusionMatrix) -> float:
    """Recall less the false positive rate: the height of a ROC point above chance.

    >>> fw.youden_j(fw.ConfusionMatrix(6, 2, 2, 6))
    0.5
    """
    return recall(matrix) - false_positive_rate(matrix)


@built_in
@declare(goal="maximise", bounds=CORRELATION)
def matthews_correlation(matrix: ConfusionMatrix) -> float:
    """The correlation of truth and prediction: (TP TN - FP FN) / the root of the four margins.

    >>> round(fw.matthews_correlation(fw.ConfusionMatrix(4, 1, 1, 4)), 12)
    0.6
    """
    # The same thing in products of rates, which no size of count can overflow.
    right = recall(matrix) * specificity(matrix)
    right *= precision(matrix) * negative_predictive_value(matrix)
    wrong = false_negative_rate(matrix) * false_positive_rate(matrix)
    wrong *= matrix.ratio(matrix.false_positive, matrix.predicted_positives)
    wrong *= matrix.ratio(matrix.false_negative, matrix.predicted_negatives)
    correlation: float = right**0.5 - wrong**0.5
    return correlation


@built_in
@declare(goal="maximise", bounds=CORRELATION)
def cohen_kappa(matrix: ConfusionMatrix) -> float:
    """Agreement beyond chance: (accuracy - chance accuracy) / (1 - chance accuracy).

    >>> round(fw.cohen_kappa(fw.ConfusionMatrix(20, 10, 5, 15)), 12)
    0.4
    """
    shares = ConfusionMatrix(*(matrix.ratio(cell, matrix.total) for cell in matrix.cells))
    right = shares.true_positive * shares.true_negative
    wrong = shares.false_positive * shares.false_negative
    errors_by_chance = (
        shares.positives * shares.predicted_negatives
        + shares.negatives * shares.predicted_positives
    )
    return matrix.ratio(2 * (right - wrong), errors_by_chance)


@built_in
@declare(goal="maximise", bounds=NOT_NEGATIVE)
def positive_likelihood_ratio(matrix: ConfusionMatrix) -> Outcome[float]:
    """How much a flag raises the odds: recall / false positive rate. It fails if FP is 0.

    >>> fw.positive_likelihood_ratio(fw.ConfusionMatrix(6, 2, 2, 6))
    <Success: 3.0>
    """
    if problem := flaw_in(matrix):
        return Failure(problem)
    if not matrix.positives or false_positive_rate(matrix) < sys.float_info.min:
        reason = "it needs a positive row and a false positive"
        return Failure(Undefined("The positive likelihood ratio", reason))
    return Success(recall(matrix) / false_positive_rate(matrix))


@built_in
@declare(goal="minimise", bounds=NOT_NEGATIVE)
def negative_likelihood_ratio(matrix: ConfusionMatrix) -> Outcome[float]:
    """How much no flag lowers the odds: false negative rate / specificity. It fails if TN is 0.

    >>> fw.negative_likelihood_ratio(fw.ConfusionMatrix(6, 2, 4, 8))
    <Success: 0.5>
    """
    if problem := flaw_in(matrix):
        return Failure(problem)
    if not matrix.positives or specificity(matrix) < sys.float_info.min:
        reason = "it needs a positive row and a true negative"
        return Failure(Undefined("The negative likelihood ratio", reason))
    return Success(false_negative_rate(matrix) / specificity(matrix))


@recorded
def f_beta(beta: float) -> Callable[[ConfusionMatrix], Outcome[float]]:
    """The F score in which recall matters `beta` times as much as precision.

    It is (1 + β²) TP / ((1 + β²) TP + β² FN + FP), and fails unless `beta` is 0 or more.

    >>> fw.f_beta(2)(fw.ConfusionMatrix(6, 2, 7, 8))
    <Success: 0.5>
    """
    checked = real_number("beta", beta, "from 0 to 1e50", lambda number: 0 <= number <= 1e50)
    prices = checked.map(lambda number: (number**2, 1.0))
    return _Tuned("f_beta", _f_beta, prices, Traits("maximise", UNIT))


@recorded
def expected_cost(
    *, false_positive: float, false_negative: float
) -> Callable[[ConfusionMatrix], Outcome[float]]:
    """The mean cost of a row, given the price of each kind of mistake, which must be within ±1e100.

    >>> fw.expected_cost(false_positive=1, false_negative=7)(fw.ConfusionMatrix(6, 2, 4, 8))
    <Success: 1.5>
    """
    prices: Outcome[tuple[float, float]] = Result.do(
        (miss, alarm)
        for alarm in _price("false_positive", false_positive)
        for miss in _price("false_negative", false_negative)
    )
    bounds = prices.map(lambda both: (min(0.0, *both), max(0.0, *both))).value_or(UNBOUNDED)
    return _Tuned("expected_cost", _expected_cost, prices, Traits("minimise", bounds))


def _price(argument: str, price: float) -> Outcome[float]:
    return real_number(argument, price, "from -1e100 to 1e100", lambda number: abs(number) <= 1e100)


@dataclass(frozen=True)
class _Tuned:
    """A formula that weighs misses against false alarms, by settings that may be unsound."""

    name: str
    formula: Callable[[ConfusionMatrix, float, float], float]
    prices: Outcome[tuple[float, float]]
    traits: Traits

    def __call__(self, matrix: ConfusionMatrix) -> Outcome[float]:
        return self.prices.bind(
            lambda prices: guarded(self.name, lambda: self.formula(matrix, *prices))
        )


def _f_beta(matrix: ConfusionMatrix, miss: float, alarm: float) -> float:
    found = (miss + alarm) * matrix.true_positive
    return matrix.ratio(found, found + miss * matrix.false_negative + alarm * matrix.false_positive)


def _expected_cost(matrix: ConfusionMatrix, miss: float, alarm: float) -> float:
    return matrix.ratio(miss * matrix.false_negative + alarm * matrix.false_positive, matrix.total)
