"""Putting the sections in order, and filling the template."""

from __future__ import annotations

from jinja2 import Environment, PackageLoader, StrictUndefined

from foldwise.html.conclusion import conclusion_of
from foldwise.html.parts import Grid, Picture
from foldwise.html.review import Review
from foldwise.html.sections import faults, kinds, predictions, scores
from foldwise.html.sections.making import making, scope
from foldwise.problems import printable

_SECTIONS = (
    scores.leaderboard,
    scores.guess,
    scores.metrics,
    kinds.judge,
    kinds.over_time,
    kinds.by_horizon,
    kinds.by_series,
    kinds.by_stratum,
    scores.fold_scores,
    predictions.by_class,
    predictions.confusion,
    predictions.curves,
    predictions.calibration,
    predictions.residuals,
    faults.subgroups,
    faults.worst,
    faults.audit,
)


def page(review: Review) -> str:
    """The whole document."""
    every = [section(review) for section in _SECTIONS]
    absent = [sentence for each in every if not each.parts for sentence in each.left_out]
    sections = [*(each for each in every if each.parts), making(review, absent)]
    return _TEMPLATES.get_template("page.html").render(
        title=review.request.title,
        scope=scope(review),
        conclusion=conclusion_of(review),
        sections=sections,
    )


def _text(text: str, most: int = 700) -> str:
    """Users' text with its control characters spelled out, and without its middle if it is long."""
    whole = printable(str(text))
    return whole if len(whole) <= most else f"{whole[: most // 2]}…{whole[-most // 2 :]}"


_TEMPLATES = Environment(
    loader=PackageLoader("foldwise.html"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["text"] = _text
_TEMPLATES.tests["grid"] = lambda part: isinstance(part, Grid)
_TEMPLATES.tests["picture"] = lambda part: isinstance(part, Picture)
