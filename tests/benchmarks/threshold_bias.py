"""How far the two values of `best_threshold` lie from what its threshold does on new rows.

Run `python -m tests.benchmarks.threshold_bias`. The scores of each class are normal, and one
standard deviation apart, so the true value of any threshold is exact.
"""

import numpy as np
from scipy.special import ndtr

import foldwise as fw

TRIALS = 1000
FORMULAS = {"F1": fw.f1_score, "balanced accuracy": fw.balanced_accuracy}


def errors(formula, rows, share, seed):
    generator = np.random.default_rng([seed, rows])
    actual = generator.uniform(size=rows) < share
    scores = actual + generator.normal(size=rows)
    best = fw.best_threshold(formula, actual, scores, positive=True).unwrap()
    cut = np.inf if best.threshold is None else best.threshold
    found, alarms = share * ndtr(1 - cut), (1 - share) * ndtr(-cut)
    truth = formula(fw.ConfusionMatrix(found, alarms, share - found, 1 - share - alarms))
    return best.value - truth, np.nan if best.held_out is None else best.held_out - truth


if __name__ == "__main__":
    print("| formula | rows | positive | bias of `value` | bias of `held_out` |")
    for name, formula in FORMULAS.items():
        for rows, share in ((50, 0.4), (200, 0.1), (200, 0.4), (2000, 0.1)):
            drawn = [errors(formula, rows, share, seed) for seed in range(TRIALS)]
            value, held_out = np.nanmean(drawn, axis=0)
            print(f"| {name} | {rows} | {share:.0%} | {value:+.3f} | {held_out:+.3f} |")
