"""`cv` stops where shuffled folds leak badly."""

import numpy as np
import pandas as pd
import pytest


def patients():
    generator, patient = np.random.default_rng(0), np.arange(400) // 10
    features = generator.normal(size=(40, 4))[patient] + 0.2 * generator.normal(size=(400, 4))
    return pd.DataFrame(features, columns=[*"abcd"]).assign(
        patient=[f"P{each}" for each in patient], y=generator.integers(2, size=40)[patient]
    )


def walk():
    walks = np.random.default_rng(0).normal(size=(300, 4)).cumsum(axis=0)
    frame = pd.DataFrame(walks, columns=[*"abcy"])
    return frame.assign(when=pd.date_range("2020", periods=300)).sample(frac=1, random_state=0)


@pytest.mark.parametrize("flags", ["", "--exclude patient", "--features a,b,c"])
def test_a_leak_through_a_group(run, flags):
    line = f"cv f.csv --target y --json {flags}"
    assert run(line, patients().to_csv(index=False)).refuses("--group patient", "--allow-leaks")
    allowed = run(f"{line} --allow-leaks")
    assert [(it["kind"], it["column"]) for it in allowed.json["audit"]] == [
        ("shared_group", "patient")
    ]
    assert "--exclude" not in allowed.err
    assert run(f"{line} --group patient").json["audit"] == []


@pytest.mark.parametrize("flags", ["", "--exclude when"])
@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y", "parquet"])
def test_a_leak_through_time(run, flags, form):
    name = "f.parquet" if form == "parquet" else "f.csv"
    content = (
        walk().to_parquet(index=False)
        if form == "parquet"
        else walk().to_csv(index=False, date_format=form)
    )
    line = f"cv {name} --target y {flags}"
    assert run(line, content).refuses("--time when", "--allow-leaks")
    assert run(f"{line} --time when").status == 0


@pytest.mark.parametrize("flags", ["--features Pclass,Sex,Age,Fare", "--exclude PassengerId"])
def test_shared_tickets_do_not_stop_it(run, data_dir, flags):
    content = (data_dir / "Survived.csv").read_bytes()
    assert run(f"cv f.csv --target Survived --json {flags}", content).json["audit"] == []
