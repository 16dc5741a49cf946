"""How often each interval holds the truth, and each test raises a false alarm.

Run `python -m tests.benchmarks.simulation [--trials N] [--each] [STUDY ...]`. A study is a list of
designs whose truth is known, and each module named `*_designs` has some, in `STUDIES`.
"""

import argparse
import importlib
from collections import defaultdict
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed

from tests.benchmarks.measuring import measure

ENOUGH = 0.93


def studies():
    """Every study, by name."""
    files = sorted(Path(__file__).parent.glob("*_designs.py"))
    modules = [importlib.import_module(f"tests.benchmarks.{file.stem}") for file in files]
    return {name: designs for module in modules for name, designs in module.STUDIES.items()}


def by_design(records):
    """One line for each method in each design."""
    yield (
        "method",
        "design",
        "covers",
        "width",
        "false alarms",
        "power",
        "flatters",
        "noted",
        "refused",
    )
    for method, designs in records.items():
        for design, made in designs.items():
            figures = _shares([made.coverage]), f"{made.width:.2f}", *_tests([made])
            yield method, design, *figures, _shares([made.noted]), _shares([made.refused])


def by_method(records):
    """One line for each method, over all its designs."""
    under = f"under {ENOUGH:.0%}"
    yield (
        "method",
        "designs",
        "covers",
        under,
        "width",
        "false alarms",
        "power",
        "flatters",
        "noted",
    )
    for method, designs in records.items():
        made = list(designs.values())
        coverage, widths = [each.coverage for each in made], [each.width for each in made]
        yield (
            method,
            len(made),
            _shares(coverage),
            sum(each < ENOUGH for each in coverage),
            f"{np.median(np.nan_to_num(widths, nan=np.inf)):.2f}",
            *_tests(made),
            _shares([np.mean([each.noted for each in made])]),
        )


def _tests(records):
    """The rates of false alarms, of true ones, and of intervals that flatter the first model."""
    tests = [each for each in records if each.significant is not None]
    return [
        _shares([each.significant for each in tests if bool(each.truth) == differ])
        for differ in (False, True)
    ] + [_shares([each.flatters for each in tests if each.flatters is not None])]


def _shares(values):
    """The least and the greatest."""
    ends = [min(values), max(values)] if values else []
    return " to ".join(dict.fromkeys(f"{end:.1%}" for end in ends))


def _table(lines):
    header, *rows = lines
    return "\n".join(
        f"| {' | '.join(map(str, row))} |" for row in (header, ["---"] * len(header), *rows)
    )


def main():
    known = studies()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="*", default=list(known), help=", ".join(known))
    parser.add_argument("--trials", type=int, default=1000, help="data sets a design")
    parser.add_argument("--each", action="store_true", help="also show every design")
    parser.add_argument("--only", default="", help="only designs with this in their name")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    for name in arguments.studies:
        designs = [design for design in known[name] if arguments.only in design.name]
        runs = Parallel(arguments.jobs)(
            delayed(measure)(each, arguments.trials) for each in designs
        )
        records = defaultdict(dict)
        for design, run in zip(designs, runs, strict=True):
            for method, made in run.items():
                records[method][design.name] = made
        tables = [by_design, by_method] if arguments.each else [by_method]
        print(f"\n{name}", *(_table(table(records)) for table in tables), sep="\n\n", flush=True)


if __name__ == "__main__":
    main()
