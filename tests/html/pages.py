"""Small runs to report on, and a reader of pages."""

import base64
from collections import defaultdict
from contextlib import nullcontext
from html.parser import HTMLParser
from unittest.mock import patch
from xml.etree import ElementTree

import numpy as np
from matplotlib.figure import Figure
from returns.result import Success

import foldwise as fw

ROWS = 200
Y = np.tile([1, 0, 0, 0], ROWS // 4)
FOLDS = fw.k_fold_sequential(ROWS, 5).unwrap()
ACCURACY = {"accuracy": fw.accuracy}


def echo(x, y):
    """A trainer whose features are its predictions."""
    return Success(Success)


def run(predicted, metrics=ACCURACY, y=Y, folds=FOLDS, **keywords):
    return fw.evaluate(echo, predicted, y, folds, metrics, **keywords).unwrap()


def wrong_at(rows):
    """The truth, but for these rows."""
    predicted = Y.copy()
    predicted[rows] = 1 - predicted[rows]
    return predicted


GOOD, CLOSE, POOR = (wrong_at(slice(*at)) for at in ((0, None, 25), (1, None, 23), (0, None, 3)))


class Page(HTMLParser):
    """`text[id]` and `rows[id]` are a section's words and table rows; `pictures[id]` is its SVG."""

    def __init__(self, source):
        super().__init__()
        self.source, self.tags, self.links, self._section = source, set(), [], None
        self._words, self.rows, self.pictures = (defaultdict(list) for _ in range(3))
        self._in_row = False
        self.feed(source)
        self.text = {key: " ".join(" ".join(words).split()) for key, words in self._words.items()}

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.tags.add(tag)
        self.links += [named[key] for key in ("src", "href") if key in named]
        self._section = named["id"] if tag == "section" else self._section
        if tag == "tr":
            self._in_row = True
            self.rows[self._section].append([])
        if tag == "img":
            svg = ElementTree.fromstring(base64.b64decode(named["src"].split(",")[1]))
            self.pictures[self._section].append(svg)

    def handle_endtag(self, tag):
        self._in_row &= tag != "tr"
        self._section = None if tag == "section" else self._section

    def handle_data(self, data):
        self._words[self._section].append(data)
        if self._in_row and data.strip():
            self.rows[self._section][-1].append(data.strip())

    @property
    def sections(self):
        return [key for key in self.text if key]

    def drawn(self, section):
        """The texts in a section's pictures."""
        return [each.text for svg in self.pictures[section] for each in svg.findall(".//{*}text")]


def undrawn():
    """Saving the pictures takes most of the time, so they are blank unless they are to be read."""
    return patch.object(Figure, "savefig", lambda _, file, **__: file.write(b"<svg/>"))


def page(evaluations, *, drawn=False, **keywords):
    with nullcontext() if drawn else undrawn():
        return Page(fw.html_report(evaluations, **keywords).unwrap())
