"""A sheet of a workbook is read as a CSV file is."""

import gzip
import io
import sys
import zipfile
from datetime import date

import pytest
import xlsxwriter

# By hand: the errors are 1, 0.5, 2 and 0.5.
HEADER = ["name", "truth", "guess"]
ROWS = [["a", 1, 2], ["b", 2.5, 3], ["c", 4, 2], ["d", 1500, 1500.5]]
SCORE = "score f.xlsx --actual truth --predicted guess --resamples 50 --json"


def workbook(**sheets):
    with xlsxwriter.Workbook(stream := io.BytesIO(), {"default_date_format": "d/m/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return stream.getvalue()


SAME = {
    "clean": [HEADER, *ROWS],
    "titles and blank rows": [["Sales; north"], [], HEADER, [], *ROWS],
    "a margin": [[], *([None, *row] for row in [HEADER, *ROWS])],
    "numbers as text": [HEADER, *([str(cell) for cell in row] for row in ROWS)],
    "quotes and breaks": [HEADER, ['5", a\nb', 1, 2], *ROWS[1:]],
}


@pytest.mark.parametrize("rows", SAME.values(), ids=SAME)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_needs_no_flag(run, rows, pack):
    ran = run(SCORE, pack(workbook(notes=[["Read me"]], results=rows, empty=[])))
    assert (ran.json["rows"], ran.value("mean_absolute_error")) == (4, 1)


@pytest.mark.parametrize(
    ("last", "fragment", "flags"),
    [
        (["Total", 9, 9], "Line 7 looks like a row of totals", "--skip-footer 1"),
        (["e", 3], "Line 7 has nothing", "--drop-missing"),
    ],
)
def test_a_line_is_the_row_of_that_number(run, last, fragment, flags):
    content = workbook(results=[[], HEADER, ["a\nb", 1, 2], *ROWS[1:], last])
    assert run(SCORE, content).refuses(fragment, flags)
    assert run(f"{SCORE} {flags}").value("mean_absolute_error") == 1


def test_a_choice_of_sheets_is_never_guessed(run):
    content = workbook(Old=[HEADER, ["a", 1.5, 9]], New=[HEADER, *ROWS])
    assert run(SCORE, content).refuses("--sheet", "'Old', 'New'")
    assert run(f"{SCORE} --sheet newer").refuses("no sheet 'newer'", "'Old', 'New'")
    assert run(f"{SCORE} --sheet new").value("mean_absolute_error") == 1
    assert "no workbook" in run(f"{SCORE} --sheet new", "truth,guess\n1.5,2\n3,3\n").err


def test_stored_numbers_ignore_how_text_is_written(run):
    content = workbook(results=[HEADER, ["a", 1.125, "1,625"], ["b", 1000.5, "1.000"]])
    assert (
        run(f"{SCORE} --decimal-comma --thousands . --task regression", content).value("max_error")
        == 0.5
    )


def test_dates_and_whole_numbers_read_as_they_show(run):
    rows = [["truth", "guess", "day"], *([n % 2, 1, date(2024, 1, 31)] for n in range(4))]
    ran = run("score f.xlsx --actual truth --predicted guess --by day", workbook(results=rows))
    assert ("into 0, 1" in ran.out, "2024-01-31" in ran.out) == (True, True)


def test_what_is_no_sound_workbook(run, monkeypatch):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("f.csv", "truth,guess\n1,2\n")
    assert run(SCORE, stream.getvalue()).refuses("zip archive", "unpack")
    assert run(SCORE, workbook(results=[HEADER, *ROWS])[:900]).refuses("damaged")
    assert run(SCORE, workbook(empty=[])).refuses("no header")
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    assert run(SCORE).refuses('pip install ".[excel]"')
