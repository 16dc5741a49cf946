"""Codes that look like numbers stay apart, and numbers as programs write them are one label."""

import polars as pl
import pytest

FLAGS = "--actual truth --predicted guess --json"
CODES = [("0117", "117"), ("250.1", "250.10"), ("1E2", "100")]


def table(one, other):
    """Three rows of four are right, if the two spellings are different labels."""
    return pl.DataFrame({"truth": [one, other, one, "25"], "guess": [other, other, one, "25"]})


@pytest.mark.parametrize(("one", "other"), CODES)
def test_two_spellings_in_a_column_need_text(run, one, other):
    ran = run(f"score f.csv {FLAGS} --task classification", table(one, other).write_csv())
    assert ran.refuses(repr(one), repr(other), "--text truth")
    ran = run(f"score f.csv {FLAGS} --text truth --positive {other}")
    assert (ran.value("accuracy"), ran.value("precision")) == (0.75, 0.5)


@pytest.mark.parametrize(("one", "other"), [*CODES, ("250", "250.0")])
@pytest.mark.parametrize(
    ("name", "write"), [("f.parquet", "write_parquet"), ("f.jsonl", "write_ndjson")]
)
def test_stored_text_keeps_them_apart(run, one, other, name, write):
    getattr(table(one, other), write)(name)
    assert run(f"score {name} {FLAGS}").value("accuracy") == 0.75


@pytest.mark.parametrize(("one", "other"), CODES)
def test_stored_text_keeps_them_apart_across_columns(run, one, other):
    pl.DataFrame({"truth": [one, "25"], "guess": [other, "25"]}).write_parquet("f.parquet")
    assert run(f"score f.parquet {FLAGS} --task classification").value("accuracy") == 0.5


@pytest.mark.parametrize("one", ["1.0", "+1", "1.000000e+00"])
@pytest.mark.parametrize("flags", ["", "--text truth"])
def test_one_is_one_however_a_program_wrote_it(run, one, flags):
    ran = run(f"score f.csv {FLAGS} {flags}", f"truth,guess\n1,{one}\n0,0\n0,{one}\n1,{one}\n")
    assert (ran.value("accuracy"), ran.json["classes"], ran.err) == (0.75, [0, 1], "")


def test_zeros_that_one_column_has_lost_are_noted(run):
    ran = run(f"score f.csv {FLAGS}", "truth,guess\n" + "07,7\n25,25\n" * 2)
    assert ran.value("accuracy") == 1
    assert "'07', '7' are spellings of one number" in ran.err
    assert run(f"score f.csv {FLAGS} --text truth").value("accuracy") == 0.5


def test_more_classes_than_a_byte_holds(run):
    rows = "".join(f"c{n},c{n - n % 2}\n" for n in range(130))
    assert (
        run(f"score f.csv {FLAGS} --resamples 40", "truth,guess\n" + rows).value("accuracy") == 0.5
    )
