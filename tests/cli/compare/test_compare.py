"""`foldwise compare`, on runs saved by `cv` and from Python."""

from pathlib import Path

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw


@pytest.fixture
def saved(run):
    """A tree on a feature that tells the label in nine rows of ten, and a tree on noise."""
    noise = np.random.RandomState(0).randint(2, size=200)
    rows = [(("ham", "spam")[n % 2], (n + (n < 20)) % 2, noise[n]) for n in range(200)]
    Path("f.csv").write_text("y,good,bad\n" + "".join(f"{y},{a},{b}\n" for y, a, b in rows))
    line = "cv f.csv --target y --positive spam --json"
    return {name: run(f"{line} --features {name} --save {name}").json for name in ("good", "bad")}


@pytest.mark.parametrize(
    ("words", "verdict", "status"),
    [
        ("good bad --strict", "BETTER", 0),
        ("good good --strict", "NO_WORSE", 0),
        ("bad good", "WORSE", 1),
        ("bad good --margin 0.4", "UNDECIDED", 0),
        ("bad good --margin 0.4 --strict", "UNDECIDED", 1),
        ("bad good --margin 0.9 --strict", "NO_WORSE", 0),
        ("good bad --goal minimise", "WORSE", 1),
    ],
)
def test_the_verdict_sets_the_status(run, saved, words, verdict, status):
    ran = run(f"compare {words} --metric accuracy")
    assert (ran.status, ran.out.split()[-1]) == (status, f"{verdict}.")
    assert ("Not passed" in ran.err) == (status == 1)


def test_the_json_has_the_figures_that_cv_gave(run, saved):
    found = run("compare good bad --metric recall,accuracy --json").json
    for name, test in zip(("recall", "accuracy"), found["comparisons"], strict=True):
        new, old = (saved[model]["metrics"][name] for model in ("good", "bad"))
        assert (found["new"][name]["interval"], found["old"][name]["value"]) == (
            new["interval"],
            old["value"],
        )
        assert test["difference"] == pytest.approx(new["value"] - old["value"])
    assert (found["new"]["accuracy"]["value"], found["passed"]) == (pytest.approx(0.9), True)


def test_a_metric_of_ones_own_needs_a_goal(run):
    def gap(actual, predicted):
        return Success(float(np.abs(np.subtract(actual, predicted)).mean()))

    y, folds = np.arange(40.0), fw.k_fold(40, 4, seed=0).unwrap()
    for name, trainer in {"line": fw.linear_regression, "mean": fw.predict_mean}.items():
        fw.save_evaluation(fw.evaluate(trainer, y, y, folds, {"gap": gap}).unwrap(), name).unwrap()
    assert run("compare mean line --metric gap").refuses("--goal")
    assert run("compare mean line --metric gap --goal minimize").status == 1


def test_runs_that_cannot_be_compared_are_bad_input(run, saved):
    line = "cv f.csv --target y --features good --save other"
    run(f"{line} --positive spam --seed 1")
    assert run("compare good other --metric accuracy").refuses("differ in their folds")
    run(f"{line.replace('good', 'bad')} --positive ham")
    assert run("compare bad other --metric recall").refuses("differ in their metric")
    assert run("compare good bad --metric speed").refuses("in 'good'", "from 'accuracy'")
    assert run("compare good absent --metric accuracy").refuses("absent")
    assert run("compare good f.csv --metric accuracy").refuses("f.csv")


def test_without_a_metric_it_judges_both_classes_errors(run, saved):
    ran = run("compare bad good --json")
    assert [each["metric"] for each in ran.json["comparisons"]][:3] == [
        "accuracy",
        "recall",
        "specificity",
    ]
    assert ran.status == 1
