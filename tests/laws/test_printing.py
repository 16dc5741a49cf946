"""Whatever is printed spells out the control characters in the names and labels that it quotes."""

import numpy as np
import pandas as pd
import pytest
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import echo

LOUD = "\x1b[31m\x9b\r\u202ered"
ACTUAL, GUESSES = [LOUD, "b", "b"] * 8, [LOUD, LOUD, "b", "b"] * 6
FOLDS = fw.k_fold_sequential(24, 3).unwrap()
METRICS = {LOUD: fw.accuracy}


def evaluation(guesses=GUESSES, trainer=echo):
    return fw.evaluate(trainer, guesses, ACTUAL, FOLDS, METRICS).unwrap()


def raising(*_):
    raise ValueError(LOUD)


def named_metric():
    return fw.define_metric(fw.Summariser(fw.LABELS, len), goal="maximise", name=LOUD)(float)


def audit():
    x = pd.DataFrame({LOUD: [label == LOUD for label in ACTUAL]})
    return fw.audit(x, ACTUAL, FOLDS, groups=GUESSES).unwrap()


def board():
    return fw.leaderboard({LOUD: evaluation(), "other": evaluation(ACTUAL)}, LOUD).unwrap()


PRINTED = {
    "a metric": named_metric,
    "a scorer": lambda: fw.to_scorer(named_metric()),
    "a problem": lambda: fw.cross_validate(raising, GUESSES, ACTUAL, FOLDS, fw.accuracy),
    "a table": lambda: fw.confusion_table(ACTUAL, GUESSES),
    "a report of classes": lambda: fw.multiclass_report(ACTUAL, GUESSES).bind(fw.with_intervals),
    "a report of one label": lambda: fw.binary_report(ACTUAL, GUESSES, positive=LOUD),
    "a report of a failure": lambda: fw.metric_report({"own": raising}, ACTUAL, GUESSES),
    "scores": lambda: fw.probabilities(np.eye(2), classes=[LOUD, "b"]),
    "an evaluation": lambda: fw.with_intervals(evaluation()),
    "a choice": lambda: fw.Choice(LOUD, 0.5, (LOUD,)),
    "an interval": lambda: fw.Interval(0.5, 0, 1, 0.95, LOUD, notes=(LOUD,)),
    "a leaderboard": board,
    "a comparison": lambda: board().standings[1].against_best,
    "differences": lambda: fw.metric_report({LOUD: fw.accuracy}, [1] * 4, [1] * 4).bind(
        lambda it: fw.compare_subgroups(it, LOUD, {LOUD: [LOUD, LOUD + "2"] * 2}, reference=LOUD)
    ),
    "subgroups": lambda: fw.subgroup_report(evaluation(), LOUD, {LOUD: GUESSES}),
    "worst rows": lambda: fw.worst_rows(evaluation(), LOUD),
    "an audit": audit,
    "a finding": lambda: fw.Finding(fw.FindingKind.IDENTIFIER, LOUD, LOUD, (), ()),
    "a report of a metric's own words": lambda: fw.metric_report(
        {"own": lambda actual, predicted: Success(LOUD)}, ACTUAL, GUESSES
    ),
}


@pytest.mark.parametrize("make", PRINTED.values(), ids=PRINTED)
def test_control_characters_are_spelled_out(make):
    value = make()
    assert "\\x1b[31m" in str(value)
    assert (str(value) + repr(value)).replace("\n", "").isprintable()
