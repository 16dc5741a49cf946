"""The page as Chromium lays it out: on paper, on a laptop, on a phone and in the dark."""

import io

import numpy as np
import pytest
from PIL import Image

import foldwise as fw
from tests.html.browser import chromium, missing, show
from tests.html.pages import ROWS, run

A4 = 680  # 210 mm, less the page's two margins of 15 mm, at 96 pixels to the inch.
LONG = "experiments/2026-10/gradient_boosting_learning_rate0.05_subsample0.8_depth"
RANDOM = np.random.default_rng(0)

# The text of each element that runs over its own box, or over the edge of the window.
CUT_OFF = """
const edge = document.documentElement.clientWidth + 1;
return [...document.querySelectorAll(arguments[0])]
  .filter(it => it.scrollWidth > it.clientWidth + 1 || it.getBoundingClientRect().right > edge)
  .map(it => it.closest("section").id + ": " + it.textContent.trim().slice(0, 40));
"""


def classes(count):
    names = [f"disease_of_the_leaves_and_stems_number_{n}" for n in range(count)]
    codes = np.arange(ROWS) % count
    metrics = {"multiclass_balanced_accuracy": fw.multiclass_balanced_accuracy}

    def model(skill):
        logits = RANDOM.normal(size=(ROWS, count)) + skill * np.eye(count)[codes]
        return run(fw.from_logits(logits, classes=names).unwrap(), metrics, np.take(names, codes))

    sites = np.where(np.arange(ROWS) < 90, LONG, "長い名前の病院" * 6)
    return fw.html_report({f"{LONG}{n}": model(n) for n in range(5)}, subgroups={LONG: sites})


def forecasts():
    week = np.datetime64("2024-01-01") + 7 * (np.arange(ROWS) // 2)
    series, sales = np.tile([LONG, "kiosk"], ROWS // 2), 1e7 * RANDOM.lognormal(size=(6, ROWS))
    folds = fw.rolling_origin(week, horizon=3, step=9, initial=40, series=series).unwrap()
    metrics = {"mean_absolute_error": fw.mean_absolute_error}
    return fw.html_report(
        {f"{LONG[-38:]}{n}": run(sales[n], metrics, sales[5], folds) for n in range(5)}
    )


PAGES = {"six classes": lambda: classes(6), "many classes": lambda: classes(12), "time": forecasts}


@pytest.fixture(scope="module")
def browser():
    if missing():
        pytest.skip(f"{' and '.join(missing())} must be on the PATH; .ci/browser installs them")
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module", params=PAGES)
def path(request, browser, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "page.html"
    file.write_text(PAGES[request.param]().unwrap(), encoding="utf-8")
    return file


@pytest.mark.parametrize(("width", "media"), [(A4, "print"), (1280, "screen")])
def test_no_table_or_picture_is_cut_off(browser, path, width, media):
    show(browser, path, width, media=media)
    assert len(browser.find_elements("css selector", "table")) >= 6
    assert browser.execute_script(CUT_OFF, "section, .scrolls, table, th, td, figure, img") == []


def test_on_a_phone_only_a_wide_table_scrolls_and_the_verdicts_are_in_sight(browser, path):
    show(browser, path, 375)
    in_sight = "section, p, h2, #leaderboard td:last-child, #against-a-guess td:last-child"
    assert browser.execute_script(CUT_OFF, in_sight) == []


@pytest.mark.parametrize("dark", [{"scheme": "dark"}, {"darkened": True}], ids=str)
def test_text_and_pictures_show_on_a_dark_ground(browser, path, dark):
    def brightness(element):
        return np.asarray(Image.open(io.BytesIO(element.screenshot_as_png)).convert("L"))

    show(browser, path, 1280, 1400, **dark)
    headline = brightness(browser.find_element("css selector", "#conclusion h2"))
    assert np.median(headline) < 60 < 150 < headline.max()
    pictures = browser.find_elements("css selector", "img")
    assert len(pictures) >= 5
    for each in map(brightness, pictures):
        assert np.median(each) > 200
        assert (each < 100).mean() > 0.002
