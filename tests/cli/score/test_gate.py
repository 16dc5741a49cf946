"""Several models in `score`, and the verdicts that a build is gated on."""

from pathlib import Path

import pytest

SCORE = "score f.csv --actual a --json"


def wrong_on(**rows):
    """200 rows, and a column for each model, which is wrong on its range of them."""
    lines = [[n % 2, *((n + (n in wrong)) % 2 for wrong in rows.values())] for n in range(200)]
    return "".join(",".join(map(str, line)) + "\n" for line in [["a", *rows], *lines])


MODELS = wrong_on(good=range(10), same=range(10), near=range(5, 16), bad=range(50))


@pytest.mark.parametrize(
    ("flags", "verdict", "status"),
    [
        ("good,bad --fail-if-worse --strict", "BETTER", 0),
        ("good,same --fail-if-worse --strict", "NO_WORSE", 0),
        ("near,good --fail-if-worse", "UNDECIDED", 0),
        ("near,good --fail-if-worse --strict", "UNDECIDED", 1),
        ("near,good --strict", "UNDECIDED", 1),
        ("near,good --fail-if-worse --strict --margin 0.1", "NO_WORSE", 0),
        ("bad,good --fail-if-worse", "WORSE", 1),
        ("bad,good --fail-if-worse --margin 0.2", "UNDECIDED", 0),
        ("bad,good", "WORSE", 0),
    ],
)
def test_the_verdict_sets_the_status(run, flags, verdict, status):
    ran = run(f"{SCORE} --metric accuracy --predicted {flags}", MODELS)
    assert [test["verdict"] for test in ran.json["comparisons"]] == [verdict]
    assert (ran.status, "Not passed" in ran.err) == (status, status == 1)
    assert (
        f": {verdict}." in run(f"score f.csv --actual a --metric accuracy --predicted {flags}").out
    )


def test_a_lower_error_is_the_better_one(run):
    content = "a,near,far\n" + "".join(f"{n}.5,{n + n % 2},{n + 3 + n % 3}\n" for n in range(50))
    assert run(f"{SCORE} --predicted near,far --fail-if-worse --strict", content).status == 0
    assert run(f"{SCORE} --predicted far,near --fail-if-worse").status == 1


def test_the_first_model_is_held_to_each_of_the_others(run):
    ran = run(f"{SCORE} --metric accuracy --predicted bad,near,good --fail-if-worse", MODELS)
    assert [each["metrics"]["accuracy"]["value"] for each in ran.json["models"]] == [
        0.75,
        0.945,
        0.95,
    ]
    tests = [(it["first"], it["second"], it["difference"]) for it in ran.json["comparisons"]]
    assert tests == [("bad", "near", pytest.approx(-0.195)), ("bad", "good", pytest.approx(-0.2))]
    assert ran.err.count("Not passed") == 2


def test_the_page_holds_every_model(run):
    content = MODELS.replace("good", "<i>good")
    assert run(f"{SCORE} --predicted '<i>good,bad' --by same --report f.html", content).status == 0
    page = Path("f.html").read_text(encoding="utf-8")
    assert [
        text for text in ("&lt;i&gt;good", "0.9500", "0.7500", "same") if text not in page
    ] == []
    assert "<i>good" not in page


def test_a_comparison_that_cannot_be_made_passes_no_gate(run):
    content = "a,p,q\n" + "".join(f"{n}.5,{n},{n + 2}\n" for n in range(20))
    ran = run(f"{SCORE} --predicted p,q --metric max_error --fail-if-worse", content)
    assert (ran.status, ran.json["comparisons"][0]["verdict"]) == (1, None)
    assert run(f"{SCORE} --predicted p,q --metric mean_signed_error --strict").refuses("Neither")


@pytest.mark.parametrize(
    ("flags", "fragment"),
    [
        ("--predicted good --fail-if-worse", "two models"),
        ("--predicted good,bad --scores good --metric roc_auc --fail-if-worse", "two models"),
        ("--predicted good,bad --margin=-1", "0 or more"),
    ],
)
def test_refused(run, flags, fragment):
    assert run(f"{SCORE} {flags}", MODELS).refuses(fragment)


@pytest.mark.parametrize(
    ("rule", "status"),
    [("low>=0.90", 0), ("low>=0.91", 1), ("high<0.98", 0), ("high<0.97", 1), ("mid>0", 2)],
)
def test_a_rule_may_name_an_end_of_the_interval(run, rule, status):
    """Clopper and Pearson's interval for 190 of 200 runs from 0.90997 to 0.97577."""
    assert run(f"{SCORE} --predicted good --require 'accuracy.{rule}'", MODELS).status == status


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("shy --require accuracy>0.99", 1),
        ("bold,shy --require accuracy.low>0.9", 1),
        ("shy,bold --fail-if-worse", 1),
        ("bold,shy --fail-if-worse", 0),
        ("bold --require accuracy>0.49", 0),
    ],
)
def test_abstaining_clears_no_bar(run, flags, status):
    """`shy` is blank wherever `bold` is wrong. The last row has no truth, and may go."""
    content = "a,bold,shy\n" + "0,0,0\n1,1,1\n0,1,\n1,0,\n" * 50 + ",,\t1\n"
    ran = run(f"{SCORE} --drop-missing --predicted {flags}", content)
    assert (ran.status, "Line 4 has nothing in column 'shy'" in ran.err) == (status, status == 1)
    assert all(rule["met"] == (status == 0) for rule in ran.json["requirements"])
