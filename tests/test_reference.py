"""docs/reference.md is made from the docstrings: `python -m tests.test_reference` prints it."""

import ast
import dataclasses
import enum
import inspect
import pydoc
import re
from importlib import import_module
from importlib.util import resolve_name
from itertools import pairwise
from pathlib import Path

import foldwise as fw
from foldwise import plots

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"

OPENING = """\
# API reference

Every public name is here, grouped by task. The examples assume `import foldwise as fw` and
`import numpy as np`. Your editor and `help` show the types, which this page leaves out. The page is
made from the docstrings by `python -m tests.test_reference > docs/reference.md`.
"""

# A name goes under the task that has the longest prefix of its module.
TASKS = {
    "Handling results": "results problems",
    "Preparing columns": "columns support",
    "Scoring labels": "metrics.labels",
    "Scoring probabilities and raw scores": (
        "metrics.scores columns.logits columns.class_scores reports.curves"
    ),
    "Scoring numbers and forecasts": "metrics.regression metrics.forecasts",
    "Scoring rankings": "metrics.ranking columns.by_query",
    "Scoring clusterings": "metrics.clustering",
    "Defining and streaming metrics": "metrics",
    "Splitting rows into folds": "splits adapters.splitters",
    "Making trainers": "training adapters",
    "Cross-validating": "evaluation",
    "Saving and resuming": "storage evaluation.resuming",
    "Intervals and comparisons": "inference estimates evidence",
    "Reports and audits": "reports html",
    "Plots": "plots",
}


def homes(package):
    """Each public name, and the module that the package takes it from."""
    source = Path(package.__file__)
    tree = ast.parse((source.with_suffix(".pyi") if package is fw else source).read_text())
    found = {
        alias.name: resolve_name("." * node.level + node.module, package.__name__)
        for node in tree.body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }
    return {name: found[name] for name in package.__all__}


def task_of(module):
    prefixes = {prefix: task for task, each in TASKS.items() for prefix in each.split()}
    fitting = (each for each in prefixes if f"{module}.".startswith(f"foldwise.{each}."))
    return prefixes[max(fitting, key=len)]


def written_below(name, module):
    """The docstring of a constant or an alias, which only the source holds."""
    for node, after in pairwise(ast.parse(inspect.getsource(import_module(module))).body):
        if re.match(rf"{name}\b", ast.unparse(node)) and isinstance(after, ast.Expr):
            return inspect.cleandoc(after.value.value)
    return None


def call(function):
    def bare(parameter):
        long = len(repr(parameter.default)) > 24 and parameter.default is not parameter.empty
        default = ... if long else parameter.default
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = inspect.signature(function).parameters.values()
    shown = inspect.Signature([bare(each) for each in parameters if each.name != "self"])
    return str(shown).replace("Ellipsis", "...")


def prose(docstring):
    paragraphs = inspect.cleandoc(docstring).split("\n\n")
    return [f"```pycon\n{each}\n```" if each.startswith(">>>") else each for each in paragraphs]


def members(kind):
    if issubclass(kind, enum.Enum):
        return ["Its members are " + ", ".join(f"`{each.name}`" for each in kind) + "."]
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("foldwise")]
    found = {name: each for base in ours for name, each in vars(base).items() if name[0] != "_"}
    lines = [
        f"- `.{name}{call(each) if inspect.isfunction(each) else ''}` "
        + " ".join(inspect.cleandoc(each.__doc__ or "").split("\n\n>>>")[0].split())
        for name, each in found.items()
        if inspect.isfunction(each) or isinstance(each, property)
    ]
    return ["\n".join(line.rstrip() for line in lines)] if lines else []


def entry(prefix, name, value, module):
    if (below := written_below(name, module)) is not None:
        return [f"### `{prefix}{name}`", *prose(below)]
    if not inspect.isclass(value):
        return [f"### `{prefix}{name}`", f"`{name}{call(value)}`", *prose(value.__doc__)]
    fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
    public = ", ".join(f"`{each.name}`" for each in fields if each.name[0] != "_")
    holds = [f"It holds {public}."] if public else []
    return [f"### `{prefix}{name}`", *prose(value.__doc__), *holds, *members(value)]


def page():
    sections = {task: {} for task in TASKS}
    for prefix, package in (("", fw), ("plots.", plots)):
        for name, module in sorted(homes(package).items(), key=lambda each: each[0][0].isupper()):
            parts = entry(prefix, name, getattr(package, name), module)
            sections[task_of(module)][prefix + name] = "\n\n".join(parts)
    used = {task: entries for task, entries in sections.items() if entries}
    contents = [f"- [{task}](#{task.lower().replace(' ', '-')})" for task in used]
    body = [
        part
        for task, entries in used.items()
        for part in (f"## {task}", ", ".join(map(link, entries)), *entries.values())
    ]
    return "\n\n".join([OPENING.strip(), "\n".join(contents), *body])


def link(name):
    """A heading that differs only in case from an earlier one has a number in its anchor."""
    second = "-1" if name != name.lower() and name.lower() in fw.__all__ else ""
    return f"[`{name}`](#{name.lower().replace('.', '')}{second})"


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8").strip() == page()


def test_help_shows_outcome_and_not_all_that_it_stands_for():
    for name in fw.__all__:
        if inspect.isfunction(function := getattr(fw, name)):
            shown = pydoc.render_doc(function, renderer=pydoc.plaintext)
            assert "foldwise.problems.LengthMismatch" not in shown
            assert all(len(str(each)) < 100 for each in function.__annotations__.values()), name


if __name__ == "__main__":
    print(page())
