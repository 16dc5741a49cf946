"""Rank three retrieval systems on one test set, save the best, and gate a fourth against it."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import foldwise as fw

QUERIES = [f"query {number}" for number in range(200)]
RELEVANT = {query: {f"document {number % 20}"} for number, query in enumerate(QUERIES)}


def system(skill: float) -> dict[str, list[str]]:
    """Made-up results, in which the relevant document has this much of a lead."""
    luck, documents = random.Random(skill), [f"document {number}" for number in range(20)]

    def results(query: str) -> list[str]:
        scores = {it: luck.gauss(skill * (it in RELEVANT[query]), 1) for it in documents}
        return sorted(documents, key=lambda it: -scores[it])

    return {query: results(query) for query in luck.sample(QUERIES, len(QUERIES))}


def judged(run: Mapping[str, Sequence[str]]) -> fw.Outcome[fw.Report]:
    truth = [RELEVANT[query] for query in run]
    return fw.metric_report({"nDCG": fw.ndcg(k=10)}, truth, list(run.values()), ids=list(run))


def save_the_best(path: Path) -> str:
    skills = {"words": 1.0, "vectors": 1.5, "both": 2.2}
    reports = {name: judged(system(skill)) for name, skill in skills.items()}
    best = fw.or_raise(fw.leaderboard(reports, "nDCG")).standings[0].name
    fw.or_raise(reports[best].bind(lambda report: fw.save_evaluation(report, path)))
    return best


def verdict_on(run: Mapping[str, Sequence[str]], path: Path) -> fw.Verdict:
    new, best = fw.or_raise(judged(run)), fw.or_raise(fw.load_evaluation(path))
    comparison = fw.compare_evaluations(new, best, "nDCG")
    return fw.or_raise(comparison.bind(lambda made: made.verdict(margin=0.01)))


def test_a_fourth_system_is_held_to_the_best(tmp_path: Path) -> None:
    path = tmp_path / "best.foldwise"
    assert save_the_best(path) == "both"
    assert verdict_on(system(3.0), path) is fw.Verdict.BETTER
    assert verdict_on(system(0.5), path) is fw.Verdict.WORSE
