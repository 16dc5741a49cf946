"""A model as the page sees it, whether it was cross-validated or scored on one test set."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from foldwise.estimates import Estimate
from foldwise.evidence.contest import estimate_of
from foldwise.evidence.evidence import Entry, Evidence
from foldwise.evidence.judged import Judged, evidence_in


@dataclass(frozen=True, eq=False)
class Model:
    """`name` is `None` if the model came alone. `level` is that of its intervals.

    Where long names would crowd the page, the leaderboard gives each an `alias` to go by.
    """

    name: str | None
    source: Judged
    level: float
    alias: str = ""

    @property
    def label(self) -> str:
        """The whole name."""
        return "model" if self.name is None else self.name

    @property
    def short(self) -> str:
        """The name in a table or a legend."""
        return self.alias or self.label

    @property
    def called(self) -> str:
        """The name in a sentence."""
        return self.alias or ("the model" if self.name is None else quoted(self.name))

    @property
    def evidence(self) -> Evidence:
        return evidence_in(self.source)

    @cached_property
    def metrics(self) -> Mapping[str, Entry]:
        return {each.name: each for each in self.evidence.entries if each.label is None}

    @cached_property
    def estimate(self) -> Callable[[str], Estimate]:
        """Each is kept, as an interval may have taken a bootstrap."""
        return cache(lambda name: estimate_of(self.evidence, self.metrics[name], self.level))


def quoted(name: object) -> str:
    """A name in a sentence, where it must not read as one of our words."""
    return f"“{name}”"
