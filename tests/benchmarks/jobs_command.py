"""`foldwise score` against scripts of polars with scikit-learn or pytrec_eval, as whole processes.

Run `python -m tests.benchmarks.jobs_command [ROWS ...]`. A script gives the same metrics, without
intervals. This process imports none of those libraries, since on Linux a child's peak memory starts
at its parent's.
"""

import compileall
import importlib.util
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

MAKE = """
import sys, numpy as np, polars as pl
path, rows, unused = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
random = np.random.default_rng(0)
truth = (random.random(rows) < 0.3).astype(np.int64)
score = 1 / (1 + np.exp(1 - 2 * truth - random.normal(size=rows)))
label = (score > 0.5).astype(np.int64)
table = pl.DataFrame({"id": np.arange(rows), "truth": truth, "label": label, "score": score})
table = table.with_columns(pl.Series(f"x{n}", random.random(rows)) for n in range(unused))
table.write_csv(path) if path.endswith(".csv") else table.write_parquet(path)
"""

SPLIT = """
import sys, polars as pl
source, truth, predictions, kind = sys.argv[1:]
table = pl.read_parquet(source)
if kind == "text":
    table = table.with_columns(pl.col("id").hash().cast(pl.String).str.pad_start(21, "x"))
table.select("id", "truth").write_csv(truth)
table.drop("truth").sample(fraction=1, shuffle=True, seed=0).write_csv(predictions)
"""

MAKE_TREC = """
import sys, numpy as np, polars as pl
run, qrels, rows = sys.argv[1], sys.argv[2], int(sys.argv[3])
random, row = np.random.default_rng(0), np.arange(rows)
grade = random.choice(3, rows, p=[0.98, 0.015, 0.005])
score = (grade + random.normal(size=rows)).round(4)
table = pl.DataFrame({"q": row // 1000, "d": random.permutation(rows), "g": grade, "s": score})
table = table.with_columns(d=pl.format("clueweb-{}", "d"), zero=0, name=pl.lit("run"))
def write(lines, path):
    lines.write_csv(path, separator=" ", include_header=False)
write(table.filter((grade > 0) | (row % 10 == 0)).select("q", "zero", "d", "g"), qrels)
table = table.with_columns(d=pl.when(pl.Series(row % 7 > 0)).then("d").otherwise(pl.col("d") + "x"))
table = table.sort("q", "s", descending=[False, True]).with_columns(r=pl.Series(row % 1000 + 1))
write(table.select("q", "zero", "d", "r", "s", "name"), run)
"""

TREC_SCRIPT = """
import json, sys, polars as pl, pytrec_eval
def read(path, column):
    table = pl.read_csv(path, separator=" ", has_header=False, columns=[0, 2, column])
    groups = table.partition_by(table.columns[0], as_dict=True, include_key=False)
    return {str(query): dict(rows.iter_rows()) for (query,), rows in groups.items()}
names = {
    "ndcg": "ndcg",
    "mean_average_precision": "map",
    "mean_reciprocal_rank": "recip_rank",
    "ndcg_at_10": "ndcg_cut_10",
    "mean_average_precision_at_10": "map_cut_10",
    "precision_at_10": "P_10",
    "recall_at_10": "recall_10",
    "hit_rate_at_10": "success_10",
}
judge = pytrec_eval.RelevanceEvaluator(read(sys.argv[2], 3), set(names.values()))
values = judge.evaluate(read(sys.argv[1], 4)).values()
print(json.dumps({k: sum(each[v] for each in values) / len(values) for k, v in names.items()}))
"""

SCRIPT = """
import json, sys, polars as pl
from sklearn import metrics as m
read = pl.read_csv if sys.argv[1].endswith(".csv") else pl.read_parquet
names = ["truth", "label", "score"]
if sys.argv[2:]:
    table = read(sys.argv[2]).join(read(sys.argv[1]), "id", validate="1:1").select(names)
else:
    table = read(sys.argv[1], columns=names)
y, label, score = (column.to_numpy() for column in table)
precision, recall, f1, _ = m.precision_recall_fscore_support(y, label)
print(json.dumps({
    "accuracy": m.accuracy_score(y, label),
    "precision": precision[1],
    "recall": recall[1],
    "f1_score": f1[1],
    "specificity": recall[0],
    "negative_predictive_value": precision[0],
    "balanced_accuracy": recall.mean(),
    "matthews_correlation": m.matthews_corrcoef(y, label),
    "cohen_kappa": m.cohen_kappa_score(y, label),
    "roc_auc": m.roc_auc_score(y, score),
    "average_precision": m.average_precision_score(y, score),
    "log_loss": m.log_loss(y, score),
    "brier_score": m.brier_score_loss(y, score),
}))
"""

FLAGS = ["--actual", "truth", "--predicted", "label", "--scores", "score", "--json"]


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    answer: dict


def run(*arguments):
    started = time.perf_counter()
    with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as child:
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, arguments
    seconds, cpu_seconds = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return Run(seconds, cpu_seconds, usage.ru_maxrss * 1024 / 1e6, json.loads(output or "{}"))


def best_of(turns, *commands):
    """They take turns, so that a slow spell falls on them all."""
    rounds = [[run(*command) for command in commands] for _ in range(turns)]
    return [min(runs, key=lambda each: each.seconds) for runs in zip(*rounds, strict=True)]


def made(path, rows, unused=0):
    run("-c", MAKE, str(path), str(rows), str(unused))
    return str(path)


def command(path):
    return ["-m", "foldwise", "score", path, *FLAGS]


def entrants(folder, rows):
    """Each race's name, our command and the script's."""
    for kind in ("CSV", "Parquet"):
        path = made(folder / f"predictions.{kind.lower()}", rows)
        yield kind, command(path), ["-c", SCRIPT, path]
    own, truth = str(folder / "own.csv"), str(folder / "truth.csv")
    for kind in ("whole number", "text"):
        run("-c", SPLIT, path, truth, own, kind)
        joining = [*command(own), "--truth", truth, "--id", "id"]
        yield f"two CSV files, joined by {kind}", joining, ["-c", SCRIPT, own, truth]
    run("-c", MAKE_TREC, own, truth, str(rows))
    judging = ["-m", "foldwise", "score", own, "--qrels", truth, "--json"]
    yield "TREC run", judging, ["-c", TREC_SCRIPT, own, truth]


def race(rows, kind, *commands):
    ours, theirs = best_of(3 if rows <= 10**6 else 1, *commands)
    metrics = ours.answer["metrics"]
    assert metrics.keys() == theirs.answer.keys()
    for name, value in theirs.answer.items():
        assert math.isclose(metrics[name]["value"], value, rel_tol=1e-9), name
        assert metrics[name]["interval"]["low"] < value < metrics[name]["interval"]["high"], name
    cells = (
        f"{kind} | {rows:,} | {ours.seconds:.1f} | {theirs.seconds / ours.seconds:.1f}x",
        f"{theirs.cpu_seconds / ours.cpu_seconds:.1f}x",
        f"{ours.megabytes:.0f} | {theirs.megabytes:.0f}",
    )
    return f"| {' | '.join(cells)} |"


def unused_columns(folder, rows):
    narrow, wide = (made(folder / f"{count}.parquet", rows, count) for count in (0, 100))
    few, many = best_of(5, command(narrow), command(wide))
    return (
        f"With 100 unused columns, {rows:,} rows of Parquet take {many.seconds / few.seconds:.2f} "
        f"of the time and {many.megabytes / few.megabytes:.2f} of the memory."
    )


def main(sizes=(10**6, 10**7)):
    package = importlib.util.find_spec("foldwise").submodule_search_locations[0]
    compileall.compile_dir(package, quiet=1)  # As pip has done for the script's libraries.
    print("| file | rows | seconds | faster by | in CPU time | peak MB | the script's MB |")
    print("|---" * 7 + "|")
    with tempfile.TemporaryDirectory() as name:
        for rows in sizes:
            for entrant in entrants(Path(name), rows):
                print(race(rows, *entrant), flush=True)
        print(f"\n{unused_columns(Path(name), min(sizes))}")


if __name__ == "__main__":
    main(*([[int(float(each)) for each in sys.argv[1:]]] if sys.argv[1:] else []))
