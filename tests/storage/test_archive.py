"""Files that are damaged, foreign or cannot be written."""

import hashlib
import io
import json
import os
import resource
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from returns.result import Failure

import foldwise as fw
from tests.evaluation.helpers import MAE, halves
from tests.storage.kinds import ANYTHING, spelled

RUN = fw.evaluate(fw.predict_mean, range(4), np.array([1, 1, 3, 5]), halves(4), MAE).unwrap()


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    path = tmp_path_factory.mktemp("sound") / "run.foldwise"
    fw.save_evaluation(RUN, path).unwrap()
    return path


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def checksums(members):
    names = sorted(set(members) - {"SHA256SUMS"})
    return "".join(f"{hashlib.sha256(members[name]).hexdigest()}  {name}\n" for name in names)


def refusal(path):
    return str(fw.load_evaluation(path).failure())


def test_other_tools_can_open_it(sound):
    members = members_of(sound)
    name, start, stop = json.loads(members["document.json"])["truth"]["array"]
    assert np.load(io.BytesIO(members[name]))[start:stop].tolist() == [1, 1, 3, 5]
    assert members["SHA256SUMS"].decode() == checksums(members)


@settings(max_examples=400)
@given(st.data())
def test_a_damaged_file_gives_a_failure_or_the_very_same_values(sound, data):
    whole = sound.read_bytes()
    start = data.draw(st.sampled_from(range(len(whole))))
    removed = data.draw(st.sampled_from([0, 1, 1, 1, 4, 100, len(whole)]))
    put = data.draw(st.binary(min_size=min(removed, 4), max_size=min(removed, 4)) | st.binary())
    damaged = sound.with_name("damaged")
    damaged.write_bytes(whole[:start] + put + whole[start + removed :])
    match fw.load_evaluation(damaged):
        case Failure(problem):
            assert isinstance(problem, fw.BadArgument | fw.TooLarge)
        case outcome:
            loaded = outcome.unwrap()
            assert (loaded, loaded.to_dict()) == (RUN, RUN.to_dict())
            assert spelled(loaded._truth) == spelled(RUN._truth)


def test_a_file_that_is_cut_short_fails(sound, path):
    for length in range(0, sound.stat().st_size, 37):
        path.write_bytes(sound.read_bytes()[:length])
        assert "cut short" in refusal(path)


def test_zipping_it_again_does_no_harm_but_any_change_is_noticed(sound, path):
    members = members_of(sound)
    assert fw.load_evaluation(zipped(path, members)).unwrap() == RUN
    better = members["document.json"].replace(b'"value":3.0', b'"value":1.0')
    array = next(name for name in members if name.startswith("truth"))
    for change in ({"document.json": better}, {array: members[array][:-1] + b"\1"}, {"more": b""}):
        assert "altered" in refusal(zipped(path, members | change))
    assert "altered" in refusal(zipped(path, {n: c for n, c in members.items() if n != array}))


def test_a_newer_format_is_named(path):
    document = json.dumps({"format": "foldwise evaluation", "version": 3})
    assert "format 3" in refusal(zipped(path, {"document.json": document}))


def test_foreign_files_are_refused(path):
    assert "No such file" in refusal(path)
    assert "folder" in refusal(path.parent)
    assert "must be text or a Path" in refusal(None)
    assert "no evaluation" in refusal(zipped(path, {"document.json": "{}"}))
    assert "no evaluation" in refusal(zipped(path, {"sheet.xml": ""}))
    path.write_text("actual,predicted\n1,1\n")
    assert "no evaluation" in refusal(path)


def test_an_array_of_objects_is_never_unpickled(sound, path):
    members, pickled = members_of(sound), io.BytesIO()
    np.save(pickled, np.array([1, 1, 3, 5], object))
    members[next(name for name in members if name.startswith("truth"))] = pickled.getvalue()
    assert "damaged" in refusal(zipped(path, members | {"SHA256SUMS": checksums(members)}))


def test_a_file_that_unpacks_past_the_limit_is_refused(sound, path):
    large = zipped(path, members_of(sound) | {"zeros.npy": bytes(110_000_000)})
    assert isinstance(fw.load_evaluation(large).failure(), fw.TooLarge)


@pytest.mark.parametrize("room", [0, 5_000, 200_000])
def test_a_full_disk_leaves_the_old_file_whole_and_nothing_else(room, path):
    y = np.arange(20_000)
    large = fw.evaluate(fw.predict_mean, y, y, halves(len(y)), ANYTHING).unwrap()
    path.write_text("old")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))  # Writes past this size fail.
    try:
        saved = fw.save_evaluation(large, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert "cannot be written: File too large" in str(saved.failure())
    assert (path.read_text(), os.listdir(path.parent)) == ("old", [path.name])


def test_a_place_that_cannot_be_written_fails(tmp_path):
    assert "No such file" in str(fw.save_evaluation(RUN, tmp_path / "absent" / "run").failure())
    assert "folder" in str(fw.save_evaluation(RUN, tmp_path).failure())


def test_saving_again_keeps_a_link_and_the_permissions(path):
    path.touch(0o600)
    link = path.with_name("latest")
    link.symlink_to(path)
    fw.save_evaluation(RUN, link).unwrap()
    assert (link.is_symlink(), path.stat().st_mode & 0o777) == (True, 0o600)
    assert fw.load_evaluation(path).unwrap() == RUN
