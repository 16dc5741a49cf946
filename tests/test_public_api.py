"""The public names and signatures are pinned in public_api.txt.

A change there that would stop a program needs its upgrade step in docs/changelog.md.
`python -m tests.test_public_api` prints the current lines.
"""

import ast
import contextlib
import dataclasses
import inspect
import io
import re
import subprocess
import sys
from pathlib import Path
from typing import get_origin

import foldwise as fw
from foldwise import plots
from foldwise.cli.main import main

COMMANDS = ("cv", "score", "compare")
STEPS = ("summarise", "finish", "clipped")


def signature(function):
    """Names, kinds and defaults. Annotations print differently from one Python to the next."""
    whole = inspect.signature(function)
    bare = [each.replace(annotation=each.empty) for each in whole.parameters.values()]
    return str(whole.replace(parameters=bare, return_annotation=whole.empty))


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.startswith("foldwise")]
    fields = (
        [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    )
    yield f"({', '.join(name for name in fields if not name.startswith('_'))})"
    for name in sorted({name for base in ours for name in vars(base)} - set(fields)):
        member = getattr(kind, name, None)
        if not name.startswith("_") or name in ("__add__", "__call__", "__len__"):
            yield f".{name}{signature(member) if callable(member) else ''}"


def described(value):
    if inspect.isclass(value):
        return list(members(value))
    if not callable(value) or get_origin(value):  # A constant, or a type alias.
        return [""]
    steps = [f".{step}{signature(getattr(value, step))}" for step in STEPS if hasattr(value, step)]
    return [signature(value), *steps]


def flags(command):
    with contextlib.redirect_stdout(io.StringIO()) as shown:
        main([command, "--help"])
    return sorted(re.findall(r"^  (--[\w-]+)", shown.getvalue(), flags=re.M))


def lines():
    return [
        f"{prefix}{name}{detail}"
        for prefix, module in (("", fw), ("plots.", plots))
        for name in sorted(module.__all__)
        for detail in described(getattr(module, name))
    ] + [f"foldwise {command} {flag}" for command in COMMANDS for flag in flags(command)]


def test_names_and_signatures_are_as_pinned():
    assert lines() == Path(__file__).with_name("public_api.txt").read_text("utf-8").splitlines()


def test_importing_foldwise_loads_no_optional_or_slow_library():
    script = "import sys; from foldwise import *; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    lazy = "scipy joblib tqdm narwhals sklearn matplotlib pandas polars pyarrow"
    assert "numpy" in loaded
    assert not loaded & set(lazy.split())


def test_a_name_is_imported_at_its_first_use():
    script = "import sys, foldwise; foldwise.accuracy; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "foldwise.metrics" in loaded
    assert "foldwise.evaluation" not in loaded


def test_type_checkers_are_shown_the_same_names():
    stub = ast.parse(Path(fw.__file__).with_suffix(".pyi").read_text())
    assert sorted(ast.literal_eval(stub.body[-1].value)) == fw.__all__


if __name__ == "__main__":
    print(*lines(), sep="\n")
