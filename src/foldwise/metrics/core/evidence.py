"""Catching a mistyped positive label.

One fold or batch may rightly lack the positive label, so it cannot be checked there. Each
summary instead carries a little evidence, which merges, and is judged once for the whole data.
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
from foldwise.problems import BadArgument, BadLabel, listed
from foldwise.results import OK, Outcome, collect, ensure

_ENOUGH = 9


@dataclass(frozen=True)
class Positive:
    """The label that counts as positive. Boxed, so that `None` can mean that a metric has none."""

    label: Hashable

    def usable(self) -> Outcome[None]:
        flaw = flaw_in_label(self.label)
        return OK if flaw is None else Failure(BadArgument("positive", flaw))


@dataclass(frozen=True)
class LabelsSeen:
    """A few of the labels met so far, and the positive label if none of them was it."""

    examples: tuple[Hashable, ...] = ()
    unmet: Positive | None = None

    def __add__(self, other: LabelsSeen) -> LabelsSeen:
        if not (self.examples and other.examples):
            return self if self.examples else other
        both = (*self.examples, *other.examples)
        one_of_each_kind = {kind_of(label): label for label in reversed(both)}.values()
        examples = tuple(dict.fromkeys((*both[:_ENOUGH], *one_of_each_kind)))
        return LabelsSeen(examples, self.unmet and other.unmet)

    def judge(self) -> Outcome[None]:
        """Fail on mixed kinds, or if the positive label is absent where two others are present."""
        if self.unmet is None and len(self.examples) < 2:
            return OK
        first, *others = self.examples
        unmixed = collect(same_kind("one batch", label, "another", first) for label in others)
        if self.unmet is None:
            return unmixed.map(lambda _: None)
        reason = f"does not occur; the labels are {listed(self.examples)}, so name one of those"
        absent = plain(self.unmet.label)
        return unmixed.bind(lambda _: same_kind("positive", absent, "actual", first)).bind(
            lambda _: ensure(not others, BadLabel("positive", absent, reason))
        )


def labels_seen(
    columns: Iterable[Labels[Hashable] | None], positive: Positive | None
) -> LabelsSeen:
    """The evidence in these columns. The labels are listed only if the positive one is absent."""
    present = [column for column in columns if column]
    if not present:
        return LabelsSeen()
    if positive is None or any(column.holds(positive.label) for column in present):
        return LabelsSeen((present[0][0],))
    distinct = dict.fromkeys(label for column in present for label in column.observed()[1])
    return LabelsSeen(tuple(distinct)[:_ENOUGH], positive)


def labels_in(column: object) -> Labels[Hashable] | None:
    """The labels that a checked column mentions, if it is that kind of column."""
    if type(column) is np.ndarray:
        return None
    if isinstance(column, Labels):
        return column
    if isinstance(column, ClassScores):
        return Labels(np.arange(len(column.classes)), column.classes)
    return column.members if isinstance(column, LabelSets) else None
