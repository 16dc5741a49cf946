"""A multilabel model's predicted sets, together with its score for every label."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from returns.result import Failure, Success

from foldwise.columns.label_sets import LabelSets, join_label_sets
from foldwise.columns.labels import place_of
from foldwise.columns.sameness import distinct
from foldwise.problems import BadLabel, listed
from foldwise.results import Outcome, collect
from foldwise.support.arrays import Indices, Numbers, joined, read_only

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class LabelScores(LabelSets[T_co]):
    """A column of predicted sets that also holds `matrix`: a score a row for each of `classes`.

    It is to sets of labels what `ClassScores` is to single labels. Each label is judged on its
    own, so a row of probabilities need not add up to 1.
    """

    classes: tuple[T_co, ...]
    matrix: Numbers
    are_probabilities: bool

    def take(self, rows: Indices, /) -> LabelScores[T_co]:
        sets, matrix = super().take(rows), read_only(self.matrix.take(rows, axis=0))
        return replace(self, starts=sets.starts, members=sets.members, matrix=matrix)

    def scores_for(self, label: object) -> Outcome[Numbers]:
        """The column of one label. One that the model never saw has probability 0, but no score."""
        place = place_of(label, self.classes)
        if place is not None:
            return Success(self.matrix[:, place])
        if self.are_probabilities:
            return Success(np.zeros(len(self)))
        reason = (
            f"has no scores: the model knows only {listed(self.classes)}; "
            "declare every label with label_sets()"
        )
        return Failure(BadLabel("predicted", label, reason))


def join_label_scores(parts: Sequence[LabelScores[T]]) -> Outcome[LabelScores[T]]:
    """The parts end to end, matched by label, since two models need not know the same labels."""
    classes = distinct(label for part in parts for label in part.classes)
    sets = join_label_sets(parts)
    return collect(part.scores_for(label) for label in classes for part in parts).map(
        lambda columns: LabelScores(
            sets.starts,
            sets.members,
            sets.declared,
            classes=classes,
            matrix=read_only(joined(list(columns)).reshape(len(classes), -1).T),
            are_probabilities=all(part.are_probabilities for part in parts),
        )
    )
