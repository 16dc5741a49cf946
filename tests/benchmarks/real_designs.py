"""Designs from real data, on which no constant of the engine was chosen.

Two models are fitted once on a third of a data set, and test sets are drawn from the rest with
replacement, so the truth is exact. A series is cut at a random place, and its truth is the score on
all of it. The data come with scikit-learn and statsmodels.
"""

from functools import cache, partial

import numpy as np
import statsmodels.datasets as statistics
from returns.result import Success
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import foldwise as fw
from tests.benchmarks.default_designs import METRICS
from tests.benchmarks.hard_designs import RECALL
from tests.benchmarks.measuring import Design
from tests.benchmarks.populations import Population, mirrored
from tests.benchmarks.subgroup_designs import any_flag

KNOWN = METRICS | {"recall": (RECALL, "labels"), "RMSE": (fw.root_mean_squared_error, "numbers")}


def survey(name):
    data = getattr(statistics, name).load_pandas()
    return data.exog.to_numpy(), data.endog.to_numpy()


def above(limit, x, y):
    return x, 1 * (y > limit)


TABLES = {
    "breast cancer": lambda: datasets.load_breast_cancer(return_X_y=True),
    "digits": lambda: datasets.load_digits(return_X_y=True),
    "diabetes": lambda: datasets.load_diabetes(return_X_y=True),
    "doctor's visits": partial(survey, "randhie"),
    "affairs": partial(survey, "fair"),
    "any affair": lambda: above(0, *survey("fair")),
    "over ten visits": lambda: above(10, *survey("randhie")),
}
AMOUNTS = ("diabetes", "doctor's visits", "affairs")


def linear(of_amounts):
    model = LinearRegression() if of_amounts else LogisticRegression(max_iter=500)
    return make_pipeline(StandardScaler(), model)


@cache
def fitted(name):
    x, y = TABLES[name]()
    train, test = np.split(np.random.default_rng(0).permutation(len(y)), [len(y) // 3])
    boosting = HistGradientBoostingRegressor if name in AMOUNTS else HistGradientBoostingClassifier
    models = linear(name in AMOUNTS), boosting(max_iter=40, random_state=0)
    models = [each.fit(x[train], y[train]) for each in models]
    if name in AMOUNTS:
        return Population(y[test], {"numbers": [each.predict(x[test]) for each in models]})
    matrices = [each.predict_proba(x[test]).clip(1e-12, 1 - 1e-12) for each in models]
    if name == "digits":
        return Population(
            y[test], {"labels": [it.argmax(1) for it in matrices], "matrix": matrices}
        )
    scores = [each[:, 1] for each in matrices]
    return Population(y[test], {"labels": [1 * (it > y.mean()) for it in scores], "scores": scores})


@cache
def made_equal(name):
    return mirrored(fitted(name))


def on_a_test_set(heading, name, rows, label, generator, _):
    (metric, kind), real, equal = KNOWN[label], fitted(name), made_equal(name)
    actual, *both = real.columns(kind, real.draw(generator, rows)[0])
    truths = real.truths(metric, kind)
    yield f"{heading}: interval", fw.confidence_interval(metric, actual, both[0]), truths[0]
    worse = int((truths[0] > truths[1]) == (metric.traits.goal == "maximise"))
    made = fw.compare(metric, actual, both[worse], both[1 - worse])
    yield f"{heading}: comparison", made, truths[worse] - truths[1 - worse]
    columns = equal.columns(kind, equal.draw(generator, rows)[0])
    yield f"{heading}: comparison of equals", fw.compare(metric, *columns), 0


def by_metric(heading, name, rows, labels):
    trial = partial(on_a_test_set, heading, name, rows)
    return [Design(f"{name}, {label}, {rows} rows", partial(trial, label)) for label in labels]


@cache
def forecast_errors(name):
    """Of the last value with last year's change added, and of the same without, some steps on."""
    if name == "El Niño":
        y, year, ahead = statistics.elnino.load_pandas().data.iloc[:, 1:].to_numpy().ravel(), 12, 3
    else:
        y, year, ahead = statistics.co2.load_pandas().data["co2"].interpolate().to_numpy(), 52, 8
    change = y[ahead:] - y[:-ahead]
    return np.array([change[year:] - change[:-year], change[year:]])


def series(name, times, generator, _):
    errors, zeros = forecast_errors(name), np.zeros(times)
    starts = generator.integers(errors.shape[1], size=(8, 1))
    windows = errors.take(starts + np.arange(times), axis=1, mode="wrap")
    options, truths = {"times": np.arange(times)}, np.abs(errors).mean(axis=1)
    mae, rmse = fw.mean_absolute_error, fw.root_mean_squared_error
    yield (
        "in time: interval, MAE",
        fw.confidence_interval(mae, zeros, windows[0, 0], **options),
        truths[0],
    )
    made = fw.confidence_interval(rmse, zeros, windows[0, 0], **options)
    yield "in time: interval, RMSE", made, np.square(errors[0]).mean() ** 0.5
    made = fw.compare(mae, zeros, windows[1, 0], windows[0, 0], **options)
    yield "in time: comparison", made, truths[1] - truths[0]
    yield "in time: comparison of equals", fw.compare(mae, zeros, *windows[0, :2], **options), 0
    names, when = np.divmod(np.arange(8 * times), times)
    report = fw.metric_report({"m": mae}, 0 * when, windows[0].ravel(), times=when).unwrap()
    yield "in time: flags on equal series", fw.subgroup_report(report, "m", names).map(any_flag), 0


def winner(generator, _):
    """Twenty models that are right as often as a real one, each on half the same rows as it."""
    real = fitted("any affair")
    right = real.outputs["labels"][0] == real.actual
    shared, own = generator.choice(right, 300), generator.choice(right, (20, 300))
    marks = np.where(generator.random((20, 300)) < 0.5, shared, own)
    reports = {str(n): fw.item_report({"m": it}, goal="maximise") for n, it in enumerate(marks)}
    yield (
        "the best of 20",
        fw.leaderboard(reports, "m").unwrap().standings[0].interval,
        right.mean(),
    )


def judged(name, marked, generator, _):
    """The boosted model judges the linear one: its mark is whether the two agree."""
    real = fitted(name)
    actual, model, judge = real.columns("labels", real.draw(generator, 1000)[0])
    marks = np.where(np.arange(1000) < marked, model == actual, np.nan)
    truth = np.mean(real.outputs["labels"][0] == real.actual)
    yield "a proxy", fw.mean_of(marks, proxy=model == judge), truth


def tasks(generator, _):
    """Each digit is a task, with 10 to 55 items, and each task counts alike."""
    real, sizes = fitted("digits"), np.arange(10, 60, 5)
    right = [(real.outputs["labels"][0] == real.actual)[real.actual == it] for it in range(10)]
    marks = np.concatenate([generator.choice(*each) for each in zip(right, sizes, strict=True)])
    task = np.repeat(np.arange(10), sizes)
    made = fw.mean_of(marks, strata=task, weights=1 / sizes[task])
    yield "a mean of tasks", made, np.mean([each.mean() for each in right])


@cache
def standardised(name):
    x, y = TABLES[name]()
    return np.column_stack([np.ones(len(y)), (x - x.mean(axis=0)) / x.std(axis=0)]), y


def across_folds(name, rows, generator, seed):
    """Ridge regression, cut for two classes at their share. New data is the whole table."""
    x, y = standardised(name)

    def learn(x, y):
        slopes = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)
        return lambda new: new @ slopes if name in AMOUNTS else 1 * (new @ slopes > y.mean())

    def train(x, y):
        model = learn(x, y)
        return Success(lambda new: Success(model(new)))

    labels = ["MAE"] if name in AMOUNTS else ["accuracy", "recall"]
    metrics, drawn = {it: KNOWN[it][0] for it in labels}, generator.integers(len(y), size=rows)
    folds = fw.k_fold(rows, 5, seed=seed).unwrap()
    run = fw.evaluate(train, x[drawn], y[drawn], folds, metrics).unwrap()
    samples = [*(drawn[fold.train] for fold in folds), drawn]
    predictions = [learn(x[it], y[it])(x) for it in samples]
    for label, metric in metrics.items():
        *own, whole = (metric(y, each).unwrap() for each in predictions)
        made = fw.mean_interval(run, label)
        yield f"across folds: the folds' models, {label}", made, np.mean(own)
        yield f"across folds: the model of all rows, {label}", made, whole


STUDIES = {
    "real": [
        *by_metric("classes", "any affair", 200, ["accuracy", "F1", "AUC", "log loss"]),
        *by_metric("classes", "breast cancer", 100, ["accuracy", "AUC", "Brier", "log loss"]),
        *by_metric("classes", "digits", 100, ["accuracy", "macro F1", "multiclass log loss"]),
        *by_metric("a rare class", "over ten visits", 300, ["recall", "AUC", "average precision"]),
        *by_metric("amounts", "diabetes", 100, ["MAE", "RMSE", "R²"]),
        *by_metric("long tails", "doctor's visits", 200, ["MAE", "RMSE"]),
        *by_metric("long tails", "affairs", 200, ["MAE", "RMSE"]),
        *(Design(f"{name}, 100 times", partial(series, name, 100)) for name in ("El Niño", "CO₂")),
        Design("any affair, 300 rows", winner),
        Design("any affair, 50 marks", partial(judged, "any affair", 50)),
        Design("digits, 100 marks", partial(judged, "digits", 100)),
        Design("digits, by task", tasks),
        *(
            Design(f"{name}, 5 folds of 200 rows", partial(across_folds, name, 200))
            for name in ("any affair", "breast cancer", "diabetes")
        ),
    ]
}
