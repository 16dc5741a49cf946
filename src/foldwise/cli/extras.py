"""Saying what to install, before an optional package is imported."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Final

from foldwise.problems import Custom
from foldwise.results import Outcome, ensure

_PACKAGES: Final = {
    "tables": {"polars": "polars"},
    "excel": {"python_calamine": "python-calamine"},
    "sklearn": {"sklearn": "scikit-learn"},
    "plots": {"matplotlib": "matplotlib"},
    "html": {"matplotlib": "matplotlib", "jinja2": "Jinja2"},
}


def installed(extra: str, purpose: str) -> Outcome[None]:
    """Fail unless the packages of this extra can be imported."""
    absent = [package for module, package in _PACKAGES[extra].items() if not find_spec(module)]
    advice = f'in the foldwise checkout, run: pip install ".[{extra}]"'
    return ensure(not absent, Custom(f"{purpose} needs {' and '.join(absent)}; {advice}"))
