"""A column of codes, some of which are plain numbers, is text; one with a unit or a slip is not."""

from string import ascii_uppercase

import pytest

from foldwise.cli.main import main


def run(tmp_path, odd_cells):
    cells = [str(1000 + row) for row in range(100)] + odd_cells
    path = tmp_path / "tickets.csv"
    path.write_text("ticket,y\n" + "".join(f"{cell},{row % 2}\n" for row, cell in enumerate(cells)))
    return main(["cv", str(path), "--target", "y"])


def test_many_kinds_of_code_are_read_as_text_with_a_note(tmp_path, capsys):
    assert run(tmp_path, [f"{letter}/5 211" for letter in ascii_uppercase]) == 0
    assert "read as text" in capsys.readouterr().err


@pytest.mark.parametrize(
    "odd_cells",
    [[f"EUR {n}" for n in range(26)], [f"see {letter}" for letter in ascii_uppercase], ["A/5 211"]],
)
def test_units_remarks_and_slips_are_refused_by_line(tmp_path, capsys, odd_cells):
    assert run(tmp_path, odd_cells) == 2
    assert "Line 102" in capsys.readouterr().err
