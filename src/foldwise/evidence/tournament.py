"""Every pair of some models, by each of some metrics, with one correction over all those tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

from foldwise.evidence.contest import Contest
from foldwise.evidence.evidence import Evidence
from foldwise.evidence.pairing import paired
from foldwise.inference.comparison import Comparison
from foldwise.inference.multiplicity import holm_factors
from foldwise.problems import PartFailed, Problem
from foldwise.results import Outcome, collect, is_success

# Past this many models, Bonferroni's correction stands in for Holm's, which must test every pair.
_MOST_FOR_HOLM = 10


@dataclass(frozen=True, eq=False)
class Tournament:
    """A contest for each metric, among the `models` that are listed for it."""

    contests: Mapping[str, Contest]
    models: Mapping[str, Sequence[str]]
    level: float

    def comparison(self, name: str, first: str, second: str) -> Outcome[Comparison]:
        """One model less another. The interval is as much wider as the p-value is larger."""
        one, other = map(self.models[name].index, (first, second))
        factor = self._factor((name, *sorted((one, other))))

        def named(test: Comparison) -> Comparison:
            whose = "Holm's" if self._is_small else "Bonferroni's"
            method = (
                f"{test.method} with {whose} correction" if len(self._tests) > 1 else test.method
            )
            return replace(test, method=method, first=str(first), second=str(second))

        return self.contests[name].corrected((one, other), self.level, factor).map(named)

    @cached_property
    def _tests(self) -> list[tuple[str, int, int]]:
        pairs = {name: combinations(range(len(each)), 2) for name, each in self.models.items()}
        return [(name, *pair) for name in pairs for pair in pairs[name]]

    @property
    def _is_small(self) -> bool:
        return max(map(len, self.models.values())) <= _MOST_FOR_HOLM

    def _factor(self, test: object) -> float:
        return self._factors[test] if self._is_small and len(self._tests) > 1 else len(self._tests)

    @cached_property
    def _factors(self) -> dict[object, float]:
        """A pair that cannot be tested still counts, as no evidence."""
        made = (self.contests[name].comparison(a, b, self.level) for name, a, b in self._tests)
        p_values = [each.map(lambda test: test.p_value).value_or(1.0) for each in made]
        return dict(zip(self._tests, holm_factors(p_values), strict=True))


def tournament(
    models: Mapping[str, Evidence], names: Sequence[str], level: float
) -> Outcome[Tournament]:
    """By each metric, the models that have a score in it take part."""

    def has_score(name: str, evidence: Evidence) -> bool:
        return is_success(evidence.entry(name).bind(lambda it: evidence.attached(it).value))

    def contest(name: str) -> Outcome[Contest]:
        labels = among[name]
        return paired([models[it] for it in labels], name, lambda n, why: in_entry(labels[n], why))

    having = {name: [it for it in models if has_score(name, models[it])] for name in names}
    among = {name: labels for name, labels in having.items() if labels}
    return collect(map(contest, among)).map(
        lambda contests: Tournament(dict(zip(among, contests, strict=True)), among, level)
    )


def in_entry(label: str, problem: Problem) -> Problem:
    """The problem of one of several models."""
    return PartFailed("entry", label, problem)
