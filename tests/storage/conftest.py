import pytest

import foldwise as fw


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.foldwise"


@pytest.fixture
def reloaded(path):
    def reload(evaluation, **keywords):
        fw.save_evaluation(evaluation, path).unwrap()
        return fw.load_evaluation(path, **keywords).unwrap()

    return reload
