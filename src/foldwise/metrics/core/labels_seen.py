"""Catching a mistyped label, such as the positive one.

One fold or batch may rightly lack that label, so it cannot be checked there. Each
summary instead carries a few of the labels that it met. These merge, and are
judged once for the whole data.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from returns.result import Failure

from foldwise.columns.class_scores import ClassScores
from foldwise.columns.label_sets import LabelSets
from foldwise.columns.labels import Labels, kind_of, plain
from foldwise.columns.read_labels import flaw_in_label, same_kind
from foldwise.columns.sameness import by_identity, distinct, identity_of
from foldwise.problems import BadArgument, BadLabel, listed
from foldwise.results import OK, Outcome, collect, ensure

_ENOUGH = 9


@dataclass(frozen=True)
class NamedLabel:
    """A label that the caller named in `argument`, which the whole data should therefore hold."""

    label: Hashable
    argument: str = "positive"

    def usable(self) -> Outcome[None]:
        flaw = flaw_in_label(self.label)
        return OK if flaw is None else Failure(BadArgument(self.argument, flaw))


@dataclass(frozen=True)
class LabelsSeen:
    """A few of the labels met so far, and the named labels that are yet to be met."""

    examples: tuple[Hashable, ...] = ()
    unmet: tuple[NamedLabel, ...] = ()

    def __add__(self, other: LabelsSeen) -> LabelsSeen:
        if not (self.examples and other.examples):
            return self if self.examples else other
        both = (*self.examples, *other.examples)
        one_of_each_kind = {kind_of(label): label for label in reversed(both)}.values()
        examples = distinct((*both[:_ENOUGH], *one_of_each_kind))
        return LabelsSeen(examples, tuple(each for each in self.unmet if each in other.unmet))

    def judge(self) -> Outcome[None]:
        """Fail on mixed kinds, or if a named label is absent where two others are present."""
        if not self.unmet and len(self.examples) < 2:
            return OK
        first, *others = self.examples
        unmixed = collect(same_kind("one batch", label, "another", first) for label in others)
        if not self.unmet:
            return unmixed.map(lambda _: None)
        reason = f"does not occur; the labels are {listed(self.examples)}, so name one of those"
        absent, argument = plain(self.unmet[0].label), self.unmet[0].argument
        return unmixed.bind(lambda _: same_kind(argument, absent, "actual", first)).bind(
            lambda _: ensure(not others, BadLabel(argument, absent, reason))
        )


def labels_seen(columns: Iterable[object], named: tuple[NamedLabel, ...]) -> LabelsSeen:
    """The labels met in checked columns. One named label is usually found with no full pass."""
    present = [labels for labels in map(labels_in, columns) if labels]
    if not present:
        return LabelsSeen()
    if not named or (len(named) == 1 and any(each.holds(named[0].label) for each in present)):
        return LabelsSeen((present[0][0],))
    met = by_identity(label for column in present for label in column.observed()[1])
    unmet = tuple(each for each in named if identity_of(plain(each.label)) not in met)
    return LabelsSeen(tuple(met.values())[:_ENOUGH], unmet)


def labels_in(column: object) -> Labels[Hashable] | None:
    """The labels that a checked column mentions, if it is that kind of column."""
    if type(column) is np.ndarray:
        return None
    if isinstance(column, Labels):
        return column
    if isinstance(column, ClassScores):
        return Labels(np.arange(len(column.classes)), column.classes)
    return column.members if isinstance(column, LabelSets) else None
