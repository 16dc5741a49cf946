"""Pairs of scripts, and whether the second may resume from the first's checkpoint.

A script is a line of `SAME` or `CHANGED` in which `«a¦b»` reads `a` at first and `b` afterwards.
What follows `###` is the module `helpers` beside it. `python changes.py FOLDER 0` runs the first of
each, and `python changes.py FOLDER 1` the second, and prints what became of each run.
Names after those arguments choose some of the cases.
"""

import json
import re
import sys
from pathlib import Path
from types import ModuleType

START = """
import abc, collections, dataclasses, enum, functools, logging, os, random, re, typing
import numpy as np, pandas as pd, polars as pl, pyarrow as pa, sklearn
from scipy import sparse, stats
from sklearn import base, ensemble, frozen, linear_model, model_selection, pipeline, preprocessing
import foldwise as fw
x, y = np.arange(24.0).reshape(12, 2) ** 1.5 % 7, np.arange(12.0) % 5
Ridge, trainer, after = linear_model.Ridge, fw.predict_mean, None
def search(space, **more):
    return model_selection.RandomizedSearchCV(Ridge(), space, n_iter=2, cv=2, **more)
"""

CHANGED = {
    "ufunc": "after = np.«round¦exp»",
    "constant": "after = lambda p: p * «2¦3»",
    "operator": "after = lambda p: p «*¦+» 2",
    "keyword": "after = lambda p: np.clip(p, **dict(«min¦max»=1))",
    "partial": "after = functools.partial(np.add, «1¦2»)",
    "closure": "after = (lambda k: lambda p: p + k)(«1¦2»)",
    "default": "def after(p, *, k=«1¦2»): return p + k",
    "global": "K = «1¦2»\nafter = lambda p: np.array([each + K for each in p])",
    "helper": "def shift(): return «1¦2»\nafter = lambda p: p + shift()",
    "recursion": "def f(n): return g(n - 1) if n else «1¦2»\ng = lambda n: f(n)\n"
    "after = lambda p: p + f(2)",
    "attribute of a function": "def after(p): return p + after.k\nafter.k = «1¦2»",
    "cached helper": "@functools.cache\ndef k(): return «1¦2»\nafter = lambda p: p + k()",
    "dispatch": "@functools.singledispatch\ndef after(p): pass\n"
    "after.register(np.ndarray, lambda p: p + «1¦2»)",
    "borrowed name": "@functools.wraps(np.mean)\ndef after(p): return p + «1¦2»",
    "vectorised": "after = np.vectorize(lambda p: p + «1¦2»)",
    "dataclass": "@dataclasses.dataclass\nclass A:\n k: int\n def __call__(s, p): return p + s.k\n"
    "after = A(«1¦2»)",
    "inherited method": "class A:\n def f(s, p): return p + «1¦2»\nclass B(A): pass\nafter = B().f",
    "property": "class A:\n k = functools.cached_property(lambda s: «1¦2»)\n"
    "after = lambda p: p + A().k",
    "slots": "class A: __slots__ = 'k',\na = A(); a.k = «1¦2»\nafter = lambda p: p + a.k",
    "enum": "class E(enum.Enum): K = «1¦2»\nafter = lambda p: p + E.K.value",
    "state that pickle is not shown": "class A:\n def __getstate__(s): return {}\n"
    "a = A(); a.k = «1¦2»\nafter = lambda p: p + a.k",
    "sized object": "class A:\n __len__ = __iter__ = __getitem__ = lambda s: 0\n"
    " def __call__(s, p): return p + s.k\nafter = A(); after.k = «1¦2»",
    "seed of a generator": "r = np.random.default_rng(«1¦2»)\nafter = lambda p: p + r.random()",
    "seed of a distribution": "d = stats.norm(); d.random_state = «1¦2»\n"
    "after = lambda p: p + d.rvs()",
    "module's function": "from helpers import after###def after(p): return p + «1¦2»",
    "module's helper": "from helpers import after###k = lambda: «1¦2»\n"
    "def after(p): return p + k()",
    "module's constant": "import helpers\nafter = lambda p: p + helpers.K###K = «1¦2»",
    "module's setting": "import helpers\nhelpers.K = «1¦2»\nafter = helpers.f###"
    "def f(p): return p + K",
    "module by getattr": "import helpers\nafter = lambda p: p + getattr(helpers, 'K')###K = «1¦2»",
    "import within": "def after(p):\n import helpers\n return p + helpers.K###K = «1¦2»",
    "from within": "def after(p):\n from helpers import K\n return p + K###K = «1¦2»",
    "module's estimator": "import helpers\ntrainer = fw.from_estimator(helpers.Mine())###"
    "from sklearn.linear_model import Ridge\nclass Mine(Ridge):\n"
    " def predict(s, x): return super().predict(x) + «1¦2»",
    "function to estimator": "trainer = «lambda x, y: fw.predict_mean(x, y)¦"
    "fw.from_estimator(Ridge())»",
    "built-in": "trainer = fw.«predict_mean¦linear_regression»",
    "built-in's setting": "trainer = fw.predict_constant(«1¦2»)",
    "parameter": "trainer = fw.fill_gaps(fw.from_estimator(Ridge(«1¦2»)))",
    "class": "trainer = fw.from_estimator(linear_model.«Ridge¦Lasso»())",
    "frozen": "trainer = fw.from_estimator(frozen.FrozenEstimator(Ridge().fit(x, «y¦1 - y»)))",
    "step": "step = preprocessing.FunctionTransformer(lambda x: x ** «1¦2»)\n"
    "trainer = fw.from_estimator(pipeline.make_pipeline(step, Ridge()))",
    "output of a step": "step = preprocessing.StandardScaler()«¦.set_output(transform='pandas')»\n"
    "trainer = fw.from_estimator(pipeline.make_pipeline(step, Ridge()))",
    "fit_params": "trainer = fw.from_estimator(Ridge(), "
    "fit_params=lambda r: {'sample_weight': r.y + «1¦2»})",
    "distribution": "trainer = fw.from_estimator(search({'alpha': stats.loguniform(1, «9¦8»)}, "
    "random_state=0))",
    "seed of a search": "trainer = fw.from_estimator(search({'alpha': stats.loguniform(1, 9)}, "
    "random_state=«0¦1»))",
    "inner metric": "trainer = fw.best_of({'a': trainer}, fw.pinball_loss(quantile=«.1¦.9»), "
    "split=lambda r: fw.k_fold(len(r), 2, seed=0))",
    "inner folds": "trainer = fw.best_of({'a': trainer}, fw.max_error, "
    "split=lambda r: fw.k_fold(len(r), 2, seed=«0¦1»))",
    "library's settings": "trainer = fw.from_estimator(Ridge())\n"
    "sklearn.set_config(transform_output=«'default'¦'pandas'»)",
    "library's version": "trainer = fw.from_estimator(Ridge())\nsklearn.__version__ += «''¦'.1'»",
    "dtype": "x = x.round().astype(np.«int32¦int64»)",
    "ordered": "x = pd.DataFrame({'a': pd.Categorical(y, ordered=«False¦True»)})",
    "ordered index": "x = pd.DataFrame(x, pd.CategoricalIndex(y, ordered=«False¦True»))",
    "nullable": "x = pd.DataFrame(x.round()).astype(«'int64'¦'Int64'»)",
    "zone": "x = pd.DataFrame({'t': pd.to_datetime(y, utc=True).tz_convert(«'UTC'¦'CET'»)})",
    "enum of polars": "x = pl.Series(['a'] * 12, dtype=pl.Enum(list(«'ab'¦'ba'»))).to_frame()",
    "nanosecond": "x = pl.Series([«1¦2»] * 12).cast(pl.Datetime('ns', 'UTC')).to_frame()",
    "dictionary": "x = pa.table({'a': pa.DictionaryArray.from_arrays([«0¦1»] * 12, "
    "list(«'ab'¦'ba'»))})",
    "sparse": "x = sparse.«csr¦csc»_array(x)",
}

SAME = {
    "nothing": "",
    "comments": "«¦# A note.\n\n»def after(p):\n '«Old¦New».'\n«¦\n» return p + 1",
    "other code": "unused = «1¦2»\nafter = lambda p: p + 1",
    "other code in the module": "import helpers\nafter = lambda p: helpers.f(p)###"
    "import threading\nlock = threading.Lock()\nother = «1¦2»\ndef f(p): return p",
    "sets": "S = set('abcdefgh') | {('a', k) for k in 'bcdefg'}\n"
    "after = lambda p: p + len(S) + ('a' in {'a', 'b', 'c', 'd', 'e'})",
    "set of functions": "def f(): return S\ndef g(): pass\nS = {f, g, len}\n"
    "after = lambda p: p + len(f())",
    "classes": "T = typing.TypeVar('T')\nclass E(enum.Enum): K = 1\n"
    "N = collections.namedtuple('N', 'a')\nclass B(abc.ABC, typing.Generic[T]):\n"
    " @abc.abstractmethod\n def f(s, p): pass\n"
    "@dataclasses.dataclass(frozen=True)\nclass A(B[int]):\n"
    " e: E = E.K\n g: typing.Callable[[int], T] | None = lambda: 0\n"
    " def f(s, p): return p + N(s.e.value).a\nafter = A().f",
    "cycle": "class A: pass\na = A(); a.me = [a]\nafter = lambda p: p + len(a.me)",
    "logging": "log, word = logging.getLogger('a'), re.compile('a')\n"
    "after = lambda p: log.debug(word) or p",
    "process's generators": "from random import random\nfrom numpy.random import rand\n"
    "after = lambda p: p + 0 * random() * rand()",
    "absent import": "def after(p):\n if p is None: import absent\n return p",
    "loguniform": "trainer = fw.from_estimator(search({'alpha': stats.loguniform(1, 9)}, "
    "random_state=0))",
    "searches within": "space = [{'alpha': stats.uniform(1, 2), 'max_iter': stats.randint(5, 9)}]\n"
    "trainer = fw.from_estimator(pipeline.make_pipeline(search(space, random_state=0)))",
    "frozen forest": "made = ensemble.RandomForestRegressor(3, random_state=0).fit(x, y)\n"
    "trainer = fw.from_estimator(frozen.FrozenEstimator(made))",
    "frozen search": "made = search({'alpha': stats.loguniform(1, 9)}, random_state=0).fit(x, y)\n"
    "trainer = fw.from_estimator(frozen.FrozenEstimator(made))",
    "own estimator": "class Mine(base.RegressorMixin, base.BaseEstimator):\n"
    " def fit(s, x, y, sample_weight=None): return s\n def predict(s, x): return x[:, 0]\n"
    "trainer = fw.from_estimator(Mine())",
    "scorer": "trainer = fw.from_estimator(search({'alpha': [1, 2]}, random_state=0, "
    "scoring=fw.to_scorer(fw.max_error)))",
    "best_of": "trainer = fw.best_of({'a': trainer, 'b': fw.linear_regression}, fw.r2_score, "
    "split=lambda r: fw.k_fold(len(r), 2, seed=0))",
    "layout": "x = np.«ascontiguous¦asfortran»array(x)",
    "frame": "x = pd.DataFrame({'a': pd.Categorical(y), 'b': y.astype(str), "
    "'t': pd.to_datetime(y, utc=True)})",
}

UNKNOWABLE = {
    "lock": "import threading\nlock = threading.Lock()\nafter = lambda p: lock and p",
    "generator": "g = (k for k in range(9))\nafter = lambda p: p + next(g)",
    "eval": "K = 1\nafter = lambda p: p + eval('K')",
    "globals": "K = 1\nafter = lambda p: p + globals()['K']",
    "import_module": "import importlib\n"
    "after = lambda p: p + importlib.import_module('helpers').K###K = 1",
}


def outcome(case, folder, turn):
    import sklearn

    import foldwise as fw

    script, _, helpers = re.sub("«(.*?)¦(.*?)»", rf"\{turn + 1}", case, flags=re.S).partition("###")
    folder.mkdir(exist_ok=True)
    (folder / "helpers.py").write_text(helpers)
    sys.path.insert(0, str(folder))
    sys.modules.pop("helpers", None)
    made = sys.modules["__main__"] = ModuleType("__main__")
    version = sklearn.__version__
    with sklearn.config_context():
        exec(START + script, vars(made))
        trainer = (
            made.trainer if made.after is None else fw.map_predictions(made.trainer, made.after)
        )
        job = trainer, made.x, made.y, fw.k_fold_sequential(12, 2).unwrap(), {"e": fw.max_error}
        run = fw.evaluate(*job, checkpoint=fw.checkpoint(folder, key="model"))
    sklearn.__version__ = version
    said = run.map(lambda it: "reused" if "2 of 2 folds were reused" in str(it) else "trained")
    return said.value_or(None) or str(run.failure())


def main(root, turn, names):
    sys.dont_write_bytecode = True  # Python would take an edit of the same length for none.
    cases = CHANGED | SAME | UNKNOWABLE
    print(json.dumps({name: outcome(cases[name], root / name, turn) for name in names or cases}))


if __name__ == "__main__":
    script = sys.modules["__main__"]  # Held, since each case takes its place.
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
