"""The flags of `score` that need or rule out one another. None is ever ignored in silence."""

from __future__ import annotations

from pathlib import Path
from typing import Final

from foldwise.cli.asking.options import ScoreOptions
from foldwise.problems import Custom
from foldwise.results import Outcome, collect, ensure

_PREDICTIONS: Final = "predicted probabilities threshold"
_OF_TABLES: Final = (
    "id truth query weights group by sheet delimiter skip_after_header skip_footer short_rows "
    "decimal_comma thousands missing not_missing text keep_case strata time fold"
)
# Each flag, and those that cannot go with it.
_RULES_OUT: Final = {
    "scores": "probabilities ranks",
    "threshold": "predicted",
    "query": f"{_PREDICTIONS} task plot fold",
    "values": f"{_PREDICTIONS} task plot fold actual scores ranks positive truth query qrels",
    "qrels": f"{_PREDICTIONS} task plot actual scores ranks positive {_OF_TABLES}",
}
# Each flag, and those of which it needs one.
_NEEDS: Final = {
    "threshold": "scores",
    "query": "scores ranks",
    "ranks": "query",
    "goal": "values",
    "proxy": "values",
    "date_order": "time",
    "top": "query qrels",
    "min_grade": "query qrels",
    "if_none_relevant": "query qrels",
}


def consistent(options: ScoreOptions) -> Outcome[object]:
    """Fail on the first clash."""
    given = {name for name, value in vars(options).items() if value}
    given |= {"threshold"} if options.threshold == 0 else set()
    several = len(options.inputs) > 1 and not options.qrels
    faults = {
        "Name the column of the truth with --actual, or pass --values or --qrels.": not given
        & {"actual", "values", "qrels"},
        "Name the column to judge, with --predicted or --scores, or --probabilities.": not (
            options.judged or options.truth or options.qrels
        ),
        "Several files need --id, the column that pairs their rows.": several and not options.id,
        "A file is named twice.": len({*map(Path.resolve, options.inputs)}) < len(options.inputs),
        "With --fold, --save keeps either labels or --scores; for both, pass --probabilities.": (
            {"fold", "save", "scores"} <= given and given & {"predicted", "threshold"}
        ),
        "--min-grade must be above 0.": options.min_grade is not None and options.min_grade <= 0,
    }
    for name in filter(given.__contains__, _RULES_OUT):
        for other in _RULES_OUT[name].split():
            faults[f"Pass {_flag(name)} or {_flag(other)}, not both."] = other in given
    for name in filter(given.__contains__, _NEEDS):
        needed = _NEEDS[name].split()
        faults[f"{_flag(name)} needs {' or '.join(map(_flag, needed))}."] = given.isdisjoint(needed)
    return collect(ensure(not fault, Custom(sentence)) for sentence, fault in faults.items())


def _flag(field: str) -> str:
    return f"--{field.replace('_', '-')}"
