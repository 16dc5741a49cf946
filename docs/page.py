"""Take the picture of the page: python docs/page.py [OUTPUT]

It runs the examples of ready.md, which write the page, and needs `chromium` on the PATH.
"""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

GUIDE = Path(__file__).with_name("ready.md")
WINDOW = "1120,900"
QUIET = ("--disable-gpu", "--disable-background-networking", "--disable-component-update")


def write_page():
    scope = {}
    for code in re.findall(r"^```python\n(.*?)^```", GUIDE.read_text("utf-8"), re.S | re.M):
        exec(code, scope)
    return Path("report.html").resolve()


def photograph(page):
    # Chromium refuses to start as root with its sandbox on.
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    options = ["--headless", "--hide-scrollbars", "--user-data-dir=profile", *QUIET, *as_root]
    shot = ["--screenshot=page.png", f"--window-size={WINDOW}"]
    subprocess.run(["chromium", *options, *shot, page.as_uri()], check=True, capture_output=True)
    return Image.open("page.png").convert("RGB")


if __name__ == "__main__":
    output = Path(sys.argv[1] if len(sys.argv) > 1 else GUIDE.with_name("page.png")).resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        photograph(write_page()).quantize(128).save(output, optimize=True)
