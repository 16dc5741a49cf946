"""`foldwise cv` with its default tree against a script of polars and scikit-learn, on text columns.

Run `python -m tests.benchmarks.jobs_tree [ROWS ...]`. Both are whole processes. The script has a
sparse one-hot table, the same depth and the same number of folds, and makes no audit or interval.
"""

import compileall
import importlib.util
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.jobs_command import best_of, run

MAKE = """
import sys, numpy as np, polars as pl
random = np.random.default_rng(0)
codes = random.integers(50, size=(40, int(sys.argv[2])))
truth = (codes[:5] == 0).any(axis=0) ^ (random.random(codes.shape[1]) < 0.1)
words = pl.Series([f"word{code}" for code in range(50)])
columns = {f"x{n}": words.gather(column) for n, column in enumerate(codes)}
pl.DataFrame(columns | {"truth": truth.astype(int)}).write_csv(sys.argv[1])
"""

SCRIPT = """
import json, sys, polars as pl
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
table = pl.read_csv(sys.argv[1])
model = make_pipeline(OneHotEncoder(handle_unknown="ignore"), DecisionTreeClassifier(max_depth=5))
folds = StratifiedKFold(5, shuffle=True, random_state=0)
scores = cross_val_score(model, table.drop("truth"), table["truth"].to_numpy(), cv=folds)
print(json.dumps({"accuracy": scores.mean()}))
"""


def race(path, rows):
    run("-c", MAKE, path, str(rows))
    command = ["-m", "foldwise", "cv", path, "--target", "truth", "--json"]
    ours, theirs = best_of(3 if rows <= 10**4 else 1, command, ["-c", SCRIPT, path])
    # The folds differ, so the scores agree only roughly. The commonest class scores 0.82.
    assert abs(ours.answer["metrics"]["accuracy"]["value"] - theirs.answer["accuracy"]) < 0.01
    cells = (
        f"{rows:,} | {ours.seconds:.1f} | {theirs.seconds / ours.seconds:.1f}x",
        f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}x",
        f"{ours.megabytes:.0f} | {theirs.megabytes:.0f}",
    )
    return f"| {' | '.join(cells)} |"


def main(sizes=(2_000, 20_000, 200_000)):
    package = importlib.util.find_spec("foldwise").submodule_search_locations[0]
    compileall.compile_dir(package, quiet=1)  # As pip has done for the script's libraries.
    print("| rows | seconds | faster by | in CPU time | peak MB | the script's MB |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in sizes:
            print(race(str(Path(folder, "words.csv")), rows), flush=True)


if __name__ == "__main__":
    main(*([[int(float(each)) for each in sys.argv[1:]]] if sys.argv[1:] else []))
