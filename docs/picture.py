"""Draw the picture in plots.md: python docs/picture.py [OUTPUT]

The task is to tell malignant from benign tumours in scikit-learn's breast cancer data. Only the
measurements of texture, smoothness and symmetry are used: those of size make the task too easy.
"""

import sys
from pathlib import Path

from matplotlib.figure import Figure
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import foldwise as fw
from foldwise import plots

POSITIVE = "malignant"
MEASUREMENTS = ("texture", "smoothness", "symmetry")
MODELS = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "naive Bayes": GaussianNB(),
    "tree": DecisionTreeClassifier(max_depth=3, random_state=0),
    "stump": DecisionTreeClassifier(max_depth=1, random_state=0),
}


def evaluations():
    data = load_breast_cancer()
    x = data.data[:, [any(word in name for word in MEASUREMENTS) for name in data.feature_names]]
    y = data.target_names[data.target]
    folds = fw.stratified_k_fold(y, 10, seed=0).unwrap()
    metrics = {"ROC AUC": fw.score_metric(fw.roc_auc, positive=POSITIVE)}
    return {
        name: fw.evaluate(fw.from_probabilistic_estimator(model), x, y, folds, metrics).unwrap()
        for name, model in MODELS.items()
    }


def roc_curve(held):
    scores = held.predicted.scores_for(POSITIVE).unwrap()
    return fw.roc_curve(held.actual, scores, positive=POSITIVE).unwrap()


def picture():
    runs = evaluations()
    held = {name: run.out_of_fold().unwrap() for name, run in runs.items()}
    board = fw.leaderboard(runs, "ROC AUC", goal="maximise").unwrap()
    best = board.standings[0].name

    figure = Figure(figsize=(13, 4), layout="constrained")
    figure.get_layout_engine().set(wspace=0.05, w_pad=0.1, h_pad=0.1)
    left, middle, right = figure.subplots(1, 3, width_ratios=(1.1, 1.1, 1))
    plots.roc({name: roc_curve(each) for name, each in held.items()}, ax=left)
    plots.leaderboard(board, ax=middle)
    plots.confusion(fw.confusion_table(held[best].actual, held[best].predicted).unwrap(), ax=right)
    left.set_title("ROC of all held-out rows")
    middle.set_title("Leaderboard over 10 folds")
    right.set_title(f"Confusion of the best: {best}")
    return figure


if __name__ == "__main__":
    output = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).with_suffix(".png")
    picture().savefig(output, dpi=120)
