"""Marks that a cheap judge helps with, and marks from a fixed set of tasks."""

import numpy as np
import pytest

import foldwise as fw

ITEM = np.arange(400)
TRUTH = ITEM * 37 % 101 / 100
JUDGE = np.clip(TRUTH * 0.8 + ITEM * 53 % 47 / 150, 0, 1)
MARKED = ITEM % 8 == 0


def gapped(marks, marked=MARKED):
    return np.where(marked, marks, np.nan)


def width(made):
    return made.unwrap().high - made.unwrap().low


@pytest.mark.parametrize(
    ("marks", "proxy", "expected"),  # From ppi-python's `ppi_mean_pointestimate`.
    [
        (TRUTH, JUDGE, 0.51287271),
        (TRUTH > 0.3, JUDGE > 0.35, 0.687016),
        (TRUTH * 10, JUDGE, 5.25668571),
        (TRUTH, 1 - JUDGE, 0.5272),
    ],
)
def test_the_estimate_is_that_of_ppi_python(marks, proxy, expected):
    assert fw.mean_of(gapped(marks), proxy=proxy).unwrap().estimate == pytest.approx(expected)
    listed = [mark if kept else None for mark, kept in zip(marks.tolist(), MARKED, strict=True)]
    report = fw.item_report({"m": listed}, goal="maximise", proxy={"m": proxy})
    assert report.unwrap().value("m").unwrap() == pytest.approx(expected)


def test_a_good_judge_narrows_the_interval_and_a_useless_one_costs_little():
    ratios = []
    for seed in range(30):
        truth, noise, other = np.random.default_rng(seed).normal(size=(3, 2000))
        marks, alone = gapped(truth, np.arange(2000) < 100), width(fw.mean_of(truth[:100]))
        judges = 0.8 * truth + 0.6 * noise, other
        ratios.append([width(fw.mean_of(marks, proxy=it)) / alone for it in judges])
    good, useless = np.median(ratios, axis=0)
    assert good < 0.7
    assert useless < 1.05


def test_each_model_has_its_own_proxy():
    first, second = gapped(TRUTH), gapped(TRUTH**2, ITEM % 8 == 1)
    made = fw.compare_means(first, second, proxy=(JUDGE, JUDGE**2)).unwrap()
    each = fw.mean_of(first, proxy=JUDGE), fw.mean_of(second, proxy=JUDGE**2)
    assert made.difference.estimate == pytest.approx(
        each[0].unwrap().estimate - each[1].unwrap().estimate
    )
    assert made.difference.low < np.mean(TRUTH - TRUTH**2) < made.difference.high
    assert fw.compare_means(first, second, proxy=JUDGE).failure().argument == "proxy"


@pytest.mark.parametrize(
    ("marks", "proxy", "said"),
    [
        (gapped(TRUTH), None, "values"),
        (gapped(TRUTH, ITEM < 5), JUDGE, "5 true marks"),
        (gapped(TRUTH, JUDGE > 0.9), JUDGE, "not picked at random"),
        (gapped(TRUTH, abs(JUDGE - 0.55) < 0.06), JUDGE, "not picked at random"),
        (gapped(TRUTH), gapped(JUDGE), "proxy"),
        (gapped(TRUTH), JUDGE[1:], "proxy"),
    ],
)
def test_what_cannot_be_corrected_fails(marks, proxy, said):
    assert said in str(fw.mean_of(marks, proxy=proxy).failure())


def test_how_tasks_differ_is_no_part_of_the_error():
    task = ITEM // 100
    marks = np.random.default_rng(0).normal(size=400) + 10 * task
    variance = sum(marks[task == it].var(ddof=1) / 100 for it in range(4)) / 16
    assert width(fw.mean_of(marks, strata=task)) == pytest.approx(3.92 * variance**0.5, rel=0.03)
