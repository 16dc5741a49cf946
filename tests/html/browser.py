"""Headless Chromium, for the tests of the layout."""

import os
import shutil
from contextlib import contextmanager

from selenium import webdriver

PROGRAMS = ("chromium", "chromedriver")
QUIET = (
    *("--headless", "--disable-gpu", "--hide-scrollbars", "--no-first-run", "--disable-quic"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


def missing():
    return [name for name in PROGRAMS if shutil.which(name) is None]


@contextmanager
def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, driver = map(shutil.which, PROGRAMS)
    # Chromium refuses to start as root with its sandbox on.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for argument in (*QUIET, *as_root):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def show(browser, path, width, height=900, *, media="screen", scheme="light", darkened=False):
    """`darkened` is the browser's own dark mode, which it forces on any page."""
    window = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    preference = {"name": "prefers-color-scheme", "value": scheme}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", window)
    browser.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"media": media, "features": [preference]}
    )
    browser.execute_cdp_cmd("Emulation.setAutoDarkModeOverride", {"enabled": darkened})
    browser.get(path.as_uri())
