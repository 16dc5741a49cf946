"""`foldwise score`, against hand working and published figures."""

import pandas as pd
import pytest
from scipy.stats import binomtest

import foldwise as fw

# 3 true positives, 1 false positive, 2 false negatives and 4 true negatives.
PAIRS = [(1, 1)] * 3 + [(0, 1)] + [(1, 0)] * 2 + [(0, 0)] * 4
SCORE = "score f.csv --actual a --predicted p --resamples 50"


def labelled(no, yes, guesses=None):
    said = guesses or (no, yes)
    return "a,p\n" + "".join(f"{(no, yes)[truth]},{said[guess]}\n" for truth, guess in PAIRS)


@pytest.mark.parametrize(
    ("content", "flags", "positive"),
    [
        (labelled(0, 1), "", 1),
        (labelled(0, 1, ("0.0", "1.0")), "--positive 1.00", 1),
        (labelled("No", "Yes", ("NO", "yes")), "", "Yes"),
        (labelled("FALSE", "TRUE"), "", "TRUE"),
        (labelled("ham", "spam"), "--positive Spam", "spam"),
        (labelled("a", "A"), "--positive A --keep-case", "A"),
        (labelled("None", "some"), "--positive some --not-missing None", "some"),
        (labelled(2**53, 2**53 + 1), f"--positive {2**53 + 1}", 2**53 + 1),
    ],
)
def test_binary_metrics(run, content, flags, positive):
    ran = run(f"{SCORE} --json {flags}", content)
    assert (ran.json["rows"], ran.json["positive"]) == (10, positive)
    values = [ran.value(name) for name in ("accuracy", "precision", "recall", "f1_score")]
    assert values == pytest.approx([0.7, 0.75, 0.6, 2 / 3])
    interval, exact = ran.json["metrics"]["accuracy"]["interval"], binomtest(7, 10).proportion_ci()
    assert (interval["low"], interval["high"]) == pytest.approx(tuple(exact))


def test_a_default_positive_label_is_announced(run):
    assert "Positive label: 1, by default" in run(SCORE, labelled(0, 1)).out


@pytest.mark.parametrize("labels", [("ham", "spam"), (1, 2)])
def test_no_other_positive_label_is_guessed(run, labels):
    assert "name one with --positive" in run(SCORE, labelled(*labels)).out
    ran = run(f"{SCORE} --json")
    assert "recall" not in ran.json["metrics"]
    assert ran.value("macro_recall") == pytest.approx((0.6 + 0.8) / 2)
    assert ran.json["by_class"][str(labels[1])]["precision"]["value"] == 0.75


@pytest.mark.parametrize(
    ("content", "flags", "task"),
    [
        ("a,p\n1,2\n2,2\n3,3\n", "", "classification"),
        ("a,p\n1,2\n2,2\n3,3\n", "--task regression", "regression"),
        ("a,p\n1,1.5\n2,2\n3,3\n", "", "regression"),
        ("a,p\n100,110\n250,250\n", "", "regression"),
        ("a,p\n100,110\n250,250\n", "--task classification", "classification"),
    ],
)
def test_the_task_is_said(run, content, flags, task):
    assert run(f"{SCORE} {flags}", content).out.startswith(f"Task: {task}")


@pytest.mark.parametrize(
    ("content", "flags", "fragment"),
    [
        (labelled(0, 1), "--predicted p --positive 7", "the labels are 0, 1"),
        (labelled(0, 1, (0.2, 0.9)), "--predicted p", "--scores"),
        (labelled("no", "yes", (0, 1)), "--predicted p", "no label in common"),
        (labelled("ham", "spam", (0.2, 0.9)), "--scores p", "--positive"),
        (labelled(0, 1), "--scores p --task regression", "--scores is for classes"),
        (labelled(0, 1), "--predicted A", "is the truth"),
        (labelled(0, 1), "", "--predicted or --scores"),
    ],
)
def test_refused(run, content, flags, fragment):
    assert run(f"score f.csv --actual a {flags}", content).refuses(fragment)


def test_suspect_labels_and_scores_get_a_note(run):
    ran = run(SCORE, labelled("ham", "spam") + "ham.,ham\nham,spma\n")
    assert "'ham.' counts as 'ham'" in ran.err
    assert "Line 13 has 'spma'" in ran.err
    assert (
        "worse than chance" in run("score f.csv --actual a --scores p", labelled(0, 1, (9, 2))).err
    )


def test_a_failed_metric_names_its_line_and_meets_no_rule(run):
    name = "mean_absolute_percentage_error"
    ran = run(f"{SCORE} --json --require '{name}<9'", "a,p\n\n1.5,2\n0,1\n")
    assert (ran.status, ran.value(name)) == (1, None)
    assert "line 4" in ran.json["metrics"][name]["problem"]


@pytest.mark.parametrize(
    ("rules", "status"),
    [
        (["recall>=0.6"], 0),
        (["recall > 0.6"], 1),
        (["recall<=0.6", "precision<0.8"], 0),
        (["recall>=0.7", "precision>=0.7"], 1),
        (["recal>=0.1"], 2),
        (["recall"], 2),
        (["recall>=nan"], 2),
    ],
)
def test_require(run, rules, status):
    ran = run(SCORE + "".join(f" --require '{rule}'" for rule in rules), labelled(0, 1))
    assert (ran.status, "Not met" in ran.err) == (status, status == 1)


def test_two_columns_of_labels_get_mcnemars_test(run):
    ran = run(
        f"{SCORE} --predicted q --metric accuracy --json", "a,p,q\n" + "1,1,0\n" * 6 + "0,0,0\n" * 2
    )
    (test,) = ran.json["comparisons"]
    assert (test["difference"], test["p_value"]) == pytest.approx((0.75, 2 / 2**6))
    assert [each["metrics"]["accuracy"]["value"] for each in ran.json["models"]] == [1, 0.25]


def test_two_columns_of_numbers_are_compared(run):
    content = "a,p,q\n" + "".join(f"{n},{n + 1},{2 * n}\n" for n in range(21))
    test = run(f"{SCORE} --predicted q --json", content).json["comparisons"][0]
    assert (test["metric"], test["difference"]) == ("mean_absolute_error", pytest.approx(1 - 10))


def test_auc_agrees_with_proc_and_is_compared_as_the_library_does(run, data_dir):
    flags = "--actual outcome --scores wfns,s100b --positive Poor --resamples 50 --json"
    ran = run(f"score '{data_dir}/aSAH.csv' {flags}")
    assert ran.value("roc_auc") == pytest.approx(0.823678861788618)
    table = pd.read_csv(data_dir / "aSAH.csv")
    made = fw.compare(fw.roc_auc, table.outcome, table.wfns, table.s100b, positive="Poor").unwrap()
    assert ran.json["comparisons"][0]["p_value"] == pytest.approx(made.p_value)


def test_probabilities_agree_with_yardstick(run, data_dir):
    flags = "--actual truth --predicted predicted --scores Class1 --positive Class1 --resamples 50"
    ran = run(f"score '{data_dir}/two_class_example.csv' {flags} --json")
    values = [ran.value(name) for name in ("roc_auc", "brier_score", "accuracy")]
    assert values == pytest.approx([0.939313857389967, 0.10561859, 0.838])
