"""What a stored fold was made from, part by part, so that a mismatch can be named."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import TypeAlias

import numpy as np

from foldwise.columns.containers import native
from foldwise.evaluation.experiment import Data
from foldwise.problems import BadArgument, printable
from foldwise.results import Outcome, collect, guarded
from foldwise.splits.folds import Fold, Folds
from foldwise.storage.digests import digest, fingerprint
from foldwise.storage.libraries import versions_of
from foldwise.storage.spans import unused_by
from foldwise.training.fitting import context_columns

Origin: TypeAlias = dict[str, str]
"""A digest for each part, under the words that name it in a sentence."""

_TRAINER, _VERSION = "trainer", "version of "
_MOST_NAMED = 6


def origin_of(trainer: object, data: Data[object, object], folds: Folds) -> Outcome[Origin]:
    """All within this process that a fold's predictions depend on."""
    parts = {
        "features (x)": data.x,
        "truth (y)": data.y,
        "folds": [_of_fold(fold, folds.n_samples) for fold in folds],
        "weights": data.weights,
        **{f"context.{name}": each for name, each in context_columns(data.context).items()},
        _TRAINER: trainer,
    }
    return (
        collect(_of_part(*each) for each in parts.items())
        .map(lambda found: dict(zip(parts, found, strict=True)))
        .bind(lambda found: guarded("Reading the libraries", lambda: _with_libraries(found)))
    )


def differences(stored: Origin, current: Origin) -> str:
    """The parts that differ, for a sentence: "other folds, another trainer"."""
    names = [name for name in current | stored if stored.get(name) != current.get(name)]
    # A library that only one of them uses follows from another difference, if there is one.
    causes = [name for name in names if not _is_of_library(name) or name in stored.keys() & current]
    said = [
        f"another {name}" if name.startswith((_TRAINER, _VERSION)) else f"other {name}"
        for name in causes or names
    ]
    return printable(", ".join(said[:_MOST_NAMED])) + (" and more" if said[_MOST_NAMED:] else "")


def _is_of_library(name: str) -> bool:
    return name.startswith((_VERSION, "settings of "))


def _with_libraries(parts: Mapping[str, tuple[str, set[str]]]) -> Origin:
    versions = versions_of(module for _, modules in parts.values() for module in modules)
    libraries = {_VERSION + name: each for name, each in versions.items()}
    if "sklearn" in versions:
        libraries["settings of scikit-learn"] = sys.modules["sklearn"].get_config()
    digests = {name: made for name, (made, _) in parts.items()}
    return digests | {name: digest(each) for name, each in libraries.items()}


def _of_fold(fold: Fold, rows: int) -> str:
    uses_all = len(fold.train) + len(fold.test) == rows
    return digest((fold.test, None if uses_all else np.packbits(unused_by(fold, rows))))


def _of_part(name: str, value: object) -> Outcome[tuple[str, set[str]]]:
    def read() -> tuple[str, set[str]]:
        # A lazy column, such as Dask's, would pickle its recipe and not its rows.
        return fingerprint(value if name == _TRAINER else (type(value), native(value)))

    return guarded("Reading it", read).alt(
        lambda problem: BadArgument(
            "checkpoint",
            f"could not tell a later change in the {name}. {str(problem).rstrip('.')}; make "
            "what cannot be pickled inside the function that needs it, and refer to code by its "
            "own name, or run without a checkpoint",
        )
    )
