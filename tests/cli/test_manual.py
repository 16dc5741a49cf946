"""The command lines in docs/command.md run, and the page names every flag."""

import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "command.md").read_text(encoding="utf-8")
LINES = re.findall(r"^\$ foldwise (.*)$", PAGE, re.MULTILINE)


@pytest.mark.parametrize("line", LINES)
def test_example(run, customers, line):
    rows = [("spam", "spam", 0.9, 0.6), ("spam", "ham", 0.4, 0.3), ("spam", "spam", 0.7, 0.8)]
    rows += [("ham", "ham", 0.1, 0.4), ("ham", "spam", 0.6, 0.7), ("ham", "ham", 0.2, 0.1)]
    body = "".join(",".join(map(str, row)) + "\n" for row in rows * 5)
    Path("predictions.csv").write_text("truth,label,new,old\n" + body)
    Path("export.csv").write_text("item;price;estimate\na;1,5;2\nb;3,25;3\nc;8;7\nTotal;12,75;12\n")
    ran = run(line)
    assert ran.status == 0, ran.err
    for picture in re.findall(r"--plot (\S+)", line):
        assert Path(picture).read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("command", ["cv", "score"])
def test_every_flag_is_documented(run, command):
    flags = set(re.findall(r"^  (--[a-z-]+)", run(f"{command} --help").out, re.MULTILINE))
    assert len(flags) > 15
    assert flags <= set(re.findall(r"--[a-z-]+", PAGE))
