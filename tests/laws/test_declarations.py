"""What each metric declares of itself is true."""

from dataclasses import replace

import pytest

from foldwise.metrics.core.traits import traits_of
from tests.metrics.catalogue import ROWS, generate

UNDIRECTED = {"mean_signed_error", "calibration_slope", "calibration_intercept", "selection_rate"}
# Only a few rows decide these, so mending most of the rows may leave them as they are.
BLUNT = {"max_error", "recall_at_precision"}
# These wrap plain functions of the catalogue's own, which declare nothing.
PLAIN = {"classification_metric", "plain_score_metric", "score_metric own"}
BUILT_IN = [row for row in ROWS if str(row) not in PLAIN]


def perfect(data):
    """The same truth, predicted as well as the kind of data allows."""
    if data.kind == "scores":
        return replace(data, guess=tuple(0.999 if each == 1 else 0.001 for each in data.truth))
    if data.kind == "matrix":
        rows = ([0.998 if each == code else 0.001 for code in range(3)] for each in data.truth)
        return replace(data, guess=tuple(rows))
    return replace(data, guess=data.truth)


@pytest.mark.parametrize("row", BUILT_IN, ids=str)
def test_the_declared_range_lies_within_the_catalogues_and_holds_the_value(row):
    least, greatest = traits_of(row.metric).bounds
    assert least <= row.metric(*generate(row.kind, 0).columns()).unwrap() <= greatest
    assert row.bounds[0] <= least < greatest <= row.bounds[1] or row.export == "row_metric"


KINDS = ("labels", "sets", "numbers", "scores", "matrix")


@pytest.mark.parametrize("row", [row for row in BUILT_IN if row.kind in KINDS], ids=str)
def test_a_good_prediction_beats_a_random_one_in_the_declared_direction(row):
    sign, data = traits_of(row.metric).sign().value_or(None), generate(row.kind, 0, rows=90)
    assert (sign is None) == (row.export in UNDIRECTED)
    if sign is not None:
        # A few rows stay wrong, so that a likelihood ratio has a value.
        good = replace(data, guess=perfect(data).guess[:70] + data.guess[70:])
        better, worse = (row.metric(*each.columns()).unwrap() for each in (good, data))
        assert sign * better > sign * worse or (row.export in BLUNT and better == worse)
