"""A file as people save it gives the clean file's result, or a message that says what to do."""

import bz2
import gzip
import io
import lzma
import sys
from pathlib import Path

import polars as pl
import pytest

# By hand: the errors are 1, 0.5, 2 and 0.5.
CLEAN = "name,truth,guess\na,1,2\nb,2.5,3\nc,4,2\nd,1500,1500.5\n"
FLAGS = "--actual truth --predicted guess --resamples 50 --json"
SCORE = f"score f.csv {FLAGS}"
SEMICOLONS = CLEAN.replace(",", ";")

SAME = {
    "clean": CLEAN,
    "BOM before a quote": '\ufeff"name"' + CLEAN[4:],
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "mixed endings": CLEAN.replace("\n", "\r\n", 2),
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "header case": CLEAN.upper(),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,\n  \n"),
    "titles": "Report\n\nMade on,Monday\n" + CLEAN,
    "titles with commas": "Sales, north, 2020, final\r\n\r\n" + SEMICOLONS.replace("\n", "\r\n"),
    "a title that is the column's name": "Truth\n" + CLEAN,
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "an empty margin": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "rows that look like comments": CLEAN.replace("b,", "#b,").replace("c,", "#c,"),
    "quoted breaks": CLEAN.replace("b,", '"b,\n\n""b""",'),
    "CRLF in a quoted cell alone": CLEAN.replace("b,", '"b\r\nb",'),
    "spaces before quotes": CLEAN.replace(",2.5", ',  "2.5"'),
    "a line of 3 MB": CLEAN.replace("b,", "b" * 3_000_000 + ","),
    "a stray quote": CLEAN.replace("b,", '5" b,'),
    "full-width digits": CLEAN.replace("2.5", "\uff12\uff0e\uff15"),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_needs_no_flag(run, content):
    ran = run(SCORE, content)
    assert (ran.json["rows"], ran.value("mean_absolute_error")) == (4, 1)


COMMAS = SEMICOLONS.replace(".", ",")
SETTLED = {
    "decimal commas": (COMMAS, ["Line 3", "'2,5'", "--decimal-comma"], "--decimal-comma"),
    "and a title": ("Title\n\n" + COMMAS, ["Line 5", "--decimal-comma"], "--decimal-comma"),
    "thousands": (CLEAN.replace("1500,", '"1,500",'), ["Line 5", "--thousands"], "--thousands ,"),
    "both": (COMMAS.replace("1500", "1.500"), ["Line 3"], "--decimal-comma --thousands ."),
    "Latin-1": (CLEAN.replace("b,", "é,").encode("latin-1"), ["--encoding"], "--encoding latin-1"),
    "UTF-16": (CLEAN.encode("utf-16"), ["--encoding"], "--encoding utf-16"),
    "totals": (CLEAN + "Total,9,9\n", ["Line 6", "--skip-footer 1"], "--skip-footer 1"),
    "a footer": (SEMICOLONS + "end, of file\n", ["Line 6", "--skip-footer"], "--skip-footer 1"),
    "a table above": ("x,y,z\n1,2,3\n\n" + CLEAN, ["line 4", "--skip 3"], "--skip 3"),
    "a gap": (CLEAN + "\ne,N/A,3\n", ["Line 7", "--drop-missing"], "--drop-missing"),
    "a word": (CLEAN + "e,3,tbc\n", ["Line 6", "--missing=tbc"], "--missing tbc --drop-missing"),
    "a short row": (CLEAN + "e,3\n", ["Line 6", "--short-rows"], "--short-rows --drop-missing"),
    "units": (
        CLEAN.replace("\n", "\n,EUR,EUR\n", 1),
        ["Line 2", "--skip-after-header 1"],
        "--skip-after-header 1",
    ),
    "units, but none for the truth": (
        CLEAN.replace("\n", "\n,-,EUR\n", 1),
        ["Line 2", "--skip-after-header 1"],
        "--skip-after-header 1",
    ),
    "a number for a gap": (CLEAN + "e,-999.0,x\n", ["Line 6"], "--missing=-999 --drop-missing"),
    "colons": (CLEAN.replace(",", ":"), ["--delimiter"], "--delimiter :"),
}


@pytest.mark.parametrize(("content", "fragments", "flags"), SETTLED.values(), ids=SETTLED)
def test_a_flag_settles_it(run, content, fragments, flags):
    assert run(SCORE, content).refuses(*fragments)
    ran = run(f"{SCORE} {flags}")
    assert (ran.json["rows"], ran.value("mean_absolute_error")) == (4, 1)


REFUSED = {
    "empty": ("", "no header"),
    "header only": ("truth,guess\n", "no rows"),
    "wider rows": ("truth,guess\n1,2\n3,4,5\n6,7,8\n", "Line 3 has more cells"),
    "an open quote": ('truth,guess,note\n1,2,"x\n3,4,y\n5,6,z\n', "Line 2 has a quote"),
    "which a later one closes": (
        'truth,guess,note\n1,2,"x\n3,4,"y"\n5,6,z\n',
        "Line 2 has a quote",
    ),
    "a file cut short in a quote": ('truth,guess\n1,2\n3,"4.2', "Line 3 has a quote"),
    "two files joined": (CLEAN + CLEAN, "Line 6 repeats the header"),
    "twin columns": ("truth,guess,guess\n1,2,3\n", "Columns 2 and 3"),
    "a mistyped name": (CLEAN.replace("truth", "truths"), "did you mean 'truths'"),
    "infinity": (CLEAN.replace("2.5", "inf"), "Line 3"),
    "overflow": (CLEAN.replace("2.5", "1e999"), "Line 3"),
    "units": ("truth,guess\n$1,2\n$2,3\n", "Line 2"),
    "lines after a quoted break": ('n,truth,guess\n\n"a\n\nb",1,2\nc,2,2\nd,x,2\n', "Line 7"),
    "unlabelled totals": ("truth,guess\n1,1\n0,1\n1,0\n1,1\n0,0\n3,3\n", "Line 7 looks like"),
}


@pytest.mark.parametrize(("content", "fragment"), REFUSED.values(), ids=REFUSED)
def test_refused(run, content, fragment):
    assert run(SCORE, content).refuses(fragment)


def test_what_was_set_aside_is_said(run):
    ran = run(f"{SCORE} --drop-missing", "Title\n" + CLEAN + "e,,1\nf,2,?\n")
    assert "line 2 for the header, under 1 title row" in ran.err
    assert "Dropped 2 rows with a gap in 'truth', 'guess', the first at line 7" in ran.err


def test_totals_that_are_not_last(run):
    assert run(SCORE, CLEAN.replace("a,", "Total,1507.5,1\na,")).refuses("Line 2 holds totals")
    content = CLEAN.replace("c,", "Subtotal,3.5,5\nc,") + "Total,1507.5,1\n"
    assert run(f"{SCORE} --skip-footer 1", content).refuses("Line 4 holds totals")
    assert run(SCORE, CLEAN.replace("c,", "total,")).json["rows"] == 4


def test_a_last_row_can_be_declared_data(run):
    assert run(f"{SCORE} --skip-footer 0", CLEAN + "Total,9,9\n").json["rows"] == 5


def test_gzip_whole_and_cut_short(run):
    assert run(f"score f.csv.gz {FLAGS}", gzip.compress(CLEAN.encode())).json["rows"] == 4
    long = gzip.compress((CLEAN + "".join(f"e,{n},{n * n}\n" for n in range(5000))).encode())
    assert run(f"score f.csv.gz {FLAGS}", long[: len(long) // 2]).refuses("Cannot read")


def test_parquet_counts_rows_and_ignores_its_folder(run):
    Path("truth=7").mkdir()
    columns = {"truth": [1.0, 2.5, None, 4.0], "guess": [2.0, 3.0, 1.0, float("nan")]}
    pl.DataFrame(columns).write_parquet("truth=7/f.parquet")
    assert run(f"score truth=7/f.parquet {FLAGS}").refuses("Row 3 has nothing")
    assert run(f"score truth=7/f.parquet {FLAGS} --drop-missing").value("max_error") == 1
    assert run(f"score f.parquet {FLAGS}", CLEAN).refuses("Cannot read")


@pytest.mark.parametrize("name", ["f[1].csv", "f*.csv", "f?.csv", "it's.csv", "truth=7/f.csv"])
def test_a_path_is_plain_text(run, name):
    Path("truth=7").mkdir()
    Path("f1.csv").write_text(CLEAN + "e,1,100\n")
    ran = run(f'score "{name}" {FLAGS}', CLEAN)
    assert (ran.json["rows"], ran.value("mean_absolute_error")) == (4, 1)


@pytest.mark.parametrize("name", ["absent.csv", "*.csv", "."])
def test_only_an_existing_file_is_read(run, name):
    Path("f.csv").write_text(CLEAN)
    assert run(f"score {name} {FLAGS}").refuses("local")


JSON_LINES = pl.read_csv(CLEAN.encode()).write_ndjson()


def parquet(text):
    pl.read_csv(text.encode()).write_parquet(stream := io.BytesIO())
    return stream.getvalue()


class WindowsPipe(io.BytesIO):
    """It says that it can seek, and then does not."""

    def seek(self, *_):
        return 0


FORMATS = {
    "CSV": CLEAN.encode(),
    "JSON Lines": JSON_LINES.encode(),
    "Parquet": parquet(CLEAN),
    "Feather": pl.read_csv(CLEAN.encode()).write_ipc(None).getvalue(),
}


@pytest.mark.parametrize("content", FORMATS.values(), ids=FORMATS)
def test_every_format_piped_or_compressed(run, monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(WindowsPipe(content)))
    assert run(f"score - {FLAGS}").value("mean_absolute_error") == 1
    for pack in (bytes, gzip.compress, bz2.compress, lzma.compress):
        assert run(f"score f {FLAGS}", pack(content)).value("mean_absolute_error") == 1
    assert run(f"score f {FLAGS}", lzma.compress(content)[:30] + b"x" * 99).refuses("Cannot read")


@pytest.mark.parametrize(
    ("name", "content", "fragment"),
    [
        ("f.arff", "% Made by hand\n\n@RELATION r\n@attribute truth numeric\n@data\n1\n", "ARFF"),
        ("f.xlsx", b"PK\x03\x04\x14\x00\xff", "Excel"),
        ("f.csv.zst", b"\x28\xb5\x2f\xfd\x00", "Zstandard"),
        ("f.xls", "<html><table><tr><td>truth</td></tr></table></html>", "HTML"),
        ("f.pdf", b"%PDF-1.7\n\xe2", "PDF"),
        ("f.avro", b"Obj\x01\x04\x16", "Avro"),
        ("f.jsonl", "", "is empty"),
    ],
)
def test_other_files_are_refused_by_name(run, name, content, fragment):
    assert run(f"score {name} {FLAGS}", content).refuses(fragment)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1252", "Windows-1252"),
        ("utf-16", "U16"),
        ("utf-16-le", "utf-16"),
        ("utf-16-be", "utf_16_be"),
    ],
)
def test_any_encoding_by_any_name(run, encoding, name):
    label = "l\u2019€" if encoding == "cp1252" else "\N{GRINNING FACE}"
    content = f"truth,guess\n{label},{label}\nb,b\nb,{label}\nb,b\n".encode(encoding)
    assert run(SCORE, content).refuses("--encoding")
    ran = run(f"{SCORE} --encoding {name}")
    assert (ran.json["classes"], ran.value("accuracy")) == (["b", label], 0.75)


def test_a_wrong_encoding_is_not_advised_again(run):
    ran = run(f"{SCORE} --encoding cp1252", b"truth,guess\n\x81,a\n")
    assert ran.refuses("not text in cp1252")
    assert "--encoding cp1252" not in ran.err
    assert run(f"{SCORE} --encoding base64").refuses("must be an encoding")


def test_mixed_line_ends_lose_no_digit(run):
    content = "truth,guess\r\n10.5,10.5\n20.5,20.5\r30.5,30.5\r\n"
    assert (run(SCORE, content).json["rows"], run(SCORE).value("max_error")) == (3, 0)


def test_a_column_name_is_plain_text(run):
    content = '"a""; --",".*, (b)"\n1.5,2\n3,3\n'
    ran = run("""score f.csv --actual 'a"; --' --predicted '.*, (b)' --json""", content)
    assert ran.value("mean_absolute_error") == 0.25
