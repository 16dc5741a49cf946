"""Fonts for the letters that matplotlib's own lacks, such as those of Japanese."""

from __future__ import annotations

from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure, SubFigure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from foldwise.results import guarded


def with_fonts(figure: Figure | SubFigure) -> str:
    """Give each text an installed font for its letters, and return the letters that none has."""
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        letters = {each for each in text.get_text() if not each.isascii()}
        for family in text.get_fontfamily() if letters else ():
            own = font_manager.findfont(font_manager.FontProperties(family=[family]))
            letters -= _among(own, frozenset(letters))
        for path in _installed() if letters else ():
            if letters and (found := _among(path, frozenset(letters))):
                text.set_fontfamily([*text.get_fontfamily(), _family_of(path)])
                letters -= found
        lacking |= letters
    return "".join(sorted(lacking))


@cache
def _installed() -> list[str]:
    """As they are now: matplotlib's own list is from the day that it was first used."""
    return sorted(font_manager.findSystemFonts(), key=lambda path: ("bold" in path.lower(), path))


@cache
def _among(path: str, letters: frozenset[str]) -> set[str]:
    """Those that the font can draw. One of coloured pictures has no outlines, and so none."""
    font = guarded("Reading a font", lambda: FT2Font(path)).value_or(None)
    return {it for it in letters if font and font.scalable and font.get_char_index(ord(it))}


@cache
def _family_of(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return FT2Font(path).family_name
