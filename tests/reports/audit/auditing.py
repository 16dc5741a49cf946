"""Running an audit, and reading the real data sets."""

import pandas as pd

import foldwise as fw

TARGETS = {
    "Survived": "Survived",
    "Bank": "y",
    "cinema": "sales",
    "aSAH": "outcome",
    "hpc_cv": "obs",
    "longley": "y",
    "pathology": "pathology",
    "soybean": "truth",
    "two_class_example": "truth",
}
IDENTIFIERS = {"Survived": "PassengerId", "Bank": "id", "cinema": "cinema_id"}


def real(data_dir, name):
    frame = pd.read_csv(data_dir / f"{name}.csv")
    return frame.drop(columns=TARGETS[name]), frame[TARGETS[name]]


def measured(data_dir, name):
    x, y = real(data_dir, name)
    return x.drop(columns=IDENTIFIERS.get(name, [])), y


def shuffled(rows):
    return fw.k_fold(rows, 5, seed=0).unwrap()


def findings(x, y, folds=None, **keywords):
    return fw.audit(x, y, folds or shuffled(len(y)), **keywords).unwrap().findings


def found(x, y, folds=None, **keywords):
    return [(each.kind.name, each.column) for each in findings(x, y, folds, **keywords)]
