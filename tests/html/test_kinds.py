"""The page for each kind of prediction, for loaded evaluations, and at full size."""

import numpy as np
import pandas as pd
import pytest

import foldwise as fw
from foldwise.support.tables import figure
from tests.html.pages import FOLDS, GOOD, ROWS, Y, page, run

RANDOM = np.random.default_rng(0)
CHANCES = np.clip(0.2 + 0.4 * Y + RANDOM.normal(0, 0.2, ROWS), 0.01, 0.99)
PROBABILITIES = fw.probabilities(np.c_[1 - CHANCES, CHANCES], classes=[0, 1]).unwrap()
AUC = {"AUC": fw.score_metric(fw.roc_auc, positive=0)}
PLAIN_AUC = {"AUC": fw.plain_score_metric(fw.roc_auc, positive=1)}
MAE = {"MAE": fw.mean_absolute_error}
AMOUNTS, NOISE = RANDOM.normal(size=(2, ROWS, 5))
COUNTS = np.arange(ROWS) % 7
SETS = [{"a", "b"} if each else {"a"} for each in Y]
LISTS = [["a", "b"] if each else ["c", "a"] for each in GOOD]
BAND = NOISE[:, :1] + [-1, 1]

KINDS = {
    "probabilities": (PROBABILITIES, AUC, Y, "confusion curves calibration worst-rows"),
    "plain scores": (CHANCES, PLAIN_AUC, Y, "curves calibration"),
    "whole scores": (COUNTS, PLAIN_AUC, Y, "curves"),
    "amounts": (NOISE[:, 0], MAE, AMOUNTS[:, 0], "residuals worst-rows"),
    "counts": (COUNTS[::-1], MAE, COUNTS, "residuals worst-rows"),
    "codes": (COUNTS[::-1], {"accuracy": fw.accuracy}, COUNTS, "by-class confusion worst-rows"),
    "outputs": (NOISE, {"MAE": fw.output_average(MAE["MAE"])}, AMOUNTS, "residuals worst-rows"),
    "sets": (SETS[::-1], {"Hamming": fw.hamming_loss}, SETS, "worst-rows"),
    "lists": (LISTS, {"nDCG": fw.ndcg()}, SETS, "worst-queries"),
    "graded": (
        NOISE,
        {"DCG": fw.ndcg(normalise=False)},
        np.abs(AMOUNTS).round() + 1,
        "worst-queries",
    ),
    "tags": (NOISE, {"depth": fw.coverage_error()}, np.eye(5, dtype=int)[COUNTS % 5], "worst-rows"),
    "bands": (BAND, {"score": fw.interval_score(level=0.8)}, AMOUNTS[:, 0], "worst-rows"),
    "draws": (NOISE, {"CRPS": fw.crps()}, AMOUNTS[:, 0], "worst-rows"),
    "clusters": (COUNTS, {"ARI": fw.adjusted_rand_index}, Y, ""),
}
WITHOUT_A_GUESS = ("sets", "lists", "graded", "tags", "clusters")


def shown(made):
    return " ".join(made.sections[made.sections.index("metrics") + 1 : -1])


def loaded(evaluation, tmp_path):
    fw.save_evaluation(evaluation, tmp_path / "run").unwrap()
    return fw.load_evaluation(tmp_path / "run").unwrap()


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_has_the_sections_that_apply(kind):
    predicted, metrics, y, sections = KINDS[kind]
    evaluation = run(predicted, metrics, y, FOLDS[:1])
    made = page(evaluation)
    assert shown(made) == sections
    assert ("against-a-guess" in made.sections) == (kind not in WITHOUT_A_GUESS)
    assert ("guess" in made.text["conclusion"]) == (kind not in WITHOUT_A_GUESS)
    assert f"{evaluation.mean(*metrics).unwrap():.4f}" in made.text["conclusion"]


def test_curves_are_for_the_positive_class_of_the_metrics_or_the_caller():
    area = fw.roc_auc(Y, CHANCES, positive=1).unwrap()
    made = page({"soft": run(PROBABILITIES, AUC)}, drawn=True)
    assert "The positive class is “0”." in made.text["curves"]
    assert {f"soft (AUC {area:.3f})", "chance (0.75)"} < set(made.drawn("curves"))
    report = fw.binary_report(Y, GOOD, positive=1, scores=10 * CHANCES).unwrap()
    raw = page(report, drawn=True)
    assert {f"model (AUC {area:.3f})", "chance (0.25)"} < set(raw.drawn("curves"))
    assert "calibration" not in raw.sections
    assert "144" in raw.drawn("confusion")


def test_the_guess_for_logits_is_the_entropy_of_the_classes():
    logits = fw.from_logits(CHANCES, classes=[0, 1]).unwrap()
    report = fw.metric_report({"loss": fw.multiclass_log_loss}, Y, logits).unwrap()
    entropy = -0.25 * np.log(0.25) - 0.75 * np.log(0.75)
    assert (
        f"the shares of the classes for every row, scores {entropy:.4f}"
        in page(report).text["conclusion"]
    )


def test_outputs_are_named_and_those_left_out_are_counted():
    truth = pd.DataFrame(AMOUNTS, columns=list("abcde"))
    made = page(fw.metric_report(KINDS["outputs"][1], truth, NOISE).unwrap(), drawn=True)
    assert "Residuals of d" in made.drawn("residuals")
    assert "This shows the first 4 of 5 outputs." in made.text["residuals"]


def test_a_loaded_evaluation_has_the_page_of_a_fresh_one(tmp_path):
    fresh = run(PROBABILITIES, AUC)
    assert (
        page(loaded(fresh, tmp_path), subgroups=COUNTS).text == page(fresh, subgroups=COUNTS).text
    )


def test_a_loaded_evaluation_that_lacks_its_own_metric_says_what_it_leaves_out(tmp_path):
    own = {"own": fw.declare(goal="maximise")(lambda actual, it: AUC["AUC"](actual, it))}
    made = page(loaded(run(PROBABILITIES, own), tmp_path), subgroups=COUNTS)
    assert "guess" not in made.text["conclusion"]
    assert "The positive class is “1”, the rarer one." in made.text["curves"]
    assert "By accuracy" in made.text["worst-rows"]
    assert "There are no subgroups. The metric 'own' is needed" in made.text["how-it-was-made"]


def test_scores_under_a_metric_of_ones_own_wait_to_be_told_the_positive_class():
    own = fw.declare(goal="maximise", bounds=(0, 1))(lambda *columns: PLAIN_AUC["AUC"](*columns))
    report = fw.metric_report({"own": own}, Y, CHANCES).unwrap()
    assert "pass positive=" in page(report).text["how-it-was-made"]
    assert shown(page(report, positive=1)) == "curves calibration"


def test_sets_among_the_worst_rows_are_written_as_sets():
    sets = [frozenset("ba"), frozenset()]
    made = page(fw.metric_report({"Hamming": fw.hamming_loss}, sets, [{"a"}, set()]).unwrap())
    assert [row[1:3] for row in made.rows["worst-rows"][1:]] == [["{a, b}", "{a}"]]


def test_a_thousand_classes_make_a_small_page_that_says_what_it_left_out():
    y = np.arange(3000) % 1000
    made = page(fw.multiclass_report(y, np.where(y % 9, y, 0)).unwrap())
    assert len(made.source.encode()) < 50_000
    assert "This shows the first 20 of 1,000 classes." in made.text["by-class"]
    assert "The whole table of 1,000 classes is too large to show." in made.text["confusion"]


def test_the_picture_of_many_rows_is_small():
    actual, predicted = RANDOM.uniform(size=(2, 100_000))
    assert len(page(fw.metric_report(MAE, actual, predicted).unwrap(), drawn=True).source) < 400_000


def test_marks_are_shown_by_task_and_found_by_id():
    ids, task = [f"item {n}" for n in range(ROWS)], np.repeat(["sums", "code"], ROWS // 2)
    marks = {"right": np.where(np.isin(np.arange(ROWS), [3, 120, 130, 140]), 0, 1)}
    made = page(fw.item_report(marks, goal="maximise", ids=ids, strata=task).unwrap())
    assert "one test set of 200 items" in made.text[None]
    by_task = [row[:3] for row in made.rows["by-task"][1:]]
    assert by_task == [["code", "100", "0.9700"], ["sums", "100", "0.9900"]]
    assert [row[1] for row in made.rows["worst-items"][1:]] == [ids[n] for n in (3, 120, 130, 140)]
    assert "guess" not in made.text["conclusion"]


def test_a_judges_correction_is_shown():
    judged = np.arange(ROWS) % 5 > 0
    true = np.where(np.arange(ROWS) < 50, np.arange(ROWS) % 5 > 1, np.nan)
    report = fw.item_report({"right": true}, goal="maximise", proxy={"right": judged}).unwrap()
    assert page(report).rows["the-judge"][1][2:7] == ["0.8000", "50", "0.8000", "0.6000", "0.6000"]


def test_calibration_has_its_intervals_by_the_evidences_groups():
    def spans(**told):
        made = page(fw.binary_report(Y, PROBABILITIES, positive=1, **told).unwrap())
        return [row[-1] for row in made.rows["calibration"][1:]]

    groups = np.arange(ROWS) // 25
    curve = fw.calibration_curve(Y, CHANCES, positive=1, spacing="quantile", groups=groups).unwrap()
    expected = [f"{figure(a)} to {figure(b)}" for a, b in zip(curve.lows, curve.highs, strict=True)]
    assert spans(groups=groups) == expected != spans()


def test_each_folds_score_and_the_confusion_counts_are_text_too():
    made = page(run(GOOD))  # Rows 0, 25, 50 and so on are wrong, of which 0 and 100 are positive.
    assert [row[1] for row in made.rows["folds"][1:]] == [
        "0.9500",
        "0.9500",
        "0.9750",
        "0.9500",
        "0.9750",
    ]
    assert made.rows["confusion"][1:] == [["0", "144", "6"], ["1", "2", "48"]]
