"""Parquet, Feather and JSON Lines."""

from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.mark.parametrize(
    ("name", "write"),
    [("f.parquet", "write_parquet"), ("f.csv", "write_csv"), ("f.jsonl", "write_ndjson")],
)
def test_whole_numbers_do_not_pass_through_a_float(run, name, write):
    scores = [2**60, 2**60 + 1, 2**60, 2**60 + 1, None]
    getattr(pl.DataFrame({"y": [0, 1, 0, 1, 1], "s": scores}), write)(name)
    assert run(f"score {name} --actual y --scores s --drop-missing --json").value("roc_auc") == 1


@pytest.mark.parametrize("name", ["f.parquet", "-"])
def test_a_parquet_file_that_is_larger_than_a_buffer(run, monkeypatch, name):
    y = np.random.RandomState(0).rand(40_000)
    pl.DataFrame({"y": y > 0.5, "s": y}).write_parquet("f.parquet")
    with open("f.parquet") as redirected:
        monkeypatch.setattr("sys.stdin", redirected)
        assert run(f"score {name} --actual y --scores s --json").value("roc_auc") == 1


@pytest.mark.parametrize("index", [None, "row"])
def test_a_stored_index_is_no_feature(run, index):
    frame = pd.DataFrame({"noise": np.random.RandomState(0).rand(80), "y": [0] * 40 + [1] * 40})
    frame[frame.noise > 0.2].rename_axis(index).to_parquet("f.parquet")
    ran = run("cv f.parquet --target y --json")
    assert ran.json["features"] == ["noise"]
    assert ran.value("accuracy") < 0.8


@pytest.mark.parametrize(("name", "accuracy"), [("y", 1), ("Y", 0), ("^y$", 0.5)])
def test_a_name_means_the_column_of_just_that_name(run, name, accuracy):
    columns = {"Y": [1, 0], "y": [0, 1], "^y$": [1, 1], "p": [0, 1]}
    pd.DataFrame(columns).to_parquet("f.parquet")
    assert (
        run(f"score f.parquet --actual {name} --predicted p --json").value("accuracy") == accuracy
    )


def test_json_lines_may_mix_types_and_lack_keys(run):
    lines = ['{"other": [1]}', "", '{"y": 1.5, "p": "2", "other": {}}', '{"p": NaN, "y": 2}']
    line = "score f.jsonl --actual y --predicted p --json"
    assert run(line, "\r\n".join([*lines, '{"p": 4, "y": 3}'])).refuses("Line 1 has nothing")
    assert run(f"{line} --drop-missing").value("mean_absolute_error") == 0.75


@pytest.mark.parametrize(
    ("name", "write"), [("f.parquet", "write_parquet"), ("f.jsonl", "write_ndjson")]
)
def test_the_advice_on_a_row_of_units_holds(run, name, write):
    getattr(pl.DataFrame({"y": ["EUR", "1.5", "3"], "p": ["EUR", "2", "3"]}), write)(name)
    line = f"score {name} --actual y --predicted p --json"
    assert run(line).refuses("--skip-after-header 1")
    assert run(f"{line} --skip-after-header 1").value("mean_absolute_error") == 0.25


def test_true_and_false_in_json_are_labels(run):
    content = '{"y": true, "p": true}\n{"y": false, "p": true}\n'
    assert run("score f.jsonl --actual y --predicted p --json", content).value("precision") == 0.5


@pytest.mark.parametrize(
    ("content", "line"),
    [('{"y": 1, "p": 1}\n{"y": 1, "p"', 2), ('[{"y": 1, "p": 1}]', 1), ('# run 7\n{"y": 1}', 1)],
)
def test_what_is_not_json_lines_is_refused_by_line(run, content, line):
    assert run("score f.jsonl --actual y --predicted p", content).refuses(f"Line {line} is not")


def test_awkward_columns_matter_only_if_they_are_used(run):
    columns = {
        "zoned": pa.array(range(12), pa.timestamp("us", "+05:30")),
        "period": pa.array(pd.period_range("2020-01", periods=12, freq="M")),
        "interval": pa.array(pd.interval_range(0, 12).array),
        "never": pa.array([2**31 - 1] * 12, pa.date32()),
        "wide": pa.array(map(Decimal, range(12)), pa.decimal256(60, 2)),
    }
    x = np.random.RandomState(0).rand(12)
    pq.write_table(pa.table({**columns, "x": x, "y": 2 * x}), "f.parquet")
    ran = run(f"cv f.parquet --target y --exclude {','.join(columns)} --json")
    assert ran.value("r2_score") == pytest.approx(1)
    assert run("score f.parquet --actual y --predicted x --json").value("max_error") == x.max()
    assert run("cv f.parquet --target y").refuses("'wide'", "--exclude")


def test_a_panic_of_polars_is_bad_input(run, monkeypatch):
    def panic(*_, **__):
        raise pl.exceptions.PanicException("out of range")

    monkeypatch.setattr(pl.DataFrame, "group_by", panic)
    assert run("score f.csv --actual y --predicted p", "y,p\na,a\nb,a\n").refuses("out of range")


def test_a_time_is_shown_in_its_own_zone(run):
    at = pl.Series([datetime(2024, 1, 31)] * 2).dt.replace_time_zone("Asia/Kolkata")
    pl.DataFrame({"y": [0, 1], "p": [0, 1], "at": at}).write_parquet("f.parquet")
    assert (
        "2024-01-31 00:00:00+05:30" in run("score f.parquet --actual y --predicted p --by at").out
    )


def test_typed_numbers_ignore_how_text_is_written(run):
    content = '{"y": 1.500, "p": "1,5"}\n{"y": 2.250, "p": "2,75"}\n'
    line = "score f.jsonl --actual y --predicted p --decimal-comma --thousands . --json"
    assert run(f"{line} --task regression", content).value("mean_absolute_error") == 0.25


# By hand: the answer is right in rows 0 to 8 of the twelve.
SAMPLES = pl.DataFrame(
    {
        "doc": {"Gold": {"label": "ab"[n % 2]}, "choices": ["a", "b"], "size": n},
        "resps": ["ab"[n % 2] if n < 9 else "ba"[n % 2], "other"],
        "answer": "ab"[n % 2] if n < 9 else "ba"[n % 2],
        "a.b": n % 3,
    }
    for n in range(12)
)


@pytest.mark.parametrize("write", ["write_ndjson", "write_parquet", "write_ipc"])
def test_a_dotted_name_reaches_a_nested_field(run, write):
    getattr(SAMPLES, write)("f")
    line = "score f --predicted answer --by a.b --json --actual"
    assert run(f"{line} doc.gold.label").value("accuracy") == 0.75
    assert run(f"{line} doc.gold.lable").refuses("did you mean 'doc.Gold.label'")
    assert run(f"{line} doc").refuses("inside it", "'doc.size'")
    line = "cv f --target doc.gold.label --folds 2 --json"
    assert run(line).json["features"] == ["a.b", "answer"]
    assert run(f"{line} --features doc.size").json["features"] == ["doc.size"]


def test_a_number_reaches_into_a_list_and_a_line_may_lack_the_field(run):
    line = "score f.jsonl --actual doc.gold.label --predicted resps.0 --json"
    content = SAMPLES.write_ndjson() + '{"doc": null, "resps": []}\n'
    assert run(line, content).refuses("Line 13 has nothing in column 'doc.Gold.label'")
    assert run(f"{line} --drop-missing").value("accuracy") == 0.75
