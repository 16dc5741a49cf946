"""The command that draws the picture in docs/plots.md."""

import runpy
import sys
from pathlib import Path

from matplotlib.image import imread

SCRIPT = Path(__file__).parents[2] / "docs" / "picture.py"


def test_the_picture_is_wide_small_and_not_blank(tmp_path, monkeypatch):
    output = tmp_path / "picture.png"
    monkeypatch.setattr(sys, "argv", [str(SCRIPT), str(output)])
    runpy.run_path(str(SCRIPT), run_name="__main__")
    pixels = imread(output)
    assert pixels.shape == imread(SCRIPT.with_suffix(".png")).shape
    assert pixels.shape[1] > 3 * pixels.shape[0]
    assert all(pixels[:, start : start + 500, :3].std() > 0.05 for start in (0, 520, 1040))
    assert output.stat().st_size < 120_000
