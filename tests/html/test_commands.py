"""The page of `--report`: it says what the command decided, and points into the file."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.cli.conftest import run  # noqa: F401 (a fixture)
from tests.html.pages import Page, undrawn

RANDOM = np.random.default_rng(0)


@pytest.fixture
def report(run):  # noqa: F811
    def made(line, content=None):
        text = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        with undrawn():
            ran = run(f"{line} --report page.html", text)
        assert ran.status in (0, 1), ran.err
        page = Page(Path("page.html").read_text("utf-8"))
        page.ran = ran
        return page

    return made


def test_the_verdicts_are_the_terminals(report, data_dir):
    scores = "--positive Poor --scores wfns,s100b,ndka --json"
    made = report(f"score {data_dir}/aSAH.csv --actual outcome {scores}")
    on_page = {row[0]: row[-1] for row in made.rows["leaderboard"][2:]}
    tests = made.ran.json["comparisons"]
    assert on_page == {each["second"]: f"p = {each['p_value']:.3g}" for each in tests}


def test_subgroups_name_their_model_when_another_is_best(report):
    y, site = np.arange(300) % 2, np.repeat(["north", "south"], 150)
    wrong = {"old": (site == "south") & (np.arange(300) % 3 == 0), "new": np.arange(300) < 3}
    table = pd.DataFrame({"y": y, "site": site, **{key: y ^ it for key, it in wrong.items()}})
    made = report("score f.csv --actual y --predicted old,new --by site", table)
    assert made.text["conclusion"].startswith("“new” is the best model")
    assert "(150 rows), “old” has accuracy 0.6667" in made.text["conclusion"]
    assert "accuracy of “old”, by site" in made.text["subgroups"]
    assert all("“new”" in made.text[it] for it in ("against-a-guess", "confusion", "worst-rows"))


def test_a_gate_states_its_margin_and_its_verdict(report):
    y = np.arange(300) % 2
    table = pd.DataFrame({"y": y, "new": y ^ (np.arange(300) < 90), "old": y})
    gate = "score f.csv --actual y --predicted new,old --metric accuracy --fail-if-worse"
    assert report(gate, table).text["conclusion"].startswith("Not passed: by accuracy, 'new'")
    assert (
        "with a margin of 0.5: NO_WORSE" in report(f"{gate} --margin 0.5").text["how-it-was-made"]
    )


def test_a_run_that_the_baseline_wins(report):
    x = RANDOM.normal(size=(120, 3)).round(3)
    table = pd.DataFrame(x, columns=list("abc")).assign(y=np.arange(120) % 5 == 0, site=x[:, 0] > 0)
    made = report("cv f.csv --target y --features a,b,c --by site --seed 7", table)
    assert made.text["conclusion"].startswith("Even the best model, “baseline”, does no better")
    assert "accuracy of “tree”, by site" in made.text["subgroups"]
    assert "“baseline”" in made.text["worst-rows"]
    assert "2 models on 120 rows, in 5 folds" in made.text[None]
    stated = ("'a', 'b', 'c'", "Seed 7.", "tree is a decision tree of depth at most 5")
    assert [each for each in stated if each not in made.text["how-it-was-made"]] == []


@pytest.mark.parametrize(
    "line", ["aSAH.csv --target outcome --features wfns", "cinema.csv --target sales"]
)
def test_a_baseline_that_is_the_guess_gets_one_p_value(report, data_dir, line):
    made = report(f"cv {data_dir}/{line}")
    assert made.rows["leaderboard"][2][0] == "baseline"
    assert made.rows["leaderboard"][2][-1] == made.rows["against-a-guess"][1][-1]


def test_models_can_be_ranked_by_a_metric_that_the_baseline_lacks(report, data_dir):
    flags = "--features age,s100b --model linear,forest --max-depth 1 --rank-by roc_auc"
    made = report(f"cv {data_dir}/aSAH.csv --target outcome --positive Poor {flags}")
    assert sorted(row[0] for row in made.rows["leaderboard"][1:]) == ["forest", "linear"]
    assert made.rows["against-a-guess"][2][:2] == ["the guess", "0.5000"]


def test_worst_rows_are_lines_of_the_file_and_dropped_rows_are_stated(report):
    lines = ["Sales of May", "y,p", "1.5,", "2.5,2.5", ",3", "4.5,9.5", "5.5,4.5", "7.5,7.5"]
    made = report("score f.csv --actual y --predicted p --skip 1 --drop-missing", "\n".join(lines))
    assert [row[:2] for row in made.rows["worst-rows"][1:]] == [
        ["line 6", "4.5000"],
        ["line 7", "5.5000"],
    ]
    assert "Dropped 2 rows with a gap" in made.text["conclusion"]


def test_worst_rows_go_by_their_id_if_they_have_one(report):
    table = pd.DataFrame({"key": list("dcba"), "y": [1.5, 2, 3, 4], "p": [1.5, 9, 3, 5]})
    made = report("score f.csv --actual y --predicted p --id key", table)
    assert [row[0] for row in made.rows["worst-rows"]] == ["id", "c", "a"]


def test_copied_rows_are_listed_in_pairs(report):
    table = pd.DataFrame(RANDOM.normal(size=(100, 3)).round(4), columns=list("aby"))
    made = report("cv f.csv --target y", pd.concat([table, table[40:60]]))
    assert made.text["conclusion"].startswith("Do not rely on these scores")
    assert made.rows["audit"][1:] == [[f"line {42 + n}", f"line {102 + n}"] for n in range(20)]


def test_only_errors_are_worst_rows_and_the_threshold_and_a_broken_rule_are_stated(
    report, data_dir
):
    flags = "--positive Poor --scores s100b --threshold 0.5 --require 'recall>=0.8'"
    made = report(f"score {data_dir}/aSAH.csv --actual outcome {flags}")
    data = pd.read_csv(data_dir / "aSAH.csv")
    errors = data[(data.s100b >= 0.5) != (data.outcome == "Poor")]
    listed = [int(row[0].removeprefix("line ")) - 2 for row in made.rows["worst-rows"][1:]]
    assert sorted(data.s100b[listed]) == sorted(errors.s100b)[:10]
    assert set(listed) < set(errors.index)
    assert f"short of perfect on {len(errors)} rows" in made.text["worst-rows"]
    assert "where a score is 0.5 or more" in made.text["how-it-was-made"]
    assert "The rule recall>=0.8 is not met by 's100b'." in made.text["conclusion"].split(" By ")[0]


def test_a_perfect_model_has_no_worst_rows(report):
    table = pd.DataFrame({"y": [0, 1] * 10, "s": [0.4, 0.6] * 10})
    for flags in ("", "--threshold 0.5"):
        made = report(f"score f.csv --actual y --scores s {flags}", table)
        assert "made no error" in made.text["worst-rows"]
        assert not made.rows["worst-rows"]


def test_queries_go_by_name(report):
    queries = np.repeat([f"q{n}" for n in range(60)], 15)
    relevant = np.arange(900) % 15 == np.where(queries == "q17", 14, np.arange(900) // 15 % 2)
    table = pd.DataFrame({"q": queries, "rel": relevant.astype(int), "score": -np.arange(900) / 7})
    made = report("score f.csv --actual rel --query q --scores score", table)
    assert "1 model on one test set of 60 queries" in made.text[None]
    assert made.rows["worst-queries"][:2] == [["query", "ndcg"], ["q17", "0.2500"]]  # 1 / log2(16)
    assert "guess" not in made.text["conclusion"]
    assert not re.search(r"\brows\b", made.text["metrics"] + made.text["worst-queries"])


def test_many_columns_of_probabilities_are_no_name_and_advice_needs_no_python(report, data_dir):
    classes = ",".join(pd.read_csv(data_dir / "soybean.csv").columns[1:-1])
    made = report(f"score {data_dir}/soybean.csv --actual truth --probabilities '{classes}'")
    assert made.text["conclusion"].startswith("The model has accuracy")
    assert "It is read from '2-4-d-injury'" in made.text["how-it-was-made"]
    assert "at line 42 gives the true class a probability of 0" in made.text["metrics"]
    assert not re.search(r"\w=[ ,.\"]", " ".join(map(made.text.get, made.sections)) + made.ran.out)
    assert "downy-mildew 2 alternarialeaf-spot (1), brown-spot (2)" in made.text["confusion"]


def test_each_class_has_its_own_chance_also_across_folds(report, data_dir):
    flags = "--actual obs --probabilities VF,F,M,L --fold Resample"
    made, data = (
        report(f"score {data_dir}/hpc_cv.csv {flags}"),
        pd.read_csv(data_dir / "hpc_cv.csv"),
    )
    shares = data.obs.value_counts(normalize=True)
    assert {row[0]: row[-1] for row in made.rows["curves"][1:]} == dict(shares.map("{:.4f}".format))
    recalls = (data.obs == data.pred).groupby(data.obs).mean().map("{:.4f}".format)
    assert {row[0]: row[4] for row in made.rows["by-class"][1:]} == dict(recalls)
    assert "how models trained on these rows do on new data" in made.text["metrics"]
