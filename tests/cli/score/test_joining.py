"""Predictions in other files than the truth, paired by id."""

import io
import random
import sys
from pathlib import Path

import polars as pl
import pytest

# By hand: New.csv is wrong on 007 alone, and old.csv on 7, NA and aB.
TRUTH = "id,y,site\n7,1,n\n007,0,n\nNA,1,s\naB,0,s\nAb,1,s\n1.10,0,n\n"
NEW = "id,y\n1.10,0\nAb,1\naB,0\nNA,1\n007,1\n7,1\n"
OLD = "ID;Y\n007;0\n7;0\naB;1\nAb;1\nNA;0\n1.10;0\n"
JOIN = "score New.csv --truth t.csv --id id --actual y --json"
BOTH = JOIN.replace("New.csv", "New.csv old.csv")


@pytest.fixture(autouse=True)
def files(run):
    for name, content in {"t.csv": TRUTH, "New.csv": NEW, "old.csv": OLD}.items():
        Path(name).write_text(content)


def accuracies(ran):
    return {it["columns"][0]: it["metrics"]["accuracy"]["value"] for it in ran.json["models"]}


def test_each_file_is_a_model_and_ids_are_text(run):
    ran = run(f"{BOTH} --by site")
    assert accuracies(ran) == pytest.approx({"New.csv": 5 / 6, "old.csv": 3 / 6})
    assert ran.json["comparisons"][0]["difference"] == pytest.approx(2 / 6)
    assert sorted(it["value"] for it in ran.json["by"][0]["subgroups"]) == pytest.approx([2 / 3, 1])


def test_files_of_one_name_are_told_apart_by_their_folders(run):
    Path("old").mkdir()
    Path("old/New.csv").write_text(OLD)
    ran = run(BOTH.replace("old.csv", "old/New.csv"))
    assert list(accuracies(ran)) == ["New.csv", str(Path("old/New.csv"))]


@pytest.mark.parametrize(
    ("content", "fragments"),
    [
        (NEW[:-10], ["'New.csv' lacks 2 ids of 't.csv'", "'7' at line 2 of 't.csv'"]),
        (NEW + "z,1\nb,1\n", ["has 2 ids that 't.csv' lacks", "'z' at line 8 of 'New.csv'"]),
        (NEW.replace("Ab", "AB"), ["lacks 1 id", "'Ab'", "has 1 id", "'AB'"]),
        (NEW + "aB,0\n7,1\n", ["repeats an id in 2 rows", "'aB' at line 8 of 'New.csv'"]),
        (NEW + ",1\n", ["Line 8 of 'New.csv' has nothing in column 'id'"]),
        (NEW.replace("NA,1", "NA,"), ["Line 5 of 'New.csv' has nothing", "--drop-missing"]),
        (NEW.replace("NA,1", "NA,1,1"), ["In 'New.csv'", "Line 5 has more cells"]),
        (NEW.replace("id,", "key,"), ["In 'New.csv'", "no column 'id'"]),
        (NEW.replace("NA,1", "NA,0.7"), ["Line 5 of 'New.csv'", "--scores"]),
        (NEW + "Total,4\n", ["Line 8 of 'New.csv'", "totals", "holds for every file"]),
        (TRUTH.replace("site", "guess"), ["--predicted"]),
    ],
)
def test_refused_and_nothing_is_written(run, content, fragments):
    assert run(f"{JOIN} --plot p.png", content).refuses(*fragments)
    assert not Path("p.png").exists()


def test_the_truth_may_not_repeat_an_id_either(run):
    Path("t.csv").write_text(TRUTH + "7,1,n\n")
    assert run(JOIN).refuses("'t.csv' repeats an id in 1 row", "line 8")


@pytest.mark.parametrize(
    ("line", "fragment"),
    [
        (JOIN.replace("--id id", ""), "need --id"),
        (JOIN.replace("t.csv", "./New.csv"), "named twice"),
        (JOIN.replace("t.csv", "absent.csv"), "'absent.csv' does not exist"),
        (f"{BOTH} --predicted y,id", "one model"),
        ("score New.csv old.csv --id id --actual y --predicted y", "is the truth"),
    ],
)
def test_flags_that_cannot_be_met(run, line, fragment):
    assert run(line).refuses(fragment)


@pytest.mark.parametrize("prefix", ["", "r"])
def test_order_never_matters_even_to_a_bootstrap(run, prefix):
    dice, outputs = random.Random(0), set()
    for _ in range(3):
        for name, header, step in (("t.csv", "id,y\n", 7), ("New.csv", "id,y\n", 11)):
            lines = [f"{prefix}{n},{n * step % 23 + 0.5}\n" for n in range(40)]
            Path(name).write_text(header + "".join(dice.sample(lines, 40)))
        ran = run(f"{JOIN} --resamples 50")
        outputs.add(ran.out)
    errors = [abs(n * 7 % 23 - n * 11 % 23) for n in range(40)]
    assert (len(outputs), ran.value("mean_absolute_error")) == (1, pytest.approx(sum(errors) / 40))


def test_formats_mix_and_an_id_may_have_two_columns(run, monkeypatch):
    truth = {"shop": ["a", "a", "b"], "day": [1.0, 2.0, 1.0], "y": [1.5, 2.5, 9.0]}
    pl.DataFrame(truth).write_parquet("t.parquet")
    piped = b"day,shop,p,q\n1,b,8,9\n2,a,3,2.5\n1,a,1.5,1.5\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
    ran = run("score - --truth t.parquet --id shop,day --actual y --predicted p,q --json")
    assert [it["metrics"]["mean_absolute_error"]["value"] for it in ran.json["models"]] == [0.5, 0]


def test_without_a_file_of_truth_the_files_must_agree(run):
    Path("a.csv").write_text("id,y,p\n1,1,1\n2,0,0\n3,1,0\n")
    line = "score b.csv a.csv --id id --actual y --predicted p --json"
    ran = run(line, "id,y,p\n3,1.0,1\n2,0.0,0\n1,1.0,1\n")
    assert accuracies(ran) == pytest.approx({"b.csv": 1, "a.csv": 2 / 3})
    ran = run(line, "id,y,p\n3,0,1\n2,0,0\n1,1,1\n")
    assert ran.refuses("Line 4 of 'a.csv' has '1'", "line 2 of 'b.csv' has '0'", "--truth")


def test_probabilities_and_a_blank_that_clears_no_bar(run):
    lines = ["7,.25,.75", "007,.5,.5", "NA,0,1", "aB,1,0", "Ab,0,1", "1.10,,"]
    flags = "--probabilities p0,p1 --drop-missing --require accuracy>0"
    ran = run(f"{JOIN} {flags}", "\n".join(["id,p0,p1", *lines]))
    assert (ran.status, ran.json["columns"], ran.json["rows"]) == (1, ["New.csv"], 5)
    assert "line 7 of 'New.csv'" in ran.err
