"""Labels in a script that matplotlib's own font lacks."""

import io
import shutil
import subprocess

import pytest

import foldwise as fw
from foldwise import plots
from foldwise.plots import fonts
from tests.cli.conftest import run  # noqa: F401 (a fixture)

PLOT = "score f.csv --actual y --predicted 予測 --plot f.png"


@pytest.fixture
def japanese():
    if not (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=ja"])):
        pytest.skip("no Japanese font is installed; .ci/browser installs one")


@pytest.mark.usefixtures("japanese")
def test_two_japanese_labels_are_not_drawn_as_the_same_box():
    def drawn(label):
        saved = io.BytesIO()
        plots.confusion(fw.confusion_table([label], [label]).unwrap()).figure.savefig(saved)
        return saved.getvalue()

    assert drawn("犬") != drawn("猫")


@pytest.mark.usefixtures("japanese")
def test_the_command_draws_japanese_without_a_warning(run):  # noqa: F811
    ran = run(PLOT, "y,予測\n" + "犬,犬\n猫,犬\n猫,猫\n" * 5)
    assert (ran.status, "Warning" in ran.err) == (0, False)


def test_letters_that_no_font_has_get_one_warning_with_the_way_out(run, monkeypatch):  # noqa: F811
    monkeypatch.setattr(fonts, "_installed", list)
    ran = run(PLOT, "y,予測\n" + "犬,犬\n猫,犬\n猫,猫\n" * 5)
    assert (ran.status, ran.err.count("Warning")) == (0, 1)
    assert "install one" in ran.err
