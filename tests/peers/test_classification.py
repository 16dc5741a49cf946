"""Averages over some classes, choices for 0/0, multilabel areas and clinical measures."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, log_softmax, logit, softmax
from sklearn import metrics as sk

import foldwise as fw

pytestmark = pytest.mark.parametrize("weighted", [False, True])

AVERAGES = {"macro": fw.macro_average, "micro": fw.micro_average, "weighted": fw.weighted_average}
ROWS = 200


def weights_if(weighted):
    return np.random.default_rng(7).integers(1, 5, ROWS) / 2 if weighted else None


def labels():
    """Class 4 is never predicted, so its precision is 0/0."""
    random = np.random.default_rng(0)
    return random.integers(0, 5, ROWS), random.integers(0, 4, ROWS)


def marks_and_scores():
    random = np.random.default_rng(1)
    marks = random.random((ROWS, 4)) < 0.3
    return marks, np.round(expit(marks + random.normal(size=marks.shape)), 1)


def risks():
    random = np.random.default_rng(2)
    odds = random.normal(size=ROWS)
    return (random.random(ROWS) < expit(odds)).astype(int), expit(1.7 * odds + 0.4)


@pytest.mark.parametrize("average", AVERAGES)
def test_an_average_over_some_classes(average, weighted):
    weights = weights_if(weighted)
    ours = AVERAGES[average](fw.f1_score, only=[1, 4, 2])(*labels(), weights=weights)
    theirs = sk.f1_score(*labels(), labels=[1, 4, 2], average=average, sample_weight=weights)
    assert ours.unwrap() == pytest.approx(theirs)


@pytest.mark.parametrize(("choice", "spelling"), [(0, 0), (1, 1), ("skip", np.nan)])
def test_the_choice_for_zero_over_zero(choice, spelling, weighted):
    weights = weights_if(weighted)
    for average, make in AVERAGES.items():
        ours = make(fw.precision, if_zero_over_zero=choice)(*labels(), weights=weights)
        settings = {"average": average, "sample_weight": weights, "zero_division": spelling}
        assert ours.unwrap() == pytest.approx(sk.precision_score(*labels(), **settings))
    marks, scores = marks_and_scores()
    sets = (fw.label_sets(each, classes=range(4)).unwrap() for each in (marks, scores > 0.7))
    ours = fw.per_row_average(fw.recall, if_zero_over_zero=choice)(*sets, weights=weights)
    settings = {"average": "samples", "sample_weight": weights, "zero_division": spelling}
    assert ours.unwrap() == pytest.approx(sk.recall_score(marks, scores > 0.7, **settings))


@pytest.mark.parametrize(
    ("average", "keywords"),
    [("macro", {}), ("micro", {"micro": True}), ("weighted", {"by_support": True})],
)
@pytest.mark.parametrize(
    ("function", "peer"),
    [(fw.roc_auc, sk.roc_auc_score), (fw.average_precision, sk.average_precision_score)],
)
def test_areas_of_several_labels_a_row_and_of_one(function, peer, average, keywords, weighted):
    (marks, scores), weights = marks_and_scores(), weights_if(weighted)
    metric = fw.one_vs_rest(function, **keywords)
    predicted = fw.class_scores(scores, classes=range(4)).unwrap()
    single = labels()[1]
    sets = fw.label_sets(marks, classes=range(4)).unwrap()
    for actual, indicators in [(sets, marks), (single, np.eye(4)[single])]:
        theirs = peer(indicators, scores, average=average, sample_weight=weights)
        assert metric(actual, predicted, weights=weights).unwrap() == pytest.approx(theirs)


def test_precision_at_a_recall(weighted):
    (actual, scores), weights = risks(), weights_if(weighted)
    precisions, recalls, _ = sk.precision_recall_curve(actual, scores, sample_weight=weights)
    for required in (0.1, 0.5, 0.9, 1):
        ours = fw.precision_at_recall(required)(actual, scores, positive=1, weights=weights)
        assert ours.unwrap() == pytest.approx(precisions[recalls >= required].max())


def test_calibration_slope_and_intercept(weighted):
    (actual, scores), weights = risks(), weights_if(weighted)
    settings = {"family": sm.families.Binomial(), "var_weights": weights}
    slope = sm.GLM(actual, sm.add_constant(logit(scores)), **settings).fit().params[1]
    intercept = sm.GLM(actual, np.ones(ROWS), offset=logit(scores), **settings).fit().params[0]
    for function, theirs in [(fw.calibration_slope, slope), (fw.calibration_intercept, intercept)]:
        ours = function(actual, scores, positive=1, weights=weights)
        assert ours.unwrap() == pytest.approx(theirs)


def test_net_benefit_and_its_curve(weighted):
    (actual, scores), weights = risks(), weights_if(weighted)
    curve = fw.decision_curve(actual, scores, positive=1, weights=weights).unwrap()
    prevalence = np.average(actual, weights=weights)
    for place in (0, 19, 74):
        cut = (place + 1) / 100
        shares = sk.confusion_matrix(actual, scores >= cut, sample_weight=weights, normalize="all")
        odds = cut / (1 - cut)
        theirs = pytest.approx(shares[1, 1] - shares[0, 1] * odds)
        ours = fw.net_benefit(threshold=cut)(actual, scores, positive=1, weights=weights)
        assert ours.unwrap() == theirs
        assert curve.net_benefits[place] == theirs
        assert curve.treat_all[place] == pytest.approx(prevalence - (1 - prevalence) * odds)


def test_logits_and_the_calibration_of_the_top_label(weighted):
    logits, weights = np.random.default_rng(3).normal(size=(ROWS, 5)) * 3, weights_if(weighted)
    actual, chances = labels()[0], softmax(logits, axis=1)
    predicted = fw.from_logits(logits, classes=range(5)).unwrap()
    assert predicted.matrix == pytest.approx(chances)
    surprises = -log_softmax(logits, axis=1)[np.arange(ROWS), actual]
    ours = fw.multiclass_log_loss(actual, predicted, weights=weights)
    assert ours.unwrap() == pytest.approx(np.average(surprises, weights=weights))

    confidence, mass = chances.max(axis=1), np.ones(ROWS) if weights is None else weights
    gaps = ((chances.argmax(axis=1) == actual) - confidence) * mass
    error = np.abs(np.bincount((confidence * 10).astype(int), gaps)).sum() / mass.sum()
    ours = fw.top_label(fw.expected_calibration_error(bins=10))(actual, predicted, weights=weights)
    assert ours.unwrap() == pytest.approx(error)
