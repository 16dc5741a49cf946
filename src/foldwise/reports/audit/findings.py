"""What an audit finds, and how it is shown."""

from __future__ import annotations

import html
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np

from foldwise.problems import printable
from foldwise.support.arrays import Indices
from foldwise.support.records import ArrayRecord


class FindingKind(Enum):
    """The six things that `audit` looks for."""

    DUPLICATE_ROWS = "duplicate_rows"
    SHARED_GROUP = "shared_group"
    FUTURE_IN_TRAINING = "future_in_training"
    TARGET_LEAK = "target_leak"
    IDENTIFIER = "identifier"
    MISSING_CLASS = "missing_class"


SOUGHT = {
    FindingKind.DUPLICATE_ROWS: "copies of test rows in training",
    FindingKind.SHARED_GROUP: "groups on both sides of a fold",
    FindingKind.FUTURE_IN_TRAINING: "training rows later than test rows",
    FindingKind.TARGET_LEAK: "features that give the target away",
    FindingKind.IDENTIFIER: "identifiers among the features",
    FindingKind.MISSING_CLASS: "classes missing from training",
}

HEADINGS = {
    FindingKind.DUPLICATE_ROWS: "Copied rows",
    FindingKind.SHARED_GROUP: "A shared group",
    FindingKind.FUTURE_IN_TRAINING: "Trained on the future",
    FindingKind.TARGET_LEAK: "A leak of the target",
    FindingKind.IDENTIFIER: "An identifier",
    FindingKind.MISSING_CLASS: "A missing class",
}


@dataclass(frozen=True, eq=False)
class Finding(ArrayRecord):
    """One reason to distrust a score. The `sentence` says what was found and what to do about it.

    A finding about a column has its `column`: the name, or the position if it has no name. Any
    other has the `rows` at fault and the `folds` in which they are, both counted from 0. A leak
    through a column of groups or of times is `severe` if the scores cannot be believed at all.
    Copied rows come in `pairs` too: the first row of its kind, and a later copy.
    """

    kind: FindingKind
    sentence: str
    column: Hashable | None = None
    rows: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    folds: tuple[int, ...] = ()
    severe: bool = False
    pairs: tuple[tuple[int, int], ...] = ()

    def __str__(self) -> str:
        return printable(self.sentence)


@dataclass(frozen=True, repr=False)
class Audit:
    """What was found, which kinds were `checked`, and `notes` on what could not be."""

    findings: tuple[Finding, ...]
    checked: tuple[FindingKind, ...]
    notes: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, list[Any]]:  # Any: data frames take columns of any type.
        """Columns for a pandas or polars `DataFrame`, with a row for each finding."""
        return {
            "kind": [each.kind.value for each in self.findings],
            "column": [None if each.column is None else str(each.column) for each in self.findings],
            "rows": [len(each.rows) for each in self.findings],
            "sentence": [each.sentence for each in self.findings],
        }

    def __repr__(self) -> str:
        return "\n".join(map(printable, self._lines()))

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{html.escape(line)}</p>" for line in self._lines())
        return f'<div class="tex2jax_ignore mathjax_ignore">{lines}</div>'

    def _lines(self) -> list[str]:
        numbered = [f"{number}. {each}" for number, each in enumerate(self.findings, 1)]
        return [*numbered, *all_clear(self), *self.notes]


def all_clear(audit: Audit) -> list[str]:
    """A sentence on what was looked for and not found, if there is any such thing."""
    found = {each.kind for each in audit.findings}
    clear = [SOUGHT[kind] for kind in audit.checked if kind not in found]
    return [f"The audit found no {', no '.join(clear)}."] if clear else []
