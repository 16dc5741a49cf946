"""Weights, subgroups, workers, checkpoints and the audit in `cv`."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_absolute_error
from sklearn.model_selection import KFold

import foldwise as fw

CV = "cv customers.csv --target spend --features age,city --json"


def written(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def test_weights_weigh_both_the_fit_and_the_score(run):
    x, y, w = np.random.RandomState(0).rand(3, 40)
    expected = []
    for train, test in KFold(5, shuffle=True, random_state=0).split(x):
        model = LinearRegression().fit(x[train, None], y[train], w[train])
        guess = model.predict(x[test, None])
        expected.append(mean_absolute_error(y[test], guess, sample_weight=w[test]))
    found = run("cv f.csv --target y --weights w --json", written(x=x, y=y, w=w)).json
    assert found["features"] == ["x"]
    assert found["metrics"]["mean_absolute_error"]["fold_scores"] == pytest.approx(expected)


@pytest.mark.parametrize("model", ["linear", "boosting"])
def test_scikit_learns_models_take_the_weights(run, model):
    """The rarer class weighs more, so it is always predicted."""
    content = "x,y,w\n" + "1,no,1\n" * 30 + "1,yes,9\n" * 10
    ran = run(f"cv f.csv --target y --weights w --model {model} --folds 2 --json", content)
    assert (ran.value("recall"), ran.value("accuracy")) == (1, 0.75)


def test_by_finds_where_the_model_fails(run):
    """In the north x tells y, and in the smaller south it tells the opposite."""
    rows = [f"{n % 2},{(n + (n < 30)) % 2},{'south' if n < 30 else 'north'}\n" for n in range(200)]
    ran = run("cv f.csv --target y --features x --by site --json", "x,y,site\n" + "".join(rows))
    found = [(it["subgroup"], it["value"], it["flagged"]) for it in ran.json["by"][0]["subgroups"]]
    assert found == [("north", 1, False), ("south", 0, True)]


def test_jobs_get_a_trainer_that_can_be_sent_to_a_worker(run, customers, monkeypatch):
    """Workers take seconds to start, and the tests of `evaluate` start real ones."""
    serial, evaluate, asked = run(CV).json, fw.evaluate, []

    def as_if_sent(trainer, *data, n_jobs, **options):
        asked.append(n_jobs)
        return evaluate(pickle.loads(pickle.dumps(trainer)), *data, **options)

    monkeypatch.setattr(fw, "evaluate", as_if_sent)
    assert (run(f"{CV} --jobs 2").json, asked) == (serial, [2, 2])


def test_a_checkpoint_is_reused_only_for_the_same_work(run, customers):
    first, second = run(f"{CV} --checkpoint kept"), run(f"{CV} --checkpoint kept")
    assert first.json["metrics"] == second.json["metrics"] == run(CV).json["metrics"]
    assert ("checkpoint" in first.err, "linear, 5 of 5 folds" in second.err) == (False, True)
    assert run(f"{CV} --checkpoint kept --folds 4").refuses("other folds", "--checkpoint")


def test_a_checkpoint_tells_categories_from_numbers(run):
    line = "cv f.csv --target y --checkpoint kept --json"
    content = "x,y\n" + "0,0.5\n1,9.5\n2,0.5\n" * 10
    assert run(line, content).value("mean_absolute_error") > 3
    assert run(f"{line} --text x").value("mean_absolute_error") == pytest.approx(0, abs=1e-9)


def test_a_saved_run_loads_in_python(run, customers):
    found = run(f"{CV} --save run.foldwise").json["metrics"]["r2_score"]
    loaded = fw.load_evaluation("run.foldwise").unwrap()
    assert list(loaded.scores("r2_score").unwrap()) == found["fold_scores"]
    assert loaded.interval("r2_score").unwrap().low == found["interval"]["low"]


@pytest.mark.parametrize("flags", ["--save absent/run", "--save customers.csv", "--save ."])
def test_a_path_is_checked_before_the_work(run, customers, flags):
    before = Path("customers.csv").read_bytes()
    assert run(f"{CV} {flags}").refuses("--save cannot write")
    assert Path("customers.csv").read_bytes() == before


def test_the_audit_names_columns_and_lines(run):
    a, b, c = np.random.RandomState(0).rand(3, 100).round(6)
    y = (a + c > 1).astype(int)
    clean = written(a=a, b=b, y=y)
    assert (
        run("cv f.csv --target y --json", clean).json["audit"],
        run("cv f.csv --target y").err,
    ) == ([], "")
    ran = run("cv f.csv --target y --json", written(a=a, refunded=np.where(y, "r", "k"), y=y))
    assert [(it["kind"], it["column"]) for it in ran.json["audit"]] == [("target_leak", "refunded")]
    assert "--exclude refunded" in ran.err
    ran = run("cv f.csv --target y --json", clean + "".join(clean.splitlines(True)[11:41]))
    assert [it["kind"] for it in ran.json["audit"]] == ["duplicate_rows"]
    assert "line 102 repeats line 12, line 103 repeats line 13" in ran.err
    assert "and 27 more" in ran.err
    assert "--group" in ran.err


def test_a_run_that_fails_a_rule_replaces_no_baseline(run, customers, tmp_path):
    (old := tmp_path / "old.foldwise").write_bytes(b"old")
    ran = run(f"{CV} --save old.foldwise --require r2_score>0.99")
    assert (ran.status, "Not saved" in ran.err, old.read_bytes()) == (1, True, b"old")
    assert run(f"{CV} --save old.foldwise --require r2_score<0.99").status == 0
    assert old.read_bytes() != b"old"
