"""The example in every public docstring runs, and prints what it says."""

import doctest
from typing import get_origin

import numpy as np
import pytest
from returns.result import Failure, Success

import foldwise as fw

# An alias or a constant has no docstring of its own at run time.
NAMES = [name for name in fw.__all__ if not get_origin(getattr(fw, name)) and name != "Number"]


@pytest.mark.parametrize("name", NAMES)
def test_docstring_example(name):
    text = getattr(fw, name).__doc__
    scope = {"fw": fw, "np": np, "Success": Success, "Failure": Failure}
    example = doctest.DocTestParser().get_doctest(text, scope, name, None, 0)
    assert example.examples or name[0].isupper(), "every function needs a runnable example"
    assert doctest.DocTestRunner().run(example).failed == 0
