"""How often the audit calls a leak severe: `python -m tests.benchmarks.leaky_folds [SEED] [RUNS]`.

Each design draws its own sizes, names, kinds of value and task, and its rows are shuffled.
"""

import sys

import numpy as np
import pandas as pd

import foldwise as fw


def noise(g, rows, prefix="x"):
    return {f"{prefix}{n}": g.normal(size=rows) for n in range(g.integers(2, 9))}


def ids(g, codes):
    numbers = g.choice(10**6, codes.max() + 1, replace=False)[codes]
    return [codes, numbers, [f"{number:x}k" for number in numbers]][g.integers(3)]


def members(g, groups=(20, 200), size=(3, 20)):
    return np.repeat(
        np.arange(count := g.integers(*groups)), g.poisson(g.integers(*size), count) + 1
    )


def times(g, steps):
    days = pd.Timestamp("2015-01-01") + pd.to_timedelta(steps, "D")
    kinds = [("when", days), ("d", days.strftime("%Y-%m-%d")), ("day", steps)]
    return dict([[*kinds, ("created_at", 1.6e9 + 3600 * steps)][g.integers(4)]])


def placed(g, x, column):
    return (x | column, {}) if g.random() < 0.5 else (x, column)


def patients(g, names=("patient", "subject_id", "userId", "scan_id")):
    codes = members(g)
    rows, count = len(codes), codes.max() + 1
    blur = g.uniform(0.05, 0.3)
    own = {k: v[codes] + blur * g.normal(size=rows) for k, v in noise(g, count, "m").items()}
    y = g.normal(size=count)[codes] + g.choice([0, 0.3]) * g.normal(size=rows)
    return *placed(g, own | noise(g, rows), {str(g.choice(names)): ids(g, codes)}), y


def patients_under_any_name(g):
    return patients(g, ("g", "source", "kunde"))


def walk(g):
    rows = g.integers(150, 3000)
    x = {k: v.cumsum() for k, v in noise(g, rows, "w").items()} | noise(g, rows)
    return *placed(g, x, times(g, np.arange(rows))), g.normal(size=rows).cumsum()


def panel_of_walks(g):
    count, length = g.integers(3, 10), g.integers(60, 300)
    shop, steps = np.divmod(np.arange(count * length), length)
    x = {"shop": [f"s{each}" for each in shop], **times(g, steps), **noise(g, len(shop))}
    return x, {}, g.normal(size=(count, length)).cumsum(axis=1).ravel()


def honest(g, x):
    a, b, *_ = x.values()
    return [a + b, a * b, np.sin(2 * a) + b**2][g.integers(3)] + g.uniform(0.05, 1) * g.normal(
        size=len(a)
    )


def strong_category(g):
    rows, count = g.integers(200, 3000), g.integers(3, 60)
    codes, x = g.integers(count, size=rows), noise(g, rows)
    y = g.uniform(1, 5) * g.normal(size=count)[codes] + honest(g, x)
    return x | {str(g.choice(["city", "grade", "c"])): ids(g, codes)}, {}, y


def category_with_its_own_facts(g):
    rows, count = g.integers(500, 3000), g.integers(5, 50)
    codes, x = g.integers(count, size=rows), noise(g, rows)
    facts = {k: v[codes] for k, v in noise(g, count, "f").items()}
    y = 2 * g.normal(size=count)[codes] + honest(g, x)
    return x | facts | {str(g.choice(["city", "product", "c"])): ids(g, codes)}, {}, y


def harmless_id(g):
    codes = members(g)
    x = noise(g, len(codes))
    own = {k: v[codes] for k, v in noise(g, codes.max() + 1, "m").items()}
    return *placed(g, x | own, {"customer": ids(g, codes)}), honest(g, x)


def harmless_date(g):
    rows = g.integers(50, 3000)
    x, steps = noise(g, rows), g.integers(g.integers(40, 2000), size=rows)
    return *placed(g, x, times(g, steps)), honest(g, x)


def seasons_that_a_feature_explains(g):
    steps = np.arange(rows := g.integers(1100, 3000))
    x = {"warmth": 2 * np.sin(steps / 58.1) + 0.5 * g.normal(size=rows)} | noise(g, rows)
    return *placed(g, x, times(g, steps)), x["warmth"] + honest(g, x)


def whole_measurements(g):
    rows = g.integers(100, 3000)
    x = {name: g.integers(20, g.integers(45, 200), rows) for name in ("score", "time", "year", "n")}
    return x, {}, honest(g, {k: (v - v.mean()) / v.std() for k, v in x.items()})


def two_scans_each(g):
    codes = np.arange(2 * g.integers(100, 800)) // 2
    own = {k: v[codes] + 0.05 * g.normal(size=len(codes)) for k, v in noise(g, len(codes)).items()}
    return *placed(g, own, {"case_id": ids(g, codes)}), g.normal(size=len(codes))[codes]


def a_few_long_recordings(g):
    codes = members(g, (10, 30), (50, 300))
    own = {k: v[codes] + 0.2 * g.normal(size=len(codes)) for k, v in noise(g, 30).items()}
    y = g.normal(size=30)[codes] + 0.3 * g.normal(size=len(codes))
    return *placed(g, own, {"speaker": ids(g, codes)}), y


def sales_at_a_drifting_level(g):
    steps = g.integers(days := g.integers(100, 700), size=g.integers(500, 5000))
    level, rate = g.normal(size=(2, days)).cumsum(axis=1)[:, steps]
    x = {"rate": rate} | noise(g, len(steps))
    return *placed(g, x, times(g, steps)), level / level.std() + 0.4 * g.normal(size=len(steps))


def hundreds_of_categories(g):
    codes = members(g, (100, 400), (3, 10))
    x = noise(g, len(codes))
    y = 2 * g.normal(size=400)[codes] + honest(g, x)
    return *placed(g, x, {str(g.choice(["postcode", "c"])): ids(g, codes)}), y


def a_weekly_pattern(g):
    steps = np.arange(rows := g.integers(100, 2000))
    x = noise(g, rows) | {"weekday": steps % 7}
    return *placed(g, x, times(g, steps)), 2 * g.normal(size=7)[steps % 7] + honest(g, x)


def members_whose_facts_explain_them(g):
    codes = members(g, (50, 300))
    x = {k: v[codes] for k, v in noise(g, 300, "m").items()} | noise(g, len(codes))
    return *placed(g, x, {"member": ids(g, codes)}), honest(g, x)


LEAKS = (
    patients,
    patients_under_any_name,
    walk,
    panel_of_walks,
    two_scans_each,
    a_few_long_recordings,
    sales_at_a_drifting_level,
)
SOUND = (
    strong_category,
    category_with_its_own_facts,
    harmless_id,
    harmless_date,
    seasons_that_a_feature_explains,
    whole_measurements,
    hundreds_of_categories,
    a_weekly_pattern,
    members_whose_facts_explain_them,
)


def leaks_in(design, seed, classes):
    g = np.random.default_rng(seed)
    x, others, y = design(g)
    order = g.permutation(len(y))
    y = (y > np.quantile(y, g.uniform(0.5, 0.8)) if classes else y)[order]
    x, others = (pd.DataFrame(each).iloc[order] if each else None for each in (x, others))
    audit = fw.audit(x, y, fw.k_fold(len(y), 5, seed=0).unwrap(), others=others).unwrap()
    kinds = (fw.FindingKind.SHARED_GROUP, fw.FindingKind.FUTURE_IN_TRAINING)
    return [each for each in audit.findings if each.kind in kinds]


def main(seed=1000, runs=50):
    print("| Design | Amounts: severe, weaker | Classes: severe, weaker |")
    for design in LEAKS + SOUND:
        cells = []
        for classes in (False, True):
            found = [leaks_in(design, [seed, run, classes], classes) for run in range(runs)]
            severe = sum(any(each.severe for each in run) for run in found)
            cells.append(f"{severe}, {sum(map(bool, found)) - severe}")
        print(f"| {design.__name__.replace('_', ' ')} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
