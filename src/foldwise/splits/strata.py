"""Classes and groups as numbers, for the splitters that keep them apart or spread them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from returns.result import Failure

from foldwise.columns.encoding import first_rows
from foldwise.columns.labels import Labels
from foldwise.columns.read_labels import read_labels
from foldwise.problems import BadLabel, EmptyInput, counted
from foldwise.results import OK, Outcome, ensure
from foldwise.support.arrays import Indices, Mask, first_true
from foldwise.support.options import flag


@dataclass(frozen=True, eq=False)
class Strata:
    """Numbered by first appearance, so that renaming the labels does not change the folds."""

    codes: Indices
    names: tuple[object, ...]
    sizes: Indices

    def __len__(self) -> int:
        return len(self.codes)

    def refuse_rare(self, too_rare: Mask, purpose: str, allowed: bool) -> Outcome[None]:
        return flag("allow_rare", allowed).bind(
            lambda _: OK if allowed else self._none_rare(too_rare, purpose)
        )

    def _none_rare(self, too_rare: Mask, purpose: str) -> Outcome[None]:
        rare = first_true(too_rare)
        if rare is None:
            return OK
        reason = (
            f"has only {counted(self.sizes[rare], 'row')}, too few {purpose}; "
            "merge it with another class, or pass allow_rare=True"
        )
        return Failure(BadLabel("labels", self.names[rare], reason))

    def shuffled_within(self, seed: int) -> Indices:
        """The rows, class after class, in random order within each."""
        shuffled = np.random.RandomState(seed).permutation(len(self.codes))
        narrow = self.codes.astype(np.min_scalar_type(len(self.names)))  # For a radix sort.
        return shuffled[np.argsort(narrow[shuffled], kind="stable")]


def read_strata(argument: str, values: object) -> Outcome[Strata]:
    """A column of classes or of groups."""
    return read_labels(argument, values).bind(
        lambda labels: ensure(labels, EmptyInput(argument)).map(lambda _: _numbered(labels))
    )


def _numbered(labels: Labels[object]) -> Strata:
    codes, names = labels.coded()
    first = first_rows(codes, len(names))
    order = np.argsort(first)
    used = order[: np.count_nonzero(first < len(codes))].tolist()
    numbers = np.argsort(order).take(codes)
    return Strata(numbers, tuple(names[code] for code in used), np.bincount(numbers))
