"""A real process is stopped at many points of a run and of a save."""

import subprocess
import sys

import pytest

import foldwise as fw
from tests.evaluation.helpers import Recording
from tests.storage import victims


def remains(job, signal, root):
    subprocess.run([sys.executable, victims.__file__, job, signal, root], check=True)
    return [root / str(point) for point in range(victims.POINTS)]


@pytest.mark.parametrize("signal", ["SIGKILL", "SIGINT"])
def test_a_run_resumes_from_wherever_it_was_stopped(signal, tmp_path):
    trained = []
    for folder in remains("run", signal, tmp_path):
        stored, trainer = len(list(folder.rglob("*.fold"))), Recording()
        assert victims.run(folder, trainer).unwrap() == victims.NEW
        assert len(trainer.calls) == 4 - stored
        trained.append(len(trainer.calls))
    assert set(trained) == {0, 1, 2, 3, 4}


def test_a_save_that_is_killed_leaves_the_old_file_or_the_new_one(tmp_path):
    folders = remains("save", "SIGKILL", tmp_path)
    loaded = [fw.load_evaluation(folder / "run.foldwise").unwrap() for folder in folders]
    old = loaded.count(victims.OLD)
    assert loaded == [victims.OLD] * old + [victims.NEW] * (len(loaded) - old)
    assert 0 < old < len(loaded)
    assert any(list(folder.glob(".foldwise-*.tmp")) for folder in folders), "none was half written"
