"""Saying what to install, before an optional package is imported."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Final

from foldwise.problems import Custom
from foldwise.results import Outcome, ensure

_PACKAGES: Final = {
    "tables": ("polars", "polars"),
    "sklearn": ("sklearn", "scikit-learn"),
    "plots": ("matplotlib", "matplotlib"),
}


def installed(extra: str, purpose: str) -> Outcome[None]:
    """Fail unless the package of this extra can be imported."""
    module, package = _PACKAGES[extra]
    advice = f'in the foldwise checkout, run: pip install ".[{extra}]"'
    return ensure(find_spec(module), Custom(f"{purpose} needs {package}; {advice}"))
