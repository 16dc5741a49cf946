"""The example in every public docstring runs, and prints what it says."""

import doctest

import numpy as np
import pytest
from returns.result import Failure, Success

import foldwise as fw

NAMES = [name for name in fw.__all__ if name not in ("Problem", "Outcome", "Formula", "Number")]


@pytest.mark.parametrize("name", NAMES)
def test_docstring_example(name):
    text = getattr(fw, name).__doc__
    scope = {"fw": fw, "np": np, "Success": Success, "Failure": Failure}
    example = doctest.DocTestParser().get_doctest(text, scope, name, None, 0)
    assert example.examples or name[0].isupper(), "every function needs a runnable example"
    assert doctest.DocTestRunner().run(example).failed == 0
