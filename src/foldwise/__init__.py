"""Typed, functional model evaluation: metrics, cross-validation, intervals and comparisons.

The names in `__all__`, and those in `foldwise.plots`, are the public API. Nothing else is.
"""

import lazy_loader

import foldwise.cli.start as _start  # noqa: F401  # Early, so that Ctrl-C is quiet from here on.

# `__init__.pyi` lists the names. Each is imported at its first use, so a program that needs one
# metric does not wait for the whole library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
