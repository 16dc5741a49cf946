"""Values published with R's pROC and yardstick, and by NIST."""

import pandas as pd
import pytest

import foldwise as fw
from tests.metrics.helpers import close


def test_proc_areas(data_dir):
    data = pd.read_csv(data_dir / "aSAH.csv")
    assert fw.roc_auc(data.outcome, data.wfns, positive="Poor").unwrap() == close(0.823678861788618)
    partial = fw.partial_auc(max_false_positive_rate=0.1)
    assert partial(data.outcome, data.wfns, positive="Poor").unwrap() == close(0.649693339038653)


def test_yardstick_two_classes(data_dir):
    data = pd.read_csv(data_dir / "two_class_example.csv")
    predicted = fw.probabilities(
        data[["Class1", "Class2"]], classes=["Class2", "Class1"], predicted=data.predicted
    ).unwrap()
    report = fw.binary_report(data.truth, predicted, positive="Class1").unwrap()
    assert report.value("roc_auc").unwrap() == close(0.939313857389967)
    assert round(report.value("brier_score").unwrap(), 8) == 0.10561859
    assert report.value("accuracy").unwrap() == 0.838
    assert round(report.value("cohen_kappa").unwrap(), 3) == 0.675


def test_yardstick_four_classes(data_dir):
    data, classes = pd.read_csv(data_dir / "hpc_cv.csv"), ["VF", "F", "M", "L"]
    assert round(fw.macro_average(fw.precision)(data.obs, data.pred).unwrap(), 3) == 0.631
    assert round(fw.micro_average(fw.precision)(data.obs, data.pred).unwrap(), 3) == 0.709
    late = data[data.Resample >= "Fold06"]
    predicted = fw.probabilities(late[classes], classes=sorted(classes)).unwrap()
    assert fw.one_vs_one(fw.roc_auc)(late.obs, predicted).unwrap() == close(0.827387699597311)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (fw.recall, 231 / 258),
        (fw.specificity, 54 / 86),
        (fw.matthews_correlation, 0.5340141408816783),
    ],
)
def test_yardstick_pathology(data_dir, formula, expected):
    data = pd.read_csv(data_dir / "pathology.csv")
    matrix = fw.confusion_matrix(data.pathology, data.scan, positive="abnorm").unwrap()
    assert formula(matrix) == close(expected)


def test_nist_longley(data_dir):
    data = pd.read_csv(data_dir / "longley.csv")
    assert fw.r2_score(data.y, data.fitted).unwrap() == close(0.995479004577296)
