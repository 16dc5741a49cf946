"""What a stored fold was made from, part by part, so that a mismatch can be named."""

from __future__ import annotations

from functools import partial
from typing import TypeAlias

import numpy as np

from foldwise.evaluation.experiment import Data
from foldwise.problems import BadArgument
from foldwise.results import Outcome, collect, guarded
from foldwise.splits.folds import Fold, Folds
from foldwise.storage.digests import digest
from foldwise.storage.spans import unused_by
from foldwise.support.tables import printable
from foldwise.training.fitting import context_columns
from foldwise.training.settings import settings_of

Origin: TypeAlias = dict[str, str]
"""A digest for each part, under the words that name it in a sentence."""

_PARAMETER = "parameter "
_MOST_NAMED = 6


def origin_of(trainer: object, data: Data[object, object], folds: Folds) -> Outcome[Origin]:
    """All that a fold's predictions depend on, but for the user's own code, which has its key."""
    parts = {
        "features (x)": data.x,
        "truth (y)": data.y,
        "folds": [_of_fold(fold, folds.n_samples) for fold in folds],
        "weights": data.weights,
        **{f"context.{name}": each for name, each in context_columns(data.context).items()},
        **{_PARAMETER + name: each for name, each in settings_of(trainer).items()},
    }
    return collect(_of_part(*each) for each in parts.items()).map(dict)


def agree(stored: Origin, current: Origin) -> bool:
    """A function of the user's own shows no parameters, so there the key alone speaks for it."""
    return stored == current or _of_data(stored) == current or stored == _of_data(current)


def differences(stored: Origin, current: Origin) -> str:
    """The parts that differ, for a sentence: "other folds, other weights"."""
    if stored == _of_data(stored) or current == _of_data(current):
        stored, current = _of_data(stored), _of_data(current)
    names = [name for name in current | stored if stored.get(name) != current.get(name)]
    said = [
        f"another value of the {name}" if name.startswith(_PARAMETER) else f"other {name}"
        for name in names[:_MOST_NAMED]
    ]
    return printable(", ".join(said)) + (" and more" if len(names) > _MOST_NAMED else "")


def _of_data(origin: Origin) -> Origin:
    return {name: each for name, each in origin.items() if not name.startswith(_PARAMETER)}


def _of_fold(fold: Fold, rows: int) -> str:
    uses_all = len(fold.train) + len(fold.test) == rows
    return digest((fold.test, None if uses_all else np.packbits(unused_by(fold, rows))))


def _of_part(name: str, value: object) -> Outcome[tuple[str, str]]:
    found = guarded("Reading it", partial(digest, value)).map(lambda made: (name, made))
    return found.alt(
        lambda problem: BadArgument(
            "checkpoint",
            f"could not tell a later change in the {name}, which must be something that pickles "
            f"and has no cycle. {str(problem).rstrip('.')}",
        )
    )
