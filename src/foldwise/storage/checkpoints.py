"""A folder that keeps each fold as it finishes, and gives it back only to the same call.

Each fold is one file, written whole or not at all, and named after what it was made from. So runs
that share a folder need no lock: they write different files, or files that are as good as each
other.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar

import numpy as np
from returns.result import Failure, Result, Success

from foldwise.evaluation.experiment import Data
from foldwise.evaluation.resuming import Checkpoint, Shelf, Trial
from foldwise.problems import BadArgument, printable, shown
from foldwise.results import Outcome, ensure, guarded
from foldwise.splits.folds import Folds
from foldwise.storage.archive import Document, at_fault, path_of, read_archive, write_archive
from foldwise.storage.digests import digest
from foldwise.storage.origins import Origin, differences, origin_of
from foldwise.storage.pools import Pools
from foldwise.storage.reading import Reader
from foldwise.storage.soundness import require, sound, with_rows
from foldwise.storage.writing import Writer
from foldwise.support.arrays import Array

A = TypeVar("A")

_KIND = "checkpoint"


def checkpoint(folder: str | PathLike[str], *, key: str) -> Checkpoint:
    """For `evaluate`: store each fold in `folder` as it finishes, and train only the missing ones.

    `key` names the run, and several keys can share a folder. `evaluate` fails before it trains,
    naming what differs, if the folds under that key were made from other data or folds, with other
    versions of the libraries, or by another trainer: other code, settings or fitted state.

    >>> import tempfile
    >>> folds, metrics = fw.k_fold_sequential(4, 2).unwrap(), {"MAE": fw.mean_absolute_error}
    >>> job = (fw.predict_mean, range(4), range(4), folds, metrics)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for _ in range(2):
    ...         run = fw.evaluate(*job, checkpoint=fw.checkpoint(folder, key="mean"))
    >>> print(run.unwrap())
    2 folds of 4 rows
    metric    mean  spread  minimum  maximum
    MAE     2.0000  0.0000   2.0000   2.0000
    2 of 2 folds were reused from a checkpoint.
    """
    return _Folder(folder, key)


@dataclass(frozen=True)
class _Folder:
    folder: str | PathLike[str]
    key: str

    def _open(self, trainer: object, data: Data[object, object], folds: Folds) -> Outcome[Shelf]:
        unnamed = BadArgument("key", f"must be text that names the model, not {shown(self.key)}")
        return Result.do(
            shelf
            for _ in ensure(isinstance(self.key, str) and self.key, unnamed)
            for folder in path_of("folder", self.folder)
            for _ in guarded("Saving", lambda: _try_labels(data))
            for origin in origin_of(trainer, data, folds)
            for place in _writable(folder.absolute() / _folder_name(self.key))
            for shelf in _shelf(place, origin, self.key, folds)
        )


@dataclass(frozen=True)
class _Files:
    """The folds of one origin, whose names begin with its `stem`."""

    place: Path
    origin: Origin
    stem: str
    folds: Folds

    def fetch(self, number: int) -> Trial[Any] | None:  # Any: it comes from a file.
        """A file that is damaged counts as missing, and its fold is trained again."""

        def parse(document: Document, arrays: Mapping[str, Array]) -> Any:
            require(document["fold"] == number and document["origin"] == self.origin, "origin")
            trial, fold = Trial(**Reader(arrays).value(document["trial"])), self.folds[number]
            with_rows("predicted", trial.predicted, len(fold.test))
            with_rows("seen", trial.seen, len(fold.train))
            return sound(trial)

        return read_archive(self._path(number), _KIND, parse).value_or(None)

    def keep(self, number: int, trial: Trial[object]) -> Outcome[None]:
        def make(pools: Pools) -> Document:
            written = Writer(pools, "predicted").value(vars(trial))
            return {"origin": self.origin, "fold": number, "trial": written}

        return write_archive(self._path(number), _KIND, make)

    def _path(self, number: int) -> Path:
        return self.place / f"{self.stem}-{number}.fold"


def _shelf(place: Path, origin: Origin, key: str, folds: Folds) -> Outcome[Shelf]:
    """Fail if the key has folds of another origin, and none of this one's."""
    stem, stored = digest(sorted(origin.items()))[:16], _origins(place)
    if stem in stored or not stored:
        return Success(_Files(place, origin, stem, folds))
    changed = differences(next(iter(stored.values())), origin)
    reason = (
        f"has folds under the key {shown(key)} that were made with "
        f"{changed}; use a new key, or delete '{printable(str(place))}'"
    )
    return Failure(BadArgument("checkpoint", reason))


def _origins(place: Path) -> dict[str, Origin]:
    """For each stem in a key's folder, what its folds were made from."""
    by_stem = groupby(sorted(place.glob("*.fold")), lambda path: path.name.split("-")[0])
    found = {
        stem: _first(read_archive(path, _KIND, lambda it, _: dict(it["origin"])) for path in paths)
        for stem, paths in by_stem
    }
    return {stem: origin for stem, origin in found.items() if origin}


def _first(outcomes: Iterable[Outcome[A | None]]) -> A | None:
    return next(filter(None, (each.value_or(None) for each in outcomes)), None)


def _folder_name(key: str) -> str:
    """Safe on any file system, and distinct for keys that differ only in case or in symbols."""
    return f"{re.sub('[^A-Za-z0-9_-]', '_', key)[:60]}-{digest(str.__str__(key))[:12]}"


def _try_labels(data: Data[object, object]) -> None:
    """Labels that cannot be stored, such as an enum's, should fail before the first fit."""
    Writer(Pools(), "y").value(data.at(np.arange(1))[0])


def _writable(place: Path) -> Outcome[Path]:
    try:
        place.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=place).close()
    except (OSError, ValueError) as error:
        return Failure(at_fault(place, f"cannot be written: {getattr(error, 'strerror', error)}"))
    return Success(place)
