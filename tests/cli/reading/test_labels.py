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


def subgroups(ran):
    return {each["subgroup"]: each["rows"] for each in ran.json["by"][0]["subgroups"]}


@pytest.mark.parametrize(
    ("ids", "sizes"),
    [
        (["aB3x", "Ab3x", "007", "7", "0e462097431906509019562988736854", "0e83", "1.10"], None),
        (["NA", "na", "None", "ZA", ""], {"NA": 1, "na": 1, "None": 1, "ZA": 1, None: 1}),
        (["North", "NORTH", "North.", "a1", "A1"], {"North": 3, "a1": 1, "A1": 1}),
        (["1", "1.0", "2", "NA"], {1: 2, 2: 1, None: 1}),
        (["\u00e9", "e\u0301"], {"\u00e9": 2}),
    ],
)
def test_identifiers_are_as_typed(run, ids, sizes):
    content = "truth,guess,id\n" + "".join(f"1,1,{each}\n" for each in ids)
    ran = run(f"score f.csv {FLAGS} --by id" + " --group id" * (not sizes), content)
    assert subgroups(ran) == (sizes or dict.fromkeys(ids, 1))


def test_a_group_called_na_is_real_only_where_the_format_has_a_null(run):
    frame = pl.DataFrame({"truth": [0, 1, 1], "guess": [0, 1, 0], "id": ["NA", "ZA", "US"]})
    assert run(f"score f.csv {FLAGS} --group id", frame.write_csv()).refuses("--not-missing='NA'")
    assert run(f"score f.jsonl {FLAGS} --group id", frame.write_ndjson()).json["rows"] == 3


def test_a_hash_that_looks_like_a_number_is_a_class(run):
    content = table("0e462097431906509019562988736854", "c4ca4238").write_csv()
    assert run(f"score f.csv {FLAGS} --task classification", content).value("accuracy") == 0.75


@pytest.mark.parametrize(("one", "other"), [("a", "A"), ("aB3x", "Ab3x")])
def test_codes_that_differ_in_case_are_not_merged_unasked(run, one, other):
    assert run(f"score f.csv {FLAGS}", table(one, other).write_csv()).refuses("--keep-case")
    assert run(f"score f.csv {FLAGS} --keep-case").value("accuracy") == 0.75
    assert run(f"score f.csv {FLAGS}", table("Spam", "SPAM").write_csv()).value("accuracy") == 1
