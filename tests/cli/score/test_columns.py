"""The flags of `score` that name more columns: weights, groups, subgroups and probabilities."""

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as peer

SCORE = "score f.csv --actual a --json"


def width(measured):
    return measured["interval"]["high"] - measured["interval"]["low"]


def test_weights_weigh_every_metric_and_the_confusion_table(run):
    content = "a,p,s,w\n1,1,0.9,3\n1,0,0.3,1\n0,1,0.6,2\n0,0,0.1,4\n"
    ran = run(f"{SCORE} --predicted p --scores s --weights w", content)
    # Of the 24 weighted pairs, only the 2 of rows 2 and 3 are in the wrong order.
    values = [ran.value(name) for name in ("accuracy", "recall", "roc_auc")]
    assert values == pytest.approx([0.7, 0.75, 22 / 24])
    shown = run("score f.csv --actual a --predicted p --weights w").out
    assert "weighted by 'w'" in shown
    assert ["0", "4", "2"] in [line.split()[:3] for line in shown.splitlines()]


@pytest.mark.parametrize(("weight", "fragment"), [("-1", "0 or more"), ("", "--drop-missing")])
def test_a_bad_weight_names_its_line(run, weight, fragment):
    content = f"a,p,w\n1,1,1\n0,0,{weight}\n1,0,2\n"
    assert run(f"{SCORE} --predicted p --weights w", content).refuses("Line 3", fragment)


def test_copies_in_a_group_are_no_more_evidence(run):
    rows = [f"{n % 2},{n % 2 if n % 5 else 1 - n % 2},g{n}\n" for n in range(100)]
    once = run(f"{SCORE} --predicted p", "a,p,g\n" + "".join(rows)).json["metrics"]["accuracy"]
    loose = run(f"{SCORE} --predicted p", "a,p,g\n" + "".join(rows * 9)).json["metrics"]["accuracy"]
    grouped = run(f"{SCORE} --predicted p --group g").json["metrics"]["accuracy"]
    assert width(loose) == pytest.approx(width(once) / 3, rel=0.1)
    assert width(grouped) == pytest.approx(width(once), rel=0.1)


def test_an_intervals_note_is_in_the_table_and_the_json(run):
    content = "a,p,g\n" + "".join(f"{n % 2},{n % 3 % 2},g{n % 5}\n" for n in range(200))
    interval = run(f"{SCORE} --predicted p --group g", content).json["metrics"]["accuracy"][
        "interval"
    ]
    (note,) = interval["notes"]
    assert "groups" in note
    shown = run("score f.csv --actual a --predicted p --group g").out
    assert " ".join(shown.split()).count(note) == 1
    assert "notes" not in run(f"{SCORE} --predicted p").json["metrics"]["accuracy"]["interval"]


SITES = "a,p,site,shift\n" + "".join(
    f"{n % 2},{n % 2 if n >= wrong else 1 - n % 2},{site},{n % 2}\n"
    for site, rows, wrong in [("north", 100, 5), ("south", 50, 25), ("", 4, 0)]
    for n in range(rows)
)


def test_by_flags_the_subgroup_that_is_worse(run):
    (by,) = run(f"{SCORE} --predicted p --by site", SITES).json["by"]
    found = [(it["subgroup"], it["rows"], it["value"], it["flagged"]) for it in by["subgroups"]]
    assert (by["metric"], by["columns"]) == ("accuracy", ["site"])
    assert found == [("north", 100, 0.95, False), ("south", 50, 0.5, True), (None, 4, 1, False)]
    assert "accuracy by site" in run("score f.csv --actual a --predicted p --by site").out


def test_by_crosses_a_list_and_may_be_repeated(run):
    found = run(f"{SCORE} --predicted p --by site,shift --by shift --metric recall", SITES).json
    assert [(by["metric"], len(by["subgroups"])) for by in found["by"]] == [
        ("recall", 6),
        ("recall", 2),
    ]


@pytest.mark.parametrize(("threshold", "recall", "precision"), [(0.7, 0.5, 1), (0.3, 1, 2 / 3)])
@pytest.mark.parametrize("kind", [pl.Float32, pl.Float64])
def test_a_score_at_the_threshold_is_positive(run, threshold, recall, precision, kind):
    scores = pl.Series([0.7, 0.3, 0.6, 0.1], dtype=kind)
    pl.DataFrame({"a": ["yes", "yes", "no", "no"], "s": scores}).write_parquet("f.parquet")
    ran = run(f"score f.parquet --actual a --scores s --threshold {threshold} --json")
    assert (ran.value("recall"), ran.value("precision")) == pytest.approx((recall, precision))
    assert (ran.value("roc_auc"), ran.json["columns"]) == (0.75, ["s"])


def test_a_threshold_sets_one_class_against_all_the_others(run):
    content = "a,s\n1,0.1\n2,0.2\n3,0.9\n3,0.4\n"
    ran = run(f"{SCORE} --scores s --positive 3 --threshold 0.5", content)
    assert (ran.value("accuracy"), ran.json["classes"]) == (0.75, ["not 3", "3"])


def probabilities(classes, headings):
    random = np.random.RandomState(0)
    matrix, truth = random.dirichlet(np.ones(len(classes)), 60), random.choice(classes, 60)
    table = pl.DataFrame({"a": truth} | dict(zip(headings, matrix.T, strict=True)))
    table.select(reversed(table.columns)).write_csv("f.csv")
    return truth, matrix


@pytest.mark.parametrize(
    ("classes", "headings"),
    [
        (["cab", "car", "cat"], ["cab", "car", "cat"]),
        (["cab", "car", "cat"], [".pred_Cab", ".pred_Car", ".pred_Cat"]),
        ([0, 1, 2], ["0", "1", "2"]),
        ([10, 11, 12], ["p10", "p11", "p12"]),
    ],
)
def test_probabilities_are_matched_to_classes_by_name(run, classes, headings):
    truth, matrix = probabilities(classes, headings)
    ran = run(f"{SCORE} --probabilities {','.join([*headings[1:], headings[0]])}")
    assert ran.value("accuracy") == np.mean(np.array(classes)[matrix.argmax(1)] == truth)
    assert ran.value("multiclass_log_loss") == pytest.approx(peer.log_loss(truth, matrix))
    area = peer.roc_auc_score(truth, matrix, multi_class="ovr")
    assert ran.value("one_vs_rest_roc_auc") == pytest.approx(area)


def test_two_sets_of_probabilities_are_two_models(run):
    content = "a,new_no,new_yes,old_no,old_yes\n" + "yes,0.2,0.8,0.5,0.5\nno,0.8,0.2,0.5,0.5\n" * 20
    flags = "--probabilities new_no,new_yes --probabilities old_no,old_yes --metric log_loss"
    (test,) = run(f"{SCORE} {flags}", content).json["comparisons"]
    assert (test["difference"], test["verdict"]) == (pytest.approx(np.log(0.5 / 0.8)), "BETTER")


def test_a_class_that_no_row_has_may_have_a_column(run):
    ran = run(f"{SCORE} --probabilities 1,2,3", "a,1,2,3\n1,0.5,0.25,0.25\n2,0.25,0.25,0.5\n")
    assert ran.value("accuracy") == 0.5
    assert ran.value("multiclass_log_loss") == pytest.approx(1.5 * np.log(2))


def test_given_labels_go_before_the_likeliest(run):
    content = "a,p,x,y\nx,y,0.6,0.4\ny,y,0.3,0.7\n"
    assert run(f"{SCORE} --probabilities x,y --predicted p", content).value("accuracy") == 0.5


def test_hpc_cv_agrees_with_yardstick(run, data_dir):
    ran = run(f"score '{data_dir}/hpc_cv.csv' --actual obs --probabilities VF,F,M,L --json")
    values = [ran.value(name) for name in ("macro_precision", "accuracy")]
    assert values == pytest.approx([0.631, 0.709], abs=5e-4)


@pytest.mark.parametrize(
    ("flags", "fragments"),
    [
        ("--probabilities x,y", ["--probabilities at line 3"]),
        ("--probabilities x,s", ["no column for the class 'y'"]),
        ("--probabilities x,y --scores s", ["not both"]),
        ("--predicted p --threshold 0.5", ["--threshold"]),
        ("--scores s --threshold 0.5", ["--positive"]),
        ("--scores s --threshold half", ["must be a number"]),
        ("--predicted p --top 3", ["needs --query"]),
        ("--predicted p --by w", ["no column 'w'"]),
        ("--predicted p --metric speed", ["does not measure"]),
        ("--predicted p --report f.txt", [".html"]),
    ],
)
def test_refused(run, flags, fragments):
    content = "a,p,s,x,y\nx,x,1,0.5,0.5\ny,x,2,0.5,0.7\n"
    assert run(f"{SCORE} {flags}", content).refuses(*fragments)
