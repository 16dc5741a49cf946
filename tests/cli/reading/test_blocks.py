"""A file is read in blocks, each the quick way or row by row. Neither may change the result."""

import csv
import io
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foldwise.cli.reading import records as plain
from foldwise.cli.reading.regular import read_regular

CELLS = st.sampled_from(
    ["1", "a b", " é ", "", '""', '"x,y"', '"x""y"', '" 2"', "x^", "#", "\\", "\xa0z", "h0", "h1"]
    + ["1", "2"] * 9
    + ['5"', ' "x"', '"x" ', '"x\ny"', "1,2", "\ufeff1", "1\x1f"]
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=3), st.sampled_from(",;\t "))
def test_the_quick_way_agrees_with_the_plain_way(rows, delimiter):
    text = "".join(",".join(row) + "\n" for row in rows).replace(",", delimiter)
    header = SimpleNamespace(headings=["h0", "h1", "h2"], delimiter=delimiter)
    quick = read_regular(text, header, [0, 2])
    found = [row.cells for row in plain.records(io.StringIO(text), delimiter)]
    assert quick is None or quick.rows() == [(cells[0], cells[2]) for cells in found]


def test_usual_files_go_the_quick_way():
    header = SimpleNamespace(headings=["h0", "h1", "h2"], delimiter=",")
    quick = read_regular('1, a,\n"x,""y""",b,3,\n', header, [0, 1])
    assert quick.rows() == [("1", "a"), ('x,"y"', "b")]
    assert read_regular("1,a,\n2,b,3\n", header, [0, 1]).rows() == [("1", "a"), ("2", "b")]
    assert read_regular("1,a\n2,b,3,4\n", header, [0, 1]) is None


def test_digits_in_some_blocks_and_words_in_others_are_one_column(run, monkeypatch):
    monkeypatch.setattr(plain, "BLOCK", 20)
    content = "truth,guess\n" + "1,1\n2,1\n" * 10 + "x,1\n1.0,1\n10,1\n" + "2,2\n" * 17
    ran = run("score f.csv --actual truth --predicted guess --task classification --json", content)
    assert (ran.json["classes"], ran.value("accuracy")) == (["1", "10", "2", "x"], 0.7)


@pytest.mark.parametrize("size", [30, 47, 100])
def test_lines_are_counted_across_blocks(run, monkeypatch, size):
    monkeypatch.setattr(plain, "BLOCK", size)
    rows = [("a\n\nb" if n % 7 == 3 else "c", n, n + 0.5) for n in range(40)]
    csv.writer(text := io.StringIO()).writerows([("note", "truth", "guess"), *rows, ()])
    line = "score f.csv --actual truth --predicted guess --resamples 50 --json"
    ran = run(line, text.getvalue())
    assert (ran.json["rows"], ran.value("mean_absolute_error")) == (40, 0.5)
    # The header, 40 rows, two more lines in each of 6 of them, and an empty line come first.
    assert run(line, text.getvalue() + "c,1,x\n").refuses("Line 55 has 'x'")
    assert run(line, text.getvalue() + "Total,1,1\n").refuses("Line 55 looks like")
    assert run(f"{line} --skip-footer 12", text.getvalue() + "remark\n" * 12).json["rows"] == 40
    assert run(f"{line} --skip-footer 11").refuses("Line 55 has 1 cell")
    assert run(f"{line} --skip-footer 1", text.getvalue() + '"c,1,1\nc,2,2\n').refuses("quote")
