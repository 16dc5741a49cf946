"""Two models compared by one metric, and whether a build may go on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from returns.result import Failure, Success

from foldwise.cli.output.measures import Json, interval_json
from foldwise.inference.comparison import Comparison, Verdict
from foldwise.problems import printable, shown
from foldwise.results import Outcome, cases, problem_in
from foldwise.support.options import Goal


@dataclass(frozen=True)
class Test:
    """The `first` model against the `second`. It may be worse by `margin` and still pass."""

    metric: str
    first: str
    second: str
    comparison: Outcome[Comparison]
    margin: float
    goal: Goal | None = None

    @property
    def verdict(self) -> Outcome[Verdict]:
        return self.comparison.bind(lambda made: made.verdict(goal=self.goal, margin=self.margin))

    @property
    def rows_to_decide(self) -> int | None:
        made = self.comparison.value_or(None)
        return made.rows_to_decide(goal=self.goal, margin=self.margin) if made else None

    def passes(self, *, strict: bool) -> bool:
        """A test that could not be made passes nothing."""
        barred = (Verdict.WORSE, Verdict.UNDECIDED) if strict else (Verdict.WORSE,)
        return self.verdict.map(lambda verdict: verdict not in barred).value_or(False)

    def text(self) -> str:
        first, second = shown(self.first), shown(self.second)
        named = self.comparison.map(
            lambda made: str(replace(made, first=first, second=second, rows=0))
        )
        absent = f"No test of {first} against {second}. {problem_in(self.comparison)}"
        lines = [f"Compared by {self.metric}: {named.value_or(absent)}"]
        within = f", with a margin of {self.margin:g}" * bool(self.margin)
        if verdict := self.verdict.value_or(None):
            rows, unit = self.rows_to_decide, self.comparison.unwrap().unit
            advice = (
                f" About {rows:,} {unit} would decide it, if the difference is real."
                if rows
                else ""
            )
            lines.append(f"Verdict on {first} against {second}{within}: {verdict.name}.{advice}")
        return "\n".join(map(printable, lines))

    def json(self) -> Json:
        return {
            "metric": self.metric,
            "first": self.first,
            "second": self.second,
            **comparison_json(self.comparison),
            "margin": self.margin,
            "verdict": self.verdict.map(lambda verdict: verdict.name).value_or(None),
            **({"rows_to_decide": self.rows_to_decide} if self.rows_to_decide else {}),
        }


def failures(tests: Sequence[Test], *, strict: bool) -> tuple[str, ...]:
    """A sentence for each test that stops the build."""
    return tuple(
        f"Not passed: by {test.metric}, {shown(test.first)} against {shown(test.second)} is "
        f"{test.verdict.map(lambda verdict: verdict.name).value_or('untested')}."
        for test in tests
        if not test.passes(strict=strict)
    )


def comparison_json(comparison: Outcome[Comparison]) -> Json:
    """A test's result, or why there is none."""
    match cases(comparison):
        case Success(test):
            return {
                "difference": test.difference.estimate,
                "interval": interval_json(test.difference),
                "p_value": test.p_value,
                "significant": test.significant,
                "method": test.method,
            }
        case Failure(problem):
            return {"difference": None, "problem": str(problem)}
