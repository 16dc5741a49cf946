"""How evenly, and how fast, the group splitters pack, beside scikit-learn's.

Run it with `python tests/benchmarks/group_balance.py`. The cases are seeded.
"""

import platform
import warnings
from time import perf_counter

import numpy as np
import sklearn
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

import foldwise as fw

CASES = 200
GROUP_COUNTS = ((10, 30), (31, 400), (401, 1500))


def random_case(random, fewest, most):
    """Groups of skewed sizes, each with its own mix of 2 to 5 unequal classes."""
    n_groups, n_classes = random.randint(fewest, most + 1), random.randint(2, 6)
    sizes = np.ceil(random.lognormal(2, random.uniform(0.2, 1.2), n_groups)).astype(int)
    overall = random.dirichlet(np.full(n_classes, 2))
    mixes = random.dirichlet(overall * random.choice([1, 10, 100]) + 0.05, n_groups)
    groups = random.permutation(np.repeat(np.arange(n_groups), sizes))
    labels = (random.rand(len(groups), 1) > mixes.cumsum(axis=1)[groups, :-1]).sum(axis=1)
    return np.unique(labels, return_inverse=True)[1], groups, random.randint(2, 11)


def imbalance(tests, labels):
    """The deviation over folds of a class's rows, in percent of an even share; mean of classes."""
    counts = np.array([np.bincount(labels[test], minlength=labels.max() + 1) for test in tests])
    return 100 * (counts.std(axis=0) / counts.mean(axis=0)).mean()


def compare(labels, groups, n_splits, seed):
    """Pairs of ours and theirs: plain sizes, stratified classes, stratified sizes."""
    plain, stratified = (
        (
            [fold.test for fold in ours.unwrap()],
            [t for _, t in theirs.split(groups, labels, groups)],
        )
        for ours, theirs in (
            (fw.group_k_fold(groups, n_splits), GroupKFold(n_splits)),
            (
                fw.stratified_group_k_fold(labels, groups, n_splits, seed=seed, allow_rare=True),
                StratifiedGroupKFold(n_splits),
            ),
        )
    )
    measures = ((plain, 0 * labels), (stratified, labels), (stratified, 0 * labels))
    return [[imbalance(tests, classes) for tests in pair] for pair, classes in measures]


def report_balance():
    names = ("group_k_fold, sizes", "stratified, classes", "stratified, sizes")
    print(f"{'groups':<12}{'imbalance, %':<22}{'foldwise':>9}{'sklearn':>9}  cases lost")
    for fewest, most in GROUP_COUNTS:
        random, cases = np.random.RandomState(0), CASES if most <= 400 else CASES // 5
        found = np.array([compare(*random_case(random, fewest, most), n) for n in range(cases)])
        for name, (ours, theirs) in zip(names, found.transpose(1, 2, 0), strict=True):
            lost = np.count_nonzero(ours > theirs + 1e-9)
            span = f"{fewest}-{most}"
            print(f"{span:<12}{name:<22}{ours.mean():9.3f}{theirs.mean():9.3f}  {lost} of {cases}")


def report_time():
    random = np.random.RandomState(0)
    groups, labels = (
        random.permutation(np.arange(1_000_000) % 100_000),
        random.randint(3, size=10**6),
    )
    runs = {
        "group_k_fold": lambda: fw.group_k_fold(groups, 5).unwrap(),
        "GroupKFold": lambda: GroupKFold(5).split(groups, labels, groups),
        "stratified_group_k_fold": lambda: fw.stratified_group_k_fold(
            labels, groups, 5, seed=0
        ).unwrap(),
        "StratifiedGroupKFold": lambda: StratifiedGroupKFold(5).split(groups, labels, groups),
    }
    print("A million rows in 100,000 groups, with all 5 folds built")
    for name, run in runs.items():
        started = perf_counter()
        list(run())
        print(f"{name:<25}{perf_counter() - started:6.2f} s")


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "The least populated class")
    print(f"scikit-learn {sklearn.__version__}, Python {platform.python_version()}")
    report_balance()
    report_time()
