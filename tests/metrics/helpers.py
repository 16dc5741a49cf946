"""Ways of looking at results that the tests of metrics share."""

import numpy as np
import pytest
from returns.result import Failure


def refusal(result, case, *fragments):
    """The problem of a failure, checked to be of this case and to say these things."""
    assert isinstance(result, Failure), result
    problem = result.failure()
    assert isinstance(problem, case), repr(problem)
    for fragment in fragments:
        assert fragment in str(problem)
    return problem


def close(expected):
    """Equal to 1e-12: relatively, or absolutely near zero."""
    return pytest.approx(expected, rel=1e-12, abs=1e-12)


@np.errstate(all="ignore")
def influence(metric, actual, predicted, weights=None):
    """How far each row pulls a metric that shows its steps, or `None` if it does not say."""
    rows = metric.summarise.read(actual, predicted, weights).unwrap()
    value = metric(actual, predicted, weights=weights).unwrap()
    return metric.influence(rows, metric.summarise.count(rows), value)
