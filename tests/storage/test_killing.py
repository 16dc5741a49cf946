"""A real process is stopped at many points of a run and of a save."""

import subprocess
import sys

import pytest

import foldwise as fw
from tests.storage import victims


@pytest.fixture(scope="module")
def remains(tmp_path_factory):
    root = tmp_path_factory.mktemp("victims")
    subprocess.run([sys.executable, victims.__file__, root], check=True)
    return lambda job, signal: [root / job / signal / str(at) for at in range(victims.POINTS)]


@pytest.mark.parametrize("signal", ["SIGKILL", "SIGINT"])
def test_a_run_resumes_from_wherever_it_was_stopped(signal, remains):
    trained = []
    for folder in remains("run", signal):
        stored, resumed = len(list(folder.rglob("*.fold"))), victims.run(folder).unwrap()
        assert resumed == victims.NEW
        trained.append(sum(not result._reused for result in resumed.results))
        assert trained[-1] == 4 - stored
    assert set(trained) == {0, 1, 2, 3, 4}


def test_a_save_that_is_killed_leaves_the_old_file_or_the_new_one(remains):
    folders = remains("save", "SIGKILL")
    loaded = [fw.load_evaluation(folder / "run.foldwise").unwrap() for folder in folders]
    old = loaded.count(victims.OLD)
    assert loaded == [victims.OLD] * old + [victims.NEW] * (len(loaded) - old)
    assert 0 < old < len(loaded)
    assert any(list(folder.glob(".foldwise-*.tmp")) for folder in folders), "none was half written"
