"""What an audit costs as the rows grow. No peer does the same job, so sorting is the yardstick."""

import sys
import time

import numpy as np

import foldwise as fw

COLUMNS = 20


def seconds(action):
    started = time.process_time()
    action()
    return time.process_time() - started


def row(rows):
    """Measurements, coarse columns and an identifier, with a hundredth of the rows copied."""
    generator = np.random.default_rng(0)
    x = generator.normal(size=(rows, COLUMNS))
    x[:, 10:] = x[:, 10:].round()
    x[: rows // 100] = x[-(rows // 100) :]
    x[:, 0] = np.arange(rows)
    y = (x[:, 1] + generator.normal(size=rows) > 0).astype(int)
    folds, groups = fw.k_fold(rows, 5, seed=0).unwrap(), np.arange(rows) // 3
    audits = []
    ours = seconds(lambda: audits.append(fw.audit(x, y, folds, groups=groups, times=groups)))
    assert len(audits[0].unwrap().findings) == 4
    sorting = seconds(lambda: x.argsort(axis=0))
    return f"| {rows:,} | {ours:.2f} s | {ours / rows * 1e6:.1f} µs | {ours / sorting:.1f} |"


def main(sizes=(10**4, 10**5, 10**6)):
    row(1000)  # SciPy is imported on the first call.
    print(f"| rows of {COLUMNS} columns | audit | a row | times one sort of each column |")
    print("|---|---|---|---|", *map(row, sizes), sep="\n")


if __name__ == "__main__":
    main(*([list(map(int, sys.argv[1:]))] if sys.argv[1:] else []))
