"""Small values to draw, and ways to read what was drawn."""

from functools import cache

from matplotlib.text import Text
from returns.result import Failure

import foldwise as fw
from foldwise import plots

ACTUAL, SCORES = [1, 0, 0, 1], [0.9, 0.8, 0.7, 0.6]
ROC = fw.roc_curve(ACTUAL, SCORES, positive=1).unwrap()
PRECISION_RECALL = fw.precision_recall_curve(ACTUAL, SCORES, positive=1).unwrap()
CALIBRATION = fw.calibration_curve(ACTUAL, SCORES, positive=1, bins=4).unwrap()
DECISION = fw.decision_curve(ACTUAL, SCORES, positive=1, thresholds=[0.5, 0.75]).unwrap()
THRESHOLD = fw.threshold_curve(fw.recall, ACTUAL, SCORES, positive=1).unwrap()

Y = [0, 0, 2, 2, 7, 7]
FOLDS = fw.k_fold_sequential(6, 3).unwrap()


def fussy(actual, predicted):
    return Failure(fw.Custom("No twos.")) if 2 in list(actual) else fw.max_error(actual, predicted)


def evaluation(constant, name="error", metric=fw.max_error):
    """The errors in the three folds are the constant's distances from 0, 2 and 7."""
    return fw.evaluate(fw.predict_constant(constant), Y, Y, FOLDS, {name: metric}).unwrap()


def learning(name="error", metric=fw.max_error):
    trainer, metrics = fw.predict_constant(0), {name: metric}
    return fw.learning_curve(trainer, Y, Y, FOLDS, metrics, seed=0, shares=[0.5, 1]).unwrap()


def board(constants, name="error"):
    runs = {model: evaluation(constant, name) for model, constant in constants.items()}
    return fw.leaderboard(runs, name, goal="minimise").unwrap()


def by_site(site, name="accuracy", metric=fw.accuracy):
    """Of 100 rows, the last 24 are wrong."""
    report = fw.metric_report({name: metric}, [1] * 100, [1] * 76 + [0] * 24).unwrap()
    return fw.subgroup_report(report, name, {name: site}).unwrap()


def against(reference, site, name="accuracy"):
    """The same rows, with each subgroup against the reference."""
    report = fw.metric_report({name: fw.accuracy}, [1] * 100, [1] * 76 + [0] * 24).unwrap()
    return fw.compare_subgroups(report, name, {name: site}, reference=reference).unwrap()


@cache
def arguments(label):
    """For each function, arguments that hold this label wherever a user's text can go."""
    return {
        "calibration": ({label: CALIBRATION},),
        "confusion": (fw.confusion_table([label, "b"], [label, label]).unwrap(),),
        "decision": ({label: DECISION},),
        "fold_scores": ({label: evaluation(0, label)}, label),
        "leaderboard": (board({label: 0, "b": 3}, label),),
        "learning_curve": (learning(label), label),
        "precision_recall": ({label: PRECISION_RECALL},),
        "residuals": ([1.0, 2.0], [1.0, label] if "$" in label else [1.0, 3.0]),
        "roc": ({label: [ROC, ROC]},),
        "subgroup_differences": (against(label, [label, label + "b"] * 50, label),),
        "subgroups": (by_site([label, "b"] * 50, label),),
        "threshold": ({label: THRESHOLD},),
    }


def draw(function, label="model", **keywords):
    return getattr(plots, function)(*arguments(label)[function], **keywords)


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def written(ax):
    return " ".join(" ".join(text.get_text().split()) for text in ax.texts)


def texts_with(ax, part):
    return [text for text in ax.figure.findobj(Text) if part in text.get_text()]


def points(line):
    return [tuple(point) for point in line.get_xydata().tolist()]


def inside_figure(artist):
    box, whole = artist.get_window_extent(), artist.figure.bbox
    return whole.contains(box.x0, box.y0) and whole.contains(box.x1, box.y1)
