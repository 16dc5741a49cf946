"""All that `evaluate` knows of a checkpoint. The files are the business of `storage`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar, runtime_checkable

from returns.result import Failure

from foldwise.evaluation.experiment import Data
from foldwise.problems import BadArgument, shown
from foldwise.results import OK, Outcome
from foldwise.splits.folds import Folds
from foldwise.training.predictors import Choice

P_co = TypeVar("P_co", covariant=True)


@dataclass(frozen=True, eq=False)
class Trial(Generic[P_co]):
    """What a fold's model gave, before any metric saw it. `seen` is for its training rows."""

    predicted: P_co
    seen: P_co | None
    choices: tuple[Choice, ...]
    fit_seconds: float
    predict_seconds: float


class Shelf(Protocol):
    """The stored folds of one run, by number."""

    def fetch(self, number: int) -> Trial[Any] | None: ...  # Any: it comes from a file.
    def keep(self, number: int, trial: Trial[object]) -> Outcome[None]: ...


@runtime_checkable
class Checkpoint(Protocol):
    """Where `evaluate` keeps its folds as they finish. Make one with `checkpoint`."""

    def _open(self, trainer: object, data: Data[object, object], folds: Folds) -> Outcome[Shelf]:
        """The shelf for this very run. It fails if its folds were made from anything else."""
        ...


def resumable(checkpoint: object, keep_predictors: bool) -> Outcome[None]:
    """Fail on a checkpoint that is none, or that could not give what is asked for."""
    if not isinstance(checkpoint, Checkpoint | None):
        reason = f"must be made by checkpoint(folder, key=...), not {shown(checkpoint)}"
        return Failure(BadArgument("checkpoint", reason))
    if checkpoint is not None and keep_predictors:
        reason = "cannot be used with a checkpoint, which stores no models; leave out one of them"
        return Failure(BadArgument("keep_predictors", reason))
    return OK
