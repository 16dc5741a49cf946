"""mypy and pyright, run as a user would run them: with no plugin, outside the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from tests.typing import bank_script

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
CASES = sorted(HERE.glob("*_cases.py"))
CONFUSION = ROOT / "src" / "foldwise" / "metrics" / "labels" / "confusion.py"
ARMS = re.findall(r"^ +case Case\.\w+:\n.+\n", CONFUSION.read_text("utf-8"), flags=re.M)


@pytest.fixture(scope="module")
def errors_in(tmp_path_factory):
    """Type-check some files, sharing one cache, and give each one's errors by line."""
    folder = tmp_path_factory.mktemp("user")
    (folder / "mypy.ini").write_text("[mypy]\n[mypy-sklearn.*]\nignore_missing_imports = True\n")

    def check(*paths):
        copies = [Path(shutil.copyfile(path, folder / path.name)).name for path in paths]
        command = [sys.executable, "-m", "mypy", "--strict", *copies]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        assert run.returncode in (0, 1), run.stdout + run.stderr
        found = re.findall(r"^(\S+):(\d+): error: (.*)$", run.stdout, flags=re.M)
        return {(name, int(line)): message for name, line, message in found}

    return check


def marked_wrong(*paths):
    return {
        (path.name, number)
        for path in paths
        for number, line in enumerate(path.read_text("utf-8").splitlines(), start=1)
        if line.endswith("# wrong")
    }


def test_our_cases_come_out_as_marked_under_mypy(errors_in):
    assert set(errors_in(*CASES)) == marked_wrong(*CASES)


def test_our_cases_come_out_as_marked_under_pyright(tmp_path):
    copies = [shutil.copy(path, tmp_path) for path in CASES]
    command = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable]
    quiet = os.environ | {"PYRIGHT_PYTHON_IGNORE_WARNINGS": "1"}  # Or it looks for a new version.
    run = subprocess.run([*command, *copies], cwd=tmp_path, env=quiet, capture_output=True)
    assert {
        (Path(each["file"]).name, each["range"]["start"]["line"] + 1)
        for each in json.loads(run.stdout)["generalDiagnostics"]
        if each["severity"] == "error"
    } == marked_wrong(*CASES)


def test_the_designs_wiring_cases_come_out_as_marked(errors_in, data_dir):
    cases = data_dir.parent / "wiring.py"
    if not cases.exists():
        pytest.skip("wiring.py is not beside the data folder")
    assert set(errors_in(cases)) == marked_wrong(cases)


def test_a_users_script_and_the_typed_examples_need_no_cast_or_ignore(errors_in, tmp_path):
    for page in (ROOT / "README.md", ROOT / "docs" / "typing.md", ROOT / "docs" / "extending.md"):
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), flags=re.S | re.M)
        (tmp_path / f"page_{page.stem}.py").write_text("\n".join(blocks), "utf-8")
    assert errors_in(HERE / "bank_script.py", *tmp_path.glob("*.py")) == {}


def test_that_script_runs(data_dir):
    board = bank_script.compare(pl.read_csv(data_dir / "Bank.csv")).unwrap()
    assert {standing.name for standing in board.standings} == {"tree", "logistic", "boosting"}


def test_deleting_any_confusion_case_is_a_type_error(errors_in, tmp_path):
    source = CONFUSION.read_text("utf-8")
    (tmp_path / "intact.py").write_text(source, "utf-8")
    for number, arm in enumerate(ARMS):
        (tmp_path / f"without_{number}.py").write_text(source.replace(arm, ""), "utf-8")
    errors = {name: message for (name, _), message in errors_in(*tmp_path.glob("*.py")).items()}
    assert sorted(errors) == [f"without_{number}.py" for number in range(4)]
    for number, arm in enumerate(ARMS):
        assert re.search(r"Case\.\w+", arm)[0] in errors[f"without_{number}.py"]


def test_the_retrieval_script_needs_no_cast(errors_in):
    assert not errors_in(HERE / "test_retrieval_script.py")
