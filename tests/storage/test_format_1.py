"""Files that were written in format 1 open to the same values for ever."""

import json
import math
import re
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from returns.result import Success

import foldwise as fw
from foldwise.metrics.core.traits import Traits
from foldwise.storage.spellings import ATOMS, COLLECTIONS, RECORDS
from tests.evaluation.helpers import as_lists, context_of
from tests.storage import specimens
from tests.storage.kinds import KINDS, spelled
from tests.storage.specimens import FOLDER, SPECIMENS

PAGE = (Path(__file__).parents[2] / "docs" / "file-format.md").read_text("utf-8")


def opened(name, **keywords):
    return fw.load_evaluation(FOLDER / f"{name}.foldwise", **keywords).unwrap()


@pytest.mark.parametrize("name", SPECIMENS)
def test_each_kind_of_prediction(name):
    expected = SPECIMENS[name]
    run = opened(name, metrics={"score": expected.metric})
    rows = {"fold": [0, 0, 1, 1], "row": [0, 1, 2, 3]}
    table = rows | {"actual": expected.actual, "predicted": expected.predicted} | expected.more
    assert spelled(run.predictions().unwrap()) == spelled(table)
    assert run.scores("score").unwrap() == pytest.approx(expected.scores)
    assert as_lists(Success(run.folds)) == [([2, 3], [0, 1]), ([0, 1], [2, 3])]


def test_a_forecast_with_its_windows_and_histories():
    run = opened("forecast", metrics=specimens.MASE)
    windows = [([0, 1, 5, 6], [2, 3, 7, 8]), ([1, 2, 6, 7], [3, 4, 8, 9])]
    assert as_lists(Success(run.folds)) == windows
    assert list(context_of(run).groups) == specimens.SERIES
    assert np.array_equal(context_of(run).times, np.array(specimens.DAYS, "M8[D]"))
    # The forecast is 0. North's history moves by 1 and then by 2, and south's always by 5.
    by_hand = (4 / 1 + 8 / 1 + 10 / 5 + 15 / 5) / 4, (8 / 2 + 16 / 2 + 15 / 5 + 20 / 5) / 4
    assert run.scores("MASE").unwrap() == pytest.approx(by_hand)


def test_failures_marks_choices_timings_and_intervals():
    run = opened("evidence")
    first = run.results[0]
    assert [first.scores[name].failure() for name in run.names[1:]] == specimens.PROBLEMS
    assert first.scores["Raised"].failure().traceback == "Traceback: in mine"
    assert (run.scores("recall"), run.zero_over_zero("recall")) == (Success((1, 0)), Success(1))
    assert run.training_scores("recall") == Success((0, 1))
    assert repr(first.choices) == repr((specimens.CHOICE,))
    assert (first.fit_seconds, first.predict_seconds) == (1.5, 0.25)
    assert run.interval("recall") == Success(specimens.INTERVAL)
    assert run.interval("Custom").failure() == specimens.CUSTOM
    assert (context_of(run).groups, context_of(run).times.tolist()) == (list("abcc"), [3, 1, 4, 1])
    assert ".pooled('recall') is 1.0000" in str(run)
    assert "2 of 2 folds were reused" in str(run)


def test_traits():
    traits = [opened(name)._evidence.entries[0].traits for name in ("text", "draws", "clusters")]
    assert traits[:2] == [Traits("maximise", (0, 1)), Traits("minimise", (0, math.inf))]
    assert not traits[2].pools


def test_every_kind_of_value():
    stored = opened("values").results[0].predicted
    assert len(stored) == 49
    for kind, column in stored.items():
        assert spelled(column) == spelled(KINDS[kind])


def keys_in(written):
    if isinstance(written, dict):
        return set(written).union(*map(keys_in, written.values()))
    return set().union(*map(keys_in, written)) if isinstance(written, list) else set()


def test_every_tag_is_on_the_page_and_in_some_file():
    lines = re.findall(r"^\| (`.*?`) \|", PAGE[PAGE.index("## Values") :], re.M)
    described = set(re.findall(r"\w+", " ".join(lines)))
    used = set()
    for path in FOLDER.glob("*.foldwise"):
        with zipfile.ZipFile(path) as archive:
            used |= keys_in(json.loads(archive.read("document.json")))
    assert {*ATOMS, *COLLECTIONS, *RECORDS} <= described <= used


@pytest.mark.parametrize("tag", RECORDS)
def test_a_record_has_the_fields_of_the_format(tag):
    """A field that is renamed or added changes the files, and so needs a new format."""
    names = [f"`{each.name.lstrip('_')}`" for each in fields(RECORDS[tag])]
    assert f"| `{tag}` | {', '.join(names).removesuffix(', `exception`')} |" in PAGE


def test_what_it_lacks_is_asked_for_and_no_weaker_interval_is_given():
    forecast, numbers = opened("forecast"), opened("weighted-numbers")
    for made in (
        fw.mean_interval(forecast, "MASE"),
        fw.mean_interval(numbers, "score", level=0.8),
    ):
        assert "pass metrics=" in str(made.failure())
