"""What was asked for on the command line. Each field is named after its flag."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from foldwise.cli.asking.requirements import Requirement

MODELS: Final = ("tree", "linear", "forest", "boosting")
TREE_DEPTH: Final = 5


@dataclass(frozen=True)
class Options:
    """What `cv` and `score` share."""

    file: Path
    task: str | None
    positive: str | None
    seed: int
    json: bool
    require: Sequence[Requirement]
    plot: Path | None
    delimiter: str | None
    encoding: str
    skip: int
    skip_footer: int | None
    skip_after_header: int
    short_rows: bool
    decimal_comma: bool
    thousands: str | None
    missing: Sequence[str]
    not_missing: Sequence[str]
    drop_missing: bool
    text: Sequence[str]
    keep_case: bool

    @property
    def source(self) -> str:
        """What to call the file in a message."""
        return "Standard input" if str(self.file) == "-" else repr(str(self.file))


@dataclass(frozen=True)
class CvOptions(Options):
    """The flags of `foldwise cv`."""

    target: str
    features: Sequence[str]
    exclude: Sequence[str]
    model: Sequence[str]
    max_depth: int | None
    folds: int
    group: str | None
    allow_rare: bool
    rank_by: str | None


@dataclass(frozen=True)
class ScoreOptions(Options):
    """The flags of `foldwise score`."""

    actual: str
    predicted: Sequence[str]
    scores: Sequence[str]
    resamples: int
