"""The command as a process: optional packages, terminals, pipes and interruption."""

import os
import signal
import subprocess
import sys
from functools import partial
from importlib.metadata import version

import polars as pl
import pytest

OPTIONAL = ["sklearn", "matplotlib", "pandas", "pyarrow", "pytz", "jinja2", "python_calamine"]
WITHOUT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1].split()))
from foldwise.cli.main import main
sys.exit(max(main(line.split()) for line in sys.argv[2:]))
"""


def without(modules, *lines, folder):
    command = [sys.executable, "-c", WITHOUT, " ".join(modules), *lines]
    return subprocess.run(command, capture_output=True, text=True, cwd=folder, check=False)


def test_the_demo_needs_no_extra(tmp_path):
    ran = without([*OPTIONAL, "polars"], "demo", "--help", "--version", folder=tmp_path)
    assert (ran.returncode, ran.stderr) == (0, "")
    for words in ("generated", "Classification", "baseline", "r2_score", version("foldwise")):
        assert words in ran.stdout
    for words in ("95% interval", "UNDECIDED", "BETTER"):
        assert words in ran.stdout


def test_the_default_models_need_only_polars(tmp_path, customers):
    lines = [f"cv customers.csv --target {target}" for target in ("bought", "spend")]
    ran = without(OPTIONAL, *lines, folder=tmp_path)
    assert (ran.returncode, ran.stderr, ran.stdout.count("Leaderboard")) == (0, "", 2)


@pytest.mark.parametrize(
    ("module", "flags", "extra"),
    [
        ("polars", "", "tables"),
        ("sklearn", "--model forest", "sklearn"),
        ("matplotlib", "--plot f.png", "plots"),
        ("jinja2", "--report f.html", "html"),
    ],
)
def test_a_missing_extra_says_what_to_install(run, customers, monkeypatch, module, flags, extra):
    monkeypatch.setitem(sys.modules, module, None)
    assert run(f"cv customers.csv --target bought {flags}").refuses(f'pip install ".[{extra}]"')


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "foldwise", "demo"]
    ran = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_ctrl_c_is_quiet(run, customers, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(pl, "read_csv", interrupted)
    ran = run("cv customers.csv --target bought")
    assert (ran.status, ran.out, ran.err) == (130, "", "")


def test_ctrl_c_is_quiet_while_the_package_is_imported():
    command = [sys.executable, "-X", "importtime", "-m", "foldwise", "demo"]
    as_in_a_terminal = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=as_in_a_terminal
    ) as child:
        next(line for line in child.stderr if "numpy" in line)
        child.send_signal(signal.SIGINT)
        said = [line for line in child.stderr if not line.startswith("import time")]
    assert (child.returncode, said) == (130, [])


def test_another_program_keeps_its_own_ctrl_c():
    assert getattr(signal.getsignal(signal.SIGINT), "__module__", "") != "foldwise.cli.start"


def test_progress_shows_only_on_a_terminal(run, customers, monkeypatch):
    line = "cv customers.csv --target bought --json"
    assert run(line).err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    ran = run(line)
    assert "5/5" in ran.err
    assert ran.json["rows"] == 80
    ran = run("score customers.csv --actual spend --predicted bought --json")
    assert [step for step in ("Reading", "Making intervals", "9/9") if step not in ran.err] == []


def test_terminal_escapes_in_a_file_are_spelled_out(run):
    ran = run("score f.csv --actual a --predicted p", "a,p\n\x1b[2Jx,y\ny,y\ny,\x1b[1m\n")
    assert ran.status == 0
    assert "\x1b" not in ran.out + ran.err
