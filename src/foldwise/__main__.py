"""`python -m foldwise` is the `foldwise` command."""

from foldwise.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
