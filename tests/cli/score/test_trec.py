"""TREC runs and judgements, against trec_eval."""

import gzip
import random
from pathlib import Path

import pytest
import pytrec_eval
from hypothesis import example, given
from hypothesis import strategies as st

import foldwise as fw
from foldwise.cli.reading import records
from foldwise.cli.reading.regular import read_spaced
from foldwise.cli.reading.trec import split

NAMES = {
    "ndcg": "ndcg",
    "mean_average_precision": "map",
    "mean_reciprocal_rank": "recip_rank",
    "ndcg_at_5": "ndcg_cut_5",
    "mean_average_precision_at_5": "map_cut_5",
    "precision_at_5": "P_5",
    "recall_at_5": "recall_5",
    "hit_rate_at_5": "success_5",
}
# By hand: the reciprocal ranks are 1/2 for query 1, 1 for 2, and 0 for 3, which was not run.
QRELS = "1 0 a 1\n1 0 b 0\n2 0 a 2\n3 0 c 1\n"
RUN = "1 Q0 a 1 0.5 r\n1 Q0 z 2 0.5 r\n2 Q0 a 1 -3 r\n01 Q0 a 1 9 r\n8 Q0 a 1 9 r\n"
SCORE = "score run --qrels qrels --json"


@pytest.fixture(autouse=True)
def files(run):
    Path("qrels").write_text(QRELS)
    Path("run").write_text(RUN)


@pytest.mark.parametrize(
    ("metric", "top", "published"),
    [
        ("mean_average_precision", 10, 0.1785),
        ("mean_average_precision_at_10", 10, 0.0259),
        ("mean_reciprocal_rank", 10, 0.4064),
        ("precision_at_10", 10, 0.3000),
        ("recall_at_100", 100, 0.4980),
        ("hit_rate_at_1", 1, 0.3333),
        ("ndcg", 10, 0.4021),
        ("ndcg_at_10", 10, 0.3016),
    ],
)
def test_the_figures_that_nist_publishes(run, data_dir, metric, top, published):
    ran = run(
        f"score '{data_dir}/trec/run.txt' --qrels '{data_dir}/trec/qrels.txt' --top {top} --json"
    )
    assert ran.value(metric) == pytest.approx(published, abs=5e-5)


@pytest.mark.parametrize("seed", range(12))
def test_generated_runs_agree_with_trec_eval(run, seed):
    dice, least = random.Random(seed), 1 + seed % 2
    documents = ["a", "B", "b", "10", "9", "007", "7", "NA", "é", "d#1", *"vwxyz"]

    def written(name, form, values):
        table = {
            f"q{query}": {
                it: dice.choice(values) for it in dice.sample(documents, dice.randint(1, 12))
            }
            for query in dice.sample(range(10), 8)
        }
        lines = [form.format(query, *pair) for query in table for pair in table[query].items()]
        Path(name).write_text("\n".join(dice.sample(lines, len(lines))), encoding="utf-8")
        return table

    judged = written("qrels", "{} 0 {} {}", [-1, 0, 0, 0, 1, 2, 3])
    scores = [-2.5, -0.0, 0.0, 1, 1.00000001, 1.00000002, 2, 3e10]
    runs = [written(name, "{}\tQ0\t{}\t1\t  {}\tr", scores) for name in ("new", "old")]
    peer = pytrec_eval.RelevanceEvaluator(judged, set(NAMES.values()), relevance_level=least)
    ran = run(f"score new old --qrels qrels --top 5 --min-grade {least} --json")
    for model, returned in zip(ran.json["models"], runs, strict=True):
        values = peer.evaluate(returned).values()
        expected = {name: sum(each[it] for each in values) / 8 for name, it in NAMES.items()}
        assert {name: it["value"] for name, it in model["metrics"].items()} == pytest.approx(
            expected
        )


FIELDS = st.sampled_from(["1", "a#1", "#", "!", '"', "NA", "é", "", "\x00", "2.5", ","])


@given(st.lists(st.lists(FIELDS, min_size=2, max_size=4).map(" ".join), min_size=1, max_size=3))
@example(["1 a#1 NA", "2.5 , 1"])
@example(["x^1 a 1"])
def test_the_quick_reading_is_the_plain_one(lines):
    text = "".join(f"{line}\n" for line in lines)
    quick = read_spaced(text, 3, [0, 2])
    assert quick is None or quick.rows() == split(text, 3, [0, 2]).rows()


def test_a_tidy_run_is_read_the_quick_way():
    assert read_spaced(RUN, 6, [0, 2, 4]).row(2) == (2, "2", "a", "-3")


def test_a_fault_is_found_at_its_line_in_any_block(run, monkeypatch):
    monkeypatch.setattr(records, "BLOCK", 3)
    content = RUN + "# A remark\n\n" + RUN.replace("Q0 a", "Q0 b").replace("z", "y") + "9 Q0 a\n"
    assert run(SCORE, content).refuses("Line 13 of 'run', '9 Q0 a'")


def test_a_saved_run_keeps_its_ranks(run):
    Path("old").write_text(RUN + "1 Q0 y 3 7 r\n2 Q0 y 3 7 r\n")
    for name in ("run", "old"):
        assert run(f"score {name} --qrels qrels --save {name}.foldwise").status == 0
    new, old = (fw.load_evaluation(f"{name}.foldwise").unwrap() for name in ("run", "old"))
    compared = fw.compare_evaluations(new, old, "mean_reciprocal_rank").unwrap()
    assert compared.difference.estimate == pytest.approx((1 / 2 - 1 / 3 + 1 - 1 / 2) / 3)


def test_queries_that_only_one_file_has_are_counted(run):
    ran = run(SCORE)
    assert (ran.json["rows"], ran.json["queries"], ran.value("mean_reciprocal_rank")) == (5, 3, 0.5)
    assert "1 query judged but not run in 'run' ('3'): counted as 0" in ran.err
    assert "2 queries run in 'run' but not judged ('01', '8'): left out" in ran.err
    ran = run(f"{SCORE} --drop-missing --require ndcg>0")
    assert (ran.status, ran.value("mean_reciprocal_rank")) == (1, 0.75)


def test_a_query_with_nothing_relevant(run):
    Path("qrels").write_text(QRELS + "8 0 a 0\n")
    assert "1 query with nothing relevant ('8'): counted as 0" in run(SCORE).err
    assert run(SCORE).value("mean_reciprocal_rank") == 1.5 / 4
    assert run(f"{SCORE} --if-none-relevant skip").value("mean_reciprocal_rank") == 0.5
    assert run(f"{SCORE} --if-none-relevant fail").refuses("'8'")


def test_as_people_save_it(run):
    content = "\ufeff# A run\n\n" + RUN.replace("\n", " \r\n ").replace(" Q0 ", "\t0\t ")
    assert run(SCORE, gzip.compress(content.encode())).value("mean_reciprocal_rank") == 0.5


@pytest.mark.parametrize(
    ("content", "flags", "fragments"),
    [
        (QRELS, "", ["Line 1 of 'run'", "TREC run"]),
        ("\n" + RUN.replace("z", "z z"), "", ["Line 3 of 'run'"]),
        (RUN.replace("z ", "z\xa0"), "", ["Line 2 of 'run'", "z\\xa02"]),
        (RUN.replace("-3", "nan"), "", ["Line 3 of 'run'"]),
        (RUN.replace("z", "a"), "", ["in 1 line", "'a' for '1' at line 2"]),
        ("q1 Q0 a 1 1 r\n", "", ["No query", "such as '1'"]),
        ("\n", "", ["'run' is empty"]),
        (RUN, "--by query", ["--qrels or --by"]),
    ],
)
def test_refused(run, content, flags, fragments):
    assert run(f"{SCORE} {flags}", content).refuses(*fragments)
