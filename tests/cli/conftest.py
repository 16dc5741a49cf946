"""Running the command in this process, in an empty folder."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from foldwise.cli.main import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} in JSON"))

    def value(self, metric):
        return self.json["metrics"][metric]["value"]

    def refuses(self, *fragments):
        assert (self.status, self.out) == (2, ""), self.err
        assert self.err.count("\n") == 1
        assert " raised " not in self.err
        assert [each for each in fragments if each not in self.err] == [], self.err
        return True


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run a command line, after writing any `content` to the file that it names."""
    monkeypatch.chdir(tmp_path)

    def command(line, content=None):
        words = shlex.split(line)
        if content is not None:
            Path(words[1]).write_bytes(content.encode() if isinstance(content, str) else content)
        return Ran(main(words), *capsys.readouterr())

    return command


@pytest.fixture
def customers(tmp_path):
    """Generated customers, as customers.csv and as columns. Some ages are missing."""
    random = np.random.RandomState(3)
    age = random.uniform(18, 70, 80).round(3)
    city = random.choice(["Lyon", "Oslo", "Rome"], 80)
    spend = (10 * age + 90 * (city == "Oslo") + random.normal(0, 40, 80)).round(2)
    bought = (age + random.normal(0, 8, 80) > 50).astype(int)
    age[::9] = np.nan
    names = [f"c{row // 4}" for row in range(80)]
    columns = {"customer": names, "age": age, "city": city, "spend": spend, "bought": bought}
    rows = [columns, *zip(*columns.values(), strict=True)]
    (tmp_path / "customers.csv").write_text("".join(",".join(map(str, r)) + "\n" for r in rows))
    return columns
