"""`foldwise cv`, against scikit-learn pipelines on the same folds and against hand working."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import foldwise as fw

CV = "cv customers.csv --features age,city --json"


def peer(customers, target, steps, folds, scoring):
    prepare = make_column_transformer(
        (SimpleImputer(), ["age"]), (OneHotEncoder(sparse_output=False), ["city"])
    )
    x, y = pd.DataFrame(customers), customers[target]
    return cross_val_score(make_pipeline(prepare, *steps), x, y, cv=folds, scoring=scoring)


def test_least_squares_fills_and_encodes_inside_each_fold(run, customers):
    folds = KFold(4, shuffle=True, random_state=7)
    expected = peer(customers, "spend", [LinearRegression()], folds, "r2")
    found = run(f"{CV} --target spend --folds 4 --seed 7").json
    assert (found["rows"], found["task"], found["model"]) == (80, "regression", "linear")
    assert found["metrics"]["r2_score"]["fold_scores"] == pytest.approx(expected)
    assert found["metrics"]["r2_score"]["value"] == pytest.approx(expected.mean())


def test_linear_on_classes_is_scaled_logistic_regression(run, customers):
    folds = [
        (f.train, f.test) for f in fw.stratified_k_fold(customers["bought"], 5, seed=0).unwrap()
    ]
    steps = [StandardScaler(), LogisticRegression()]
    expected = -peer(customers, "bought", steps, folds, "neg_log_loss").mean()
    ran = run(f"{CV} --target bought --model linear")
    assert ran.value("log_loss") == pytest.approx(expected, rel=1e-4)


def test_a_tree_beside_its_baseline(run):
    content = "x,y\n" + "low,no\n" * 15 + "high,yes\n" * 5
    found = run("cv f.csv --target y --json --require recall>=1", content).json
    assert found["metrics"]["accuracy"]["value"] == 1
    assert found["baseline"]["accuracy"]["fold_scores"] == [0.75] * 5
    assert found["baseline"]["precision"]["zero_over_zero"]
    assert found["requirements"] == [{"rule": "recall>=1", "met": True}]


def test_max_depth_limits_the_tree(run):
    content = "x,y\n" + "1,a\n2,b\n3,c\n" * 5
    assert run("cv f.csv --target y --json", content).value("macro_f1_score") == 1
    assert run("cv f.csv --target y --json --max-depth 1").value("accuracy") == pytest.approx(2 / 3)


def test_groups_stop_a_model_from_memorising_them(run):
    content = "who,y\n" + "".join(f"p{n},{n % 2}\n" for n in range(10) for _ in range(10))
    line = "cv f.csv --target y --features who --max-depth 20 --json"
    assert run(line, content).value("accuracy") == 1
    assert run(f"{line} --group who").value("accuracy") == 0.5


@pytest.mark.parametrize(
    ("target", "metric", "best"),
    [("bought", "accuracy", max), ("spend", "mean_absolute_error", min)],
)
def test_the_best_of_several_models_is_reported(run, customers, target, metric, best):
    models = "--model tree,boosting --model linear,forest"
    found = run(f"{CV} --target {target} {models} --folds 2 --rank-by {metric}").json
    means = {name: each[metric]["value"] for name, each in found["models"].items()}
    assert found["metrics"][metric]["value"] == means[found["model"]] == best(means.values())
    assert {each["model"] for each in found["leaderboard"]} == {*means, "baseline"}


def test_a_forest_is_seeded(run, customers):
    line = f"{CV} --target spend --model forest --folds 2"
    assert run(line).out == run(line).out


def test_only_the_commonest_categories_are_told_apart(run):
    """Fifty common categories fit exactly. Two rare ones, 10 either side of 0, share one guess."""
    rows = [f"k{n},{n}.5\n" for n in range(50)] * 12 + ["up,10\n", "down,-10\n"] * 3
    ran = run("cv f.csv --target y --json", "kind,y\n" + "".join(rows))
    assert "52 different values: each fold tells apart only its 50 commonest" in ran.err
    assert 6 * 10 / 607 < ran.value("mean_absolute_error") < 6 * 20 / 605


def test_identifiers_are_kept_with_a_note(run):
    content = "n,name,y\n" + "".join(f"{n},person {n},{n % 2}\n" for n in range(20))
    ran = run("cv f.csv --target y --json", content)
    assert ran.json["features"] == ["n", "name"]
    assert "--exclude n " in ran.err
    assert "--exclude name " in ran.err


ROWS = "x,z,y\n" + "".join(f"{n * n},{n % 3},{n % 2}\n" for n in range(12))


@pytest.mark.parametrize(
    ("content", "fragments", "fix"),
    [
        (ROWS + "many,1,1\n", ["Line 14", "'many'", "--text x"], "--text x"),
        (ROWS + "5,1,\n", ["Line 14", "--drop-missing"], "--drop-missing"),
        (ROWS + "5,1,2\n", ["line 14", "--allow-rare"], "--allow-rare"),
        (ROWS + "5,1,maybe\n", ["Line 14"], "--task classification --allow-rare"),
        (ROWS[1:], ["no heading", "--exclude column1"], "--exclude column1"),
        ("e," + ROWS.replace("\n", "\n,")[:-1], ["'e' has no value"], "--exclude e"),
        ("e," + ROWS.replace("\n", "\n,") + "1,1,1\n4,1,1,1\n", ["training rows"], "--exclude e"),
    ],
)
def test_a_flag_settles_it(run, content, fragments, fix):
    assert run("cv f.csv --target y", content).refuses(*fragments)
    assert run(f"cv f.csv --target y {fix}").status == 0


@pytest.mark.parametrize(
    ("flags", "fragment"),
    [
        ("--features x,Y", "includes the target"),
        ("--features w", "no column 'w'"),
        ("--exclude x,z", "No column is left"),
        ("--group y", "cannot be the target"),
        ("--folds 13", "--folds must be from 2 to 12"),
        ("--folds 1", "at least 2"),
        ("--seed -1", "--seed"),
        ("--model svm", "tree, linear, forest, boosting"),
        ("--model linear --max-depth 2", "does not apply"),
        ("--require roc_auc>0.5", "does not measure"),
        ("--rank-by speed", "does not measure"),
        ("--thousands .", "decimal mark"),
        ("--plot f.csv", ".png"),
        ("--plot absent/f.png", "not a folder"),
    ],
)
def test_refused(run, flags, fragment):
    assert run(f"cv f.csv --target y {flags}", ROWS).refuses(fragment)


def test_the_titanic_baseline_is_the_share_who_died(run, data_dir):
    found = run(f"cv '{data_dir}/Survived.csv' --target survived --features Sex --json").json
    table = pd.read_csv(data_dir / "Survived.csv")
    women_live = np.mean((table.Sex == "female") == table.Survived)
    assert found["rows"] == 891
    assert found["baseline"]["accuracy"]["value"] == pytest.approx(549 / 891, abs=1e-4)
    assert found["metrics"]["accuracy"]["value"] == pytest.approx(women_live, abs=1e-3)
