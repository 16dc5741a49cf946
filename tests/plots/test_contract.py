"""What every plot promises."""

import doctest
import io
import subprocess
import sys

import matplotlib
import pytest
from matplotlib.figure import Figure
from returns.result import Failure, Success

import foldwise as fw
from foldwise import plots
from tests.plots.drawn import arguments, draw, texts_with, written

every_function = pytest.mark.parametrize("function", plots.__all__)


@every_function
def test_docstring_example(function):
    text, scope = getattr(plots, function).__doc__, {"fw": fw, "plots": plots}
    example = doctest.DocTestParser().get_doctest(text, scope, function, None, 0)
    assert example.examples
    assert doctest.DocTestRunner().run(example).failed == 0


@every_function
def test_draws_on_the_given_axes_and_changes_no_setting(function):
    before, ax = matplotlib.rcParams.copy(), Figure(figsize=(3, 2)).add_subplot()
    assert draw(function, ax=ax) is ax
    assert ax.has_data()
    assert ax.figure.get_size_inches().tolist() == [3, 2]
    assert dict.items(matplotlib.rcParams) == dict.items(before)


@every_function
def test_labels_stay_as_typed_after_a_redraw_even_under_tex(function):
    label = r"_$\nope{$ & 5%"  # Mathtext and TeX would both raise on reading this.
    with matplotlib.rc_context({"text.usetex": True}):
        ax = draw(function, label)
        ax.figure.draw_without_rendering()
        ax.figure.set_size_inches(9, 7)  # Which makes new ticks, with no need of a new layout.
        ax.figure.set_layout_engine("none")
        ax.figure.draw_without_rendering()
    found = texts_with(ax, "nope{$" if function == "residuals" else label)
    assert found
    assert not any(text.get_usetex() or text.get_parse_math() for text in found)


@every_function
def test_what_cannot_be_drawn_is_explained(function):
    plot, (value, *rest) = getattr(plots, function), arguments("model")[function]
    assert written(plot(Failure(fw.Custom("It broke.")), *rest)) == "It broke."
    assert "is a Result; pass the value inside it" in written(plot(Success(value), *rest))
    refused = plot(None, *rest)
    assert "None" in written(refused)
    assert not refused.has_data()


def test_own_figure_is_saved_and_shown_in_a_notebook():
    ax, saved = draw("roc"), io.BytesIO()
    ax.figure.savefig(saved, format="png")
    assert saved.getvalue().startswith(b"\x89PNG")
    assert draw("roc")._repr_png_() == draw("roc").figure._repr_png_() == saved.getvalue()


def test_imports():
    script = """
import sys, foldwise
assert "matplotlib" not in sys.modules
sys.modules["matplotlib"] = None
try:
    import foldwise.plots
except ImportError as error:
    print(error)
del sys.modules["matplotlib"]
from tests.plots.drawn import draw, plots
for function in plots.__all__:
    draw(function)
assert "matplotlib.pyplot" not in sys.modules
"""
    root = __file__.rsplit("tests", 1)[0]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert 'pip install ".[plots]"' in done.stdout
