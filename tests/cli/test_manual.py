"""The command lines in docs/command.md run, and the page names every flag."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "command.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```console\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_example(run, customers, block):
    rows = [("spam", "spam", 0.9, 0.6), ("spam", "ham", 0.4, 0.3), ("spam", "spam", 0.7, 0.8)]
    rows += [("ham", "ham", 0.1, 0.4), ("ham", "spam", 0.6, 0.7), ("ham", "ham", 0.2, 0.1)]
    cells = [(*row, 1 - row[2], row[2], f"s{sender}") for sender in range(5) for row in rows]
    body = "".join(",".join(map(str, row)) + "\n" for row in cells)
    Path("predictions.csv").write_text("truth,label,new,old,p_ham,p_spam,sender\n" + body)
    Path("export.csv").write_text("item;price;estimate\na;1,5;2\nb;3,25;3\nc;8;7\nTotal;12,75;12\n")
    for name, wrong in (("solution", 0), ("submission", 3), ("new", 4), ("old", 9)):
        labels = [(n % 2 + (n < wrong)) % 2 for n in range(30)]
        lines = [f"{n},{it},{0.2 + 0.6 * it:.1f},{int(n >= wrong)}" for n, it in enumerate(labels)]
        width = 4 if name in ("new", "old") else 2
        kept = (",".join(line.split(",")[:width]) for line in ["id,label,p,passed", *lines])
        Path(f"{name}.csv").write_text("\n".join(kept))
        Path(f"{name}.run").write_text("".join(f"{n} Q0 d{n < wrong} 1 2 r\n" for n in range(30)))
    Path("qrels.txt").write_text("".join(f"{n} 0 dFalse 1\n" for n in range(30)))
    for line in block.splitlines():
        ran = run(line.removeprefix("$ foldwise "))
        assert ran.status == 0, ran.err
    for picture in re.findall(r"--plot (\S+)", block):
        assert Path(picture).read_bytes().startswith(b"\x89PNG")
    for page in re.findall(r"--report (\S+)", block):
        assert "Predicting bought in customers.csv" in Path(page).read_text(encoding="utf-8")


@pytest.mark.parametrize(("command", "least"), [("cv", 16), ("score", 16), ("compare", 5)])
def test_every_flag_is_documented(run, command, least):
    flags = set(re.findall(r"^  (--[a-z-]+)", run(f"{command} --help").out, re.MULTILINE))
    assert len(flags) >= least
    assert flags <= set(re.findall(r"--[a-z-]+", PAGE))


def test_the_guide_to_language_models_runs_on_the_files_that_it_writes(run):
    guide = (DOCS / "language-models.md").read_text(encoding="utf-8")
    exec(re.findall(r"^```python\n(.*?)^```", guide, re.MULTILINE | re.DOTALL)[0], {})
    for line in re.findall(r"^\$ foldwise (.*)", guide, re.MULTILINE):
        ran = run(line)
        assert ran.status == 0, ran.err
    assert "NO_WORSE" in ran.out
