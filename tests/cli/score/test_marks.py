"""Columns of marks, and what is told of the rows: strata, times, a proxy and folds."""

import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy import stats

import foldwise as fw


def samples(name, passes):
    rows = (
        {"task_id": task, "result": {"passed": it == "1", "log": [it]}, "code": {"a": []}}
        for task, each in passes.items()
        for it in each
    )
    Path(name).write_text("\n".join(map(json.dumps, rows)))


def ends(ran, metric):
    interval = ran.json["metrics"][metric]["interval"]
    return pytest.approx((interval["low"], interval["high"]))


def ends_of(interval):
    return interval.unwrap().low, interval.unwrap().high


PAIR = "score new old --id task_id --values result.passed --json"


def test_true_and_false_get_clopper_and_pearsons_interval(run):
    ran = run(
        "score f --values ok --json", "n,OK\n" + "1,TRUE\n2,yes\n3,1\n" * 6 + "4,False\n5,no\n"
    )
    assert ran.value("ok") == 0.9
    assert ends(ran, "ok") == tuple(stats.binomtest(18, 20).proportion_ci())


def test_each_item_counts_once_however_many_samples_it_has(run):
    samples("new", {"t/1": "1110", "t/2": "0", "t/3": "11"})
    samples("old", {"t/3": "0", "t/1": "10", "t/2": "000"})
    ran = run(f"{PAIR} --require result.passed>0.58")
    assert (ran.status, ran.value("result.passed")) == (0, pytest.approx((3 / 4 + 0 + 1) / 3))
    assert ran.json["comparisons"][0]["difference"] == pytest.approx((1 / 4 + 0 + 1) / 3)
    assert "samples of 3 items" in run(PAIR.removesuffix("--json")).out
    samples("old", {"t/3": "00", "t/1": "1"})
    assert run(PAIR).refuses("'old' lacks 1 id of 'new'", "'t/2' at line 5")


def test_the_goal_decides_the_verdict(run):
    samples("new", {f"t{n}": "1" for n in range(30)})
    samples("old", {f"t{n}": str(n % 2) for n in reversed(range(30))})
    assert run(f"{PAIR} --fail-if-worse").json["comparisons"][0]["verdict"] == "BETTER"
    assert run(f"{PAIR} --fail-if-worse --goal minimise").status == 1


def test_an_item_that_is_dropped_goes_from_every_file_and_clears_no_bar(run):
    Path("old").write_text("id,m\na,1\nb,2\nc,9\n")
    line = "score new old --id id --values m --json"
    assert run(line, "id,m\na,3\nb,5\nc,\n").refuses("Line 4 of 'new'", "--drop-missing")
    ran = run(f"{line} --drop-missing --require m>0")
    assert (ran.status, ran.json["comparisons"][0]["difference"]) == (1, 2.5)


@pytest.mark.parametrize(
    ("flags", "fragment"),
    [
        ("--values word", "Line 2 has 'x'"),
        ("--values m --actual n", "--values or --actual"),
        ("--values m,n --proxy n", "just one"),
        ("--actual m --predicted n --proxy n", "--proxy needs --values"),
        ("--values m --strata gap", "Line 3 has nothing"),
    ],
)
def test_refused(run, flags, fragment):
    assert run(f"score f {flags}", "m,n,word,gap\n1,1,x,a\n1,1,y,\n").refuses(fragment)


def test_what_is_told_of_the_rows_reaches_the_library(run):
    random, rows = np.random.RandomState(0), np.arange(120)
    judge = rows // 40 * 3 + random.normal(size=120)
    mark = judge + 0.5 + random.normal(0, 0.3, 120)
    few = [it if n % 3 == 0 else None for n, it in enumerate(mark)]
    days = pl.Series(rows).cast(pl.Date).dt.to_string("%d/%m/%Y")
    table = {"mark": mark, "judge": judge, "few": few, "task": rows // 40, "day": days}
    pl.DataFrame(table).sample(fraction=1, shuffle=True, seed=0).write_csv("f")
    error = {"metric": fw.mean_absolute_error, "actual": mark, "predicted": judge}
    for flag, told in (("--strata task", {"strata": rows // 40}), ("--time day", {"times": rows})):
        ran = run(f"score f --values mark {flag} --json")
        assert ends(ran, "mark") == ends_of(fw.mean_of(mark, **told))
        ran = run(f"score f --actual mark --predicted judge {flag} --resamples 20 --json")
        expected = fw.confidence_interval(*error.values(), **told)
        assert ends(ran, "mean_absolute_error") == ends_of(expected)
    ran = run("score f --values few --proxy judge --json")
    assert ends(ran, "few") == ends_of(fw.mean_of(few, proxy=judge))


@pytest.fixture
def repeated(run):
    """Three repeats of a cross-validation, and their out-of-fold predictions in a shuffled file."""
    random = np.random.RandomState(0)
    x = random.normal(size=(60, 1))
    y = x[:, 0] + random.normal(size=60)
    folds = [fold for seed in range(3) for fold in fw.k_fold(60, 4, seed=seed).unwrap()]
    made = fw.evaluate(fw.linear_regression, x, y, folds, {"MAE": fw.mean_absolute_error}).unwrap()
    table = pl.DataFrame(made.predictions().unwrap()).sample(fraction=1, shuffle=True, seed=0)
    table = table.with_columns(repeat=pl.col("fold") // 4, part=pl.col("fold") % 4)
    table.write_csv("oof")
    table.drop("actual").write_csv("bare")
    pl.DataFrame({"row": range(60), "actual": y, "part": 0}).write_csv("truth")
    return made


@pytest.mark.parametrize(
    "files", ["oof --fold fold", "oof --fold repeat,part", "bare --truth truth --fold repeat,part"]
)
def test_repeats_are_judged_as_the_folds_that_made_them(run, repeated, files):
    ran = run(f"score {files} --id row --actual actual --predicted predicted --resamples 20 --json")
    assert ran.value("mean_absolute_error") == pytest.approx(repeated.mean("MAE").unwrap())
    assert ends(ran, "mean_absolute_error") == ends_of(fw.mean_interval(repeated, "MAE"))


def test_folds_that_make_no_sense(run):
    line = "score f --id id --fold k --actual y --predicted p"
    assert run(line, "id,k,y,p\na,1,0,0\na,1,0,1\nb,2,1,1\n").refuses("repeats an id", "--fold")
    assert run(line, "id,k,y,p\na,1,0,0\na,2,1,1\nb,3,1,1\n").refuses("--actual must be the same")
    assert run(line, "id,k,y,p\na,1,0,0\nb,1,1,1\n").refuses("none to train on")


@pytest.mark.parametrize(
    "flags",
    [
        "--values ok --id id",
        "--truth truth --id id --actual y --predicted p --scores s",
        "--truth truth --id id --actual y --probabilities c0,c1 --fold k --group g --by k",
        "--qrels qrels",
    ],
)
def test_compare_gates_what_score_saved(run, flags):
    Path("truth").write_text("id,y,g\n" + "".join(f"i{n},{n % 2},{n // 2}\n" for n in range(60)))
    Path("qrels").write_text("".join(f"i{n} 0 hit 1\ni{n} 0 dud 0\n" for n in range(60)))
    for name, order, wrong in (("new", range(60), 30), ("old", range(59, -1, -1), 3)):
        rows = [(n, n % 2 ^ (n < wrong), int(n >= wrong)) for n in order]
        table = [f"i{n},{p},{p},{1 - p},{p},{ok},{n % 5}\n" for n, p, ok in rows]
        lines = [f"i{n} Q0 {'hit' if ok else name} 1 1 r\n" for n, _, ok in rows]
        content = "".join(lines if "qrels" in flags else ["id,p,s,c0,c1,ok,k\n", *table])
        ran = run(f"score {name} {flags} --save {name}.fw --report {name}.html", content)
        assert ran.status == 0, ran.err
    ran = run("compare new.fw old.fw --json")
    assert (ran.status, ran.json["comparisons"][0]["difference"]) == (1, pytest.approx(-27 / 60))
    assert run("compare old.fw new.fw").status == 0


def test_only_a_run_that_passes_is_saved_and_never_over_its_input(run):
    assert run("score f --values m --save f", "m\n1\n0\n").refuses("cannot write over")
    assert run("score f --values m --save kept --require m>0.9").status == 1
    assert not Path("kept").exists()
