"""What was asked for on the command line. Each field is named after its flag."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final, Literal

from foldwise.cli.asking.rules import Requirement
from foldwise.support.options import Goal

MODELS: Final = ("tree", "linear", "forest", "boosting")
TREE_DEPTH: Final = 5


@dataclass(frozen=True)
class Options:
    """What `cv` and `score` share."""

    file: Path
    weights: str | None
    group: str | None
    time: str | None
    date_order: str | None
    by: Sequence[str]
    task: str | None
    positive: str | None
    seed: int
    require: Sequence[Requirement]
    json: bool
    plot: Path | None
    report: Path | None
    save: Path | None
    sheet: str | None
    delimiter: str | None
    encoding: str
    skip: int
    skip_after_header: int
    skip_footer: int | None
    short_rows: bool
    decimal_comma: bool
    thousands: str | None
    missing: Sequence[str]
    not_missing: Sequence[str]
    drop_missing: bool
    text: Sequence[str]
    keep_case: bool

    @property
    def identifiers(self) -> Sequence[str | None]:
        """The columns that say whose a row is."""
        return (self.group,)

    @property
    def columns(self) -> Sequence[str]:
        """The columns that the flags ask for, as they were typed: one name, or a list."""
        return [it for it in (self.group, self.time, self.weights, *self.by) if it is not None]

    @property
    def inputs(self) -> Sequence[Path]:
        """Every file that is read. `file` is the first, or the one in hand."""
        return (self.file,)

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
    allow_rare: bool
    allow_leaks: bool
    rank_by: str | None
    jobs: int
    checkpoint: Path | None

    @property
    def columns(self) -> Sequence[str]:
        return [self.target, *self.features, *super().columns]


@dataclass(frozen=True)
class ScoreOptions(Options):
    """The flags of `foldwise score`."""

    more: Sequence[Path]
    truth: Path | None
    id: Sequence[str]
    actual: str
    predicted: Sequence[str]
    scores: Sequence[str]
    probabilities: Sequence[str]
    threshold: float | None
    values: Sequence[str]
    goal: Goal | None
    proxy: str | None
    strata: str | None
    fold: Sequence[str]
    query: str | None
    qrels: Path | None
    ranks: Sequence[str]
    min_grade: float | None
    top: int | None
    if_none_relevant: Literal["fail", "skip", "zero"] | None
    resamples: int
    metric: Sequence[str]
    fail_if_worse: bool
    margin: float
    strict: bool

    @property
    def identifiers(self) -> Sequence[str | None]:
        return (self.group, self.query, self.strata)

    @property
    def files(self) -> Sequence[Path]:
        """Those of the models."""
        return (self.file, *self.more)

    @property
    def inputs(self) -> Sequence[Path]:
        return (*self.files, *filter(None, [self.truth, self.qrels]))

    @property
    def judged(self) -> Sequence[str]:
        """The lists of the models' own columns."""
        return [*self.predicted, *self.scores, *self.ranks, *self.probabilities, *self.values]

    @property
    def columns(self) -> Sequence[str]:
        named = filter(None, (self.actual, self.query, self.proxy, self.strata))
        return [*named, *self.id, *self.fold, *self.judged, *super().columns]

    @property
    def gated(self) -> bool:
        """Whether the verdicts decide the exit status."""
        return self.fail_if_worse or self.strict


@dataclass(frozen=True)
class CompareOptions:
    """The flags of `foldwise compare`."""

    new: Path
    old: Path
    metric: Sequence[str]
    goal: Goal | None
    margin: float
    strict: bool
    json: bool
