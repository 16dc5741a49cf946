"""`python -m foldwise` is the `foldwise` command."""

from __future__ import annotations

from foldwise.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
