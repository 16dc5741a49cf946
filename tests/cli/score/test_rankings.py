"""`score --query`, against hand working."""

import math

import pytest

SCORE = "score f.csv --actual grade --scores s --query q --json"
# Query a has its relevant item first. Query b has grades 0, 2, 1 from the top down.
TABLE = "q,grade,s,t,w\nb,0,9,1,3\na,1,5,1,1\nb,2,8,3,3\na,0,4,2,1\nb,1,7,2,3\n"
NDCG_OF_B = (2 / math.log2(3) + 1 / 2) / (2 + 1 / math.log2(3))


def test_the_metrics_are_means_over_the_queries(run):
    ran = run(f"{SCORE} --top 2", TABLE)
    assert (ran.json["task"], ran.json["rows"], ran.json["queries"]) == ("ranking", 5, 2)
    assert ran.value("ndcg") == pytest.approx((1 + NDCG_OF_B) / 2)
    assert ran.value("mean_average_precision") == pytest.approx((1 + (1 / 2 + 2 / 3) / 2) / 2)
    assert ran.value("mean_reciprocal_rank") == 0.75
    assert (ran.value("precision_at_2"), ran.value("recall_at_2")) == (0.5, 0.75)


def test_weights_subgroups_and_comparisons_are_of_queries(run):
    ran = run(f"{SCORE} --scores t --weights w --by w --metric mean_reciprocal_rank", TABLE)
    assert ran.value("mean_reciprocal_rank") == (1 + 3 * 0.5) / 4
    assert ran.json["comparisons"][0]["difference"] == pytest.approx(2.5 / 4 - 3.5 / 4)
    subgroups = ran.json["by"][0]["subgroups"]
    assert [(each["subgroup"], each["value"]) for each in subgroups] == [(1, 1), (3, 0.5)]


@pytest.mark.parametrize("flag", ["--weights", "--group", "--by"])
def test_the_rows_of_a_query_must_agree(run, flag):
    assert run(f"{SCORE} {flag} t", TABLE).refuses(flag, "line 4 differs from line 2 (query 'b')")


def test_a_query_with_nothing_relevant_needs_a_rule(run):
    assert run(SCORE, TABLE + "c,0,1,1,1\n").refuses("line 7 (query 'c')", "--if-none-relevant")
    assert run(f"{SCORE} --if-none-relevant skip").value("mean_reciprocal_rank") == 0.75
    assert run(f"{SCORE} --if-none-relevant zero").value("mean_reciprocal_rank") == 0.5


@pytest.mark.parametrize(
    ("no", "yes", "flags"),
    [
        ("False", "True", ""),
        ("seen", "bought", "--positive bought"),
        ("", "bought", "--positive bought"),
    ],
)
def test_relevance_may_be_a_label(run, no, yes, flags):
    content = f"q,grade,s\na,{no},2\na,{yes},1\nb,{yes},1\n"
    assert run(f"{SCORE} {flags}", content).value("mean_reciprocal_rank") == 0.75


@pytest.mark.parametrize(("gap", "flags"), [("", ""), ("NA", "--drop-missing"), ("-inf", "")])
def test_an_item_with_no_score_was_not_returned(run, gap, flags):
    ran = run(f"{SCORE} {flags}", "q,grade,s\n1,,10\n1,-2,9.5\n1,1,9\n" + f"1,1,{gap}\n" * 3)
    assert ran.value("recall_at_10") == 0.25
    assert ran.value("mean_reciprocal_rank") == pytest.approx(1 / 3)


def test_min_grade_leaves_ndcg_alone_as_trec_eval_does(run):
    ran = run(f"{SCORE} --min-grade 2", "q,grade,s\na,1,9\na,2,8\n")
    assert ran.value("mean_reciprocal_rank") == 0.5
    assert ran.value("ndcg") == pytest.approx((1 + 2 / math.log2(3)) / (2 + 1 / math.log2(3)))


RANKED = "score f.csv --actual rel --query q --json"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,1,1 1,0,2 1,0,3", 1),
        ("1,0,0 1,1,1 2,1,0", (1 / 2 + 1) / 2),
        ("1,0,2 1,1,5 2,1,4 3,1,", (1 / 5 + 1 / 4 + 0) / 3),
        ("1,0,1 1,1,2.5 1,0,2.5", (1 / 2 + 1 / 3) / 2),
    ],
)
def test_ranks_are_places_in_the_results(run, rows, expected):
    content = "\n".join(["q,rel,rank", *rows.split()])
    assert run(f"{RANKED} --scores rank", content).refuses("--ranks rank")
    assert run(f"{RANKED} --ranks rank").value("mean_reciprocal_rank") == pytest.approx(expected)


def test_each_model_skips_its_own_places(run):
    content = "q,rel,new,old\n1,1,2,4\n2,1,1,\n3,1,5,2\n"
    ran = run(f"{RANKED} --ranks new,old --metric mean_reciprocal_rank", content)
    assert ran.json["comparisons"][0]["difference"] == pytest.approx((1.7 - 0.75) / 3)


@pytest.mark.parametrize("mark", ["0", "-1"])
def test_a_mark_for_an_item_that_was_not_returned_is_no_rank(run, mark):
    content = f"q,rel,r\n1,1,1\n2,0,1\n2,1,{mark}\n"
    assert run(f"{RANKED} --ranks r", content).refuses("Line 4", "leave it blank")


@pytest.mark.parametrize(
    ("content", "flags", "fragment"),
    [
        (TABLE, "--ranks t", "not both"),
        (TABLE, "--min-grade 0", "above 0"),
        (TABLE, "--min-grade 2", "No row is relevant to the query at line 3"),
        ("q,grade,s\na,1,1\na,0,2\na,0,3\nb,0,2\nb,1,1\nb,0,3\n", "", "--ranks s"),
        (TABLE.replace("a,0", ",0"), "", "Line 5 has nothing"),
        ("q,grade,s\na,seen,2\na,bought,1\n", "", "--positive"),
        (TABLE, "--predicted t", "--query or --predicted"),
        (TABLE, "--plot f.png", "--query or --plot"),
    ],
)
def test_refused(run, content, flags, fragment):
    assert run(f"{SCORE} {flags}", content).refuses(fragment)
