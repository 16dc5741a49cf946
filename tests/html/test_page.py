"""What the page concludes, and what it shows."""

import sys

import matplotlib
import numpy as np
import pytest
from returns.result import Failure, Success

import foldwise as fw
from tests.html.pages import ACCURACY, CLOSE, FOLDS, GOOD, POOR, ROWS, Y, page, run, wrong_at

SITE = np.repeat(["north", "south"], ROWS // 2)


def report(predicted, metrics=ACCURACY, y=Y, **keywords):
    return fw.metric_report(metrics, y, predicted, **keywords).unwrap()


def test_the_conclusion_comes_first_and_the_figures_are_the_librarys():
    runs = {"poor": run(POOR), "good": run(GOOD)}
    made = page(runs, drawn=True)
    assert made.sections == [
        *("conclusion", "leaderboard", "against-a-guess", "metrics", "folds", "by-class"),
        *("confusion", "worst-rows", "how-it-was-made"),
    ]
    said = made.text["conclusion"]
    assert said.startswith("“good” is the best model, and its lead is unlikely to be luck.")
    interval = fw.mean_interval(runs["good"], "accuracy").unwrap()
    span = f"{interval.low:.4f} to {interval.high:.4f}"
    assert f"“good” scores 0.9600, with a 95% interval from {span}." in said  # 8 of 200 are wrong.
    assert "predicting “0” for every row, scores 0.7500" in said
    assert "Not audited" in said
    assert made.rows["leaderboard"][1] == ["good", "0.9600", span, "best"]
    assert made.rows["leaderboard"][2][3::2] == ["-0.2950", "worse"]
    assert {"144", "6", "2", "48"} < set(made.drawn("confusion"))
    assert [row[0] for row in made.rows["worst-rows"][1:4]] == ["0", "25", "50"]
    assert "Each trains on 160 rows and tests 40." in made.text["how-it-was-made"]


def test_reports_of_one_test_set_are_compared_in_pairs_with_holms_correction():
    made = page({"close": report(CLOSE), "poor": report(POOR), "good": report(GOOD)})
    said = made.text["conclusion"]
    assert said.startswith("“good” scores best, but it is not shown to be better than “close”.")
    assert "“good” is shown to be better than “poor”." in said
    slight = page({"good": report(Y), "a": report(GOOD), "b": report(GOOD)})
    alone = fw.compare(fw.accuracy, Y, GOOD, Y).unwrap().p_value
    assert slight.rows["leaderboard"][2][-1] == f"p = {3 * alone:.3g}"
    assert "A perfect score" in slight.text["conclusion"]


def test_what_to_distrust():
    predicted = wrong_at(slice(100, None, 2))
    x = {"site": SITE, "refunded": Y}
    audit = fw.audit(
        [dict(zip(x, row, strict=True)) for row in zip(*x.values(), strict=True)], Y, FOLDS
    )
    made = page(run(predicted), subgroups={"site": SITE}, audit=audit.unwrap())
    said = made.text["conclusion"]
    assert said.startswith(
        "Do not rely on these scores: the audit found a leak. "
        "The model does no better than a guess."
    )
    assert "The column 'refunded' by itself tells the class" in said
    assert "Where site is “south” (100 rows), the model has accuracy 0.5000, against 0.7500" in said
    assert made.rows["subgroups"][2][:3] == ["south", "100", "0.5000"]
    assert "as no groups were given" in made.text["audit"]
    assert {link[1:] for link in made.links if link[0] == "#"} <= set(made.sections)


def test_notes_of_intervals_are_shown_and_attached_intervals_set_the_level():
    few = fw.with_intervals(report(GOOD), groups=np.arange(ROWS) % 3, level=0.9).unwrap()
    interval, made = few.interval("accuracy").unwrap(), page(few)
    assert f"90% interval from {interval.low:.4f}" in made.text["conclusion"]
    assert interval.notes[0] in made.text["conclusion"]
    assert interval.notes[0] in made.text["metrics"]
    assert made.rows["metrics"][1][-1].endswith("†")


def test_a_table_of_subgroups_is_known_by_its_scores_or_by_its_key():
    runs = {"good": run(GOOD), "poor": run(POOR)}
    poor, stray = (fw.subgroup_report(it, "accuracy", SITE) for it in (runs["poor"], run(CLOSE)))
    assert "accuracy of “poor”" in page(runs, subgroups=[poor.unwrap()]).text["subgroups"]
    assert "cannot name" in page(runs, subgroups=stray.unwrap()).text["subgroups"]
    twins = runs | {"twin": runs["poor"]}
    assert "of “poor” or “twin”" in page(twins, subgroups=poor.unwrap()).text["subgroups"]
    assert "of “twin”" in page(twins, subgroups={"twin": poor.unwrap()}).text["subgroups"]


def test_what_the_caller_decided_is_stated_as_text():
    made = page(report(GOOD), about={"<b>Seed": "7, <i>always"})
    assert "<b>Seed 7, <i>always" in made.text["how-it-was-made"]


def test_long_names_are_given_once_and_then_go_by_number():
    poor, good = ("runs/" * 10 + each for each in ("poor", "good"))
    made = page({poor: report(POOR), good: report(GOOD)})
    assert made.text["conclusion"].startswith("Model #2 is the best model")
    assert f"model #2, “{good}”, scores 0.9600" in made.text["conclusion"]
    assert [row[:2] for row in made.rows["leaderboard"][1:]] == [
        ["model #2", good],
        ["model #1", poor],
    ]
    assert made.rows["metrics"][0][1::2] == ["model #2", "model #1"]


def test_a_single_fold_is_judged_as_one_test_set():
    made = page({"poor": run(POOR, folds=FOLDS[:1]), "good": run(GOOD, folds=FOLDS[:1])})
    test = fw.compare(fw.accuracy, Y[:40], POOR[:40], GOOD[:40]).unwrap()
    interval = fw.confidence_interval(fw.accuracy, Y[:40], POOR[:40]).unwrap()
    poor = made.rows["leaderboard"][2]
    assert poor[2] == f"{interval.low:.4f} to {interval.high:.4f}"
    assert poor[-2:] == ["worse", f"p = {test.p_value:.3g}"]


def test_a_model_that_a_constant_beats():
    said = page(report(1 - Y)).text["conclusion"]
    assert said.startswith("The model is worse than a guess.")


def test_groups_reach_the_test_between_reports():
    reports = {"good": report(Y), "streak": report(wrong_at(slice(20)))}
    assert "is the best model" in page(reports).text["conclusion"]
    assert (
        "not shown to be better" in page(reports, groups=np.arange(ROWS) // 20).text["conclusion"]
    )


def test_failures_are_reported_and_leave_the_rest_standing():
    def fussy(actual, predicted):
        return fw.accuracy(actual, predicted) if any(predicted) else Failure(fw.Custom("No ones."))

    metrics, blank = {"fussy": fussy} | ACCURACY, np.where(np.arange(ROWS) < 40, 0, Y)
    runs = {"blank": run(blank, metrics), "dead": Failure(fw.Custom("It broke."))}
    said = page(runs | {"good": Success(run(GOOD, metrics))}, metric="fussy", goal="maximise")
    assert said.text["conclusion"].startswith("“good” has fussy 0.9600, clearly better")
    assert "“dead” has no scores. It broke." in said.text["conclusion"]
    assert "“blank” has no fussy. In fold 1 of 5 (folds[0]): No ones." in said.text["conclusion"]
    assert said.rows["metrics"][1][-1] == "failed"
    assert page(runs["blank"], metric="fussy").text["conclusion"].startswith("There is no verdict")


def test_models_are_not_ranked_by_a_metric_with_no_goal():
    metrics = {"bias": fw.mean_signed_error}
    made = page({"a": report(GOOD, metrics), "b": report(POOR, metrics)})
    assert made.text["conclusion"].startswith("The models are not ranked")
    assert "leaderboard" not in made.sections


@pytest.mark.parametrize("declared", [False, True])
def test_a_goal_may_be_spelled_either_way(declared):
    def source(goal):
        formula = fw.declare(goal=goal if declared else None)(lambda matrix: fw.recall(matrix))
        own = {"own": fw.classification_metric(formula, positive=1)}
        reports = {"poor": report(POOR, own), "good": report(Y, own)}
        return page(reports, goal=None if declared else goal).source

    assert (american := source("maximize")) == source("maximise")
    assert "where higher is better, “good” scores 1.0000" in american


def test_users_text_stays_text_in_the_pictures_too():
    text = '<script>&"$\\no{$ 模型'
    y, predicted = (np.array(["b", text])[each] for each in (Y, GOOD))
    reports = {name: report(predicted, {text: fw.accuracy}, y) for name in (text, "\x1b\ud800")}
    made = page(
        reports, drawn=True, title=text, subgroups={text: np.where(SITE == "north", text, "b")}
    )
    made.source.encode()
    assert "script" not in made.tags
    assert "\x1b" not in made.source
    assert all(link.startswith(("#", "data:image/svg+xml;")) for link in made.links)
    assert "http:" not in made.source
    for section in ("leaderboard", "confusion", "subgroups"):
        assert text in made.drawn(section)
    for section in (None, "conclusion", "metrics", "subgroups", "worst-rows"):
        assert text in made.text[section]


def test_the_page_is_the_same_whatever_matplotlibs_settings_and_changes_none():
    plain = page(report(GOOD), drawn=True).source
    with matplotlib.rc_context({"text.usetex": True, "figure.facecolor": "black"}):
        before = dict(dict.items(matplotlib.rcParams))
        assert page(report(GOOD), drawn=True).source == plain
        assert dict(dict.items(matplotlib.rcParams)) == before


@pytest.mark.parametrize(
    ("given", "keywords", "said"),
    [
        (lambda: None, {}, "evaluations must be of type Evaluation or Report, not NoneType"),
        (lambda: Success(run(GOOD)), {}, "open it with .bind()"),
        (dict, {}, "must map one or more names"),
        (lambda: {"a": 3}, {}, "evaluations['a'] must be of type"),
        (lambda: {"a": Failure(fw.Custom("It broke."))}, {}, "In entry 'a': It broke."),
        (lambda: dict.fromkeys(map(str, range(101)), run(GOOD)), {}, "shortlist"),
        (lambda: {"a": run(GOOD), "b": report(GOOD)}, {}, "differ in their folds"),
        (lambda: {"a": run(GOOD), "b": run(GOOD, folds=FOLDS[:3])}, {}, "differ in their folds"),
        (lambda: {"a": report(GOOD), "b": report(GOOD, y=POOR)}, {}, "differ in their truth"),
        (lambda: {"a": run(GOOD), "b": run(GOOD, {"b": fw.accuracy})}, {}, "share no metric"),
        (lambda: run(GOOD), {"metric": "AUC"}, "metric must be"),
        (lambda: run(GOOD), {"goal": "up"}, "goal must be"),
        (lambda: run(GOOD), {"positive": 2}, "does not occur"),
        (lambda: report(Y / 3, {"worst": fw.max_error}, Y / 7), {"positive": 1}, "leave it out"),
        (lambda: run(GOOD), {"title": None}, "title must be of type str"),
        (lambda: run(GOOD), {"about": {"Seed": 0}}, "about must map headings to sentences"),
        (lambda: run(GOOD), {"audit": "yes"}, "audit must be of type Audit"),
        (lambda: run(GOOD), {"subgroups": SITE[:3]}, "3 rows"),
        (lambda: run(GOOD), {"subgroups": [Success(1)]}, "open it with .bind()"),
        (lambda: report(GOOD), {"groups": SITE[:3]}, "3 rows"),
    ],
)
def test_bad_arguments(given, keywords, said):
    assert said in str(fw.html_report(given(), **keywords).failure())


def test_a_missing_extra_is_a_failure(monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    assert 'pip install ".[html]"' in str(fw.html_report(report(GOOD)).failure())
