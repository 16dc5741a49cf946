"""Every Python example in the README and the manual runs, and prints the text that follows it."""

import re
import sys
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```\n)?", re.S | re.M)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda p: p.name,
)
def test_examples(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    for code, expected in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(code, page.name, "exec"), vars(module))
        assert capsys.readouterr().out.strip() == expected.strip()


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!https?:)([^)#\s]+)[^)\s]*\)", _prose(page)):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def _prose(page):
    return re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.S)
