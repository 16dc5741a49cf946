"""Files that were edited and given new checksums fail, or else can be used. They never raise."""

import json
from functools import reduce
from operator import getitem

import pytest
from returns.result import Success

import foldwise as fw
from tests.evaluation.helpers import MAE, halves
from tests.storage.specimens import FOLDER
from tests.storage.test_archive import RUN, checksums, members_of, zipped

GONE = object()
ODD = [GONE, None, "text", -1, 10**400, 0.5, [], {"float": "nan"}]


def edited(source, place, value, path):
    members = members_of(source)
    document = json.loads(members["document.json"])
    owner = reduce(getitem, place[:-1], document)
    if value is GONE:
        del owner[place[-1]]
    else:
        owner[place[-1]] = value
    members["document.json"] = json.dumps(document).encode()
    return zipped(path, members | {"SHA256SUMS": checksums(members)})


def places(node, above=()):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield (*above, key)
        yield from places(node[key], (*above, key))


def use(run):
    str(run), run.to_dict(), list(run.folds), repr(run.results)
    run.predictions(), run.out_of_fold(), run.with_metric("more", fw.accuracy)
    for name in run.names[:1]:
        run.spread(name), run.training_scores(name), str(fw.mean_interval(run, name))
        str(fw.compare_evaluations(run, run, name))


SCORE = ("folds", 0, "scores", "score")


@pytest.mark.parametrize(
    ("place", "value"),
    [
        *((("folds",), []), (("metrics",), []), (("truth",), ["a"]), (("groups",), ["a"])),
        *((("weights",), [1, 1, -1, 1]), (("times",), "text"), (("unused",), None)),
        *((SCORE, "0.5"), (SCORE, 0.5), (SCORE, GONE), ((*SCORE, "Score", "value"), "0.5")),
        ((*SCORE, "Score", "value"), {"float": "inf"}),
        *((("folds", 0, "training_rows"), 3), (("folds", 0, "fit_seconds"), "1")),
        *((("folds", 0, "predicted"), ["a"]), (("folds", 0, "choices"), [1])),
        (("folds", 0, "predicted", "Probabilities", "classes"), {"tuple": ["a"]}),
        *((("metrics", 0, "name"), "other"), (("metrics", 0, "traits"), None)),
        (("metrics", 0, "traits", "Traits", "bounds"), {"tuple": [0]}),
    ],
    ids=lambda each: "gone" if each is GONE else str(each),
)
def test_a_field_of_the_wrong_type_or_size_fails(place, value, path):
    failed = fw.load_evaluation(edited(FOLDER / "probabilities.foldwise", place, value, path))
    assert isinstance(failed.failure(), fw.BadArgument | fw.BadValue)


def test_whatever_edit_loads_can_be_used(path):
    source = FOLDER / "probabilities.foldwise"
    everywhere = places(json.loads(members_of(source)["document.json"]))
    outcomes = [
        fw.load_evaluation(edited(source, place, ODD[number % len(ODD)], path)).map(use)
        for number, place in enumerate(everywhere)
    ]
    assert 0 < outcomes.count(Success(None)) < len(outcomes) / 4


def test_an_edited_fold_of_a_checkpoint_is_trained_again(tmp_path):
    def run():
        kept = fw.checkpoint(tmp_path, key="mean")
        return fw.evaluate(fw.predict_mean, range(4), [1, 1, 3, 5], halves(4), MAE, checkpoint=kept)

    run().unwrap()
    for stored, (field, value) in zip(
        tmp_path.rglob("*.fold"), [(0, [1.0]), (2, "text")], strict=True
    ):
        edited(stored, ("trial", "dict", 1, field), value, stored)
    assert (again := run().unwrap(), "reused" in str(again)) == (RUN, False)


def test_a_saved_traceback_names_no_folder(reloaded):
    run = RUN.with_metric("broken", lambda actual, predicted: 1 / 0).unwrap()
    assert 'File "test_edits.py"' in reloaded(run).results[0].scores["broken"].failure().traceback
