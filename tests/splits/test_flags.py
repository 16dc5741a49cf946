import numpy as np
import pandas as pd
import pytest

import foldwise as fw
from tests.metrics.helpers import refusal

LABELS = [0, 0, 0, 1]


@pytest.mark.parametrize(
    "split",
    [
        lambda flag: fw.stratified_k_fold(LABELS, 2, seed=0, allow_rare=flag),
        lambda flag: fw.stratified_holdout(LABELS, test_share=0.5, seed=0, allow_rare=flag),
        lambda flag: fw.stratified_group_k_fold(LABELS, range(4), 2, seed=0, allow_rare=flag),
    ],
)
def test_allow_rare_is_true_or_false(split):
    assert len(split(np.True_).unwrap()) > 0
    refusal(split(np.False_), fw.BadLabel, "only 1 row")
    for junk in (pd.NA, "no", np.nan, np.array([True, False])):
        refusal(split(junk), fw.BadArgument, "allow_rare must be True or False")
